"""Arguments turned into checked arrays, and two array routines that the engine shares."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.errors import VerifyError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Bits = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
LARGEST = 1e100  # Products and quotients of two inputs stay finite.


def _numbers(given: ArrayLike, name: str, axes: int, shape: str) -> NDArray[np.generic]:
    try:
        array = np.asarray(given)
        if array.dtype == object:  # Fractions, and integers past 64 bits
            array = array.astype(float)
    except VerifyError:
        raise
    except (TypeError, ValueError, OverflowError) as cause:
        raise VerifyError(f"{name} must be {shape}: {cause}") from None
    if array.dtype.kind not in "biuf":
        raise VerifyError(f"{name} must be {shape}, but holds values of type {array.dtype}")
    if array.ndim != axes:
        raise VerifyError(f"{name} must be {shape}, but has shape {array.shape}")
    return array


def decision_rows(X: ArrayLike) -> Bits:
    rows = _numbers(X, "X", 2, "a list of rows of 0s and 1s, all of one length")
    if rows.size == 0:
        raise VerifyError("X needs at least one row and one column")
    bits = rows.astype(bool)
    if (rows != bits).any():
        row, column = np.argwhere(rows != bits)[0]
        raise VerifyError(f"X may hold only 0 and 1, but X[{row}][{column}] is {rows[row, column]}")
    return bits


def finite(given: ArrayLike, name: str, axes: int, width: int | None = None) -> Floats:
    """A vector (one axis) or a list of vectors (two) of real numbers, each `width` long."""
    shape = "a list of real numbers" if axes == 1 else "a list of rows of real numbers"
    array = _numbers(given, name, axes, shape).astype(np.float64, copy=False)
    if width is not None and array.shape[-1] != width:
        raise VerifyError(f"{name} has {array.shape[-1]} coordinates, but the rows of X have {width}")
    if not (usable := np.abs(array) <= LARGEST).all():
        raise VerifyError(f"{name} must be finite and at most {LARGEST:g} in size, not {array[~usable][0]}")
    return array


def noise_scale(eta: float) -> float:
    scale = float(_numbers(eta, "eta", 0, "a positive number"))
    if not 1 / LARGEST <= scale <= LARGEST:
        raise VerifyError(f"eta must be positive, from {1 / LARGEST:g} to {LARGEST:g}, not {scale}")
    return scale


def whole(given: int, name: str, least: int, most: int) -> int:
    if not isinstance(given, Integral) or not least <= given <= most:
        raise VerifyError(f"{name} must be a whole number from {least} to {most:,}, not {given!r}")
    return int(given)


def distinct(rows: Bits) -> tuple[Bits, Indices]:
    """The different rows in lexicographic order, and where each given row is among them."""
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    _, first, place = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
    return rows[first], place


def split(values: Floats, axis: int) -> tuple[Floats, Floats]:
    """`values` as coarse + fine, where coarse parts add up exactly along `axis`, and fine ones are tiny."""
    _, exponent = np.frexp(np.abs(values).sum(axis=axis, keepdims=True))
    pivot = np.ldexp(4.0, exponent)
    coarse = (values + pivot) - pivot
    return coarse, values - coarse
