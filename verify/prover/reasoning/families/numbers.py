"""Roots, logarithms, powers and absolute values of terms, and monotonicity in them."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, minus, relation
from verify.prover.kernel.statements import logic, sums
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import normal, order, rational, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, at_most, equal, is_call, is_number
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import bridged
from verify.prover.reasoning.laws import law, positive, signed
from verify.prover.reasoning.parameters import by_lemma, by_numbers
from verify.prover.reasoning.proving import directly, first, split
from verify.prover.reasoning.scope import DIRECT, EVIDENT, SIDE, Fact, Scope
from verify.prover.reasoning.terms import Pool, is_computed, key, offset, pieces_of, product_of, subterms
from verify.prover.reasoning.unfolding import defining, unfolded

MOST_PAIRS = 12
_E = Node("constant", "e")
_BOUNDS = {
    "abs": ("abs(a) >= a", "abs(a) >= -a"),
    "floor": ("floor(a) <= a", "floor(a) > a - 1"),
    "ceil": ("ceil(a) >= a", "ceil(a) < a + 1"),
    "max": ("max(a, b) >= a", "max(a, b) >= b"),
    "min": ("min(a, b) <= a", "min(a, b) <= b"),
}
_TANGENTS = {
    "log": ("log(a) <= a - 1 if a > 0", "log(a) >= 1 - 1/a if a > 0"),
    "exp": ("exp(a) >= 1 + a",),
}
_MONOTONE = {
    "sqrt": "sqrt(a) <= sqrt(b) if a <= b and a >= 0",
    "log": "log(a) <= log(b) if a <= b and a > 0",
    "exp": "exp(a) <= exp(b) if a <= b",
    "floor": "floor(a) <= floor(b) if a <= b",
    "ceil": "ceil(a) <= ceil(b) if a <= b",
}


def as_call(term: Node) -> Node:
    return call("exp", term.args[1]) if term.kind == "power" and term.args[0] == _E else term


class Numbers(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        term, written = as_call(term), term
        if is_call(term, "log", "sqrt") and len(term.args) == 1:
            return _of_product(scope, term)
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
        if claim == has_value(term) and is_computed(term):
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
            known = [
                k.leaf
                for k in scope.known
                if k.leaf.signs == ("!=",) and not k.path and not k.leaf.free.isdisjoint(claim.free)
            ]
            return by_lemma(scope, claim, known, SIDE) if known else None
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if term.kind == "power" or is_call(term, "sqrt", "exp"):
            yield signed(scope, term, True) or signed(scope, term, False)
        elif term.kind == "call" and len(term.args) <= 2:
            yield from (law(scope, text, *term.args) for text in _BOUNDS.get(term.text, ()))
        if is_call(term, "log") and len(term.args) == 1:
            yield law(scope, "log(a) >= 0 if a >= 1", *term.args, effort=EVIDENT)

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        powers = [t for t in pool if t.kind == "power" and t.args[0] != _E and key(t.args[1]).free]
        for one, other in itertools.permutations(powers, 2):
            if key(one.args[0]) == key(other.args[0]) and key(minus(one.args[1], other.args[1])) == ONE:
                yield scope.once(sums.next_power, one)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        for term in map(as_call, pool):
            if term.kind == "call" and len(term.args) == 1:
                yield from (law(scope, text, *term.args) for text in _TANGENTS.get(term.text, ()))
        for one, other in _alike(pool):
            yield _monotone(scope, one, other, SIDE)

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        after, _ = unfolded(scope, claim)
        if claim.signs[0] in ("<=", ">="):
            small, large = claim.args[:: 1 if claim.signs == ("<=",) else -1]
            yield scope.restate(_by_parts(scope, small, large, effort), claim)
        helpers = [_monotone(scope, *pair, effort) for pair in _alike(Pool(after), after)]
        if any(helpers):
            yield directly(scope, claim, DIRECT, helpers)
        for term in subterms(after):
            if is_call(term, "abs", "max", "min") and len(term.args) <= 2:
                yield _by_branches(scope, claim, term, effort)
                break


def _of_product(scope: Scope, term: Node) -> Proof | None:
    """A logarithm or a root of a product, factor by factor."""
    p, name = normal(term.args[0]), term.text
    if len(p) != 1:
        return None
    ((m, c),) = p.items()
    factors = [
        (a.args[0] if a.kind == "sum" else a, Fraction(e)) for a, e in sorted(m, key=lambda f: order(f[0]))
    ]
    if c <= 0 or (
        c == 1
        and [e for _, e in factors] in ([], [1])
        and not (name == "log" and (not m or is_call(factors[0][0], "exp")))
    ):
        return None
    if (not m and c != 1) or len(factors) > 4:
        return None
    names, ratio = "abcd"[: len(factors)], Fraction(int(c.p), int(c.q))
    exponential = [is_call(a, "exp") for a, _ in factors]
    bases = [f"exp({x})" if inner else x for x, inner in zip(names, exponential, strict=True)]
    powers = [f"{base}^({e})" for base, (_, e) in zip(bases, factors, strict=True)]
    if name == "log":
        parts = [
            f"({e})*" + (x if inner else f"log({x})")
            for x, inner, (_, e) in zip(names, exponential, factors, strict=True)
        ]
        value = " + ".join([f"log({ratio})"] * (ratio != 1) + parts) or "0"
    else:
        value = " * ".join(
            [_root(ratio), *[f"{base}^({e / 2})" for base, (_, e) in zip(bases, factors, strict=True)]]
        )
    signs = [
        f"{x} {'>' if name == 'log' or e < 0 else '>='} 0"
        for x, inner, (_, e) in zip(names, exponential, factors, strict=True)
        if not inner
    ]
    text = f"{name}({' * '.join([f'({ratio})', *powers])}) == {value}" + (
        " if " + " and ".join(signs) if signs else ""
    )
    terms = [a.args[0] if inner else a for (a, _), inner in zip(factors, exponential, strict=True)]
    if not all(
        inner or positive(scope, a, name == "log" or e < 0)
        for (a, e), inner in zip(factors, exponential, strict=True)
    ):
        return None
    proof = law(scope, text, *terms)
    return proof and scope.restate(proof, equal(term, proof.claim.args[1]))


def _root(ratio: Fraction) -> str:
    """With the squares taken out, so that equal numbers look alike."""
    inside, outside = ratio.numerator * ratio.denominator, Fraction(1, ratio.denominator)
    for factor in range(2, 40):
        while inside % factor**2 == 0:
            inside, outside = inside // factor**2, outside * factor
    return f"({outside})" + f" * sqrt({inside})" * (inside != 1)


def _of_logarithms(scope: Scope, term: Node, exponent: Node) -> Proof | None:
    """exp(c log a + b) = a^c exp(b), for a number c."""
    for m, c in normal(exponent).items():
        if len(m) == 1 and is_call((a := next(iter(m)))[0], "log") and a[1] == 1 and len(a[0].args) == 1:
            rest = tree({n: value for n, value in normal(exponent).items() if n != m})
            proof = law(scope, f"exp(({c})*log(a) + b) == a^({c}) * exp(b) if a > 0", a[0].args[0], rest)
            return proof and scope.restate(proof, equal(term, proof.claim.args[1]))
    return None


def _alike(pool: Pool, claim: Node | None = None) -> Iterator[tuple[Node, Node]]:
    """Pairs of terms with one outer function. With a claim, one from each of its sides."""
    terms = [
        t for t in map(as_call, pool) if t.free and (t.kind in ("power", "apply") or is_call(t, *_MONOTONE))
    ]
    pairs = []
    for one, other in itertools.permutations(terms, 2):
        if (one.kind, one.text, len(one.args)) == (other.kind, other.text, len(other.args)):
            differ = [key(a) != key(b) for a, b in zip(one.args, other.args, strict=True)]
            square = one.kind == "power" and is_call(one.args[0], "norm", "abs") and claim is None
            if sum(differ) == 1 and not (one.kind == "apply" and (differ[0] or claim is None)) and not square:
                pairs.append((one, other))
    return iter(pairs[:MOST_PAIRS])


def _monotone(scope: Scope, one: Node, other: Node, effort: int) -> Proof | None:
    """A comparison of two such terms, from one of the arguments in which they differ."""
    a, b = next((a, b) for a, b in zip(one.args, other.args, strict=True) if key(a) != key(b))
    if one.kind == "apply":
        stated = any(
            k.leaf.signs == ("==",)
            and k.leaf.args[0] != k.leaf.args[1]
            and k.symbols & a.free
            and not defining(scope, k)
            for k in scope.known
        )
        same = (
            stated
            and order(one) < order(other)
            and is_number(one)
            and scope.prove(equal(a, b), min(effort, DIRECT))
        )
        return bridged(scope, scope.combine(equal(one, one)), equal(one, other)) if same else None
    if not (below := scope.prove(at_most(a, b), effort)):
        return None
    if one.kind == "call":
        return law(scope, _MONOTONE[one.text], a, b, using=[below]) if len(one.args) == 1 else None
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
            common += [twin] if twin else []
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
    return next(
        (
            _monotone(scope, *pair, effort)
            for pair in _alike(Pool(small, large), small)
            if pair == (as_call(small), as_call(large))
        ),
        None,
    )


def _nested(scope: Scope, small: Node, large: Node, effort: int) -> Proof | None:
    claim = at_most(small, large)
    return (
        scope.prove(claim, DIRECT)
        or scope.restate(_by_parts(scope, small, large, effort), claim)
        or scope.prove(claim, effort)
    )


def _by_branches(scope: Scope, claim: Node, term: Node, effort: int) -> Proof | None:
    a, b = (ZERO, *term.args)[-2:]
    return split(scope, claim, at_most(a, b), effort)
