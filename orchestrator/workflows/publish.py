"""Write a static site from runs, and from the data of a site that was published before."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from orchestrator.cache import write_atomically
from orchestrator.errors import BadInput
from orchestrator.report.console import warn
from orchestrator.report.figures import counted, listed
from orchestrator.report.site.files import DATA, TRANSCRIPTS, site_files
from orchestrator.report.site.published import Published, PublishedRun, published
from orchestrator.store.run_folder import RunFolder, find_run


def publish(
    sources: Sequence[str], runs_dir: Path, out: Path, *, with_transcripts: bool
) -> list[PublishedRun]:
    """Add the runs to the site in `out`, or start one. Other files there, such as a CNAME, stay."""
    files_given = [Path(source) for source in sources if Path(source).is_file()]
    runs = {run.id: run for file in [out / DATA] * _is_site(out) + files_given for run in _earlier_runs(file)}
    folders: dict[str, RunFolder] = {}
    for folder in _studies([find_run(source, runs_dir) for source in sources if not Path(source).is_file()]):
        run = published(folder)
        # Of two copies of a run, the one that got further counts.
        if run.id not in runs or run.not_run <= runs[run.id].not_run:
            runs[run.id], folders[run.id] = run, folder
    in_order = sorted(runs.values(), key=lambda run: run.date)
    _check_publishable(in_order)
    earlier = {folder.name for folder in out.glob(f"{TRANSCRIPTS}/*/")}
    kept = earlier & (runs.keys() - folders.keys())
    files = dict(site_files(in_order, folders if with_transcripts else {}, kept))
    _check_replaceable(out, [*files, TRANSCRIPTS])
    for name in earlier - kept:
        shutil.rmtree(out / TRANSCRIPTS / name)
    if gone := earlier - kept - (folders.keys() if with_transcripts else set()):
        warn(f"the transcripts of {counted(len(gone), 'run')} were taken out of {out}")
    for name, text in files.items():
        write_atomically(out / name, text.encode(errors="replace"))
    return in_order


def _studies(folders: list[RunFolder]) -> list[RunFolder]:
    """Leave out what `runs/*` brings beside studies, such as the check of a pull request."""
    studies = [folder for folder in folders if folder.meta.purpose == "study"] or folders
    if others := [folder.path.name for folder in folders if folder not in studies]:
        warn(f"left out, because only studies are published: {listed(others)}")
    return studies


def _is_site(out: Path) -> bool:
    return (out / DATA).is_file() and b'"orchestrate publish"' in (out / DATA).read_bytes()[:100]


def _earlier_runs(path: Path) -> Sequence[PublishedRun]:
    try:
        return Published.model_validate_json(path.read_text("utf-8-sig", errors="replace")).runs
    except ValidationError:
        raise BadInput(
            f"{path} is not the {DATA} of a published site, or is from a newer orchestrate. "
            "Name a run's folder, or that file."
        ) from None


def _check_publishable(runs: Sequence[PublishedRun]) -> None:
    if not any(setup.scored for run in runs for setup in run.setups):
        raise BadInput(
            "these runs have no scored trial. Finish one with `orchestrate resume`, or `evaluate` it."
        )
    seen = set(runs[0].libraries)
    for run in runs:
        if not seen & run.libraries.keys():
            raise BadInput(
                f"{run.name} is about {', '.join(run.libraries)}, and the earlier runs about "
                f"{', '.join(sorted(seen))}. Publish them as two sites."
            )
        seen |= run.libraries.keys()


def _check_replaceable(out: Path, names: Sequence[str]) -> None:
    if out.is_file():
        raise BadInput(f"{out} is a file. Give --out a folder.")
    if _is_site(out):
        return
    for name in (name for name in names if name != ".nojekyll" and (out / name).exists()):
        raise BadInput(f"{out / name} is not from an earlier `publish`. Move it, or give another --out.")
