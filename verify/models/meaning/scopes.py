"""What a bound variable or an index can stand for."""

from __future__ import annotations

from dataclasses import dataclass

from verify.models.meaning.arithmetic import PROBES, Array
from verify.models.meaning.reals import Unsettled


@dataclass(frozen=True)
class Beyond:
    """The index n + offset, for any n past the explicit part of a model."""

    offset: int

    def __add__(self, other: Index) -> Beyond:
        if isinstance(other, Beyond):
            raise Unsettled("an index is not the step plus a constant")
        return Beyond(self.offset + other)

    __radd__ = __add__

    def __neg__(self) -> Beyond:
        raise Unsettled("an index is not the step plus a constant")


@dataclass(frozen=True, eq=False)
class Bound:
    array: Array


Index = int | Beyond
Key = tuple[str, tuple[Index, ...]]
Scope = dict[str, Index | Bound]


def free_axis(scope: Scope) -> int | None:
    """One along which no bound variable varies."""
    shapes = [x.array.shape for x in scope.values() if isinstance(x, Bound)]
    return next((k for k in PROBES if all(len(shape) < -k or shape[k] == 1 for shape in shapes)), None)
