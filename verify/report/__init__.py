"""Verdicts as a report: Markdown, JSON and figures."""

import os
from dataclasses import replace
from pathlib import Path

from verify.errors import VerifyError
from verify.report import files
from verify.report.data import as_json
from verify.report.pages import pages
from verify.verdicts import Check, Display, Figure, Run

PARTIAL = "partial"


def _pictures(run: Run) -> tuple[dict[int, bytes], list[str]]:
    """Each figure as a PNG file, by its identity. One that cannot be drawn breaks only its own exhibit."""
    pictures: dict[int, bytes] = {}
    faults = []
    for entry in (entry for paper in run.papers for entry in paper.entries):
        for item in (item for claim in entry.result.walk() for item in claim.items):
            try:
                for figure in (shown for shown in item.shown if isinstance(shown, Figure)):
                    # matplotlib takes most of a second to import, and many runs have no figure.
                    from verify.plotting import picture

                    pictures[id(figure)] = picture(figure)
            except VerifyError as error:
                faults.append(f"{entry.id}, {item.name}: {error}")
                if isinstance(item, Check):
                    item.evidence = item.evidence and replace(item.evidence, exhibits=())
                else:
                    item.display = Display(fault=str(error))
    return pictures, faults


def write(run: Run, folder: Path) -> tuple[Path, list[str]]:
    """Returns the front page, and the reason for each part that could not be written."""
    pictures, faults = _pictures(run)
    made = pages(run)
    texts = {files.DATA: as_json(run)} | made.texts
    contents = {name: text.encode(errors="replace") for name, text in texts.items()}
    contents |= {name: pictures[id(figure)] for name, figure in made.figures.items()}
    target = folder if run.complete else folder / PARTIAL
    faults += [
        f"{os.path.relpath(path)} is yours, or was edited, so it was left alone. Move it and run again."
        for path in files.replace(target, contents)
    ]
    if run.complete:
        files.replace(folder / PARTIAL, {})
    return target / files.FRONT, faults
