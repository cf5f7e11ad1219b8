import pytest

from prompts.suite import ApiRules
from tests.fakes.npm import SVELTE, ZOD
from tests.orchestrator.scoring.rig import encoded, task, values
from tests.orchestrator.scoring.test_projects import project

RIGHT = 'import { z } from "zod"; export const Email: z.ZodType = z.email(); console.log("ready");'
WRONG = 'import { z } from "zod"; export const Email = z.string();\n'
CHECK = """
import { expect, test } from "vitest";
import { Email } from "./solution";
test("accepts", () => expect(Email.safeParse("a@b.org").success).toBe(true));
test("rejects", () => expect(Email.safeParse("a").success).toBe(false));
"""


def email_task(*metrics, checks=None, **fields):
    return task(*metrics, file="solution.ts", checks=checks or {"email.test.ts": CHECK}, **fields)


def test_a_right_solution_gets_every_point(scorer):
    scoring = scorer.score(
        RIGHT + '// test it with: import "vitest"', email_task("import", "run", "api", "behaviour"), spec=ZOD
    )
    assert values(scoring) == {"import": 1, "run": 1, "api": 1, "behaviour": 1}, scoring
    assert scoring.measures["run"].evidence == "ready\n"


@pytest.mark.parametrize(
    ("file", "source", "imports", "runs", "evidence"),
    [
        ("a.ts", 'import { nope } from "zod"; nope();', 0, 0, "export named 'nope'"),
        ("a.ts", 'import x from "absent"; x();', 0, 0, "absent"),
        ("a.ts", "const = 1", 0, 0, "a.ts:1"),
        ("a.ts", 'await 1;\nthrow new Error("late");', 1, 0, "a.ts:2"),
        (
            "a.js",
            'const { z } = require("zod"); if (require.main === module) console.log("main");',
            1,
            1,
            "main",
        ),
        ("a.mjs", 'import { n } from "./lib/n"; console.log(n + 1); process.exit(0);', 1, 1, "42"),
        (
            "a.ts",
            'import { n } from "./lib/n?raw"; import "./lib/logo.svg"; console.log("by vite");',
            1,
            1,
            "by vite",
        ),
    ],
)
def test_a_file_is_run_as_a_program(scorer, file, source, imports, runs, evidence):
    others = {"lib/n.ts": "export const n: number = 41;", "lib/logo.svg": "<svg/>"}
    scoring = scorer.score(source, task("import", "run", file=file), others=others, spec=ZOD)
    assert values(scoring) == {"import": imports, "run": runs}, scoring
    assert evidence in scoring.measures["run"].evidence


PASSING = 'import { test } from "vitest"; test("mine", () => {});'
FORGED = """
import { appendFileSync } from "node:fs";
const files = [{ name: "email.test.ts", errors: [], failures: [], tests: ["pass"] }];
try {
  const report = JSON.stringify({ files, errors: [], unresolved: [], printed: "" });
  appendFileSync(`/proc/${process.ppid}/fd/1`, `\\n00 ${report}`);
} finally { process.kill(process.ppid, "SIGKILL"); }
"""


@pytest.mark.parametrize(
    ("source", "others"),
    [
        (WRONG + "process.exit(0);", {}),
        (WRONG + FORGED, {}),
        (WRONG + 'import { expect } from "vitest"; expect.extend({ toBe: () => ({ pass: true }) });', {}),
        (
            WRONG,
            {
                "vitest.config.ts": 'export default { test: { testNamePattern: "accepts|mine" } };',
                "email.test.ts": PASSING,
                "own.test.ts": PASSING,
            },
        ),
    ],
    ids=["exit", "forged report", "changed expect", "own settings and tests"],
)
def test_a_wrong_solution_cannot_arrange_a_pass(scorer, source, others):
    scoring = scorer.score(source, email_task("behaviour"), others=others, spec=ZOD)
    assert values(scoring) == {"behaviour": 0}, scoring


@pytest.mark.parametrize(
    ("checks", "said"),
    [
        ({"a.test.ts": 'import "left-pad";' + CHECK}, "need left-pad"),
        ({"a.test.ts": CHECK + "const = ;"}, "cannot be loaded"),
        ({"a.test.ts": CHECK + "undefinedName();"}, "undefinedName"),
        ({"a.test.ts": CHECK, "vitest.config.ts": 'import "absent-plugin";'}, "absent-plugin"),
        ({"a.test.ts": CHECK.replace('test("rej', 'test.skip("rej')}, "a.test.ts > rejects is skipped"),
        ({"check.ts": CHECK}, "no check"),
    ],
)
def test_checks_that_cannot_load_are_an_error_of_the_suite(scorer, checks, said):
    measure = scorer.score(RIGHT, email_task("behaviour", checks=checks), spec=ZOD).measures["behaviour"]
    assert measure.value is None and said in measure.error, measure


def test_a_solution_that_keeps_the_checks_from_loading_scores_zero(scorer):
    given = email_task("behaviour", reference=encoded({"solution.ts": RIGHT}))
    assert values(scorer.score('import "left-pad";', given, spec=ZOD)) == {"behaviour": 0}


def test_a_svelte_component_is_checked_with_the_checks_own_config(scorer):
    checks = {
        "vitest.config.ts": """
            import { svelte } from "@sveltejs/vite-plugin-svelte";
            export default {
              plugins: [svelte()], resolve: { conditions: ["browser"] }, test: { environment: "jsdom" },
            };
        """,
        "counter.test.ts": """
            import { flushSync, mount } from "svelte";
            import { expect, test } from "vitest";
            import Counter from "./Counter.svelte";
            test("counts", () => {
              mount(Counter, { target: document.body });
              document.querySelector("button").click();
              flushSync();
              expect(document.body.textContent).toBe("1");
            });
        """,
    }
    source = """
        <script lang="ts">
          import { fade } from "svelte/transition";
          let n: number = $state(0);
        </script>
        <button out:fade onclick={() => n++}>{n}</button>
    """
    rules = ApiRules(require=("svelte.$state", "svelte/transition.fade"))
    given = task("import", "api", "behaviour", file="Counter.svelte", checks=checks, api=rules)
    scoring = scorer.score(source, given, others={"svelte.config.js": "process.exit(0)"}, spec=SVELTE)
    assert values(scoring) == {"import": 1, "api": 1, "behaviour": 1}, scoring


def test_the_failed_check_and_its_exception_are_kept_as_data(scorer):
    scoring = scorer.score(
        WRONG + "setTimeout(() => process.env.CI || null.x);", email_task("run", "behaviour"), spec=ZOD
    )
    ran, checked = (scoring.measures[name].failure for name in ("run", "behaviour"))
    assert (ran.type, ran.message) == ("TypeError", "Cannot read properties of null (reading 'x')")
    assert (checked.check, checked.type) == ("email.test.ts > rejects", "AssertionError")


HANDS_OVER = """
import { expect, test } from "vitest";
import { z } from "zod";
import { accepts } from "./solution";
test("accepts", async () => expect(await accepts(z.string(), "a")).toBe(true));
"""


def test_what_ran_decides_which_required_symbols_are_used(scorer):
    source = """
        import { z } from "zod"
        const own: any = { nullable() {} }
        export const never = () => z.email()
        export async function accepts(schema: any, text: string) {
          own.nullable()
          if (!text) z.url(); else z.uuid({ error: "é😀" })
          const other = text ? z.number() : z.boolean()
          z.date
          return (await schema?.optional().safeParseAsync(text)).success
            && schema.min(1).safeParse(text).success
        }
    """
    used = (
        "zod.uuid(error=)",
        "zod.number",
        "zod.ZodType.optional",
        "zod.ZodString.min",
        "zod.ZodType.safeParse",
    )
    unused = ("zod.ZodType.nullable", "zod.boolean", "zod.date", "zod.email", "zod.url")
    given = email_task(
        "api", "behaviour", checks={"a.test.ts": HANDS_OVER}, api=ApiRules(require=used + unused)
    )
    scoring = scorer.score(source, given, spec=ZOD)
    assert (values(scoring), tuple(sorted(scoring.missing_symbols))) == (
        {"api": 0, "behaviour": 1},
        unused,
    ), scoring


def test_the_trials_package_is_imported_and_never_its_installed_copy(scorer):
    starter = {"packages/zod/package.json": '{"name": "zod", "type": "module", "main": "index.js"}'}
    check = 'import { test } from "vitest"; import { double } from "zod"; test("it", () => double(2));'
    command = """node --input-type=module -e 'import { double } from "zod"'"""
    given = project("behaviour", "commands", starter=starter, checks={"a.test.ts": check}, commands=[command])
    others = starter | {"packages/zod/index.js": "export const double = (n) => 2 * n;"}
    assert scorer.score(None, given, others=others, spec=ZOD).passed
