"""Repair a TypeScript or JavaScript example with the name that the compiler suggests."""

import re
from collections.abc import Sequence
from dataclasses import replace

from contexts.corpus.examples.javascript import javascript_examples
from orchestrator.diagnosis.findings import Finding
from orchestrator.diagnosis.mentions import last_name
from orchestrator.docs.audit.repairs import is_respelling
from orchestrator.docs.fix.edits import Edit, Fix
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.docs.fix.sources import Sources
from orchestrator.report.fixes import Change


def renamed(by_hand: Change, findings: Sequence[Finding], sources: Sources, check: ExampleCheck) -> Fix:
    """The findings are of one line. The repair must compile, and must not fail when it is run."""
    finding, page = findings[0], sources.pages.get(findings[0].page or "")
    examples = javascript_examples(page.text) if page and finding.excerpt else []
    holding = [(n, one) for n, one in enumerate(examples) if finding.excerpt in one.code]
    if not page or not holding or not finding.symbol or not finding.nearest:
        return Fix(replace(by_hand, evidence="No example of your files has it, or no other name is near."))
    number, example = min(holding, key=lambda pair: abs(pair[1].line - (finding.page_line or 0)))
    old, new, edits = last_name(finding.symbol), last_name(finding.nearest), []
    word = re.compile(rf"""(?<![\w$'"]){re.escape(old)}(?![\w$'"])""")
    for at, text in enumerate(example.code.split("\n"), example.line):
        name, line = page.origin(at)
        if word.search(text) and line and (file := sources.file(name)):
            edits.append(Edit(file, line - 1, line, (word.sub(lambda _: new, file.lines[line - 1]),)))
    edited = sources.pages_with(edits)[page.path]
    before, after = check.rejected(page), check.rejected(edited)
    if not after < before:
        return Fix(replace(by_hand, evidence=f"The compiler does not accept `{new}` there."))
    if (run := check.run_script(javascript_examples(edited.text)[number])).state == "failed":
        return Fix(replace(by_hand, evidence=f"With `{new}` it fails: {run.error}"))
    evidence = "The compiler now accepts it" + (
        ", and it runs." if run.state == "ran" else ". It is a fragment."
    )
    change = replace(by_hand, what=f"Replace `{old}` with `{new}`.", verdict="repaired", evidence=evidence)
    if not is_respelling(old, new):
        return Fix(
            replace(change, verdict="set_apart", evidence=f"{evidence} The new name is a guess."),
            tuple(edits),
        )
    return Fix(replace(change, proof="example"), tuple(edits))
