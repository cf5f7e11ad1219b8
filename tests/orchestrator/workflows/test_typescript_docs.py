"""The docs of npm libraries: the audit, `init`, the stand-in's copying, and the causes of failures."""

import json
import shutil

import pytest

from contexts.attachment import Attachment
from contexts.corpus.pages import Corpus, Page
from orchestrator.cli.app import dispatch
from orchestrator.diagnosis.causes import failures
from orchestrator.docs.audit.stale import check_examples
from orchestrator.docs.audit.stale_typescript import TypeScriptExamples
from orchestrator.ecosystems.environments import library_environment
from orchestrator.ecosystems.packages import with_registry
from orchestrator.ecosystems.registry import api_checker
from orchestrator.errors import BadInput
from orchestrator.gateway.standin.copying import best_example
from orchestrator.store.records import Misuse
from prompts.loader import load_suite
from tests.contexts.corpus.test_folder import write
from tests.fakes.npm import ZOD
from tests.orchestrator.scoring.rig import sandbox
from tests.project import Project
from tests.staged import outcome, stage_run

needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed. Install Node 20.")
GUIDE = """# Addresses
```ts
import * as z from "zod";
const text = z.string();
const result = z.number();
```
## Check an address
```ts
const address = text.ip({ version: "v4" });
```
```js
const result = z.object({ ... });
z.string({ required_error: "Missing" });
```
## Fragments
```ts
import { strin } from "zod";
this is not code
```
```ts
result.send();
// @ts-expect-error
z.removed();
z.string().email();
```
"""
CORPUS = Corpus(title="zod", source="docs", pages=[Page(path="a.md", title="a", text=GUIDE, source="a.md")])


def checked(corpus):
    with api_checker(library_environment(ZOD), sandbox()) as checker:
        api = checker.public_api(["zod"])
        return check_examples(corpus, checker, TypeScriptExamples(corpus, ["zod"], api), api)


@needs_npm
def test_the_audit_finds_stale_lines_across_blocks_and_in_fragments():
    found = checked(CORPUS)
    stale, deprecated = found.stale, found.deprecated
    assert [(one.line, one.symbol) for one in stale] == [
        (9, "zod.ZodString.ip"),
        (13, "zod.string(required_error=)"),
        (17, "zod.strin"),
    ]
    assert [(one.line, one.symbol) for one in deprecated] == [(24, "zod.ZodString.email")]


@needs_npm
def test_a_deprecated_function_is_named_as_the_example_calls_it():
    text = '```ts\nimport * as z from "zod";\nconst { email: check } = z.string();\ncheck();\n```'
    found = checked(CORPUS.changed(pages=[Page(path="a.md", title="", text=text, source="a")]))
    assert [one.symbol for one in found.deprecated if one.line == 4] == ["check"]


@needs_npm
def test_an_alias_means_the_library_and_an_unresolved_block_is_not_checked():
    blocks = {
        "a": 'import * as z from "zod";\nz.string();',
        "other": 'import * as z from "@zod/zod";\nz.string();',
        "alias": "z.strin();",
        "arrow": "z.string().email().refine((text) => ...);",
        "member": "name: z.numbr(),",
        "twoslash": "// @errors: 2551\nz.strin();",
        "loose": "schema.parse(input);",
        "ambient": 'declare module "zod/mini" { import type { ZodType } from "zod"; }',
        "signature": "refien(check: Check): ZodType",
        "colon": 'import { string: text } from "zod";',
    }
    pages = [
        Page(path=f"{n}.md", title="", text=f"```ts\n{code}\n```", source=n) for n, code in blocks.items()
    ]
    corpus = CORPUS.changed(pages=pages)
    found = checked(corpus)
    assert [one.file for one in (*found.stale, *found.deprecated)] == ["alias", "member", "arrow"]
    reasons = {one.file: one.reason for one in found.not_checked}
    assert (found.checked, reasons) == (
        4,
        {
            "ambient": "unresolved",
            "other": "unresolved",
            "twoslash": "excused",
            "loose": "unresolved",
            "signature": "unresolved",
            "colon": "not_valid",
        },
    )


@needs_npm
def test_a_member_that_only_the_types_lack_is_a_warning_in_javascript(tmp_path, capsys):
    code = 'import * as z from "zod";\nz.number().trim();\nz.number().positiv();'
    for language in ("js", "ts"):
        (tmp_path / f"{language}.md").write_text(f"```{language}\n{code}\n```")
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "npm:zod@4.1.12", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["findings"]
    assert [one["level"] for one in found] == ["error"] * 3 + ["warning"]
    assert (found[-1]["file"], found[-1]["message"]) == (
        "js.md",
        "zod.ZodNumber.trim was not found, but the installed code has that name",
    )


@needs_npm
def test_an_import_in_javascript_is_an_error_only_if_the_loaded_package_lacks_it(tmp_path, capsys):
    files = {
        "tea/package.json": '{"name": "tea", "version": "1.0.0", "type": "module"}',
        "tea/index.js": "const inner = 1; console.log(inner); export const boil = () => {}, untyped = 2;",
        "tea/index.d.ts": "export declare function boil(): void;",
        "docs/a.md": '```js\nimport { boil, inner, untyped } from "tea";\n```',
        "docs/unmarked.md": '```\nimport { untyped } from "tea";\nimport cup from "tea/cup.js";\n```',
    }
    write(tmp_path, files)
    assert (
        dispatch(["docs", "audit", str(tmp_path / "docs"), "--package", str(tmp_path / "tea"), "--json"]) == 0
    )
    assert [(one["level"], one["message"]) for one in json.loads(capsys.readouterr().out)["findings"]] == [
        ("error", "tea.inner does not exist"),
        ("error", "tea/cup.js does not exist"),
        *[("warning", "tea.untyped was not found, but only the types lack it")] * 2,
    ]


def test_only_what_an_example_loads_counts_as_a_package():
    code = """import { a } from
      "named";
    import  "effect";
    import old = require("assigned");
    export { b } from "passed-on";
    require("called").config();
    await import("@lazy/part");
    import("./own"); require(name); require();
    db.from("users").select(Buffer.from("hello")); // adapted from "somewhere"
    """
    loaded = {"named", "effect", "assigned", "passed-on", "called", "@lazy/part"}
    assert TypeScriptExamples.imported(code) == loaded


@needs_npm
def test_a_member_that_a_plug_in_may_add_is_a_warning(tmp_path, capsys):
    for name, module in {"own": "zod/mini", "plug-in": "zod-openapi"}.items():
        code = f'import * as z from "zod";\nimport * as more from "{module}";\nz.number().openapi();'
        (tmp_path / f"{name}.md").write_text(f"```ts\n{code}\n```")
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "npm:zod@4.1.12", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["findings"]
    assert [(one["file"], one["level"]) for one in found] == [("own.md", "error"), ("plug-in.md", "warning")]


@needs_npm
def test_an_import_does_not_decide_a_name_that_the_docs_mostly_declare():
    blocks = {
        "a": ['import * as string from "zod";', "string.min(1);"],
        "b": ['const string = require("zod").string();'] * 2,
    }
    texts = {name: "".join(f"```js\n{code}\n```\n" for code in codes) for name, codes in blocks.items()}
    pages = [Page(path=f"{name}.md", title="", text=text, source=name) for name, text in texts.items()]
    found = checked(CORPUS.changed(pages=pages))
    assert (found.stale, [one.file for one in found.not_checked]) == ({}, ["a"])


@needs_npm
def test_a_member_of_a_type_without_a_name_is_not_stale():
    code = 'import * as z from "zod";\ndeclare const own: z.ZodString;\nconst rest = { ...own };'
    corpus = CORPUS.changed(
        pages=[Page(path="a.md", title="", text=f"```ts\n{code}\nrest.name;\n```", source="a")]
    )
    found = checked(corpus)
    assert (found.stale, [one.names for one in found.not_checked]) == ({}, [("name",)])


@needs_npm
def test_what_the_types_of_a_dependency_lack_is_only_a_warning(tmp_path, capsys):
    (tmp_path / "a.md").write_text(
        '```js\nimport { gone } from "zimmerframe";\nimport { lost } from "svelte";\n```'
    )
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "npm:svelte@5", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["findings"]
    assert [(one["level"], one["symbol"]) for one in found] == [
        ("error", "svelte.lost"),
        ("warning", "zimmerframe.gone"),
    ]


def test_the_stand_in_copies_an_example_in_the_language_of_the_task():
    python = "# Check an address\n```python\naddress = check()\n```\n"
    assert best_example("address version", [python, GUIDE], "ts") == (
        'import * as z from "zod";\n\nconst text = z.string();\nconst address = text.ip({ version: "v4" });\n'
    )
    assert best_example("address version", [python, GUIDE]) == "address = check()\n"


@pytest.mark.parametrize(
    ("code", "symbol", "line"),
    [
        ("zod.string()\n  .ip();", "zod.ZodString.ip", 9),
        ('zod.string({\n  required_error: "" });', "zod.string(required_error=)", 13),
    ],
)
def test_a_copied_mistake_is_traced_to_its_line_in_the_docs(tmp_path, code, symbol, line):
    trial = outcome(
        "all",
        "t",
        passed=False,
        context_used=True,
        files={"solution.ts": f'import * as zod from "zod";\n{code}'.encode()},
        scoring={"misuses": [Misuse(symbol=symbol, kind="attribute", line=3, file="solution.ts")]},
    )
    attachments = {("all", "langgraph"): Attachment(stuffed=GUIDE, pages=("a.md",))}
    [failure] = failures(stage_run(tmp_path / "run", [trial], corpus=CORPUS, attachments=attachments))
    assert [(one.cause, one.source, one.line) for one in failure.findings] == [("docs_wrong", "a.md", line)]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("package.json", {"name": "zod"}),
        ("package.json", {"devDependencies": {"zod": "4"}}),
        ("packages/zod/package.json", {"name": "zod"}),
    ],
)
def test_a_name_that_the_npm_project_knows_is_not_taken_from_pypi(tmp_path, monkeypatch, file, content):
    (tmp_path / "packages/zod").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / file).write_text(json.dumps(content))
    monkeypatch.chdir(tmp_path / "docs")
    with pytest.raises(BadInput, match="Write npm:zod or pypi:zod"):
        with_registry("zod")
    names = ["toolz", "pypi:zod", "zod@4", "@sveltejs/kit"]
    assert [with_registry(name) for name in names] == ["toolz", "pypi:zod", "npm:zod@4", "npm:@sveltejs/kit"]


@needs_npm
def test_init_makes_tasks_of_the_examples_of_an_npm_project_that_run(tmp_path):
    project = Project(tmp_path)
    project.write("tea/package.json", '{"name": "tea", "version": "1.0.0", "type": "module"}')
    source = "export const boilWater = (cups) => cups * 250, spill = (cups) => { throw Error() };"
    project.write("tea/index.js", source + "export const brewedAgo = (time) => Date.now() > time && time;")
    declarations = [
        f"/**\n * {about}\n * @example\n * {name}(2)\n */\n"
        f"export declare function {name}(cups: number): number;\n"
        for name, about in {
            "boilWater": "Heats the kettle until it whistles.",
            "spill": "Knock the cup off the table.",
            "brewedAgo": "Tell how old the tea is.",
        }.items()
    ]
    project.write("tea/index.d.ts", "".join(declarations))
    project.cli("init", "./tea")

    suite = load_suite(project.path / "suite")
    [task] = suite.tasks.values()
    assert (suite.libraries["tea"].ecosystem, task.api.require) == ("npm", ("tea.boilWater",))
    assert b"export function heatKettleUntilItWhistles(cups: number) {" in task.starter["solution.ts"]
    assert b"  return boilWater(cups);" in task.reference["solution.ts"]
    assert "> heatKettleUntilItWhistles(2)\n    500\n" in task.prompt
    assert "boilWater" not in task.prompt + task.starter["solution.ts"].decode()


def test_each_task_of_the_typescript_suite_can_be_validated():
    tasks = load_suite("typescript").tasks.values()
    assert (len(tasks), sum(len(task.starter) > 2 for task in tasks)) == (24, 12)
    assert all(task.reference and task.wrong and "behaviour" in task.metrics for task in tasks)
