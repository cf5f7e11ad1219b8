from pydantic_ai.exceptions import ToolRetriesExceeded

WHY = {"validation_error": "bad arguments", "model_retry": "refused"}


def ask(agent, prompt):
    try:
        return agent.run_sync(prompt).output
    except ToolRetriesExceeded as error:
        return error.tool_name, WHY.get(error.last_cause, "no such tool")
