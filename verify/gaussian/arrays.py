"""Array types, and two routines on arrays that the engine shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Booleans = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
LARGEST = 1e100  # Products and quotients of two inputs stay finite.


def distinct(rows: Booleans) -> tuple[Booleans, Indices]:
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
