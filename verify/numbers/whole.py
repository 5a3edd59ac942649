"""An integer input in disguise, so that 1/T, T**0.5 and np.sqrt(T) keep their error."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.numbers.real import Real, arithmetic, real


def _closed(name: str, reflected: bool = False) -> Callable[..., Any]:
    """An operator that gives an integer where Python's would, and a `Real` where it would give a float."""

    def method(self: "Whole", other: Any) -> Any:
        if isinstance(other, list | tuple | str):
            return NotImplemented
        if isinstance(other, int | np.integer | Whole):
            first, second = (int(other), int(self)) if reflected else (int(self), int(other))
            if name != "pow" or second >= 0:
                return Whole(getattr(operator, name)(first, second))
        return getattr(Real, f"__{name}__")(*((real(other), self) if reflected else (self, other)))

    return method


class Whole(Real):
    __slots__ = ("_number",)

    def __init__(self, number: int) -> None:
        super().__init__(arithmetic().rational(number))
        self._number = number

    def __index__(self) -> int:
        return self._number

    __int__ = __floor__ = __ceil__ = __index__
    __add__, __radd__ = _closed("add"), _closed("add", reflected=True)
    __sub__, __rsub__ = _closed("sub"), _closed("sub", reflected=True)
    __mul__, __rmul__ = _closed("mul"), _closed("mul", reflected=True)
    __pow__, __rpow__ = _closed("pow"), _closed("pow", reflected=True)
    __mod__, __rmod__ = _closed("mod"), _closed("mod", reflected=True)
    __floordiv__, __rfloordiv__ = _closed("floordiv"), _closed("floordiv", reflected=True)

    def __neg__(self) -> "Whole":
        return Whole(-self._number)

    def __truediv__(self, other: Any) -> Real:
        # np.arange finds its length by dividing by its step.
        return self if type(other) is int and other == 1 else super().__truediv__(other)

    def __float__(self) -> float:
        return float(self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._number, dtype=dtype)
