import json

from hypothesis import given, settings
from hypothesis import strategies as st

from contexts.corpus.examples.javascript import (
    Import,
    bare_code,
    declared,
    imports,
    javascript_examples,
    outside_names,
    whole_program,
)
from contexts.corpus.reference.package import read_package
from contexts.library import Library
from orchestrator.diagnosis.mentions import Uses
from orchestrator.gateway.standin.copying import best_example

PIECES = [*"{}()[].,;:=\n'\"`/*$ ", "import ", "from ", "'m'", "a", "b", "const ", "require(", " as ", "..."]


def test_each_form_of_import_is_read():
    code = """import d, { a, b as c, type T } from "m";
import * as all from 'm/sub'
const { x: y } = require("n");
// import { no } from "m"
"""
    assert imports(code) == {
        "d": Import("m", "default"),
        "a": Import("m", "a"),
        "c": Import("m", "b"),
        "T": Import("m", "T"),
        "all": Import("m/sub", "*"),
        "y": Import("n", "x"),
    }


def test_a_regular_expression_hides_nothing_and_a_template_holds_code():
    code = "const é = /https?:\\/\\//.test(url), b = `a ${pour(cup)} c`; // d\nconst f = (cup) => cup;"
    assert " ".join(bare_code(code).split()).startswith("const é = .test(url), b = ` ${pour(cup)} `; const f")
    assert (outside_names(code), declared(code)) == ({"url", "pour", "cup"}, {"é", "b", "f"})


def test_a_program_gets_only_the_declarations_and_imports_that_it_needs():
    first = 'import { pot, cup } from "tea";\nconst big = pot({\n  size: 2,\n});\nconst result = cup();\n'
    assert whole_program([first, "const result = big.pour({ cup: 'cup' });"]) == (
        'import { pot } from "tea";\n\nconst big = pot({\n  size: 2,\n});\n'
        "const result = big.pour({ cup: 'cup' });\n"
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_fragment_is_read_and_keeps_its_positions(code):
    assert [len(line) for line in bare_code(code).split("\n")] == [len(line) for line in code.split("\n")]
    assert code.strip("\n") in whole_program([code, code])
    for name, source in imports(code).items():
        assert imports(source.statement(name)) == {name: source}
    uses = Uses()
    uses.read_javascript(code)
    assert all(1 <= line <= code.count("\n") + 1 for _, line in uses.found)


def test_a_packages_docs_are_its_readme_and_the_declarations_that_it_exports(tmp_path):
    files = {
        "tea/package.json": json.dumps(
            {"exports": {".": {"import": "./index.js"}, "./cups": "./cups.mjs", "./v0": "./unexported.js"}}
        ),
        "tea/README.md": "# Tea\n",
        "tea/index.d.ts": 'export * from "./pot.js";\nexport * from "leaves";\nexport * from "../../secret";',
        "tea/pot.d.ts": """/**
 * Holds tea.
 * @example
 * new Pot().pour(2)
 */
export declare class Pot {
    /** Fills cups. */
    pour(cups: number): void;
}
""",
        "tea/cups.d.mts": "export declare const cup: string;",
        "tea/unexported.d.ts": "export declare const hidden: 1;",
        "leaves/package.json": '{"types": "main.d.ts"}',
        "leaves/main.d.ts": "export declare function dry(): void;",
        "../secret.d.ts": "export declare const secret: 1;",
    }
    for name, text in files.items():
        (tmp_path / "node_modules" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "node_modules" / name).write_text(text)
    library = Library("tea", "1", ("tea",), tmp_path, tmp_path / "node_modules", "npm")
    readme, main, cups = read_package(library, "package:tea").pages

    assert (readme.path, main.description, cups.path) == ("README.md", "Pot, dry", "tea/cups.md")
    assert "### `Pot.pour`\n\n```d.ts\n    pour(cups: number): void;\n}\n```\n\nFills cups." in main.text
    assert '## `Pot`\n\n`import { Pot } from "tea";`' in main.text
    assert best_example("pour", [main.text], "ts") == 'import { Pot } from "tea";\n\nnew Pot().pour(2)\n'
    [example] = javascript_examples(main.text)
    assert (example.code, main.origin(example.line)) == ("new Pot().pour(2)\n", ("tea/pot.d.ts", 4))
