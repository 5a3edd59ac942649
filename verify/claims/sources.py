"""The code behind a check, for the report to show."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

from verify import folders


def source(function: Callable[..., Any]) -> str:
    """The function's code without its decorators, if Python still has it."""
    code = _text(function) if inspect.isfunction(function) else ""
    return code[match.start() :] if (match := re.search(r"^def ", code, re.MULTILINE)) else code


@cache
def _text(thing: Any) -> str:
    with suppress(OSError, TypeError):
        return textwrap.dedent(inspect.getsource(thing))
    return ""


def _definition(thing: Any) -> Any:
    """The function or class behind a value, a cache, a compiled function or a bound method."""
    thing = thing.func if isinstance(thing, partial) else thing
    thing = thing.fget if isinstance(thing, property) else thing
    thing = thing.__func__ if inspect.ismethod(thing) else thing
    thing = inspect.unwrap(thing) if callable(thing) else thing
    return thing if inspect.isfunction(thing) or inspect.isclass(thing) else type(thing)


def _file(definition: Any) -> Path:
    with suppress(OSError, TypeError):
        return Path(inspect.getfile(definition))
    return Path()


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _mentioned(definition: Any) -> Iterator[Any]:
    if inspect.isclass(definition):
        yield from definition.__bases__
        for member in map(_definition, vars(definition).values()):
            yield from _mentioned(member) if inspect.isfunction(member) else ()
        return
    names = list(_names(definition.__code__))
    values = [definition.__globals__[name] for name in names if name in definition.__globals__]
    for cell in definition.__closure__ or ():
        with suppress(ValueError):
            values.append(cell.cell_contents)
    for value in [*values, *(definition.__defaults__ or ())]:
        yield from (vars(value).get(name) for name in names) if inspect.ismodule(value) else [value]


def helpers(function: Callable[..., Any], inputs: Iterable[Any] = ()) -> list[str]:
    """The code of the paper's functions and classes that a check reaches, nearest first."""
    check = _definition(function)
    folder = folders.marked(_file(check)) or _file(check).parent
    given = [value for entry in inputs for value in (entry if isinstance(entry, list) else [entry])]
    found = [check]
    for definition in found:
        for other in dict.fromkeys(map(_definition, [*_mentioned(definition), *given])):
            file = _file(other)
            ours = file.name and folder in file.parents and not folders.is_installed(file.relative_to(folder))
            if ours and other not in found:
                found.append(other)
        given = []
    return list(dict.fromkeys(filter(None, map(_text, found[1:]))))
