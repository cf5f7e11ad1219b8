"""How well `docs audit` does on npm libraries: alarms on their own READMEs, and planted stale names found.

./dev python -m benchmarks.typescript_audit
"""

import random
import re

from contexts.corpus.examples.javascript import NAME, bare_code, javascript_examples
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.stale import check_examples
from orchestrator.ecosystems.packages import install
from orchestrator.ecosystems.registry import api_checker
from orchestrator.sandbox.confinement import Sandbox

PACKAGES = ("ts-pattern@5.9.2", "neverthrow@8.2.0", "ufo@1.6.4", "commander@14.0.2", "yup@1.7.1")
PLANTED_SHARE = 0.5


def planted(text: str, names: set[str]) -> tuple[str, set[str]]:
    """In a share of the examples, one call of the library is given a name that it does not have."""
    lines, chance, wrong = text.split("\n"), random.Random(1), set()
    for example in javascript_examples(text):
        code = bare_code(example.code)
        calls = [found for found in re.finditer(rf"(?<=\.)({NAME})\(", code) if found[1] in names]
        imported = [
            found for found in re.finditer(rf"({NAME})(?=[\w\s,]*\}} from)", code) if found[1] in names
        ]
        if (calls or imported) and chance.random() < PLANTED_SHARE:
            found = chance.choice(calls + imported)
            index = example.line - 1 + code.count("\n", 0, found.start())
            name = f"{found[1]}Old{len(wrong)}"
            lines[index] = re.sub(rf"\b{re.escape(found[1])}\b(?=[(,]|\s*\}}|$)", name, lines[index], count=1)
            wrong.add(name)
    return "\n".join(lines), wrong


def measure(package: str) -> None:
    environment, library = install(f"npm:{package}")
    text = next((library.site_packages / library.name).glob("R[Ee][Aa]*.md")).read_text()
    with api_checker(environment, Sandbox.detect()) as checker:

        def stale(text: str) -> list[str]:
            page = Page(path="README.md", title="", text=text, source="README.md")
            found, _ = check_examples(
                Corpus(title="", source="", pages=(page,)), checker, library.modules, "npm"
            )
            return [f"{one.line}: {one.symbol}" for one in found]

        names = {symbol.name.rpartition(".")[2] for symbol in checker.public_api(library.modules)}
        changed, wrong = planted(text, names)
        alarms, after = stale(text), stale(changed)
    found = wrong & {one.rpartition(".")[2] for one in after}
    print(f"{package}: {len(javascript_examples(text))} examples, alarms {alarms}")
    print(f"  found {len(found)} of {len(wrong)} planted; missed {sorted(wrong - found)}")
    print(
        f"  other new alarms {[one for one in after if one not in alarms and 'Old' not in one]}", flush=True
    )


if __name__ == "__main__":
    for one in PACKAGES:
        measure(one)
