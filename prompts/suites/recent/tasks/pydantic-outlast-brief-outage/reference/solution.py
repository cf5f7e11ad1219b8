from pydantic_ai import Agent
from pydantic_ai.capabilities import ModelFallback


def make_agent(primary, backup, rounds, pause):
    return Agent(primary, capabilities=[ModelFallback(backup, passes=rounds, initial_delay=pause)])
