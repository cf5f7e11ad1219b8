from pydantic_ai import Agent, RunContext
from pydantic_ai.capabilities import Capability


def make_agent(model):
    shop = Capability(id="shop")

    @shop.state(authority="user", key="cart")
    def current(ctx: RunContext[dict]):
        return ctx.deps

    return Agent(model, deps_type=dict, capabilities=[shop])
