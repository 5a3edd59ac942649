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
_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".def", ".clo", ".tikz", ".inc", ".latex")
_NO_SOURCES = (".pdf", ".dvi", ".ps", ".doc", ".docx", ".lyx", ".zip", ".gz", ".tar", ".tgz", ".html")
LONGEST_PICTURE = 20_000  # bytes of a file that is one picture, as plotting programs write them
_PICTURE = re.compile(
    r"(?:\s|%.*+|\\definecolor.*+)*+\\begin\{tikzpicture\}(?:[^\\]++|\\(?!end\{tikzpicture))*+"
    r"\\end\{tikzpicture\}(?:\s|%.*+)*+"
)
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
    try:
        if path.stat().st_size > MOST_BYTES:
            raise VerifyError(f"{shown(path)} is larger than {MOST_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise VerifyError(f"{shown(path)} cannot be opened ({error.strerror})") from None
    if text.count("\0") > len(text) / 100:
        raise VerifyError(f"{shown(path)} is not text in UTF-8. Give the LaTeX source, saved as UTF-8")
    return text


class Source:
    """A root file with all that it includes, as tokens without the author's macros."""

    def __init__(self, root: Path, project: Path) -> None:
        self.root, self._project = root, project
        self.files: list[str] = []
        self._listings: dict[Path, dict[str, str]] = {}
        self._bytes = 0
        self.has_class = False  # a chapter by itself has no preamble, even if a figure in it has one
        start = Place("", 0)
        self._expander = Expander(self._load)
        self.warnings = self._expander.warnings
        self.tokens: list[Token] = self._expander.run([(text, start) for text in (r"\input", "{", "}")])

    def expanded(self, formula: str) -> str:
        """A formula from outside the paper, in which the paper's macros may be used."""
        return written(self._expander.run(tokenize(formula.replace("$", ""))))

    def _load(self, command: str, name: str, place: Place) -> tuple[str, str] | None:
        is_figure = name == "standalone.cls" and len(self.files) > 1
        self.has_class |= command == r"\documentclass" and not is_figure
        path = self._find(command, name.strip('"'), place) if self.files else self.root
        if path is None:
            return None
        try:
            text = text_of(path)
        except VerifyError as error:
            if not self.files:
                raise
            self.warnings.append(f"{place}: a file was not read: {error}")
            return None
        if len(text) > LONGEST_PICTURE and _PICTURE.fullmatch(text):
            text = ""
        self._bytes += len(text)
        self.files.append(shown(path))
        if self._bytes > MOST_BYTES or len(self.files) > MOST_INCLUDES:
            raise VerifyError(
                f"{place}: the paper includes more than {MOST_BYTES:,} bytes or {MOST_INCLUDES:,} files"
            )
        return shown(path), text

    def _find(self, command: str, name: str, place: Place) -> Path | None:
        """TeX looks where it was started, which the source does not say. A file never stands for itself
        while another will do."""
        here = Path(place.file).resolve()
        folders = [self.root.parent, *here.parents, *self.root.parents]
        folders = [here.parent] * command.startswith(r"\sub") + folders
        folders = [folder for folder in dict.fromkeys(folders) if folder.is_relative_to(self._project)]
        paths = [
            Path(os.path.realpath(folder / (name.replace("\0", "") + ending)))
            for folder in folders
            for ending in (".tex", "")
        ]
        inside = [path for path in paths if path.is_relative_to(self._project)]
        found = [path for path in inside if os.path.isfile(path)] or [
            *filter(None, map(self._recased, inside))
        ]
        if readable := [path for path in found if path.suffix.lower() in _SUFFIXES]:
            return min(readable, key=lambda path: path == here)
        comes_with_tex = name.endswith((".sty", ".cls")) and "/" not in name
        if not (found or comes_with_tex or command == r"\InputIfFileExists"):
            reason = "was not found" if paths[0] in inside else "is outside the paper's project"
            self.warnings.append(f"{place}: {name[:200]} {reason}, so it was not read")
        return None

    def _recased(self, path: Path) -> Path | None:
        """The file that Windows and macOS would open, as they take no notice of capitals."""
        found = self._project
        for part in path.relative_to(self._project).parts:
            if found not in self._listings:
                names = next(os.walk(found), ("", [], []))
                self._listings[found] = {name.lower(): name for name in sorted([*names[1], *names[2]])}
            if not (name := self._listings[found].get(part.lower())):
                return None
            found = Path(os.path.realpath(found / name))
            if not found.is_relative_to(self._project):
                return None
        return found if found.is_file() else None


def named_file(given: Path) -> Path:
    """As in TeX, the .tex may be left out. A folder stands for the one root in it."""
    if os.path.isdir(given):
        roots = [path for path in sorted(given.glob("*.tex")) if _is_root(path)]
        if len(roots) == 1:
            return roots[0].resolve()
        names = ", ".join(path.name for path in roots[:MOST_ROOTS]) or "none"
        raise VerifyError(rf"{given} is a folder. Give one of its files that have \documentclass: {names}")
    if not (found := [path for path in (given, Path(f"{given}.tex")) if os.path.isfile(path)]):
        raise VerifyError(f"{given} is not a file. Give the paper's main .tex file")
    if found[0].suffix.lower() in _NO_SOURCES:
        raise VerifyError(f"{given} is not LaTeX source. Give the paper's main .tex file")
    return found[0].resolve()


def _is_root(path: Path) -> bool:
    try:
        return path.is_file() and bool(_CLASS.search(text_of(path)))
    except VerifyError:
        return False


def open_paper(file: Path) -> Source:
    """The whole paper to which a file belongs. A chapter whose root is not found stands alone."""
    file = named_file(file)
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
        if path.is_relative_to(top) and _is_root(path):
            yield path
