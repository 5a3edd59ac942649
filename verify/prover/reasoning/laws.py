"""Small laws of numbers, which the scalar prover proves on first use, and signs read off a form."""

from collections.abc import Iterable
from functools import cache

from verify.formula.reading import read
from verify.formula.tree import Assertion, Node, number, relation, variable
from verify.prover.kernel.statements import combining
from verify.prover.kernel.statements.normal import normal, rational
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, is_call, is_number, raised
from verify.prover.reasoning.scope import SIDE, Scope
from verify.prover.reasoning.terms import EULER

LAW_STEPS = 400_000


@cache
def _read(text: str) -> Assertion:
    claim, _, conditions = text.partition(" if ")
    return read(claim, conditions.split(" and ") if conditions else [])


def law(
    scope: Scope, text: str, *terms: Node, using: Iterable[Proof | None] = (), effort: int = SIDE
) -> Proof | None:
    """For example "sqrt(a) <= sqrt(b) if 0 <= a and a <= b", with a term for each of a, b, ..."""
    lemma = _read(text)
    if (proofs := scope.inquiry.lemma(lemma, LAW_STEPS, 10)) is None:
        return None
    values = tuple((variable(name), term) for name, term in zip("abcdfg", terms, strict=False))
    return scope.derive(combining.scalar, lemma, values, proofs, using=using, effort=effort)


def positive(scope: Scope, term: Node, strict: bool = True, effort: int = SIDE) -> Proof | None:
    return scope.prove(relation(term, ">" if strict else ">=", ZERO), effort)


def signed(scope: Scope, term: Node, strict: bool) -> Proof | None:
    """That a term is positive, or at least 0, because its parts are."""
    claim, sign, args = relation(term, ">" if strict else ">=", ZERO), ">" if strict else ">=", term.args
    if term.kind == "product":
        factors = []
        for operation, arg in zip(term.signs, args, strict=True):
            factors.append(
                positive(scope, arg, strict) if operation == "*" else law(scope, "1/a > 0 if a > 0", arg)
            )
            if not factors[-1]:
                return None
        return scope.combine(claim, (ONE, *factors))
    if term.kind == "sum" and "-" not in term.signs and all(positive(scope, arg, False) for arg in args):
        lead = next((i for i, arg in enumerate(args) if positive(scope, arg)), None) if strict else None
        return scope.combine(claim, *[(ONE, positive(scope, arg, i == lead)) for i, arg in enumerate(args)])
    if is_call(term, "sqrt"):
        return law(scope, f"sqrt(a) {sign} 0 if a {sign} 0", *args)
    if is_call(term, "exp") or (term.kind == "power" and args[0] == EULER):
        return scope.restate(law(scope, "exp(a) > 0", args[-1]), claim)
    if term.kind == "power":
        return scope.restate(_power(scope, args[0], args[1], strict), claim)
    return None


def _power(scope: Scope, base: Node, exponent: Node, strict: bool) -> Proof | None:
    r = rational(normal(exponent))
    if not strict and r is not None and r % 2 == 0 and is_number(base):
        return scope.derive(combining.square, base if r == 2 else raised(base, number(r / 2)))
    if r is None:
        return law(scope, "a^b > 0 if a > 0", base, exponent)
    sign = ">" if strict or r < 0 else ">="
    return law(scope, f"a^({r}) {sign} 0 if a {sign} 0", base)
