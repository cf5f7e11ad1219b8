# The 2025 LangGraph study, as closely as today allows. README.md lists each difference.
# It needs ANTHROPIC_API_KEY, OPENAI_API_KEY (the judge and the embeddings) and CURSOR_API_KEY.
suite: langgraph
reps: 1

# The study's packages, and the model that its scripts were to call. That one is retired, so another answers.
as_of: 2025-04-02
parameters: {model: claude-3-5-sonnet-latest}
script_model: claude-sonnet-4-6

# The study's judge, o3-mini, is retired too. This is a later small reasoning model from the same maker.
judge: openai:gpt-5.4-mini

# The default is today's llms.txt, which describes today's LangGraph. For the study's, name a copy of that time:
# docs: ./langgraph/docs/docs

assistants:
  - {name: claude-code, model: claude-sonnet-4-6}
  - {name: cursor, model: sonnet-4.6}

contexts:
  - {name: llms-full, delivery: file}
  - llms-txt
  - llms-txt-optimized
  - {name: vectorstore, chunk_tokens: 8000, k: 3, embeddings: "openai:text-embedding-3-large"}
