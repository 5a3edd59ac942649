"""Checks of the numbers and arrays that users pass to the numerical engines."""

from math import inf
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.errors import VerifyError

LARGEST = 1e150  # sums and products of two such numbers stay finite, which compiled code relies on
_KINDS = {
    (1,): "a list of real numbers",
    (2,): "a list of rows of real numbers, of equal lengths",
    (1, 2): "a list of real numbers, or rows of them of equal lengths",
}


def whole(value: object, name: str, least: int = 1, most: float = inf) -> int:
    """`value`, if it is an integer from `least` to `most`."""
    if not isinstance(value, int | Integral) or not least <= int(value) <= most:
        allowed = f", at least {least}" if most == inf else f" from {least} to {most:,}"
        raise VerifyError(f"{name} must be a whole number{allowed}, not {value!r}")
    return int(value)


def finite(value: object, name: str) -> float:
    """`value`, if it is one finite number."""
    number = value if isinstance(value, float) else _reals(value, name, (0,), "a finite number")
    if not abs(float(number)) < inf:
        raise VerifyError(f"{name} must be a finite number, not {value!r}")
    return float(number)


def positive(value: object, name: str, largest: float = LARGEST) -> float:
    """`value`, if it is a positive number of a size that can be computed with."""
    number = float(_reals(value, name, (0,), "a positive number"))
    if not 1 / largest <= number <= largest:
        raise VerifyError(
            f"{name} must be a positive number from {1 / largest:g} to {largest:g}, not {number}"
        )
    return number


def numbers(
    values: object, name: str, width: int | None, ndim: tuple[int, ...], largest: float = LARGEST
) -> NDArray[Any]:
    """A vector or a matrix of finite numbers whose last axis is `width` long. An array is not copied."""
    array = _reals(values, name, ndim, _KINDS[ndim])
    if width is not None and array.shape[-1] != width:
        shape = f"({width},)" if array.ndim == 1 else f"(rows, {width})"
        raise VerifyError(f"{name} must have shape {shape}, not {array.shape}")
    if array.ndim == 1 and array.dtype == float and np.vdot(array, array) < largest:
        return array  # one round's numbers, for which the test below would take longer than the round
    if array.size and not -largest <= float(array.min()) <= float(array.max()) <= largest:
        place = np.argwhere(~(np.abs(array) <= np.float64(largest)))[0].tolist()
        raise VerifyError(
            f"{name} must be finite and at most {largest:g} in size, but entry {place} is {array[*place]}"
        )
    return array


def zeros_and_ones(values: object, name: str) -> NDArray[np.bool_]:
    """The rows of a decision set."""
    rows = _reals(values, name, (2,), "a list of rows of 0s and 1s, of equal lengths")
    if not rows.size:
        raise VerifyError(f"{name} needs at least one row and one column")
    bits = rows.astype(bool)
    if (wrong := rows != bits).any():
        row, column = np.argwhere(wrong)[0]
        raise VerifyError(
            f"{name} may hold only 0s and 1s, but entry [{row}][{column}] is {rows[row, column]}"
        )
    return bits


def _reals(values: object, name: str, ndim: tuple[int, ...], kind: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":  # Fractions, and integers past 64 bits
            array = array.astype(float)
    except VerifyError:
        raise
    except (TypeError, ValueError, OverflowError) as cause:
        raise VerifyError(f"{name} must be {kind}: {cause}") from None
    if array is not values and np.ma.is_masked(values):
        raise VerifyError(f"{name} must be {kind}, but some entries are masked")
    if array.dtype.kind not in "biuf":
        raise VerifyError(f"{name} must be {kind}, but holds values of type {array.dtype}")
    if array.ndim not in ndim:
        raise VerifyError(f"{name} must be {kind}, but has shape {array.shape}")
    return array
