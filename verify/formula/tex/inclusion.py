"""The commands that read another file or a package."""

import re
from collections.abc import Callable

from verify.errors import VerifyError
from verify.formula.tex import conditionals
from verify.formula.tex.definitions import texts
from verify.formula.tex.engine import Engine
from verify.formula.tex.packages import PACKAGES
from verify.formula.tex.tokens import END_OF_FILE, VERBATIM, Place, Token, tokenize

DEEPEST_INPUT = 30

# From a command such as \input, its argument and its place: the file's name and its text, if it is there.
Loader = Callable[[str, str, Place], tuple[str, str] | None]
_IMPORTS = [f"\\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")]
_INPUTS = (
    r"\input",
    r"\@input",
    r"\include",
    r"\subfile",
    r"\subfileinclude",
    r"\InputIfFileExists",
    *_IMPORTS,
)
_PACKAGES = (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions")
_CONDITIONAL = re.compile(r"\\@?[iI]f(?!f\b)")


class Inclusion(Engine):
    def __init__(self, load: Loader) -> None:
        super().__init__()
        self._load = load
        self._packages: set[str] = set()
        self._files: list[tuple[str, str]] = []  # the open ones, with their texts
        self._commands |= {
            **dict.fromkeys(_INPUTS, self._input),
            **dict.fromkeys(_PACKAGES, self._package),
            r"\endinput": self._end_input,
            END_OF_FILE: lambda *_: self._files and self._files.pop(),
        }
        self._verbatim = set(VERBATIM)

    def _input(self, command: str, place: Place) -> None:
        self._stream.take("*")
        name = self._file_name()
        if command in _IMPORTS:
            name = f"{name or '.'}/{self._file_name()}"
        self._open(command, name, place)

    def _file_name(self) -> str:
        stream = self._stream
        taken = stream.argument() if stream.peek() == "{" else self._bare()
        return conditionals.value(taken, self.macros, spaced=True).strip()

    def _bare(self) -> list[Token]:
        stack, taken = self._stream.stack, []
        while stack and re.fullmatch(r"[\w./-]+", stack[-1][0]):
            taken.append(stack.pop())
        return taken

    def _package(self, command: str, place: Place) -> None:
        self._stream.optional()
        for name in reversed(conditionals.value(self._stream.argument(), self.macros).split(",")):
            if name not in self._packages:
                self._packages.add(name)
                if name in PACKAGES:
                    self._push([(text, place) for text in texts(tokenize(PACKAGES[name]))])
                else:
                    self._open(command, name + (".cls" if "class" in command.lower() else ".sty"), place)

    def _open(self, command: str, name: str, place: Place) -> None:
        if not (found := self._load(command, name, place)):
            return
        file, source = found
        if found in self._files and command in _INPUTS:
            if not any(_CONDITIONAL.search(text) for _, text in self._files[self._files.index(found) :]):
                raise VerifyError(f"{place}: {file} includes itself")
            self.warnings.append(f"{place}: {file} includes itself, so it was read only once")
            return
        if len(self._files) >= DEEPEST_INPUT and command in _INPUTS:
            raise VerifyError(f"{place}: files are included more than {DEEPEST_INPUT} deep")
        self._files.append(found)
        self._floor = min(self._floor, len(self._stream.stack))
        self._stream.push([*tokenize(source, file, verbatim=self._verbatim), (END_OF_FILE, place)])
        self._take_as_source()

    def _end_input(self, command: str, place: Place) -> None:
        stack = self._stream.stack
        while stack and stack[-1][0] != END_OF_FILE:
            stack.pop()
