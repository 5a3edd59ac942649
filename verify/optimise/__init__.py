"""Guessing where a score is high. Nothing here is trusted: whoever calls it confirms what it finds."""

from verify.optimise.arrays import patterned, roundings, stretched, tiled
from verify.optimise.ascent import Arrays, Budget, maximise

__all__ = ["Arrays", "Budget", "maximise", "patterned", "roundings", "stretched", "tiled"]
