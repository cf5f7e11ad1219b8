from pydantic_ai import Agent, RunContext


def make_agent(model):
    agent = Agent(model, deps_type=dict)

    @agent.instructions
    def cart(ctx: RunContext[dict]):
        return f"cart: {ctx.deps}"

    return agent
