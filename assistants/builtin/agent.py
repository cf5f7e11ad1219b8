"""Assistant and profile of the `builtin` assistant. Its loop is imported only when a trial runs."""

from dataclasses import replace
from importlib.metadata import version
from typing import Literal

from assistants.assistant import Assistant, Ending, Launch, Profile


class Builtin(Assistant):
    api: Literal["anthropic", "openai"] | None = None
    """The protocol to speak. Default: that of the model's provider or of your key, and else Anthropic's."""

    def profile(self) -> Profile:
        return Profile(
            summary="A small agent of our own, as a control: no vendor's harness, nothing to install",
            version=version("orchestrate-docs"),
            apis=(self.api,) if self.api else ("anthropic", "openai"),
            credential="ANTHROPIC_API_KEY or OPENAI_API_KEY, or a local model",
        )

    def warm_up(self) -> None:
        from assistants.builtin.loop import chat_for

        for api in self.profile().apis:
            chat_for(api)

    def run(self, launch: Launch) -> Ending:
        from assistants.builtin.loop import work

        # The stand-in belongs to no provider, so nothing else has chosen the protocol for it.
        return work(replace(launch, api=self.api or launch.api))
