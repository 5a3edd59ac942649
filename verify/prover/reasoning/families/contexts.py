"""Two terms with the same surroundings, compared where they differ."""

import itertools

from verify.formula.operations import type_of
from verify.formula.tree import Node, minus
from verify.prover.kernel.statements import logic
from verify.prover.kernel.statements.normal import is_linear_sum, is_zero, normal, order, rational
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    at_most,
    equal,
    is_call,
    is_number,
    pieces_of,
    product_of,
)
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, SIDE, Fact, Scope
from verify.prover.reasoning.terms import Pool, as_call, is_value, key
from verify.prover.reasoning.unfolding import carried, defining, unfolded
from verify.prover.work import spend

MOST_PAIRS = 12
_MONOTONE = {
    "sqrt": "sqrt(a) <= sqrt(b) if a <= b and a >= 0",
    "log": "log(a) <= log(b) if a <= b and a > 0",
    "exp": "exp(a) <= exp(b) if a <= b",
    "floor": "floor(a) <= floor(b) if a <= b",
    "ceil": "ceil(a) <= ceil(b) if a <= b",
}


class Contexts(Family):
    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for pair in _alike(pool, False):
            ((a, b),) = _differences(*pair)
            if (
                a.free == b.free
                and is_value(a)
                and type_of(a).shape == type_of(b).shape
                and is_zero(normal(minus(a, b)))
            ):
                yield _congruent(scope, *pair, SIDE)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        return (_monotone(scope, *pair, SIDE) for pair in _alike(pool, True))

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        if claim.signs[0] in ("<=", ">="):
            small, large = claim.args[:: 1 if claim.signs == ("<=",) else -1]
            yield scope.restate(_by_parts(scope, small, large, effort), claim)
        pool = Pool(unfolded(scope, claim)[0])
        helpers = (
            []
            if claim.signs == ("==",)
            else [
                _monotone(scope, *pair, effort) for pair in _alike(pool, True) if not _is_polynomial(pair[0])
            ]
        )
        equations = [k.leaf for k in scope.known if k.leaf.signs == ("==",) and not defining(scope, k)]
        if claim.signs == ("==",) or any(len(set(f.args)) > 1 and f.free & claim.free for f in equations):
            helpers += [_congruent(scope, *pair, effort) for pair in _alike(pool, False)]
            helpers += _by_bodies(scope, pool, effort)
        if any(helpers):
            yield directly(scope, claim, DIRECT, helpers)


def _alike(pool: Pool, numbers_only: bool) -> list[tuple[Node, Node]]:
    """Pairs of terms that differ in one argument of their outer operation."""
    groups: dict[tuple[object, ...], list[Node]] = {}
    for term in map(as_call, pool):
        square = term.kind == "power" and is_call(term.args[0], "norm", "abs") and numbers_only
        wanted = _is_monotone(term) or (not numbers_only and term.kind in ("apply", "call"))
        for i in range(len(term.args)) if wanted and term.free and not square and is_number(term) else ():
            spend(4)
            others = [key(arg) for j, arg in enumerate(term.args) if j != i]
            groups.setdefault((term.kind, term.text, i, *others), []).append(term)
    pairs = (pair for group in groups.values() for pair in itertools.permutations(group, 2))
    return list(itertools.islice((pair for pair in pairs if _differences(*pair)), MOST_PAIRS))


def _is_polynomial(term: Node) -> bool:
    return term.kind == "power" and term.args[1].kind == "number" and term.args[1].text.isdigit()


def _is_monotone(term: Node) -> bool:
    return term.kind == "power" or (is_call(term, *_MONOTONE) and len(term.args) == 1)


def _differences(one: Node, other: Node) -> list[tuple[Node, Node]]:
    return [(a, b) for a, b in zip(one.args, other.args, strict=True) if key(a) != key(b)]


def _congruent(scope: Scope, one: Node, other: Node, effort: int) -> Proof | None:
    """Two such terms are equal if the arguments are."""
    ((a, b),) = _differences(one, other)
    if order(one) < order(other) or not is_value(a) or type_of(a).shape != type_of(b).shape:
        return None
    same, claim = scope.prove(equal(a, b), effort), equal(one, other)
    return same and carried(scope, claim, scope.combine(logic.replaced(claim, a, b)), [same])


def _by_bodies(scope: Scope, pool: Pool, effort: int) -> Proofs:
    """Two binders over one set are equal if their terms are."""
    for one, other in itertools.combinations(
        pool.binders("prod", "integral", "max", "min", "sup", "inf", "sum"), 2
    ):
        if (
            (one.text, one.args[1]) == (other.text, other.args[1])
            and not is_linear_sum(one)
            and key(one) != key(other)
        ):
            yield scope.derive(logic.alike, one, other, effort=effort)


def _monotone(scope: Scope, one: Node, other: Node, effort: int) -> Proof | None:
    """A comparison of two such terms, from one of the arguments in which they differ."""
    ((a, b),) = _differences(one, other)
    if not (a.free or b.free) or not (below := scope.prove(at_most(a, b), effort)):
        return None
    if one.kind == "call":
        return law(scope, _MONOTONE[one.text], a, b, using=[below])
    if a == one.args[1]:
        texts = ("c^a <= c^b if a <= b and c >= 1", "c^a >= c^b if a <= b and c > 0 and c <= 1")
        return first(law(scope, text, a, b, one.args[0], using=[below]) for text in texts)
    if (r := rational(normal(one.args[1]))) is None:
        return law(scope, "a^c <= b^c if a <= b and a > 0 and c >= 0", a, b, one.args[1], using=[below])
    text = f"a^({r}) <= b^({r}) if a <= b and a >= 0" if r > 0 else f"a^({r}) >= b^({r}) if a <= b and a > 0"
    return law(scope, text, a, b, using=[below])


def _by_parts(scope: Scope, small: Node, large: Node, effort: int) -> Proof | None:
    """Two sides that are written alike, compared where they differ."""
    for kind in ("sum", "product"):
        ones, others, common = pieces_of(small, kind), [], []
        for up, piece in pieces_of(large, kind):
            twin = next((p for p in ones if p[0] == up and key(p[1]) == key(piece)), None)
            ones.remove(twin) if twin else others.append((up, piece))
            common += [twin] if twin and (kind == "sum" or twin[1] != ONE) else []
        ones.sort(key=lambda p: not p[0])
        others.sort(key=lambda p: not p[0])
        paired = [up for up, _ in ones] == [up for up, _ in others] and (
            common or len(ones) > 1 or (ones and not ones[0][0])
        )
        if kind == "sum" and paired:
            steps = []
            for (up, a), (_, b) in zip(ones, others, strict=True):
                if not (step := _nested(scope, *((a, b) if up else (b, a)), effort)):
                    return None
                steps.append((ONE, step))
            return scope.combine(at_most(small, large), *steps)
        if kind == "product" and common and all(is_number(piece) for _, piece in common):
            factor = positive(scope, product_of(common), False)
            step = factor and _nested(scope, product_of(ones), product_of(others), effort)
            return step and scope.combine(at_most(small, large), (ONE, factor, step))
        if kind == "product" and paired:
            (up, a), (_, b), rests = ones[-1], others[-1], (product_of(ones[:-1]), product_of(others[:-1]))
            step = _nested(scope, a, b, effort) if up else _nested(scope, b, a, effort)
            if not (step and (rest := _nested(scope, *rests, effort))):
                return None
            texts = [
                "c*a <= d*b if a <= b and c <= d and " + signs
                for signs in ("a >= 0 and d >= 0", "b >= 0 and c >= 0")
            ]
            texts = texts if up else ["c/a <= d/b if b <= a and c <= d and b > 0 and d >= 0"]
            return first(law(scope, text, a, b, *rests, using=[step, rest]) for text in texts)
    if (
        is_call(small, "max", "min")
        and is_call(large, small.text)
        and len(small.args) == len(large.args) == 2
    ):
        text = f"{small.text}(a, b) <= {small.text}(c, d) if a <= c and b <= d"
        for args in (large.args, large.args[::-1]):
            if all(both := [_nested(scope, a, b, effort) for a, b in zip(small.args, args, strict=True)]):
                text = text if args == large.args else text.replace("(c, d)", "(d, c)")
                return law(scope, text, *small.args, *args, using=both)
    one, other = as_call(small), as_call(large)
    return _monotone(scope, one, other, effort) if (one, other) in _alike(Pool(small, large), True) else None


def _nested(scope: Scope, small: Node, large: Node, effort: int) -> Proof | None:
    claim = at_most(small, large)
    return (
        scope.prove(claim, DIRECT)
        or scope.restate(_by_parts(scope, small, large, effort), claim)
        or scope.prove(claim, effort)
    )
