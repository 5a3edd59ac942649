"""Array types, the compiler setting that every kernel shares, and checks of what users pass in."""

from collections.abc import Callable
from math import inf
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from verify.errors import VerifyError

Floats = NDArray[np.float64]
Bits = NDArray[np.uint8]
Ints = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

LARGEST = 1e150  # sums and products of two such numbers stay finite, which the kernels rely on


def kernel(function: Function) -> Function:
    """Compile on first use. Numba's cache watches one file, so a kernel calls no kernel of another file."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def whole(value: object, name: str, least: int = 1) -> int:
    """`value`, if it is an integer that is at least `least`."""
    if not isinstance(value, int | Integral) or int(value) < least:
        raise VerifyError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def positive(value: object, name: str) -> float:
    """`value`, if it is a positive number of a size that can be computed with."""
    number = float(value) if isinstance(value, Real) else inf
    if not 1 / LARGEST < number < LARGEST:
        raise VerifyError(f"{name} must be a positive number between 1e-150 and 1e150, not {value!r}")
    return number


def numbers(values: ArrayLike, name: str, width: int, ndim: tuple[int, ...]) -> NDArray[Any]:
    """`values` as an array of finite numbers whose last axis has length `width`. An array is not copied."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = array.astype(float)
    except (TypeError, ValueError):
        raise VerifyError(f"{name} must be numbers, in rows of equal length") from None
    if array.dtype.kind not in "biuf":
        raise VerifyError(f"{name} must be real numbers, not {array.dtype}")
    if array.ndim not in ndim or array.shape[-1] != width:
        shapes = " or ".join(f"({width},)" if axes == 1 else f"(rows, {width})" for axes in ndim)
        raise VerifyError(f"{name} must have shape {shapes}, not {array.shape}")
    if array.ndim == 1 and array.dtype == float and np.vdot(array, array) < LARGEST:
        return array  # one round's numbers, for which the test below would take longer than the round
    if array.size and not -LARGEST < float(array.min()) <= float(array.max()) < LARGEST:
        place = np.argwhere(~(np.abs(array, dtype=float) < LARGEST))[0].tolist()
        raise VerifyError(f"{name} must be finite and below 1e150, but entry {place} is {array[*place]}")
    return array
