from pydantic_ai import Agent
from pydantic_ai.capabilities import ModelFallback, RetryOnModelErrors


def make_agent(primary, backup, rounds, pause):
    return Agent(
        primary,
        capabilities=[ModelFallback(backup), RetryOnModelErrors(max_attempts=rounds, initial_delay=pause)],
    )
