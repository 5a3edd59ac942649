"""Rules of thumb for what a plain float stands for."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np


def is_exact(array: Any) -> Any:
    """Whether a float has so few binary digits that no rounding is likely to have made it."""
    digits = max(np.finfo(np.asarray(array).dtype).nmant - 20, 3)
    return np.isinf(array) | (np.ldexp(np.frexp(array)[0], digits) % 1 == 0)


@lru_cache(maxsize=1024)
def is_literal(number: float) -> bool:
    """Whether a float looks typed, like 1.9, 1/3, pi or sqrt(2), and not like the end of a computation."""
    if not math.isfinite(number) or abs(number) in (math.pi, math.e) or float(f"{number:.11g}") == number:
        return True
    size = abs(number)
    if not 1e-4 <= size < 1e3:
        return False
    # np.sqrt(np.arange(T)) and its like are a rounding or two from exact, and too sparse to hit by chance.
    root, inverse, power = (max(round(x), 1) for x in (size**2, size**-2, math.exp(min(size, 14))))
    familiar = (math.sqrt(root), 1 / math.sqrt(inverse), math.log(power), np.log(power))
    return size in familiar or float(Fraction(size).limit_denominator(10**4)) == size
