"""Drills in TypeScript: a function for each result that an example shows, which vitest checks."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from contexts.corpus.examples import javascript
from contexts.corpus.pages import Page
from orchestrator.authoring.drills.drafts import DOCSTRING, FUNCTION, Candidate, Draft, Source
from orchestrator.authoring.drills.python.statements import parameter_names
from orchestrator.authoring.drills.recorder import CaseRecorder
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import Symbol

_MOST_PARAMETERS, _LONGEST_BODY, _LONGEST_CASE = 4, 10, 220
_LITERAL = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w$.])\d[\d.]*""")
_VITEST = """\
// What the reference did when this task was generated. The prompt shows the first {shown} cases.
import {{ expect, test }} from "vitest";
import {{ outcome }} from "./recorded.mjs";
import {{ {name} }} from "./solution";

test.each([
{cases}])("case %#", async (run, expected) => {{
  expect(await outcome(run)).toBe(expected);
}});
"""


class TypeScriptDrills:
    name, prompt, has_short_headings = "TypeScript", "> ", True
    upgrade_candidates = None

    def examples(self, markdown: str) -> dict[int, str]:
        found = javascript.javascript_examples(markdown)
        return {one.line: one.code for one in found if one.language not in javascript.COMPONENTS}

    def candidates(
        self, sources: Sequence[Source], pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]
    ) -> Iterator[Candidate]:
        codes = [one.code for page in pages for one in javascript.javascript_examples(page.text)]
        exports = [symbol.name for symbol in api if symbol.kind in ("class", "function")]
        known = javascript.likely_imports(codes, exports, modules)
        names, signatures = {last_name(symbol.name) for symbol in api}, parameter_names(api)
        for source in sources:
            called = set(re.findall(rf"({javascript.NAME})\(", javascript.bare_code(source.code))) & names
            if called:
                own = {name: signatures.get(name, []) for name in called}
                yield Candidate(source, frozenset(called), len(called), partial(_draft, source, known, own))

    def identifier(self, words: Sequence[str]) -> str:
        return "".join([*words[:1], *map(str.capitalize, words[1:])])

    def docstring(self, lines: Sequence[str]) -> str:
        return "\n * ".join(lines).replace("*/", "* /")

    def checks(self, cases: Mapping[str, str], shown: int) -> dict[str, str]:
        rows = "".join(f"  [() => {one}, {json.dumps(cases[one], ensure_ascii=False)}],\n" for one in cases)
        return {"solution.test.ts": _VITEST.format(shown=shown, name=FUNCTION, cases=rows)}


def _draft(
    source: Source,
    known: Mapping[str, javascript.Import],
    signatures: Mapping[str, list[str]],
    recorder: CaseRecorder,
) -> Draft | None:
    """The example's first function, with the input of each result that the same code gives."""
    program = javascript.whole_program([*source.earlier, source.code], known)
    first = program.count("\n") - source.code.strip("\n").count("\n") - 1
    found = [
        one
        for one in recorder.ask(job="draft", source=program, first=first, signatures=signatures)
        if 0 < len(one["parameters"]) <= _MOST_PARAMETERS and one["body"].count("\n") < _LONGEST_BODY
        if not signatures.keys().isdisjoint(re.findall(javascript.NAME, one["body"]))
    ]
    # Under a function's own heading, code that does not call it shows something else.
    if (subject := source.topic.strip("`")) in signatures:
        found = [one for one in found if subject in re.findall(javascript.NAME, one["body"])]
    if not found:
        return None
    body, parameters = found[0]["body"], found[0]["parameters"]
    alike = [one["parameters"] for one in found if one["body"] == body]
    cases = [f"{FUNCTION}({', '.join(one['value'] for one in given)})" for given in alike]
    types = [" | ".join(dict.fromkeys(one["type"] for one in column)) for column in zip(*alike, strict=False)]
    declared = ", ".join(f"{one['name']}: {kind}" for one, kind in zip(parameters, types, strict=False))
    head = f"/** {DOCSTRING} */\nexport {'async ' * ('await ' in body)}function {FUNCTION}({declared}) {{\n"
    used = set(re.findall(rf"(?<![\w$.]){javascript.NAME}", javascript.bare_code(body.replace("...", " "))))
    used -= {one["name"] for one in parameters}
    imports = "".join(
        f"{origin.statement(name)}\n" for name, origin in javascript.imports(program).items() if name in used
    )
    return Draft(
        f"{imports}\n{head}{textwrap.indent(body, '  ')}\n}}\n",
        f'{head}  throw new Error("Not implemented");\n}}\n',
        tuple(case for case in dict.fromkeys(cases) if len(case) <= _LONGEST_CASE),
        tuple(dict.fromkeys(_LITERAL.findall(body))),
    )
