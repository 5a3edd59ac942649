"""Roots, logarithms, powers and absolute values of terms, and monotonicity in them."""

import itertools
from fractions import Fraction

from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import Node, divided, minus, number, relation
from verify.prover.kernel.statements import combining, logic, sums
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import UNIT, Polynomial, leading, normal, order, rational, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, TWO, ZERO, at_most, equal, is_binder, is_call
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.laws import law, positive, signed
from verify.prover.reasoning.parameters import by_lemma, by_numbers
from verify.prover.reasoning.proving import by_scalars, directly, first, split
from verify.prover.reasoning.scope import DIRECT, EVIDENT, SIDE, Fact, Scope, sign_of
from verify.prover.reasoning.terms import (
    EULER,
    Pool,
    as_call,
    atoms_of,
    is_computed,
    key,
    offset,
    subterms,
)
from verify.prover.reasoning.unfolding import unfolded

_BOUNDS = {
    "abs": ("abs(a) >= a", "abs(a) >= -a"),
    "floor": ("floor(a) <= a", "floor(a) > a - 1"),
    "ceil": ("ceil(a) >= a", "ceil(a) < a + 1"),
    "max": ("max(a, b) >= a", "max(a, b) >= b"),
    "min": ("min(a, b) <= a", "min(a, b) <= b"),
}
_BASES = {
    "log": "log(a, b) == log(a)/log(b) if a > 0 and b > 1",
    "log2": "log2(a) == log(a)/log(2) if a > 0",
    "log10": "log10(a) == log(a)/log(10) if a > 0",
}
_TANGENTS = {
    "log": ("log(a) <= a - 1 if a > 0", "log(a) >= 1 - 1/a if a > 0"),
    "exp": ("exp(a) >= 1 + a", "exp(-a) >= 1 - a"),
}


class Numbers(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        term, written = as_call(term), term
        if is_call(term, "log", "sqrt") and len(term.args) == 1:
            return _of_product(scope, term, None if term.text == "log" else Fraction(1, 2))
        if is_call(term, "log2", "log10", "log"):
            return law(scope, _BASES[term.text], *term.args)
        if term.kind == "power" and not (
            type_of(term.args[1]).whole and positive(scope, term.args[1], False)
        ):
            if (r := rational(normal(term.args[1]))) is None:
                return law(scope, "a^b == exp(b*log(a)) if a > 0", *term.args)
            return _of_product(scope, term, r) if r.denominator > 1 else None
        if is_call(term, "exp"):
            return _of_logarithms(scope, written, term.args[0])
        if is_call(term, "abs"):
            return first(
                law(scope, text, *term.args) for text in ("abs(a) == a if a >= 0", "abs(a) == -a if a <= 0")
            )
        if is_call(term, "max", "min") and len(term.args) == 2:
            low, high = ("a", "b") if term.text == "max" else ("b", "a")
            texts = (f"{term.text}(a, b) == {high} if a <= b", f"{term.text}(a, b) == {low} if a >= b")
            return first(law(scope, text, *term.args) for text in texts)
        if (
            term.kind == "power"
            and type_of(term.args[1]).whole
            and key(term.args[1]).free
            and offset(term.args[1]) > 0
        ):
            return scope.derive(sums.next_power, term)
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        term = claim.args[0] if claim.args else claim
        if claim == has_value(term) and (is_computed(term) or is_binder(term, "integral", "sum")):
            if term.kind == "power":
                if proof := scope.derive(sums.whole_power, term):
                    return proof
                known = law(scope, "a^b > 0 if a > 0", *term.args) or law(
                    scope, "a^b >= 0 if a >= 0 and b > 0", *term.args
                )
                return known and scope.derive(logic.extracted, known.claim, claim, using=[known])
            return by_numbers(scope, claim, scope.plain, SIDE)
        if claim.signs == ("!=",) and claim.args[1] == ZERO:
            if term.kind == "product":
                return by_lemma(scope, claim, [relation(arg, "!=", ZERO) for arg in term.args], SIDE)
            if term.kind == "power" and rational(normal(term.args[1])) is not None:
                return law(scope, f"a^({rational(normal(term.args[1]))}) != 0 if a != 0", term.args[0])
            stated = [
                k.leaf
                for k in scope.known
                if k.leaf.signs == ("!=",) and not k.path and not k.leaf.free.isdisjoint(claim.free)
            ]
            return by_lemma(scope, claim, stated, SIDE) if stated else None
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if term.kind == "power" and term.args[1] == TWO and not positive(scope, term.args[0], effort=EVIDENT):
            yield None if is_call(term.args[0], "norm") else signed(scope, term, False)
        elif term.kind == "power" or is_call(term, "sqrt", "exp"):
            yield signed(scope, term, True) or signed(scope, term, False)
        elif term.kind == "call" and len(term.args) <= 2:
            yield from (law(scope, text, *term.args) for text in _BOUNDS.get(term.text, ()))
        if is_call(term, "log") and len(term.args) == 1:
            yield law(scope, "log(a) >= 0 if a >= 1", *term.args, effort=EVIDENT)

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        powers = [t for t in pool if t.kind == "power" and t.args[0] != EULER and key(t.args[1]).free]
        for one, other in itertools.permutations(powers, 2):
            if key(one.args[0]) == key(other.args[0]) and key(minus(one.args[1], other.args[1])) == ONE:
                yield scope.once(sums.next_power, one)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        for term in map(as_call, pool):
            if term.kind == "call" and len(term.args) == 1:
                yield from (law(scope, text, *term.args) for text in _TANGENTS.get(term.text, ()))

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        after, _ = unfolded(scope, claim)
        if claim.signs != ("==",):
            yield _by_tangent(scope, claim, normal(combining.gap(after)), effort)
        for term in subterms(after):
            if is_call(term, "abs", "max", "min") and len(term.args) <= 2:
                yield _by_branches(scope, claim, term, effort)
                break
        if effort == DIRECT and scope.inquiry.thorough:
            yield by_scalars(scope, claim)


def _factors(term: Node) -> tuple[Node, Node] | None:
    """A first factor, which is a prime or a power of an atom, and the rest."""
    if not (p := normal(term)):
        return None
    common = frozenset.intersection(*p)
    content = abs(leading(p)) if len(p) == 1 or common else fmpq(1)
    for count, power in ((int(content.p), 1), (int(content.q), -1)):
        if prime := next((n for n in (2, 3, 5, 7) if count % n == 0), count if count > 1 else None):
            first_factor = {UNIT: fmpq(prime) ** power}
            break
    else:
        first_factor = {frozenset(sorted(common, key=lambda pair: order(pair[0]))[:1]): fmpq(1)}
    rest = key(divided(term, tree(first_factor)))
    return None if ONE in (rest, tree(first_factor)) else (tree(first_factor), rest)


def _of_product(scope: Scope, term: Node, r: Fraction | None) -> Proof | None:
    """A logarithm, or else the power r, of a product or a power, factor by factor."""
    inner = key(term.args[0])
    if inner == ONE:
        proof = law(scope, "log(1) == 0") if r is None else None
    elif factors := _factors(inner):
        sign = ">" if r is None or r < 0 else ">="
        text = "log(a*b) == log(a) + log(b)" if r is None else f"(a*b)^({r}) == a^({r}) * b^({r})"
        proof = law(scope, f"{text} if a {sign} 0 and b {sign} 0", *factors)
    elif len(p := normal(inner)) == 1 and leading(p) > 0:
        ((m, c),) = p.items()
        a, e = next(iter(m), (number(int(c.p * c.q)), 1 if c > 1 else -1))
        a = a.args[0] if a.kind == "sum" else a
        if is_call(a, "exp"):
            proof = law(scope, f"log(exp(a)^({e})) == ({e})*a", *a.args) if r is None else None
        elif e == 1:
            return None
        elif r is None:
            proof = law(scope, f"log(a^({e})) == ({e})*log(a) if a > 0", a)
        else:
            proof = law(scope, f"(a^({e}))^({r}) == a^({e * r}) if a {'>' if e * r < 0 else '>='} 0", a)
            proof = proof or (law(scope, f"(a^({e}))^({r}) == abs(a)^({e * r})", a) if e % 2 == 0 else None)
    else:
        return None
    if proof is None or key(proof.claim.args[1]) == key(term):
        return None
    return scope.restate(proof, equal(term, proof.claim.args[1]))


def _of_logarithms(scope: Scope, term: Node, exponent: Node) -> Proof | None:
    """exp(c log a + b) = a^c exp(b), for a number c."""
    for m, c in normal(exponent).items():
        if len(m) == 1 and is_call((a := next(iter(m)))[0], "log") and a[1] == 1 and len(a[0].args) == 1:
            rest = tree({n: value for n, value in normal(exponent).items() if n != m})
            proof = law(scope, f"exp(({c})*log(a) + b) == a^({c}) * exp(b) if a > 0", a[0].args[0], rest)
            return proof and scope.restate(proof, equal(term, proof.claim.args[1]))
    return None


def _by_tangent(scope: Scope, claim: Node, goal: Polynomial, effort: int) -> Proof | None:
    """The logarithm of a sum or a mean is at most that less 1, which can then be bounded term by term."""
    for a in atoms_of(goal):
        summing = any(is_binder(t, "sum") or is_call(t, "expectation") for t in a.walk())
        if is_call(a, "log") and summing and (tangent := law(scope, _TANGENTS["log"][0], *a.args)):
            rest = relation(logic.replaced(tree(goal), a, tangent.claim.args[1]), sign_of(claim), ZERO)
            if all(c < 0 for m, c in goal.items() if (a, 1) in m) and (proof := scope.prove(rest, effort)):
                return directly(scope, claim, DIRECT, [tangent, proof])
    return None


def _by_branches(scope: Scope, claim: Node, term: Node, effort: int) -> Proof | None:
    a, b = (ZERO, *term.args)[-2:]
    return split(scope, claim, at_most(a, b), effort)
