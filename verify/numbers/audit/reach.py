"""Everything of the user's that a check can reach, put under the audit for one run and then put back."""

import dis
import inspect
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from functools import cached_property, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from verify.numbers.audit.kinds import Kind, kinds
from verify.numbers.audit.origins import FOUND, gives_a_result
from verify.numbers.audit.rewriting import codes
from verify.numbers.audit.sources import Source, first_line, is_users, source, with_literals
from verify.numbers.real import Real, exact, plain, rounded
from verify.numbers.trial import trial

NO_SOURCE = "Python has not kept the source of {}, which uses {}. Save the check in a file"
_NEED_SOURCE = {"value", "error", "float", "int", "round", "pow", "eval"}


class Abandoned(BaseException):
    """The audit cannot go on. A check's `except Exception` lets this through."""


@dataclass
class Audit:
    hooks: Any
    undo: ExitStack
    claims: bool
    budget: float
    repeating: bool = False
    """An assignment is being run a second time, and so must do nothing but compute."""
    home: str = ""
    sourceless: bool = False
    memory: dict[Any, Any] = field(default_factory=dict)
    """Stands in for the caches of `functools`, which hold the results of earlier runs."""
    _met: set[Any] = field(default_factory=set)
    _sources: dict[str, Source] = field(default_factory=dict)

    def begin(self, check: Any) -> Any:
        """The check to call."""
        return self.given(self.entered(check))

    def entered(self, check: Any) -> Any:
        code = getattr(inspect.unwrap(getattr(check, "func", check)), "__code__", None)
        if code and not is_users(code.co_filename):
            # The paper has been installed, beside the libraries.
            self.home = code.co_filename.rpartition("/")[0] + "/"
        return check

    def owns(self, thing: Any) -> bool:
        """Whether a function, class or module is the user's."""
        if isinstance(thing, FunctionType) and not _is_generated_by_a_library(thing):
            filename = thing.__code__.co_filename
        else:
            module = (
                thing if isinstance(thing, ModuleType) else sys.modules.get(getattr(thing, "__module__", ""))
            )
            filename = getattr(module, "__file__", None) or ""
            if not filename:
                return module is None or module.__name__ == "__main__"
        return is_users(filename) or bool(self.home and filename.startswith(self.home))

    def given(self, value: Any) -> Any:
        """An input, whose numbers are the user's own."""
        if (
            self.claims
            and self.sourceless
            and kinds(value) is Kind.EXACT
            and not isinstance(value, bool | range)
        ):
            return exact(value)
        return self._through(
            value, lambda number: exact(number) if isinstance(number, Real) else rounded(number)
        )

    def adopt(self, thing: Any) -> None:
        self._through(thing, lambda number: number)

    def _through(self, thing: Any, vouch: Callable[[Any], Any]) -> Any:
        """Adopt the code in a value. Its floats go through `vouch`: in a copy, if they are in a container."""
        if isinstance(thing, Real | float | np.floating | Decimal) or (
            isinstance(thing, np.ndarray) and thing.dtype.kind == "f"
        ):
            return vouch(thing)
        if type(thing) in (list, dict) or isinstance(thing, tuple):
            old = list(thing.values() if isinstance(thing, dict) else thing)
            new = [self._through(entry, vouch) for entry in old]
            if all(map(lambda one, other: one is other, old, new)):
                return thing
            return (
                dict(zip(thing, new, strict=True))
                if isinstance(thing, dict)
                else getattr(thing, "_make", type(thing))(new)
            )
        if isinstance(thing, MethodType):
            self._through((thing.__func__, thing.__self__), vouch)
        elif isinstance(thing, partial):
            return partial(
                thing.func,
                *self._through((thing.func, *thing.args), vouch)[1:],
                **self._through(thing.keywords, vouch),
            )
        elif isinstance(thing, property | cached_property | staticmethod | classmethod):
            self.adopt([getattr(thing, name, None) for name in ("fget", "fset", "func", "__func__")])
        elif isinstance(thing, FunctionType | type) and self.owns(thing):
            if self._first_time(thing):
                self._function(thing) if isinstance(thing, FunctionType) else self._class(thing)
        elif self.owns(type(thing)) or type(thing) is SimpleNamespace:
            self.adopt(type(thing))
            for name, value in list(getattr(thing, "__dict__", {}).items()):
                if self._first_time(_Attribute(thing, name)):
                    self._replace(
                        partial(object.__setattr__, thing, name), value, self._through(value, vouch)
                    )
        elif callable(thing) and hasattr(thing, "__wrapped__"):
            self.adopt(thing.__wrapped__)
        return thing

    def _first_time(self, key: Any) -> bool:
        new = key not in self._met
        self._met.add(key)
        return new

    def _replace(self, assign: Callable[[Any], Any], old: Any, new: Any) -> None:
        if new is not old:
            assign(new)
            self.undo.callback(assign, old)

    def _source(self, filename: str) -> Source:
        if filename not in self._sources:
            self._sources[filename] = source(filename, self.hooks)
        return self._sources[filename]

    def _class(self, kind: type) -> None:
        space = getattr(sys.modules.get(kind.__module__), "__dict__", {})
        text = self._source(space.get("__file__") or "")
        node = text.class_named(kind.__name__)
        self.adopt(kind.__bases__)
        for name, value in list(vars(kind).items()):
            written = value.__func__ if isinstance(value, staticmethod) else value
            # What `dataclass` and `NamedTuple` write has no source, and computes nothing.
            if isinstance(written, FunctionType) and (
                inspect.unwrap(written).__code__.co_qualname.startswith("__create_fn__")
                or written.__globals__["__name__"].startswith("namedtuple_")
            ):
                self._defaults(written, text, text.of_defaults(node) if node else [], space)
            elif callable(value) or not name.startswith("__"):
                new = self._named(value, name, text, node, space, dict(vars(kind)))
                self._replace(partial(setattr, kind, name), value, new)

    def _defaults(self, function: Any, text: Source, origins: list[CodeType], space: dict[str, Any]) -> None:
        found = partial(self._found, text=text, origins=origins, space=space)
        if old := function.__defaults__:
            self._replace(partial(setattr, function, "__defaults__"), old, tuple(map(found, old)))
        if old := function.__kwdefaults__:
            new = {name: found(value) for name, value in old.items()}
            self._replace(partial(setattr, function, "__kwdefaults__"), old, new)

    def _function(self, function: FunctionType) -> None:
        code, space = function.__code__, function.__globals__
        if code.co_consts and code.co_consts[-1] is self.hooks:
            return
        text = self._source(code.co_filename)
        names = {name for inner in codes(code) for name in inner.co_names}
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        self._replace(
            partial(setattr, function, "__code__"),
            code,
            text.twin(code) or self._without_source(function, names),
        )
        self._globals(space, names, text)
        self._distrust({name: value for name, value in vars(function).items() if name != "pytestmark"})
        around = text.around(code.co_firstlineno)
        named = (node for node in around if getattr(node, "name", "<lambda>") == code.co_name)
        own = [node for node in named if first_line(node) == code.co_firstlineno]
        for name, cell in cells.items():
            if self._first_time(_Attribute(cell, name)) and _is_filled(cell):
                scope = next((n for n in around if n not in own and text.of_name(n, name)), None)
                beside = {other: c.cell_contents for other, c in cells.items() if _is_filled(c)}
                old = cell.cell_contents
                new = self._named(old, name, text, scope, space, beside)
                self._replace(partial(setattr, cell, "cell_contents"), old, new)
        self._defaults(function, text, [origin for node in own for origin in text.of_defaults(node)], space)

    def _without_source(self, function: FunctionType, names: set[str]) -> CodeType:
        """Its operators and calls cannot be watched, so it may use nothing but the toolkit and its like."""
        self.sourceless = True
        reached = {name: function.__globals__.get(name) for name in names}
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        reached |= {name: cell.cell_contents for name, cell in cells if _is_filled(cell)}
        imports = any(dis.opmap["IMPORT_NAME"] in inner.co_code[::2] for inner in codes(function.__code__))
        for name, thing in sorted(reached.items()):
            home = getattr(thing, "__name__" if isinstance(thing, ModuleType) else "__module__", None) or ""
            ours = home.startswith(("verify.math", "verify.numbers", "verify.claims"))
            foreign = (callable(thing) or isinstance(thing, ModuleType)) and not (ours or self.owns(thing))
            if foreign or imports or name in _NEED_SOURCE or Kind.FIXED in kinds(thing):
                trial().doubt(NO_SOURCE.format(f"{function.__name__}()", name))
        return with_literals(function.__code__, self.hooks.typed)

    def _globals(self, space: dict[str, Any], names: set[str], text: Source) -> None:
        for name in sorted(names & space.keys()):
            value = space[name]
            if isinstance(value, ModuleType):
                if self.owns(value) and self._first_time((value, frozenset(names))):
                    self._globals(vars(value), names, self._source(getattr(value, "__file__", None) or ""))
            elif self._first_time((space.get("__name__"), text.filename, name)):
                self._replace(partial(space.__setitem__, name), value, self._global(value, name, space, text))

    def _global(self, value: Any, name: str, space: dict[str, Any], text: Source) -> Any:
        if self._numbers(value) and not text.of_name(text.tree, name):
            # It was imported, perhaps from one of the user's modules.
            for module in list(sys.modules.values()):
                if getattr(module, "__dict__", {}).get(name) is value and self.owns(module):
                    other = self._source(getattr(module, "__file__", None) or "")
                    if other.of_name(other.tree, name):
                        return self._named(value, name, other, other.tree, vars(module), {})
        return self._named(value, name, text, text.tree, space, {})

    def _named(
        self, value: Any, name: str, text: Source, scope: Any, space: dict[str, Any], beside: dict[str, Any]
    ) -> Any:
        if not (scope and self._numbers(value)):
            return self._through(value, self.hooks.constant)
        origins, changers = text.of_name(scope, name), text.changers(scope, name)
        if changers and type(value) is dict and all(map(gives_a_result, changers)):
            starts = [self._repeated(origin, text, space, beside)[0] for origin in origins]
            if starts and all(type(x) is dict and not x for start in starts for x in start or [None]):
                return {}  # It is a cache, and holds the results of earlier runs.
        return self._found(value, text, origins, space, beside, changing=bool(changers))

    def _found(
        self,
        value: Any,
        text: Source,
        origins: list[CodeType],
        space: dict[str, Any],
        beside: dict[str, Any] | None = None,
        *,
        changing: bool = False,
    ) -> Any:
        """A value from before the run is computed again, by the lines of source that can have made it."""
        numbers = self._numbers(value)
        runs = [self._repeated(origin, text, space, beside or {}) for origin in origins] if numbers else []
        old = self._opened(value)
        alike = [
            new for values, doubt in runs for new in values if not doubt and _alike(old, self._opened(new))
        ]
        # Of several origins, it is one that gives these very floats.
        alike = [new for new in alike if len(alike) == 1 or _alike(old, self._opened(new), 1e-15)]
        if alike and all(_agree(self._opened(alike[0]), self._opened(other)) for other in alike[1:]):
            self.adopt(alike[0])
            return value if self._numbers(alike[0]) in Kind.EXACT | Kind.FIXED else alike[0]
        # With no origin here it is a library's, or an argument that the user passed from another file.
        if origins or changing:
            self._distrust(value)
        return self._through(value, self.hooks.constant)

    def _distrust(self, value: Any) -> None:
        """A stored float shows itself wherever it is used. An integer would not."""
        if self._numbers(value) & (Kind.EXACT | Kind.FIXED):
            trial().doubt(
                f"nothing vouches for {value!r:.40}, made before the check ran. Pass it as an input"
            )

    def _opened(self, thing: Any, depth: int = 4) -> Any:
        """With the attributes of the user's objects as dictionaries."""
        if depth and type(thing) in (list, tuple):
            return [self._opened(entry, depth - 1) for entry in thing]
        if depth and type(thing) is dict:
            return {key: self._opened(entry, depth - 1) for key, entry in thing.items()}
        if kinds(thing) or isinstance(thing, type | Enum):
            return thing
        if type(thing) is SimpleNamespace or (
            type(thing).__module__ != "builtins" and self.owns(type(thing))
        ):
            state = object.__getstate__(thing)
            return self._opened(state, depth - 1) if depth else None
        return thing

    def _numbers(self, thing: Any) -> Kind:
        return kinds(self._opened(thing))

    def _repeated(
        self, origin: CodeType, text: Source, space: dict[str, Any], beside: dict[str, Any]
    ) -> tuple[list[Any], str]:
        self._globals(space, {name for inner in codes(origin) for name in inner.co_names}, text)
        state = trial()
        saved = state.untracked, state.unsettled, state.undefined, self.repeating, self.claims
        state.untracked, self.repeating, self.claims = "", True, False
        try:
            exec(origin, apart := space | beside)
            return apart[FOUND], state.untracked
        except NameError:
            return [], ""
        except (Exception, Abandoned):
            return [], "it cannot be repeated"
        finally:
            state.untracked, state.unsettled, state.undefined, self.repeating, self.claims = saved


def _is_generated_by_a_library(function: FunctionType) -> bool:
    home = getattr(sys.modules.get(function.__module__), "__file__", None)
    return function.__code__.co_filename.startswith("<") and bool(home) and not is_users(str(home))


@dataclass(frozen=True, eq=False)
class _Attribute:
    """A place in an object, which need not be hashable."""

    owner: Any
    name: str

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Attribute) and self.owner is other.owner and self.name == other.name


def _is_filled(cell: Any) -> bool:
    return bool(cell != CellType())


def _agree(one: Any, other: Any) -> bool:
    """Whether two values that are alike in floats are also alike in Arb."""
    if isinstance(one, dict):
        return all(_agree(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple):
        return all(map(_agree, one, other))
    return not (isinstance(one, Real) and (one == other).violated)


def _alike(old: Any, new: Any, within: float = 1e-12) -> bool:
    """Whether a value is still what its assignment gives."""
    if isinstance(old, dict):
        return (
            isinstance(new, dict)
            and old.keys() == new.keys()
            and all(_alike(old[key], new[key], within) for key in old)
        )
    if isinstance(old, list | tuple):
        return (
            isinstance(new, list | tuple)
            and len(old) == len(new)
            and all(map(partial(_alike, within=within), old, new))
        )
    old, new = plain(old), plain(new)
    if Kind.PLAIN in kinds(old) & kinds(new):
        return np.shape(old) == np.shape(new) and bool(np.allclose(old, new, rtol=within, atol=0))
    return kinds(old) == kinds(new) and (not kinds(old) or bool(np.array_equal(old, new)))
