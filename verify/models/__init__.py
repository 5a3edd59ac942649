"""Finite models of a statement: `guessing` proposes them in floats, and `meaning` judges them exactly."""

from verify.models.glancing import Samples, looks_false, samples
from verify.models.search import Findings, Search
from verify.models.witness import Witness

__all__ = ["Findings", "Samples", "Search", "Witness", "looks_false", "samples"]
