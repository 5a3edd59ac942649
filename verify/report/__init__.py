"""Verdicts as a report: Markdown, JSON and figures."""

import shutil
import tempfile
from pathlib import Path

from verify.report.data import as_json
from verify.report.markdown import Page
from verify.verdicts import Run

FIGURES = "verification-figures"


def write(run: Run, folder: Path) -> Path:
    """Render everything aside before touching the folder, so a failure leaves the last report whole."""
    page = Page(run, FIGURES)
    texts = {"verification.md": page.text(), "verification.json": as_json(run)}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        stage = Path(name)
        for file, text in texts.items():
            (stage / file).write_text(text, encoding="utf-8", newline="\n")
        if page.figures:
            # matplotlib takes most of a second to import, and many runs have no figure.
            from verify.plotting import picture

            (stage / FIGURES).mkdir()
            for file, figure in page.figures.items():
                (stage / FIGURES / file).write_bytes(picture(figure))
        shutil.rmtree(folder / FIGURES, ignore_errors=True)
        for path in list(stage.iterdir()):
            path.replace(folder / path.name)
    return folder / "verification.md"
