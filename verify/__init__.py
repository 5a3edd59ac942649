"""Check the mathematics of learning-theory papers.

Names load on first use, because every pytest run on the machine imports this package for its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.claims import Claim as Claim
    from verify.claims import Statement as Statement
    from verify.claims import assume as assume
    from verify.claims import by_effort as by_effort
    from verify.claims import define as define
    from verify.claims import expectation as expectation
    from verify.claims import probability as probability
    from verify.claims import random_stream as random_stream
    from verify.errors import VerifyError as VerifyError
    from verify.gaussian import potential as potential
    from verify.prover import prove as prove
    from verify.prover import sharpen as sharpen
    from verify.verdicts import Figure as Figure
    from verify.verdicts import Series as Series
    from verify.verdicts import Table as Table

_HOMES = {
    "Claim": "claims",
    "Statement": "claims",
    "assume": "claims",
    "by_effort": "claims",
    "define": "claims",
    "expectation": "claims",
    "probability": "claims",
    "random_stream": "claims",
    "VerifyError": "errors",
    "potential": "gaussian",
    "prove": "prover",
    "sharpen": "prover",
    "Figure": "verdicts",
    "Series": "verdicts",
    "Table": "verdicts",
}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(import_module(f"verify.{_HOMES[name]}"), name)
