"""Small papers for the tests."""

from pathlib import Path

from verify.document.source.files import open_paper
from verify.document.source.outline import outline

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.tex"


def write(body, preamble="", name="main.tex"):
    """The body begins on line 2."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    path.write_text(text, encoding="utf-8")
    return path


def paper(body, preamble=""):
    return outline(open_paper(write(body, preamble)))
