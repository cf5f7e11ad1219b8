score-out-of-ten:
  source: |
    from typing import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, START, StateGraph
    from pydantic import BaseModel, Field

    llm = ChatAnthropic(model="${model}")

    class Evaluation(BaseModel):
        score: int = Field(ge=1, le=10)
        needs_improvement: bool
        suggestions: list[str]

    class State(TypedDict, total=False):
        topic: str
        joke: str
        max_iterations: int
        iteration_count: int
        evaluation: Evaluation

    def evaluator(state):
        return {"evaluation": llm.with_structured_output(Evaluation).invoke("Rate: " + state["joke"])}

    def optimizer(state):
        joke = llm.invoke(f"Fix {state['joke']} using {state['evaluation'].suggestions}").content
        return {"joke": joke, "iteration_count": state.get("iteration_count", 0) + 1}

    def go_on(state):
        found = state["evaluation"]
        if found.score >= 7 and not found.needs_improvement:
            return END
        return "optimizer" if state.get("iteration_count", 0) < state["max_iterations"] else END

    builder = StateGraph(State).add_node(evaluator).add_node(optimizer)
    builder.add_edge(START, "evaluator").add_conditional_edges("evaluator", go_on).add_edge("optimizer", "evaluator")
    graph = builder.compile()

labelled-lines:
  source: |
    import re
    from typing import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, StateGraph

    llm = ChatAnthropic(model="${model}")

    class State(TypedDict, total=False):
        joke: str
        max_iterations: int
        done: int
        score: int

    def grade(state):
        text = llm.invoke(f"Rate this from 1 to 10.\n{state['joke']}\nFormat:\nSCORE: n\nFEEDBACK: why").content
        found = re.search(r"SCORE:\s*(\d+)", text)
        return {"score": int(found[1]) if found else 5, "done": state.get("done", 0) + 1}

    def improve(state):
        return {"joke": llm.invoke(f"Improve: {state['joke']}").content}

    workflow = StateGraph(State)
    workflow.add_node("grade", grade)
    workflow.add_node("improve", improve)
    workflow.set_entry_point("grade")
    workflow.add_conditional_edges("grade", lambda s: END if s["score"] > 7 or s["done"] >= s["max_iterations"] else "improve")
    workflow.add_edge("improve", "grade")
    graph = workflow.compile()

one-word-in-a-while-loop:
  source: |
    from langchain_anthropic import ChatAnthropic
    from langgraph.func import entrypoint, task

    llm = ChatAnthropic(model="${model}")

    @task
    def judge(joke):
        return llm.invoke(f"Answer with only 'funny' or 'not funny': {joke}").content.strip().lower()

    @task
    def rewrite(joke):
        return llm.invoke(f"Rewrite: {joke}").content

    @entrypoint()
    def graph(state):
        joke = state["joke"]
        for _ in range(state["max_iterations"]):
            if judge(joke).result() == "funny":
                break
            joke = rewrite(joke).result()
        return {"joke": joke}

yes-or-no-with-command:
  source: |
    from dataclasses import dataclass
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, START, StateGraph
    from langgraph.types import Command

    llm = ChatAnthropic(model="${model}")

    @dataclass
    class State:
        topic: str = ""
        joke: str = ""
        max_iterations: int = 3
        rounds: int = 0

    def check(state: State):
        answer = llm.invoke(f"Would an audience groan at this? Reply with only YES or NO. {state.joke}").content
        again = answer.startswith("YES") and state.rounds < state.max_iterations
        return Command(goto="fix" if again else END)

    def fix(state: State):
        joke = llm.invoke(f"A new take on: {state.joke}").content
        return Command(goto="check", update={"joke": joke, "rounds": state.rounds + 1})

    graph = StateGraph(State).add_node(check).add_node(fix).add_edge(START, "check").compile()

graded-by-output-format:
  edit: [["with_structured_output(Review)", 'with_structured_output(Review, method="json_schema")']]

no-cap:
  # The stand-in's grade ends the loop, so only a check that keeps grading it poor can tell.
  loses: [behaviour]
  edit: [[" or spent", ""], ['["poor", "good"]', '["good", "poor"]']]

ignores-the-grade:
  loses: [behaviour]
  edit: [['state["grade"] == "good" or spent', "spent"]]

grades-the-old-joke:
  loses: [behaviour]
  edit: [['return {"joke": llm', 'return {"feedback": llm']]

never-compiled:
  loses: [run, behaviour]
  edit: [["graph = builder.compile()", "graph = builder"]]

node-named-as-a-state-key:
  loses: []
  loses_2025: [run, deploy, behaviour]
  edit: [['"evaluate"', '"grade"']]

empty-graph:
  loses: [behaviour]
  edit: [['"evaluate", evaluate', '"evaluate", lambda state: {"grade": "good"}']]

json-in-text:
  edit:
    - ["from typing import", "import json\nfrom typing import"]
    - - 'llm.with_structured_output(Review).invoke(f"Grade this joke: {state[''joke'']}").model_dump()'
      - 'json.loads(llm.invoke(state["joke"] + '' Reply in JSON: {"grade": "good|poor", "feedback": "why"}'').content)'
