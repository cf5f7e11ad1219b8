from pydantic_ai import Agent, Choices


def grade(model, text, scale):
    return (
        Agent(model, output_type=Choices({str(n): s for n, s in enumerate(scale, 1)})).run_sync(text).output
    )
