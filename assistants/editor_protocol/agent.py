"""The `acp` assistant: options and launch of an agent that speaks the Agent Client Protocol."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from assistants.assistant import Ending, Launch, Profile
from assistants.delivery import context_as_text, fixed_tools, paragraphs
from assistants.gemini import Gemini
from assistants.opencode import OpenCode
from assistants.own_program import OwnProgram
from contexts.attachment import Attachment

_SUMMARY = "Any agent that speaks the Agent Client Protocol, named by `run` in a study file"


class AcpAgent(OwnProgram):
    def profile(self) -> Profile:
        own, known = self.own_profile(_SUMMARY), self._known()
        return (
            replace(known.profile(), summary=_SUMMARY, secrets=own.secrets, files=own.files) if known else own
        )

    def refusal(self, attachment: Attachment) -> str | None:
        known = self._known()
        own = known.refusal(attachment) if known else fixed_tools("An ACP agent", attachment)
        return super().refusal(attachment) or own

    def warm_up(self) -> None:
        import_module("assistants.editor_protocol.session")

    def work(self, launch: Launch) -> Ending:
        from assistants.editor_protocol.session import run_session

        if known := self._known():
            env, prompt = known.set_up(launch, servers={}) | self.environment(launch), launch.prompt
        else:
            env, prompt = self.environment(launch), paragraphs(context_as_text(launch), launch.prompt)
        return run_session(launch, self.command_line(launch), env, prompt)

    def _known(self) -> Gemini | OpenCode | None:
        """The protocol cannot turn off web tools or raise output limits. For these two we know how."""
        program = Path(self.argv[0]).name if self.argv else ""
        return Gemini() if program == "gemini" else OpenCode() if program == "opencode" else None
