"""A listed list of floats. It arrives as an array, though its author may think of it as a list."""

import sys
from collections.abc import Callable
from numbers import Integral
from typing import Any

from verify.errors import VerifyError
from verify.numbers.functions import concatenate
from verify.numbers.real import Real, real
from verify.numbers.trial import trial

AS_ARRAY = (
    "a list of floats arrives as an array, so + and * work entry by entry, which matters here. To join or "
    "repeat it, use concatenate() or take list() of it. To go entry by entry, take exact() of it"
)


class Listed(Real):
    """Its rows, slices and copies are lists too. Whatever only an array can do gives a plain `Real`."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Real:
        part = super().__getitem__(index)
        part.__class__ = Listed if part.shape and isinstance(index, Integral | slice) else Real
        return part

    def laid_out(self, layout: Callable[[Any], Any]) -> Real:
        array = super().laid_out(layout)
        array.__class__ = Real
        return array

    def copy(self) -> Real:
        return Listed(super().copy().data)

    def __add__(self, other: Any) -> Real:
        return _joined(self, other) if self._joins(other) else super().__add__(other)

    def __radd__(self, other: Any) -> Real:
        return _joined(other, self) if self._joins(other) else super().__radd__(other)

    def __mul__(self, other: Any) -> Real:
        if isinstance(other, Integral) and _as_list():
            return _joined(self[:0], *[self] * int(other))
        return super().__mul__(other)

    __rmul__ = __mul__

    def __iadd__(self, other: Any) -> Real:
        return self + other if self._joins(other) else super().__iadd__(other)

    def __imul__(self, other: Any) -> Real:
        return self * other if isinstance(other, Integral) and _as_list() else super().__imul__(other)

    def _joins(self, other: Any) -> bool:
        if type(other) in (list, tuple) and (len(other) == 1 or self.shape[:1] != (len(other),)):
            raise VerifyError(AS_ARRAY)
        return type(other) in (list, tuple, Listed) and _as_list()


def _as_list() -> bool:
    """The toolkit's own functions, and NumPy's through them, always mean an array."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    if frame.f_globals.get("__name__", "").startswith(("verify.numbers.", "verify.claims.")):
        return False
    trial().ambiguous = True
    return trial().joining


def _joined(*parts: Any) -> Listed:
    return Listed(concatenate([real(part) for part in parts]).data)
