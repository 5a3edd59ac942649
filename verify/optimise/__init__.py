"""Guessing where a score is high. Nothing here is trusted: whoever calls it confirms what it finds."""

from verify.optimise.arrays import (
    LONGEST_PERIOD,
    continued,
    cycled,
    patterned,
    roundings,
    stretched,
    tiled,
    words,
)
from verify.optimise.ascent import Arrays, Budget, maximise
from verify.optimise.evolution import Evolution

__all__ = [
    "LONGEST_PERIOD",
    "Arrays",
    "Budget",
    "Evolution",
    "continued",
    "cycled",
    "maximise",
    "patterned",
    "roundings",
    "stretched",
    "tiled",
    "words",
]
