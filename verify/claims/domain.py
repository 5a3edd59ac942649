"""The inputs of one check: which are listed, which are searched, and how they are handed over."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from verify.claims.lists import Listed
from verify.claims.spaces import Every, Sizes, Space, sizes
from verify.errors import VerifyError
from verify.numbers.audit.sources import is_users_object
from verify.numbers.formatting import significant
from verify.numbers.real import Real, exact, rounded
from verify.numbers.trial import trial

Inputs = dict[str, Any]
DEFAULT_SIZES = {"T": sizes(1, 256)}
OTHER_SIZES = Sizes(range(1, 21), usual=8)
JOINT = "cases"


@dataclass(frozen=True, eq=False)
class Candidate:
    """Inputs as the search holds them: some by value, the others by their coordinates in a space."""

    fixed: Inputs
    coordinates: dict[str, Any] = field(default_factory=dict)
    luck: int = 0
    """The seed of any random numbers that the check draws for itself."""


class CheckDomain:
    def __init__(self, function: Callable[..., Any], cases: Any, inputs: Mapping[str, Any]) -> None:
        self.function = function
        self.sources = ({} if cases is None else {JOINT: cases}) | dict(inputs)
        if spent := self._of(Iterator):
            raise VerifyError(f"{min(spent)} is an iterator, which can be read only once; wrap it in list()")
        self.spaces: dict[str, Space] = self._of(Space)
        self.parameters = inspect.signature(function).parameters
        needed = {n.split(".")[0] for s in self.spaces.values() for n in s.lengths if isinstance(n, str)}
        if cases is None:
            unsized = sorted(needed - set(inputs))
            self.sources = {name: DEFAULT_SIZES.get(name, OTHER_SIZES) for name in unsized} | self.sources
            required = {name for name, p in self.parameters.items() if p.default is p.empty}
            if missing := sorted(required - set(self.sources)):
                raise VerifyError(
                    f"{function.__name__}() needs {missing[0]}: pass {missing[0]}=... to its decorator"
                )
        if unused := sorted(set(inputs) - set(self.parameters) - needed):
            raise VerifyError(f"{function.__name__}() has no parameter {unused[0]}")
        self.sizes: dict[str, Sizes] = self._of(Sizes)
        self.strategies: dict[str, SearchStrategy[Any]] = self._of(SearchStrategy)
        self.lists = self._of(list | range | Every)
        self.searched = bool(self.spaces or self.sizes or self.strategies)

    def _of(self, kind: Any) -> dict[str, Any]:
        return {name: source for name, source in self.sources.items() if isinstance(source, kind)}

    def describe(self) -> list[str]:
        return [f"{name}: {_abridged(source)}" for name, source in self.sources.items()]

    def listed(self) -> Iterator[Inputs]:
        """Every combination of the listed inputs, each with the constants."""
        varying = {*self.spaces, *self.sizes, *self.strategies, *self.lists}
        constants = {name: value for name, value in self.sources.items() if name not in varying}
        columns = [items.produce() if isinstance(items, Every) else items for items in self.lists.values()]
        for row in product(*columns):
            yield unpacked(constants | dict(zip(self.lists, row, strict=True)))

    def shape(self, name: str, fixed: Inputs) -> tuple[int, ...]:
        known = SimpleNamespace(**fixed)
        return tuple(n if isinstance(n, int) else attrgetter(n)(known) for n in self.spaces[name].lengths)

    def decode(self, point: Candidate) -> Inputs:
        return point.fixed | {name: self.spaces[name].decode(z) for name, z in point.coordinates.items()}

    def call(self, inputs: Inputs, *, tracked: bool) -> Any:
        """Run the check in the current trial. If `tracked`, its floats arrive as numbers with errors."""
        function = audit.begin(self.function) if (audit := trial().audit) else self.function
        wanted = {name: value for name, value in inputs.items() if name in self.parameters}
        return function(**{name: self._lift(name, wanted[name]) for name in wanted} if tracked else wanted)

    def _lift(self, name: str, value: Any) -> Any:
        if name in self.spaces:
            return self.spaces[name].lift(value)
        if isinstance(value, Real):
            return exact(value)
        if _has_floats(value):
            if trial().fractions and type(value) is float and float(f"{value:.12g}") == value != value + 1:
                return exact(repr(value))
            return Listed(rounded(value).data) if type(value) in (list, tuple) else rounded(value)
        return audit.given(value) if (audit := trial().audit) else value


def unpacked(inputs: Inputs) -> Inputs:
    """Inputs with those that were given together, as one dictionary, spread among the rest."""
    joint = inputs.get(JOINT, {})
    if not isinstance(joint, dict):
        raise VerifyError("joint cases must be dictionaries from parameter names to values")
    return joint | {name: value for name, value in inputs.items() if name != JOINT}


def snapshot(value: Any, depth: int = 4) -> Iterator[Callable[[], Any]]:
    """Steps that undo what a check does to a value, which the next case would otherwise inherit."""
    inside: Iterable[Any] = ()
    if type(value) is np.ndarray:
        if value.ndim and value.flags.writeable:
            yield partial(value.__setitem__, slice(None), value.copy())
    elif type(value) is list:
        yield partial(value.__setitem__, slice(None), inside := value.copy())
    elif type(value) in (dict, set):
        yield from (value.clear, partial(value.update, value.copy()))
        inside = value.values() if type(value) is dict else ()
    elif type(value) is tuple:
        inside = value
    elif not callable(value) and is_users_object(value):
        # Its caches too: an audit would take what one run has left there for a part of the input.
        yield from snapshot(vars(value), depth)
    for entry in inside if depth else ():
        if not isinstance(entry, (int, float, str)):
            yield from snapshot(entry, depth - 1)


def _has_floats(value: Any) -> bool:
    if type(value) in (list, tuple):
        return any(map(_has_floats, value))
    return isinstance(value, float | np.floating) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "f"
    )


def label(thing: Any) -> str:
    """Text for any input that is the same in every run."""
    if isinstance(thing, dict):
        return "(" + ", ".join(f"{name} = {label(value)}" for name, value in thing.items()) + ")"
    if isinstance(thing, list | tuple):
        return "[" + ", ".join(map(label, thing)) + "]"
    if isinstance(thing, float):
        return significant(thing)
    if inspect.isfunction(thing) and thing.__name__ == "<lambda>":
        return f"the function on line {thing.__code__.co_firstlineno}"
    text = " ".join(str(getattr(thing, "__name__", thing)).split())
    return type(thing).__name__ if " at 0x" in text else text


def _abridged(source: Any) -> str:
    if isinstance(source, list | range):
        shown = [*source[:3], "…", source[-1]] if len(source) > 8 else source
        return ", ".join(map(label, shown)) + f" ({len(source):,} in all)" * (len(source) > 8)
    return label(source)
