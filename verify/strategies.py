"""The inputs that a check ranges over."""

from verify.claims.decisions import decision_sets, every_decision_set
from verify.claims.spaces import every, positive_definite, reals, sequences, simplex, sizes, vectors

__all__ = [
    "decision_sets",
    "every",
    "every_decision_set",
    "positive_definite",
    "reals",
    "sequences",
    "simplex",
    "sizes",
    "vectors",
]
