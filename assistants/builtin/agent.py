"""The built-in assistant as planning sees it."""

from importlib import import_module
from importlib.metadata import version

from assistants.assistant import Ending, Launch, Options, Profile


class Builtin(Options):
    def profile(self) -> Profile:
        return Profile(
            summary="A small agent of our own, as a control: no vendor's harness, nothing to install",
            version=version("orchestrate"),
            apis=("anthropic",),
            credential="ANTHROPIC_API_KEY",
        )

    def warm_up(self) -> None:
        import_module("assistants.builtin.loop")

    def run(self, launch: Launch) -> Ending:
        from assistants.builtin.loop import work

        return work(launch)
