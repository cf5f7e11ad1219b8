import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.analysis.comparison import compare
from orchestrator.analysis.spreadsheet import read_csv
from orchestrator.errors import BadInput
from orchestrator.report.study_csv import results_csv
from tests.fakes.results import dataset, results

HEADER = "Experiment,Script,Success,Import Success,LLM Score,Deployment Score\n"
CLEAN = HEADER + (
    "claude_code_llmstxt_updated,agent.py,1,1,0.85,0.5\n"
    "claude_code_llmstxt_updated,multi-agent.py,1,1,1,0\n"
    "cursor_llmsfull,agent.py,0,1,0,0.5\n"
    "cursor_llmsfull,multi-agent.py,0,0,0,0\n"
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "results.csv"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_csv(path)

    return read


def test_the_studys_totals_assistants_and_contexts(read):
    data = read(CLEAN)
    found = {g.name: (g.tally.total.value, g.tally.total.out_of, g.value) for g in compare(data).groups}
    assert found == {"claude_code_llmstxt_updated": (6.35, 7, 0.5), "cursor_llmsfull": (1.5, 7, 0)}
    factors = {(row.assistant, row.context) for row in data.results}
    assert factors == {("claude_code", "llmstxt_updated"), ("cursor", "llmsfull")}


EDITS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "decimal commas": CLEAN.replace(",", ";").replace("0.", "0,"),
    "quoted decimal commas": CLEAN.replace("0.85", '"0,85"'),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "one trailing comma": CLEAN.replace("0.5\n", "0.5,\n"),
    "blank rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "title": "Results; April, final\n\n" + CLEAN,
    "upper case": CLEAN.upper(),
    "spaces": CLEAN.replace(",", " , "),
    "words": CLEAN.replace(".py,1,1", ".py,TRUE,True").replace(".py,0", ".py,FALSE"),
    "wide digits": CLEAN.replace("0.85", "０．８５"),
    "percent": CLEAN.replace("0.85", "85%"),
    "total row": CLEAN + "Total,,2,3,1.85,1\n",
    "header again": CLEAN.replace("cursor", HEADER + "cursor", 1),
    "underscores": CLEAN.replace("multi-agent", "multi_agent", 1),
}


@pytest.mark.parametrize("edited", EDITS.values(), ids=EDITS)
def test_an_edited_file_reads_like_the_clean_one(read, edited):
    assert read(edited).results == read(CLEAN).results


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs the header"),
        (b"PK\x03\x04\x00\xff\xfe", "saved as CSV"),
        (CLEAN.encode("utf-16"), "saved as CSV UTF-8"),
        (HEADER, "no rows"),
        (HEADER + "a_b,x.py,1,1,good,0\n", 'csv:2: "good" under LLM Score'),
        (HEADER + "a_b,x.py,1,1,0,85,0,5\n", "csv:2: more cells than columns"),
        (HEADER + ",x.py,1,1,1,0\n", "csv:2: x.py has no Experiment"),
        (HEADER + "a_b,,1,1,1,0\n", "csv:2: a_b has no Script"),
        (CLEAN.replace("Import Success", "Imported"), '"Import Success" is missing'),
        (CLEAN.replace("LLM Score", "success"), 'two columns named "Success"'),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(read, content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_empty_cells_and_bad_values_are_never_zeros(read):
    data = read(HEADER + "a_b,x.py,1,1,,\na_b,y.py,,,,\na_b,z.py,NaN,1,,\na_b,w.py,1,7,,\n")
    [group] = compare(data).groups
    assert (group.tally.scored, group.tally.errored, group.tally.total.value, group.value) == (1, 3, 2, 1)


def test_a_slip_in_a_name_shows(read):
    assert (
        "cursr_llmsfull has rows for 1 of the 2 scripts." in read(CLEAN.replace("cursor", "cursr", 1)).notes
    )


def test_a_column_that_is_not_read_is_named(read):
    assert read(CLEAN.replace("LLM Score", "Judge")).notes == ('The column "Judge" was not read.',)


@given(st.from_regex(r"[-=+@']?[a-zé][a-zé0-9_,;\" ()]{0,12}[a-z]_x", fullmatch=True), st.integers(0, 100))
def test_what_we_write_is_no_formula_and_reads_back(read, name, judge):
    scores = {"run": 1, "import": 1, "judge": judge / 100, "deploy": None}
    written = results_csv(results("x", "++", pair=name, task="=cmd", scores=scores))
    cells = [cell for row in csv.reader(io.StringIO(written.decode())) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    back = [(row.pair, row.task, row.rep, row.scores) for row in read(written).results]
    assert back == [(name, "=cmd", 1, scores), (name, "=cmd", 2, scores)]


SCORES = st.fixed_dictionaries(
    {}, optional=dict.fromkeys(("import", "run", "judge", "api", "behaviour", "commands"), st.integers(0, 1))
)


@given(st.lists(st.tuples(SCORES, st.sampled_from("+-E")), min_size=1, max_size=6))
def test_our_own_csv_gives_the_runs_figures_whatever_decided_a_pass(read, trials):
    made = results("x", " ".join(mark for _, mark in trials))
    unmeasured = {metric: None for scores, _ in trials for metric in scores}
    made = [
        row.model_copy(update={"scores": unmeasured | scores})
        for row, (scores, _) in zip(made, trials, strict=True)
    ]
    written = results_csv(made)
    assert written.startswith(HEADER.strip().encode())
    own, back = (compare(data).groups[0].tally for data in (dataset(made), read(written)))
    assert (back.pass_rate, back.scored, back.errored) == (own.pass_rate, own.scored, own.errored)
    assert (back.points, back.total) == (own.points, own.total)


def test_a_csv_says_by_which_rule_its_rows_pass(read):
    assert 'no column "Passed"' in read(CLEAN).pass_rule
    stated = HEADER.strip() + ",passed\na_b,x.py,1,1,,,FALSE\n"
    assert read(stated).results[0].passed is False and "says so" in read(stated).pass_rule
    with pytest.raises(BadInput, match=r":2: 0\.5 under Passed is no verdict"):
        read(stated.replace("FALSE", "0.5"))
