"""How many planted misspellings `docs audit` finds: ./dev python -m benchmarks.misspellings DOCS PACKAGE

In each example that imports or calls a name which the library has, one such name is misspelt, in a
random half of the examples and then in the other half. The check has no say in the choice.
"""

import argparse
import random
import re
from collections import Counter

from orchestrator.docs.audit.stale import LANGUAGES, check_examples, place_of
from orchestrator.ecosystems.packages import install, with_registry
from orchestrator.ecosystems.registry import api_checker
from orchestrator.planning.loading_docs import read_docs
from orchestrator.sandbox.confinement import Sandbox


def misspelt(name, chance):
    at = chance.randrange(1, len(name) - 1)
    swapped = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
    return chance.choice([swapped, name[:at] + name[at + 1 :], name[:at] + name[at] + name[at:]])


def uses(example, names, modules):
    """Yield each line's index in the example, and a name of the library that it imports or calls."""
    for index, line in enumerate(example.code.split("\n")):
        code = re.sub(r"""(#|//).*|"[^"]*"|'[^']*'""", "", line)
        is_import = "import " in code and any(module in line for module in modules)
        pattern = r"\w{4,}" if is_import else r"(?<!def )(?<!class )(?<!function )\b\w{4,}(?=\((?!.*\) \{$))"
        found = re.findall(pattern, code.partition("import ")[2] if is_import else code)
        yield from ((index, name) for name in found if name in names)


def planted(corpus, kind, names, modules, half):
    chance, pages, plants = random.Random(1), [], []
    for page in corpus.pages:
        lines = page.text.split("\n")
        for example in kind.examples_in(page.text):
            if candidates := list(uses(example, names, modules)):
                index, name = chance.choice(candidates)
                wrong, at = misspelt(name, chance), example.line - 1 + index
                if chance.randrange(2) == half and wrong not in names:
                    lines[at] = re.sub(
                        rf"\b{name}\b(?=\()|\b{name}\b(?!.*\b{name}\b)", wrong, lines[at], count=1
                    )
                    plants.append((place_of(page, example.line), wrong, lines[at].strip()))
        pages.append(page.model_copy(update={"text": "\n".join(lines)}))
    return corpus.changed(pages=pages), plants


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs")
    parser.add_argument("package")
    arguments = parser.parse_args()
    environment, library = install(with_registry(arguments.package))
    corpus, kind, counts = read_docs(arguments.docs, library), LANGUAGES[library.ecosystem], Counter()
    with api_checker(environment, Sandbox.detect()) as checker:
        api = checker.public_api(library.modules)
        names = {symbol.name.rpartition(".")[2] for symbol in api}
        for half in (0, 1):
            changed, plants = planted(corpus, kind, names, library.modules, half)
            result = check_examples(changed, checker, kind(changed, library.modules, api), api)
            found = {(one.page, one.symbol.rpartition(".")[2]) for one in result.stale}
            apart = {(one.page, one.line, one.file) for one in result.not_checked}
            for place, wrong, line in plants:
                outcome = (
                    "found" if (place[0], wrong) in found else "not checked" if place in apart else "missed"
                )
                counts[outcome] += 1
                if outcome == "missed":
                    print(f"missed: {place[2]}:{place[1]}: {wrong} in {line}")
    print(f"{counts.total()} planted: {dict(counts)}")


if __name__ == "__main__":
    main()
