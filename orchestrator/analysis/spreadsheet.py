"""Read a CSV of results in the 2025 study's format, even after editing in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from orchestrator.analysis.dataset import UNKNOWN, Dataset, with_shown_conditions
from orchestrator.analysis.tally import checked
from orchestrator.errors import BadInput
from orchestrator.store.conditions import TrialConditions
from orchestrator.store.records import POINTS, Deprecation, Result
from prompts.suite import Metric

COLUMNS: dict[Metric, str] = {
    "run": "Success",
    "import": "Import Success",
    "judge": "LLM Score",
    "deploy": "Deployment Score",
}
HEADER = ("Experiment", "Script", *COLUMNS.values())
DEPRECATED = "Deprecated API"
"""An optional column: 1 if the script used any."""
MORE_COLUMNS: dict[Metric, str] = {m: f"{m.capitalize()} Score" for m in POINTS if m not in COLUMNS}
"""Optional columns, for the metrics that the study did not have."""
PASSED = "Passed"
"""An optional column: the run's own verdict, 1 or 0."""
_BY_COLUMN = f'A row passes if its column "{PASSED}" says so, as in the run that wrote the CSV.'
_BY_SCORES = (
    f'The CSV has no column "{PASSED}", so a row passes if it has full marks in every score but the LLM\'s. '
    "If its run had further checks, that run's pass rates may be lower: `orchestrate report RUN` gives those."
)
_STATED = (Deprecation(message="Stated in the CSV."),)
_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "none", "null"}
_STUDY_SUFFIX = re.compile(r"(.+?)_(llmsfull|llmstxt_updated|llmstxt|vectorstore)")

Scores = dict[Metric, float | None]
Row = tuple[int, list[str]]
"""A line's number and its cells."""


def read_csv(path: Path) -> Dataset:
    """Rows that repeat an experiment and a script are its repetitions."""
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. It must be saved as CSV UTF-8.") from None
    header, rows = _table(path, text)
    known = list(map(_key, (*HEADER, DEPRECATED, *MORE_COLUMNS.values(), PASSED)))
    notes = [f'The column "{name}" was not read.' for name in header if name and _key(name) not in known]
    results: list[Result] = []
    spelling: dict[str, str] = {}
    reps: Counter[tuple[str, str]] = Counter()
    for line, cells in rows:
        if not (row := _read_row(f"{path}:{line}", header, cells)):
            notes.append(f"Line {line} names no script, and was left out: {' '.join(cells).strip()[:80]}")
            continue
        pair = spelling.setdefault(row.pair.lower(), row.pair)
        reps[pair, row.task] += 1
        rep = reps[pair, row.task]
        results.append(row.model_copy(update={"trial": f"{pair}/{row.task}/{rep}", "pair": pair, "rep": rep}))
    if not results:
        raise BadInput(f"{path} has a header and no rows. Give a CSV with results in it.")
    # A slip in a name would otherwise pass for another experiment, or another script.
    tasks = len({task for _, task in reps})
    counts = Counter(pair for pair, _ in reps)
    notes += [f"{pair} has rows for {n} of the {tasks} scripts." for pair, n in counts.items() if n < tasks]
    conditions = with_shown_conditions(TrialConditions(), results, results)
    rule = _BY_COLUMN if _key(PASSED) in map(_key, header) else _BY_SCORES
    return Dataset(path.stem, results, results, notes=tuple(notes), conditions=conditions, pass_rule=rule)


def passes_by_scores(scores: Scores) -> bool | None:
    """The verdict on a row that states none."""
    checks = [value == POINTS[m] for m, value in scores.items() if m != "judge" and value is not None]
    return all(checks) if scores.get("run") is not None or not all(checks) else None


def _read_row(where: str, header: Sequence[str], cells: Sequence[str]) -> Result | None:
    """Return the row as a first repetition. None for a remark or a row of sums."""
    keys = [_key(cell) for cell in header]
    if any(cells[max(index for index, key in enumerate(keys) if key) + 1 :]):
        raise BadInput(f"{where}: more cells than columns. Write decimals with a point, as in 0.5.")
    row = dict(zip(keys, cells, strict=False))
    experiment, script = (row.get(key, "").removeprefix("'") for key in ("experiment", "script"))
    if _is_footer(experiment, script, cells):
        return None
    if not (experiment and script):
        lacks = f"{script} has no Experiment" if script else f"{experiment or 'the row'} has no Script"
        raise BadInput(f"{where}: {lacks}. Fill it in on every row.")
    columns = COLUMNS | {metric: name for metric, name in MORE_COLUMNS.items() if _key(name) in keys}
    scores = {metric: _score(where, name, row) for metric, name in columns.items()}
    deprecated, stated = _score(where, DEPRECATED, row), _score(where, PASSED, row)
    if stated not in (None, 0, 1):
        raise BadInput(f"{where}: {stated:g} under {PASSED} is no verdict. Write 1, 0 or nothing.")
    passed = (None if stated is None else bool(stated)) if _key(PASSED) in keys else passes_by_scores(scores)
    assistant, context, model = factors(experiment.lower())
    result = Result(
        trial="",
        pair=experiment.lower() if experiment.isupper() else experiment,
        assistant=assistant,
        context=context,
        model=model,
        task=re.split(r"[/\\]", script.lower())[-1].removesuffix(".py").replace("_", "-"),
        rep=1,
        library=UNKNOWN,
        status="completed",
        passed=passed,
        score_errors={"run": "its cell in the CSV is empty"} if passed is None else {},
        deprecations=None if deprecated is None else _STATED * bool(deprecated),
    )
    # The scores are set without validation, since `checked` is to find those that are no numbers.
    return checked(result.model_copy(update={"scores": scores}))


def _table(path: Path, text: str) -> tuple[list[str], list[Row]]:
    """The header is the first row with the study's names in it, under whichever delimiter finds one."""
    for delimiter in ",;\t|":
        try:
            rows = list(_rows(text, delimiter))
        except csv.Error:
            continue
        for where, (line, header) in enumerate(rows):
            if {"experiment", "script"} <= set(map(_key, header)):
                _check_header(f"{path}:{line}", header)
                return header, [row for row in rows[where + 1 :] if row[1] != header]
    raise BadInput(f"{path} is not a table of results. It needs the header {','.join(HEADER)}, saved as CSV.")


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [
            re.sub("[\ufeff\u200b\x1a\0]", "", unicodedata.normalize("NFKC", cell)).strip() for cell in row
        ]
        if any(cells):
            yield reader.line_num, cells


def _check_header(where: str, header: Sequence[str]) -> None:
    counts = Counter(map(_key, header))
    for name in (*HEADER, *MORE_COLUMNS.values(), PASSED):
        if counts[_key(name)] > 1:
            raise BadInput(f'{where}: there are two columns named "{name}". Remove one.')
        if not counts[_key(name)] and name in (COLUMNS["run"], COLUMNS["import"]):
            raise BadInput(f'{where}: the column "{name}" is missing. The header is {",".join(HEADER)}.')


def _is_footer(experiment: str, script: str, cells: Sequence[str]) -> bool:
    """A remark, or a row of sums. A task named `sum` is told from one by the `.py` that we write."""
    sums = r"(grand|sub)?(total|sum|average|mean)s?"
    named = re.fullmatch(sums, _key(experiment)) or re.fullmatch(sums, _key(script))
    return bool(named) or (not script and sum(map(bool, cells)) == 1)


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _score(where: str, column: str, row: Mapping[str, str]) -> float | None:
    cell = row.get(_key(column), "")
    word = cell.lower().removeprefix("'")
    if word in _BLANKS:
        return None
    if word in _WORDS:
        return _WORDS[word] * (POINTS["deploy"] if column == COLUMNS["deploy"] else 1)
    try:
        return float(word.removesuffix("%").replace(",", ".")) / (100 if word.endswith("%") else 1)
    except ValueError:
        raise BadInput(
            f'{where}: "{cell[:40]}" under {column} is no score. Write a number, or nothing.'
        ) from None


def factors(experiment: str) -> tuple[str, str, str]:
    """A CSV has only the pair's name to tell its assistant, context and model by."""
    if found := _STUDY_SUFFIX.fullmatch(experiment):
        return found[1], found[2], UNKNOWN
    assistant, context, model, *_ = [*experiment.split("_", 2), UNKNOWN, UNKNOWN]
    return assistant, context, model
