"""Finding the source of a function, and what that source says of the numbers around it."""

import ast
import dis
import linecache
import sys
import sysconfig
import warnings
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any

from verify.numbers.audit.origins import Origins, defaults
from verify.numbers.audit.rewriting import codes, rewritten

_PACKAGE = Path(__file__).parents[2]


@cache
def is_users(filename: str) -> bool:
    """Whether a file is a paper's own, and no part of Python, a library or this toolkit."""
    path = Path(filename)
    if path.is_relative_to(_PACKAGE):
        return path.is_relative_to(_PACKAGE / "papers")
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (
        installed or filename.startswith("<frozen") or path.is_relative_to(sysconfig.get_path("stdlib"))
    )


def is_users_object(thing: Any) -> bool:
    home = getattr(sys.modules.get(type(thing).__module__), "__file__", None)
    return bool(home and is_users(home) and hasattr(thing, "__dict__"))


class Source:
    def __init__(self, filename: str, text: str, hooks: Any) -> None:
        self.filename, self.text, self.hooks = filename, text, hooks
        self.tree = ast.parse(text)
        self.origins = Origins(self.tree)
        self.of_name = cache(self._of_name)
        self.of_defaults = cache(self._of_defaults)
        self.changers = cache(self.origins.changers)
        self.around = cache(self._around)

    @cached_property
    def _twins(self) -> dict[tuple[str, int], list[tuple[CodeType, CodeType]]]:
        """The functions of each name and line, as written and as rewritten."""
        with warnings.catch_warnings(action="ignore"):
            plain = compile(self.tree, self.filename, "exec", dont_inherit=True)
            audited = rewritten(ast.parse(self.text), self.text, self.filename, self.hooks)
        found: dict[tuple[str, int], tuple[list[CodeType], list[CodeType]]] = {}
        for side, module in enumerate((plain, audited)):
            for code in codes(module):
                found.setdefault((code.co_qualname, code.co_firstlineno), ([], []))[side].append(code)
        return {
            key: list(zip(*pair, strict=True)) for key, pair in found.items() if len(pair[0]) == len(pair[1])
        }

    def twin(self, code: CodeType) -> CodeType | None:
        """The code rewritten, or None if this is not its source."""
        pairs = self._twins.get((code.co_qualname, code.co_firstlineno), [])
        # pytest rewrites `assert`, and a notebook compiles statement by statement.
        altered = (
            any("@pytest_ar" in inner.co_names for inner in codes(code)) or not Path(self.filename).exists()
        )
        fitting = (new for old, new in pairs if old == code or (altered and len(pairs) == 1))
        return next((new for new in fitting if new.co_freevars == code.co_freevars), None)

    def _around(self, line: int) -> list[Any]:
        """The functions that contain a line, innermost first."""
        functions = [node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
        return [node for node in reversed(functions) if first_line(node) <= line <= (node.end_lineno or 0)]

    def class_named(self, name: str) -> ast.ClassDef | None:
        found = [
            node for node in self.origins.parents if isinstance(node, ast.ClassDef) and node.name == name
        ]
        return found[0] if len(found) == 1 else None

    def _of_name(self, scope: ast.AST, name: str) -> list[CodeType]:
        return self._compiled(self.origins.of_name(scope, name))

    def _of_defaults(self, scope: ast.AST) -> list[CodeType]:
        return self._compiled(map(self.origins.of_expression, defaults(scope)))

    def _compiled(self, programs: Iterable[ast.Module]) -> list[CodeType]:
        found = []
        for program in programs:
            with suppress(SyntaxError):  # It makes sense only inside its function.
                found.append(rewritten(deepcopy(program), self.text, self.filename, self.hooks))
        return found


def first_line(function: Any) -> int:
    return int(min(node.lineno for node in (function, *getattr(function, "decorator_list", []))))


def source(filename: str, hooks: Any) -> Source:
    """It is empty if Python has not kept the text, as for a program that is piped in."""
    linecache.checkcache(filename)
    command = filename == "<string>" and sys.argv[:1] == ["-c"]
    return _source(
        filename, sys.orig_argv[-len(sys.argv)] if command else "".join(linecache.getlines(filename)), hooks
    )


@cache
def _source(filename: str, text: str, hooks: Any) -> Source:
    try:
        return Source(filename, text, hooks)
    except SyntaxError:
        return Source(filename, "", hooks)


def with_literals(code: CodeType, typed: Any) -> CodeType:
    """For code with no source: its typed floats become what `typed` makes of their text.

    Python has already folded 1 - 1e-20 into a constant. Such a one takes more of its line than it needs.
    """
    room: dict[int, float] = {}
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasconst and step.positions and step.arg is not None:
            _, _, start, end = step.positions
            room[step.arg] = max(room.get(step.arg, 0), abs(end - start) if end and start is not None else 99)

    def replaced(index: int, constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return with_literals(constant, typed)
        is_typed = type(constant) is float and room.get(index, 99) <= len(repr(constant)) < 16
        return typed(repr(constant)) if is_typed else constant

    return code.replace(co_consts=tuple(map(replaced, range(len(code.co_consts)), code.co_consts)))
