"""The answer of a numerical engine."""

from typing import NamedTuple


class Approximation(NamedTuple):
    """A number that lies within `error` of `value`."""

    value: float
    error: float
