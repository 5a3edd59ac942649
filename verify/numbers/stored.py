"""How the entries of an array are kept, so that its rows and slices share them as NumPy's views do."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from verify.errors import VerifyError
from verify.numbers.balls import Balls
from verify.numbers.floats import Floats
from verify.numbers.trial import trial

STALE = "a number was computed before the case ran, in a way that could not be repeated"


class Stored:
    """`Floats` and `Balls` never change. A write gives the owner new ones, which its views then read.

    `_places` is an array of the owner's flat indices, which goes through every layout beside the entries.
    So NumPy itself says what is a view and what is a copy.
    """

    __slots__ = ("_given", "_held", "_owner", "_places", "_source")

    def __init__(self, data: Any, *, given: bool = False) -> None:
        self._held = data
        self._given = data if given else None
        self._owner: Stored | None = None
        self._source: Any = None
        self._places: Any = None

    @property
    def _data(self) -> Any:
        if self._owner is not None and self._source is not self._owner._held:
            self._source = source = self._owner._held
            self._held = source.arrange(lambda array: array.flat[self._places], [source])
        return self._held

    @property
    def data(self) -> Any:
        """The number in the arithmetic of the running trial, whichever it was made in."""
        state = trial()
        state.operands += 1
        data = self._held if self._owner is None else self._data
        if type(data) is (Balls if state.bits else Floats):
            return data
        if not state.bits:
            return Floats.around(data.value, data.error)
        owner = self if self._owner is None else self._owner
        return Balls.around(data.value, data.error).doubted("" if owner._given is owner._held else STALE)

    def _placed(self) -> Any:
        if self._places is None:
            entries = self._held.entries
            self._places = np.empty_like(entries, dtype=np.intp)
            self._places[...] = np.arange(entries.size).reshape(entries.shape)
        return self._places

    def _viewed(self, layout: Callable[[Any], Any], data: Any) -> Self:
        """What a layout gives, given its entries: a view of this array if it is one in NumPy."""
        result = type(self)(data)
        if (
            data.shape
            and self._held.shape
            and np.may_share_memory(places := layout(self._placed()), self._places)
        ):
            result._owner = owner = self if self._owner is None else self._owner
            result._places, result._source = places, owner._held
        return result

    def _write(self, index: Any, data: Any) -> None:
        if not self._held.shape or not self._placed().flags.writeable:
            raise VerifyError("this number cannot be changed in place, nor could it in NumPy: take a .copy()")
        owner = self if self._owner is None else self._owner
        places = self._places[index]

        def assigned(old: Any, new: Any) -> Any:
            changed, spread = old.copy(order="K"), np.empty(np.shape(places), old.dtype)
            spread[...] = new
            changed.flat[np.ravel(places)] = spread.ravel()
            return changed

        owner._held = data.arrange(assigned, [owner.data, data], padded=False)
