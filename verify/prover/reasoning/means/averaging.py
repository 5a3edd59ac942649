"""From what holds at each outcome to what holds of the means."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.formula.operations import MEANS, is_random, type_of
from verify.formula.tree import Node, call, minus, negated, relation, times
from verify.prover.kernel.statements import chance, logic, vectors
from verify.prover.kernel.statements.chance import Given, mean
from verify.prover.kernel.statements.normal import is_linear_sum, multiplied, normal, rational, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, at_most, dot, is_call, is_number, length, squared
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.means.events import by_events, exposed
from verify.prover.reasoning.means.integrability import concluded, halves, integrable
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.steps import separated
from verify.prover.reasoning.terms import Pool, as_call, atoms_of, key

MOST_PRODUCTS = 8
_TANGENTS = {
    "exp": "exp(a) >= exp(b)*(1 + a - b)",
    "log": "log(a) <= log(b) + a/b - 1 if a > 0 and b > 0",
}


def givens(pool: Pool) -> list[Given]:
    """What the means present are conditioned on. The empty one stands for a plain mean."""
    found = [t.args[1:] for t in pool.calls(*MEANS)]
    return list(dict.fromkeys(g for g in found if all(type_of(y).kind != "truth" for y in g)))


def bodies(pool: Pool, given: Given) -> list[Node]:
    """The monomials whose means are present."""
    atoms = [a for t in pool.calls("expectation") if t.args[1:] == given for a in atoms_of(normal(t))]
    return list(dict.fromkeys(a.args[0] for a in atoms if is_call(a, "expectation")))


def stripped(term: Node, given: Given = ()) -> Node:
    """A variable that has the term as its mean."""
    if is_call(term, *MEANS) and term.args[1:] == given:
        x = term.args[0]
        if term.text == "variance":
            return squared(minus(x, mean(x, given)))
        return call("indicator", x) if term.text == "probability" else x
    if term.kind in ("sum", "relation"):
        return replace(term, args=tuple(stripped(arg, given) for arg in term.args))
    if is_linear_sum(term):
        return replace(term, args=(*term.args[:2], stripped(term.args[2], given)))
    if term.kind == "product" or is_call(term, "inner", "matmul"):
        args = [stripped(a, given) if term.signs[i : i + 1] != ("/",) else a for i, a in enumerate(term.args)]
        if sum(a != b for a, b in zip(args, term.args, strict=True)) == 1:
            return replace(term, args=tuple(args))
    return term


def averaged(scope: Scope, proof: Proof | None, given: Given = ()) -> Proof | None:
    if proof is None or not is_random(proof.claim):
        return None
    found: Proof | None = scope.remembered(
        ("averaged", proof.claim, given),
        lambda: concluded(scope, chance.averaged, proof.claim, given, using=[proof]),
    )
    return found


def pointwise(scope: Scope, claim: Node, given: Given, effort: int) -> Proof | None:
    """The mean of the claim with its means taken off."""
    plain = stripped(claim, given)
    if plain == claim or (scope.inquiry.thorough and scope.looks_false(plain)):
        return None
    return averaged(scope, by_events(scope, plain, effort), given)


def linearised(scope: Scope, claim: Node) -> Iterator[tuple[Proof, Node]]:
    """A tangent to the logarithm or exponential of some means, and the claim with that in its place."""
    for term in exposed(claim):
        outer = as_call(term)
        if is_call(outer, "log", "exp") and len(outer.args) == 1 and stripped(x := outer.args[0]) != x:
            text = "log(a) <= a - 1 if a > 0" if outer.text == "log" else "exp(a) >= 1 + a"
            if bound := law(scope, text, x):
                yield bound, logic.replaced(claim, term, bound.claim.args[1])


def products(scope: Scope, facts: list[Fact], present: list[Node]) -> Iterator[Proof | None]:
    """Of two facts, where that brings in the mean of a product."""
    short = [f for f in facts if len(f.gap) <= 3 and f.sign != "==" and is_random(f.proof.claim)][
        :MOST_PRODUCTS
    ]
    for one, other in itertools.combinations(short, 2):
        gap = tree(multiplied(one.gap, other.gap))
        terms = separated(gap)[0]
        new = [x for x in terms if all(x not in separated(tree(f.gap))[0] for f in (one, other))]
        if (new or len(terms) == 1) and all(x in present for x in new or terms):
            yield scope.combine(at_most(ZERO, gap), (ONE, one.proof, other.proof))


def tangents(scope: Scope, pool: Pool, given: Given) -> Iterator[Proof | None]:
    """Of the functions present, at the mean. Their means are Jensen's inequality."""
    found: list[tuple[str, Node]] = []
    for term in map(as_call, pool):
        if is_call(term, *_TANGENTS) and len(term.args) == 1:
            found.append((_TANGENTS[term.text], term.args[0]))
    shapes = [t for t in pool if t.kind == "power" or is_call(t, "sqrt")]
    shapes += [t.args[0] for t in pool.calls("expectation")]
    for term in shapes:
        if term.kind == "power" and (r := rational(normal(term.args[1]))) is not None:
            found.append((_power_tangent(r), term.args[0]))
        elif term.kind == "product":
            found += [(_power_tangent(-1), a) for s, a in zip(term.signs, term.args, strict=True) if s == "/"]
    for text, v in dict.fromkeys(found):
        x = stripped(v, given) if stripped(v, given) != v else v
        if is_random(x) and integrable(scope, x):
            yield law(scope, text, x, mean(x, given))


def _power_tangent(r: Fraction | int) -> str:
    tangent = f"a^({r}) {'<=' if 0 < r < 1 else '>='} b^({r}) + ({r})*b^({r} - 1)*(a - b)"
    if r > 0 and r % 2 == 0:
        return tangent
    return f"{tangent} if a {'>' if r < 0 else '>='} 0 and b {'>' if r < 1 else '>='} 0"


def lengths(scope: Scope, pool: Pool, given: Given) -> Iterator[Proof | None]:
    """The length of a mean is at most the mean of the length."""
    for term in pool.calls("abs", "norm"):
        x = stripped(term.args[0], given)
        if is_random(x) and integrable(scope, x):
            m, size = mean(x, given), mean(length(x), given)
            step = averaged(scope, scope.once(vectors.cauchy_schwarz, m, x), given)
            step = scope.restate(step, at_most(squared(length(m)), times(length(m), size)))
            yield step and law(scope, "a <= b if a^2 <= a*b and b >= 0", length(m), size, using=[step])


def cauchy_schwarz(scope: Scope, pool: Pool, given: Given) -> Iterator[Proof | None]:
    written = [t.args[0] for t in pool.calls("expectation") if t.args[1:] == given]
    pairs = [x.args for x in written if (x.signs == ("*", "*") and is_number(x)) or is_call(x, "inner")]
    pairs += [pair for x in bodies(pool, given) for pair in halves(x)]
    roots = any(e.denominator > 1 for t in pool if is_number(t) for m in normal(t) for _, e in m)
    present = {key(t) for t in pool}
    for u, v in dict.fromkeys(pairs):
        squares = [mean(squared(w), given) for w in (u, v)]
        if not (is_random(u) and key(u) != key(v)):
            continue
        if not (
            is_call(u, "abs", "norm", "sqrt")
            or all(present.issuperset(atoms_of(normal(s))) for s in squares)
            or roots
        ):
            continue
        if not (bound := concluded(scope, chance.cauchy_schwarz_for_means, u, v, given)):
            continue
        yield bound
        for x in (mean(dot(u, v), given), negated(mean(dot(u, v), given))) if roots else ():
            stated = scope.restate(bound, at_most(squared(x), times(*squares)))
            yield law(
                scope, "a <= sqrt(b)*sqrt(c) if a^2 <= b*c and b >= 0 and c >= 0", x, *squares, using=[stated]
            )


def sign(scope: Scope, term: Node) -> Iterator[Proof | None]:
    """Of a mean, a probability or a variance."""
    given = term.args[1:]
    x = stripped(term, given)
    if is_number(x) and (proof := positive(scope, x) or positive(scope, x, False)):
        found = scope.restate(averaged(scope, proof, given), relation(term, proof.claim.signs[0], ZERO))
        yield found
    if is_call(x, "indicator"):
        yield averaged(scope, scope.prove(at_most(x, ONE)), given)
