"""Array types, and the compiler setting that the kernels share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bits = NDArray[np.uint8]
Ints = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use. Numba's cache watches one file, so a kernel calls no kernel of another file."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
