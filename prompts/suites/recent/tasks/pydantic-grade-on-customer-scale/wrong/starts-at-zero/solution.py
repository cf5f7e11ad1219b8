from pydantic_ai import Agent, Rubric


def grade(model, text, scale):
    return Agent(model, output_type=Rubric(scale)).run_sync(text).output
