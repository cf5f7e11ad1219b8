name: langgraph
description: The five LangGraph scripts of the 2025 study.
parameters:
  # Newer models reject a temperature or a forced tool, which much of LangGraph's docs relies on.
  model: claude-sonnet-4-6
libraries:
  langgraph:
    class: churned
    requirements:
      - langgraph
      - langchain
      - langchain-anthropic
      - langchain-openai
      - langgraph-cli[inmem]
      # The prompts do not say what is installed, and LangGraph's own examples import these.
      - python-dotenv
      - ipython
    docs: https://docs.langchain.com/oss/python/langgraph/llms.txt
    # The SDK's transport is httpcore or httpcore2, by version. One that is not installed is passed over.
    preload: [langgraph.graph, langgraph.prebuilt, langchain_anthropic, httpcore, httpcore2]
