"""Whatever the search hands to the kernel is first shown to be what it claims to be."""

from dataclasses import fields
from types import NoneType
from typing import Any

from flint import fmpq

from verify.prover.kernel.balls import Singular, value
from verify.prover.kernel.domains import Bound, Fact
from verify.prover.kernel.functions import SPECIAL
from verify.prover.kernel.goals import require
from verify.prover.kernel.integrals import is_smooth
from verify.prover.kernel.terms import BOUND, Integrand, Rejected, Term, lift, make
from verify.prover.work import precision

# The numbers of arguments and of weights that each operation takes.
_SHAPES = {"number": (0, 1), "variable": (0, 0), "pi": (0, 0), "psi": (1, 1), "max": (2, 0), "pow": (2, 0)}
_SHAPES |= dict.fromkeys(("exp", "log", "sin", "cos", "atan", "erfc"), (1, 0))
_SHAPES |= dict.fromkeys(SPECIAL, (1, 1)) | {"integral": (1, 0)}


def require_term(term: Term, seen: set[Term]) -> None:
    require(type(term) is Term)
    if term in seen:
        return
    seen.add(term)
    for arg in term.args:
        require_term(arg, seen)
    shape = len(term.args), len(term.weights)
    require(shape[0] == shape[1] > 0 if term.op in ("sum", "product") else shape == _SHAPES.get(term.op))
    require(all(type(w) is fmpq and (w or term.op not in ("sum", "product")) for w in term.weights))
    if term.op == "psi" or term.op in SPECIAL:
        require(term.weights[0].q == 1 and term.weights[0] >= -(term.op == "psi"))
    require(type(term.integrand) is (Integrand if term.op == "integral" else NoneType))
    if term.integrand:
        body, start, low, high = term.integrand
        require_term(body, seen)
        require(body.variables == {BOUND.name} and is_smooth(body, [], low, high))
        require(all(gap.weights[0] > 0 for gap in term.integrand.margins(lift(start))))
    require(bool(term.name) == (term.op == "variable"))
    require(make(term.op, term.args, term.weights, term.name, term.integrand) is term)


def require_real(term: Term) -> Term:
    """The term, if it has no variables and Arb shows that each operation in it has a value."""
    require_term(term, set())
    require(not term.variables)
    if term.op == "number":
        return term
    for bits in (128, 1024, 8000):
        with precision(bits):
            try:
                value(term, {})
            except Singular:
                continue
            return term
    raise Rejected("a number could not be shown to be real")


def require_fields(rule: Any, seen: set[Term]) -> None:
    """Each field of a rule is plain data, which cannot change or answer a question in two ways."""
    for each in fields(rule):
        _require_plain(getattr(rule, each.name), seen)


def _require_plain(item: Any, seen: set[Term]) -> None:
    if type(item) in (tuple, frozenset, Fact, Bound):
        require(type(item) is not Fact or type(item.strict) is bool)
        for part in item:
            _require_plain(part, seen)
    elif type(item) is str:
        require(item)
    elif item is not None and type(item) not in (bool, int, fmpq):
        require_term(item, seen)
