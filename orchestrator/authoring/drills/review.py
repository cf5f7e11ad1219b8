"""The table that `init` ends with: each task, its source and its strength, and how much API they cover."""

from orchestrator.analysis.mentions import last_name
from orchestrator.authoring.drills.generate import Generated
from orchestrator.report.figures import counted
from orchestrator.report.sheet import ReportItem, ReportTable

_MOST_NAMED = 10


def review(generated: Generated, since: str | None) -> list[ReportItem]:
    made = generated.made.values()
    rows = [
        [
            name,
            one.draft.shape,
            one.draft.change or one.used[0].name,
            one.source.location,
            f"{len(one.shown)}+{len(one.hidden)}",
            f"{one.caught}/{one.mutants}",
        ]
        for name, one in generated.made.items()
    ]
    header = ["task", "kind", "about", "source", "cases", "strength"]
    note = "Cases: those in the prompt, plus hidden ones. Strength: the mutants that the checks catch."
    caught, mutants = sum(one.caught for one in made), sum(one.mutants for one in made)
    used, public = len({symbol for one in made for symbol in one.used}), len(generated.api)
    covered = f"{used} of {public} public symbols ({used / public:.0%})"
    lines = [f"They catch {caught} of {mutants} mutants, and use {covered}."]
    if generated.dropped:
        reasons = "; ".join(f"{reason} ({count})" for reason, count in generated.dropped.most_common())
        lines.append(f"Dropped: candidates that {reasons}.")
    if since:
        changed = sum(any(last_name(symbol.name) in generated.changed for symbol in one.used) for one in made)
        upgrades = counted(sum(bool(one.draft.change) for one in made), "upgrade task")
        lines.append(f"{changed} of them are about API that has changed since {since}, with {upgrades}.")
    if missed := generated.without_upgrade:
        more = f", and {len(missed) - _MOST_NAMED} more" if len(missed) > _MOST_NAMED else ""
        lines.append(f"Removed, but with no upgrade task: {', '.join(missed[:_MOST_NAMED])}{more}.")
    if plain := sum(not one.draft.change for one in made) - generated.worded:
        fix = "" if generated.worded else " With --model or --assistant, they are worded as a user's goals."
        lines.append(f"{plain} of them quote docstrings or headings, so they favour those docs.{fix}")
    return [ReportTable("Tasks to review", header, rows, note, labels=4), "\n".join(lines)]
