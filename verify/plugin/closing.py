"""The end of a run: evidence goes into the outlines, and the report is written."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from verify import folders
from verify.claims.paper import for_paper
from verify.claims.registry import slug
from verify.claims.settings import Settings
from verify.plugin.plans import Outline
from verify.report import write
from verify.report.consequences import faults_in_uses, index
from verify.report.text import late_failures, verdict_table
from verify.verdicts import Display, Entry, Evidence, Manuscript, Paper, Run, derive, qualified

Outcomes = dict[tuple[Path, str], dict[str, Evidence | Display]]
"""By the paper's folder and the statement's id, and then by the item's name."""


def close(
    outlines: Mapping[Path, Outline],
    outcomes: Outcomes,
    manuscripts: Mapping[Path, Manuscript],
    settings: Settings,
    target: Path,
    here: Path,
) -> tuple[list[str], bool]:
    """Write one report. Gives the lines to print, and False if something is wrong that no item has told."""
    papers = [
        replace(_paper(folder, name, outlines[folder], outcomes, here), manuscript=manuscripts.get(folder))
        for folder, name in _names(list(outlines)).items()
    ]
    results = [entry.result for paper in papers for entry in paper.entries]
    complete = all(outline.whole for outline in outlines.values()) and all(r.complete for r in results)
    complete &= all(folder in manuscripts for folder in outlines if folders.description(folder).tex)
    run = Run(sorted(papers, key=lambda paper: -len(paper.entries)), settings.effort, settings.seed, complete)
    derive({id: entry.result for id, entry in index(run).items()}, complete=complete)
    for paper in papers:
        paper.entries = [entry for entry in paper.entries if entry.result.started]
    run.papers = [paper for paper in run.papers if paper.entries or paper.manuscript]
    faults = [*(faults_in_uses(run) if complete else []), *late_failures(run)]
    try:
        page, unwritten = write(run, target)
    except OSError as error:
        return [*verdict_table(run), *faults, f"FAILED: the report could not be written: {error}"], False
    faults += [f"FAILED: {reason}" for reason in unwritten]
    heading = "Report" if complete else "Partial run, so the full report is untouched"
    return [*verdict_table(run), *faults, f"{heading}: {os.path.relpath(page)}"], not faults


def _names(places: Sequence[Path]) -> dict[Path, str]:
    """A paper's id is its folder's name, with as many folders around it as tell it from the others."""
    names: dict[Path, str] = {}
    for folder in places:
        for depth in range(1, len(folder.parts) + 1):
            name = slug("-".join(folder.parts[-depth:]).replace("/", "")) or "paper"
            if all(slug("-".join(other.parts[-depth:])) != name for other in places if other != folder):
                break
        names[folder] = name + f"-{len(names)}" * (name in names.values())
    return names


def _paper(folder: Path, name: str, outline: Outline, outcomes: Outcomes, here: Path) -> Paper:
    told = folders.description(folder)
    entries = []
    for statement in sorted(outline.statements, key=lambda statement: statement.modules[0]):
        id = f"{name}/{statement.result.id}"
        statement.result.fill(outcomes.get((folder, statement.result.id), {}))
        uses = [qualified(used, id) for used in statement.uses]
        entries.append(Entry(id, statement.result, uses, _address(statement.modules, folder, here)))
    order = [f"{name}/{id}" for id in told.order]
    entries.sort(key=lambda entry: order.index(entry.id) if entry.id in order else len(order))
    return Paper(
        name,
        told.title or folder.name,
        told.source,
        [f"{name}/{id}" for id in told.main],
        told.not_checked,
        entries,
        told.summary,
        told.caveat,
        told.definitions,
        for_paper(Settings(), folder).expand,
    )


def _address(paths: Sequence[Path], folder: Path, here: Path) -> str:
    """How pytest is told of some modules, in words that hold on another machine."""
    package = Path(__file__).parents[1]
    if package in folder.parents and package.parent != here:
        names = (".".join(path.relative_to(package.parent).with_suffix("").parts) for path in paths)
        return shlex.join(["--pyargs", *names])
    base = here if here in folder.parents else folder.parent
    return shlex.join(path.relative_to(base).as_posix() for path in paths)
