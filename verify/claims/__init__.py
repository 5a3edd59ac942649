"""Statements, their checks, and the search that attacks them."""

from verify.claims.claim import Claim
from verify.claims.judge import assume
from verify.claims.registry import define
from verify.claims.sampling import expectation, probability
from verify.claims.settings import by_effort, random_stream
from verify.claims.statement import Statement

__all__ = [
    "Claim",
    "Statement",
    "assume",
    "by_effort",
    "define",
    "expectation",
    "probability",
    "random_stream",
]
