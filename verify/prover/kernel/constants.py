"""Exact answers about terms without variables."""

from flint import fmpq

from verify.prover.kernel.algebra import angles_expanded, normal
from verify.prover.kernel.balls import constant_sign, exact
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.terms import HALF, Rejected, Term


def exact_sign(term: Term) -> int:
    """From Arb or from exact algebra."""
    if (value := term.rational) is not None:
        return int(value > 0) - int(value < 0)
    if (side := constant_sign(term)) is not None:
        return side
    simple = normal(angles_expanded(normal(term, Domain())), Domain())
    if (side := constant_sign(simple, (128, 8000, 120_000))) is None:
        raise Rejected("a number could not be told from zero")
    return side


def nearest_integer(u: Term) -> fmpq:
    """An integer that is less than 1 away."""
    if u.rational is not None:
        return fmpq((u.rational + HALF).floor())
    reach = Domain().range(u)
    if not (reach.high - reach.low < 0.25):
        raise Rejected("a number is too large")
    return fmpq((exact(reach.low) + HALF).floor()) if abs(reach.low) > 0.25 else fmpq(0)


def as_integer(u: Term) -> fmpq | None:
    nearest = nearest_integer(u)
    return None if exact_sign(u - nearest) else nearest
