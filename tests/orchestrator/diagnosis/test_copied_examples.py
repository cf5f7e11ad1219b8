"""Failures that come from a copied example. The tracebacks are those of really running the code."""

import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.attachment import Attachment, OwnFile, OwnServer
from contexts.corpus.pages import Corpus, Page
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import pages_to_fix
from orchestrator.diagnosis.mentions import Mentions
from orchestrator.diagnosis.raised import raised_in
from orchestrator.report.findings import pages_table
from orchestrator.store.printed_tracebacks import with_printed_frames
from orchestrator.store.records import Failure, Measure
from tests.staged import outcome, stage_run

NO_IMPORT = "text = json.dumps([1])\nprint(text)\n"
OVERRIDE = (
    "import json\nclass Mine(json.JSONEncoder):\n    def default(self, value, depth):\n        return 1\n"
    "Mine().encode({1})\n"
)
BAD_VALUE = "import math\nside = -1\nprint(math.sqrt(side))\n"


def fenced(*blocks):
    return "# Page\n" + "".join(f"\n```python\n{block}```\n" for block in blocks)


def evidence_of(code):
    try:
        exec(compile(code, "x.py", "exec"), {})
    except Exception:
        return traceback.format_exc()
    raise AssertionError("it ran")


def staged(tmp_path, text, trials, attachment=None):
    corpus = Corpus(title="", source="", pages=[Page(path="p.md", title="P", text=text, source="p.md")])
    given = attachment or Attachment(servers=(OwnServer(name="docs", kind="search"),), pages=("p.md",))
    return failures(stage_run(tmp_path / "r", trials, corpus=corpus, attachments={("c", "langgraph"): given}))


def trial(code, rep=1, read=("p.md",), evidence=None, **more):
    scores = {"run": Measure(value=0, evidence=evidence or evidence_of(code))}
    fields = {"files": {"x.py": code.encode()}, "pages_read": read, "context_used": True, **more}
    return outcome("c", "t", rep, passed=False, scores=scores, **fields)


CASES = {
    "no import": (fenced(NO_IMPORT), NO_IMPORT, (4, "high", "Add `import json`.")),
    "no import, adapted": (fenced(NO_IMPORT), "out = json.dumps([7])\n", (4, "medium", "Add `import json`.")),
    "a longer example repeats its lines": (
        fenced(NO_IMPORT, NO_IMPORT * 2 + "print(2)\n"),
        NO_IMPORT,
        (4, "high", "Add `import json`."),
    ),
    "imported earlier": (
        fenced("import json\n", NO_IMPORT),
        NO_IMPORT,
        (8, "medium", "Add `import json`, which only an earlier example has."),
    ),
    "the trial dropped the import": (fenced(f"import json\n{NO_IMPORT}"), NO_IMPORT, None),
    "the trial dropped an earlier example": (fenced("json = 1\n", NO_IMPORT), NO_IMPORT, None),
    "the trial's own line": (fenced(NO_IMPORT), "print(json.loads('1'))\n", None),
    "stale override": (
        fenced(OVERRIDE),
        OVERRIDE,
        (6, "high", "Give `default` the parameters that the library calls it with."),
    ),
    "syntax": (
        fenced("a = 1\nb = {1: 2 3: 4}\n"),
        "a = 1\nb = {1: 2 3: 4}\n",
        (5, "high", "Make it valid Python."),
    ),
    "bad value": (
        fenced(BAD_VALUE),
        BAD_VALUE,
        (6, "high", "Correct this line, or the values that the example gives it."),
    ),
    "the trial's own value": (fenced(BAD_VALUE.replace("-1", "4")), BAD_VALUE, None),
    "the trial changed the value later": (
        fenced(BAD_VALUE.replace("-1", "4")),
        BAD_VALUE.replace("-1", "4\nside -= 9"),
        None,
    ),
    "meant to raise": (fenced(BAD_VALUE + "# ValueError\n"), BAD_VALUE, None),
    "a file that the sandbox lacks": (fenced("open('no.txt')\n"), "open('no.txt')\n", None),
}


@pytest.mark.parametrize("case", CASES)
def test_an_example_is_blamed_only_for_its_own_fault(tmp_path, case):
    text, code, expected = CASES[case]
    [[found]] = [failure.findings for failure in staged(tmp_path, text, [trial(code)])]
    assert found.cause == ("broken_example" if expected else "unknown")
    assert not expected or (found.line, found.confidence, found.change) == expected


def test_the_lead_has_the_error_the_line_the_change_and_how_readers_did(tmp_path):
    trials = [trial(NO_IMPORT), outcome("c", "t", 2), trial(NO_IMPORT, 3, status="timeout")]
    assert pages_table(pages_to_fix(staged(tmp_path, fenced(NO_IMPORT), trials))).rows == [
        [
            "p.md:4",
            "A copy of this example raised NameError: name 'json' is not defined. Add `import json`.",
            "high (0/1 readers passed, 1/1 others)",
            "1",
        ]
    ]


def test_an_unread_example_is_not_blamed(tmp_path):
    assert staged(tmp_path, fenced(NO_IMPORT), [trial(NO_IMPORT, read=())])[0].cause == "unknown"


def test_an_example_in_the_users_own_file_is_blamed_like_a_page(tmp_path):
    own = OwnFile(name="AGENTS.md", text=fenced(NO_IMPORT))
    [failure] = staged(
        tmp_path, "", [trial(NO_IMPORT, read=())], Attachment(memory=own.text, own_files=(own,))
    )
    assert (failure.findings[0].source, failure.findings[0].line) == ("AGENTS.md", 4)


@pytest.mark.parametrize(("others_passed", "listed"), [(1, False), (2, True)])
def test_a_page_whose_readers_passed_as_often_as_the_others_is_not_listed(tmp_path, others_passed, listed):
    missed = trial("pass", evidence="wrong", scoring={"missing_symbols": ["lib.make_tea"]})
    trials = [missed, outcome("c", "t", 2, pages_read=["p.md"])]
    trials += [outcome("c", "t", 3 + n, passed=n < others_passed) for n in range(2)]
    failed = staged(tmp_path, "Call `make_tea`.", trials)
    assert failed[0].cause == "read_but_misused"
    assert bool(pages_to_fix(failed)) == listed


def test_a_page_that_defines_a_symbol_outranks_one_that_mentions_it():
    def page(text):
        return Mentions(Page(path="p.md", title="", text=text, source=""))

    defines, mentions = page("Intro.\n\n## `lib.MockPort`\n"), page("`MockPort` `MockPort` `MockPort`")
    in_signature = page(
        "```python-signature\ndef send(port: MockPort | None = None) -> list[MockPort]: ...\n```"
    )
    assert defines.weight("lib.MockPort") > mentions.weight("lib.MockPort")
    assert defines.line_of("lib.MockPort") == 3
    assert (in_signature.holds("lib.MockPort"), in_signature.holds("lib.send(port=)")) == (False, True)


def test_a_stale_override_is_found_though_only_a_check_made_the_library_call_it(tmp_path):
    evidence = (
        "../home/checks/test_x.py:2: in test_it\n    go()\n/usr/lib/json/encoder.py:9: in encode\n"
        "E   TypeError: Mine.default() missing 1 required positional argument: 'depth'"
    )
    [failure] = staged(tmp_path, fenced(OVERRIDE), [trial(OVERRIDE, evidence=evidence)])
    assert (failure.cause, failure.findings[0].line) == ("broken_example", 6)


@given(
    st.lists(st.tuples(st.sampled_from(["x.py", "../checks/test_x.py"]), st.integers(1, 99), st.booleans()))
)
def test_the_frames_are_those_of_the_trials_files_in_the_last_traceback(frames):
    lines = [
        f"{file}:{line}: in f" if short else f'  File "{file}", line {line}' for file, line, short in frames
    ]
    evidence = "\n".join(
        ["x.py:100: in f", "E   KeyError: 1", "_____ test_it _____", *lines, "E   KeyError: 2"]
    )
    measure = Measure(value=0, failure=with_printed_frames(Failure(type="KeyError", message="2"), evidence))
    raised = raised_in(outcome("c", "t", scores={"run": measure})[1], ["x.py"])
    assert list(raised.frames if raised else ()) == [
        (file, line) for file, line, _ in frames if file == "x.py"
    ]
