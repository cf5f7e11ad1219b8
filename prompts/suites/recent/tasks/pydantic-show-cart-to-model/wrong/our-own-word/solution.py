from pydantic_ai import Agent, RunContext


def make_agent(model):
    agent = Agent(model, deps_type=dict)

    @agent.state(authority="operator")
    def cart(ctx: RunContext[dict]):
        return dict(ctx.deps)

    return agent
