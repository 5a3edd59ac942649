"""The files of a paper: which of them may be read, and which is the root."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify.errors import VerifyError
from verify.formula.tex.expansion import Expander
from verify.formula.tex.tokens import Place, Token, tokenize, written

MOST_BYTES = 10_000_000  # of all files together; a file counts each time that it is included
MOST_INCLUDES = 5_000
MOST_ROOTS = 20  # that are tried for a chapter
_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".def", ".tikz")
_NAMED_ROOT = re.compile(r"^%+ *! *TEX +root *= *(.+?) *$|\\documentclass\[(.+?)\]\{subfiles\}", re.I | re.M)
_CLASS = re.compile(r"^[^%\n]*\\documentclass(?!\[.*\]\{subfiles)", re.M)


def shown(path: Path) -> str:
    return Path(os.path.relpath(path)).as_posix()


def project_of(file: Path) -> Path:
    """The git repository that holds the file; or else the working directory, if that does; or its folder.

    A home directory, or one above it, is never a project.
    """
    folders = [folder for folder in file.parents if not Path.home().resolve().is_relative_to(folder)]
    repositories = [folder for folder in folders if (folder / ".git").exists()]
    return [*repositories, *[folder for folder in folders if folder == Path.cwd()], file.parent][0]


def text_of(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise VerifyError(f"{shown(path)} is larger than {MOST_BYTES:,} bytes")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if text.count("\0") > len(text) / 100:
        raise VerifyError(f"{shown(path)} is not text in UTF-8. Give the LaTeX source, saved as UTF-8")
    return text


class Source:
    """A root file with all that it includes, as tokens without the author's macros."""

    def __init__(self, root: Path, project: Path) -> None:
        self.root, self._project = root, project
        self.files: list[str] = []
        self.warnings: list[str] = []
        self._bytes = 0
        start = Place("", 0)
        self._expander = Expander(self._load)
        self.tokens: list[Token] = self._expander.run([(text, start) for text in (r"\input", "{", "}")])

    def expanded(self, formula: str) -> str:
        """A formula from outside the paper, in which the paper's macros may be used."""
        return written(self._expander.run(tokenize(formula.replace("$", ""))))

    def _load(self, command: str, name: str, place: Place) -> tuple[str, str] | None:
        path = self._find(command, name.strip('"'), place) if self.files else self.root
        if path is None:
            return None
        text = text_of(path)
        self._bytes += len(text)
        self.files.append(shown(path))
        if self._bytes > MOST_BYTES or len(self.files) > MOST_INCLUDES:
            raise VerifyError(
                f"{place}: the paper includes more than {MOST_BYTES:,} bytes or {MOST_INCLUDES:,} files"
            )
        return shown(path), text

    def _find(self, command: str, name: str, place: Place) -> Path | None:
        reason = "was not found"
        for folder in (self.root.parent, Path(place.file).parent, self._project):
            for ending in (".tex", ""):
                path = Path(os.path.realpath(folder / (name.replace("\0", "") + ending)))
                if not path.is_relative_to(self._project):
                    reason = "is outside the paper's project" if folder == self.root.parent else reason
                elif os.path.isfile(path):
                    if path.suffix.lower() in _SUFFIXES:
                        return path
                    return None
        if not name.endswith((".sty", ".cls")) or "/" in name:  # the others come with TeX
            self.warnings.append(f"{place}: {name[:200]} {reason}, so it was not read")
        return None


def open_paper(file: Path) -> Source:
    """The whole paper to which a file belongs. A chapter whose root is not found stands alone."""
    if not file.is_file():
        raise VerifyError(f"{file} is not a file. Give the paper's main .tex file")
    file = file.resolve()
    project, text = project_of(file), text_of(file)
    if not _CLASS.search(text):
        for _, root in zip(range(MOST_ROOTS), _roots(file, text, project), strict=False):
            try:
                source = Source(root, project_of(root))
            except VerifyError:
                continue
            if shown(file) in source.files:
                return source
    return Source(file, project)


def _roots(file: Path, text: str, project: Path) -> Iterator[Path]:
    """Root files in and above the chapter's folder. From inside that folder, the one above is tried too."""
    top = project.parent if project == file.parent and not (project / ".git").exists() else project
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    named = [file.parent / (first or second) for first, second in _NAMED_ROOT.findall(text[:2000])]
    for path in [*named, *[path for folder in folders for path in sorted(folder.glob("*.tex"))]]:
        path = path.resolve()
        readable = path.is_relative_to(top) and path.is_file() and path.stat().st_size <= MOST_BYTES
        if readable and _CLASS.search(path.read_text(encoding="utf-8-sig", errors="replace")):
            yield path
