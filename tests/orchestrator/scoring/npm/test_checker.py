import shutil

import pytest

from orchestrator.ecosystems.environments import library_environment
from orchestrator.ecosystems.registry import api_checker
from prompts.suite import ApiRules
from tests.fakes.npm import ZOD
from tests.orchestrator.scoring.rig import sandbox

IMPORT = 'import { z } from "zod"; '


@pytest.fixture(scope="module")
def checker():
    if not shutil.which("npm"):
        pytest.skip("npm is not installed. Install Node 20 or newer.")
    with api_checker(library_environment(ZOD), sandbox()) as made:
        yield made


@pytest.mark.parametrize(
    ("source", "kind", "symbol", "nearest"),
    [
        ('import x from "zod/v2";', "module", "zod/v2", None),
        ('import { strin } from "zod";', "name", "zod.strin", "zod.string"),
        (IMPORT + "z.emial();", "name", "zod.emial", "zod.email"),
        (IMPORT + "// @ts-ignore\nz.string().ip();", "attribute", "zod.ZodString.ip", None),
        (IMPORT + 'z.string({ required_error: "" });', "keyword", "zod.string(required_error=)", None),
        (IMPORT + 'z.email({ mesage: "" });', "keyword", "zod.email(mesage=)", "zod.email(message=)"),
    ],
)
@pytest.mark.parametrize("file", ["a.ts", "a.mjs"])
def test_what_the_library_lacks_is_a_misuse(checker, file, source, kind, symbol, nearest):
    [found] = checker.check(source, file=file, modules=["zod"]).misuses
    assert (found.kind, found.symbol, found.nearest, found.file) == (kind, symbol, nearest, file)


def test_type_errors_that_are_not_about_the_library_are_none(checker):
    source = """
        import "left-pad";
        const n: number = "s"; document.nope; unknown();
        z.object({ a: z.string() }).parse({}).typo;
        const schema = z.string(); schema.mine = 1; schema.mine;
    """
    findings = checker.check(IMPORT + source, modules=["zod"])
    assert findings.misuses == () and "zod.object" in findings.used


def test_only_the_deprecated_use_is_recorded(checker):
    [found] = checker.check(IMPORT + "z.email();\nz.string().email();", modules=["zod"]).deprecations
    assert (found.symbol, found.line, found.message) == ("zod.ZodString.email", 2, "Use `z.email()` instead.")


def test_rules_go_by_the_symbol_and_not_by_its_spelling(checker):
    source = """
        import { email as address, url, uuid, string, number } from "zod";
        export const all = [address(), string({ error: "" }).min(1), number()];
        function unused() { return uuid(); }
    """
    require = ("zod.email", "zod.url", "zod.uuid", "zod.string(error=)", "zod.number(error=)")
    rules = ApiRules(require=require, forbid=("zod.ZodString.min", "zod.ZodString.email"))
    findings = checker.check(source, rules=rules, modules=["zod"])
    assert findings.missing == ("zod.url", "zod.uuid", "zod.number(error=)")
    assert [(found.symbol, found.line) for found in findings.misuses] == [("zod.ZodString.min", 3)]


def test_the_public_api_has_the_names_that_a_check_reports(checker):
    api = {symbol.name: symbol for symbol in checker.public_api(["zod"])}
    used = checker.check(IMPORT + 'z.enum(["a"]).parse(z.iso.date());', modules=["zod"]).used
    assert used == ("zod.ZodType.parse", "zod.enum", "zod.iso", "zod.iso.date") and set(used) <= set(api)
    assert (api["zod.email"].kind, api["zod.email"].signature) == ("function", "(params?)")
