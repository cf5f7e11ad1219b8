from pydantic_ai.exceptions import UnexpectedModelBehavior

WHY = {"validation_error": "bad arguments", "model_retry": "refused"}


def ask(agent, prompt):
    try:
        return agent.run_sync(prompt).output
    except UnexpectedModelBehavior as error:
        return error.tool_name, WHY.get(error.last_cause, "no such tool")
