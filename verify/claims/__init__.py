"""Statements, their checks, and the search that attacks them."""

from verify.claims.judge import assume
from verify.claims.sampling import expectation, probability
from verify.claims.settings import by_effort, random_stream
from verify.claims.statement import Claim, Statement, define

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
