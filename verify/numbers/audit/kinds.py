"""What sort of numbers a value holds."""

import numbers
from collections import deque
from decimal import Decimal
from enum import Flag, auto
from typing import Any

import numpy as np
from flint import arb

from verify.numbers.real import Real


class Kind(Flag):
    NONE = 0
    EXACT = auto()
    """Python's integers and fractions, and truths."""
    FIXED = auto()
    """NumPy's integers, which overflow in silence."""
    PLAIN = auto()
    """Floats, and whatever else rounds without saying how much."""
    TRACKED = auto()


def kinds(thing: Any) -> Kind:
    if isinstance(thing, Real):
        return Kind.TRACKED
    if isinstance(thing, np.ndarray | np.generic):
        if thing.dtype == object:
            return kinds(np.ravel(thing).tolist())
        return (
            Kind.PLAIN if thing.dtype.kind in "fc" else Kind.FIXED if thing.dtype.kind in "iu" else Kind.EXACT
        )
    if isinstance(thing, numbers.Rational | range):
        return Kind.EXACT
    if isinstance(thing, numbers.Number | Decimal | arb):
        return Kind.PLAIN
    found = Kind.NONE
    if isinstance(thing, list | tuple | set | frozenset | deque | dict):
        for entry in thing.items() if isinstance(thing, dict) else thing:
            found |= Kind.EXACT if type(entry) is int else kinds(entry)
    return found


def is_numeric(thing: Any) -> bool:
    return isinstance(thing, Real | np.ndarray | np.generic | numbers.Number)
