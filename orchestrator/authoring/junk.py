"""Make solutions that do no work: one only names the right symbols, one repeats what the prompt shows."""

import re
import textwrap

from orchestrator.ecosystems.registry import for_file
from prompts.files import Files
from prompts.suite import Task

NAMES_ONLY = "code that only names the symbols"
REPEATS = "code that repeats what the prompt shows"

_EXAMPLE = re.compile(r"^ *(?:>>>|>|\$) (.*)\n((?:(?! *(?:>>>|>|\$) ).*\S.*\n?)*)", re.M)


def junk_solutions(task: Task) -> dict[str, Files]:
    """By what each is. They replace the reference's source files, and keep its other files."""
    texts = [task.prompt, *(task.starter.get(name, b"").decode(errors="replace") for name in task.reference)]
    shown = [
        (call, textwrap.dedent(result).strip())
        for call, result in _EXAMPLE.findall("\n\n".join(texts))
        if result
    ] or [("", task.prompt)]
    names_only, repeats = dict(task.reference), dict(task.reference)
    for name, content in task.reference.items():
        ecosystem = for_file(name) if content != task.starter.get(name) else None
        if junk := ecosystem and ecosystem.junk(content.decode("utf-8-sig", "replace"), shown, task.prompt):
            naming, repeating = junk
            names_only[name], repeats[name] = naming.encode(), repeating.encode()
    return {} if names_only == task.reference else {NAMES_ONLY: names_only, REPEATS: repeats}
