"""Proofs by induction, and the closed forms and bounds of sums that they give."""

from fractions import Fraction

from flint import fmpq

from verify.formula.tree import (
    INTEGER,
    Node,
    binder,
    call,
    divided,
    minus,
    number,
    plus,
    relation,
    substituted,
    times,
    variable,
)
from verify.prover.kernel.statements import logic, sums
from verify.prover.kernel.statements.normal import normal, order, parted, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, body_at, equal, is_call, is_number, raised
from verify.prover.reasoning.quotients import Field, solved
from verify.prover.reasoning.scope import DIRECT, Scope
from verify.prover.reasoning.terms import EULER, Pool, atoms_of, bases, is_ranged, key

INDUCTION = "induction"
HIGHEST_DEGREE = 5


def inductively(scope: Scope, k: Node, low: Node, high: Node, body: Node, effort: int) -> Proof | None:
    """The body for every k in a range."""
    formula = binder("forall", k, call("range", low, high), body)
    if scope.looks_false(formula):
        return None
    with scope.inquiry.during(INDUCTION), scope.inquiry.during(k.text):
        return scope.derive(logic.induction, formula, k, effort=effort)


def up_to(scope: Scope, k: Node, low: Node, high: Node, body: Node, effort: int) -> Proof | None:
    """The body at k = high, by induction from low."""
    general = inductively(scope, k, low, high, body, effort)
    return general and scope.derive(logic.instance, general.claim, high, using=[general])


def closed_form(scope: Scope, term: Node, upper: bool) -> Proof | None:
    """The value of a sum whose terms are given by a formula, or else a bound by an integral."""
    if not (is_ranged(term) and term.text == "sum" and is_number(term)):
        return None
    (low, high), k = sums.ends(term), scope.variable(variable("k", INTEGER), term)
    partial, body = sums.over(term, low, k), key(body_at(term, k))
    explicit = all(b == k or k.text not in b.free for a in atoms_of(normal(body)) for b in bases(a))
    if explicit and (primitive := _primitive(body, k)):
        start = minus(body_at(term, low), substituted(primitive, {k.text: low}))
        claims = [equal(partial, plus(primitive, start))] * upper
    else:
        claims = _by_integral(partial, body, k, upper)

    def attempt() -> Proof | None:
        return next(filter(None, (up_to(scope, k, low, high, claim, DIRECT) for claim in claims)), None)

    return scope.remembered(("closed", term, upper), attempt)


def _primitive(body: Node, k: Node) -> Node | None:
    """An F with F(k) - F(k - 1) = body, as a polynomial in k times the rest of the body."""
    if len(p := normal(body)) != 1:
        return None
    (m,) = p
    degree = max(int(dict(m).get(k, 0)), 0)
    factors = m - {(k, degree)}
    plain, growing = parted(factors, lambda a: a.kind == "power" or is_call(a, "exp"))
    back: list[Node] = [ONE]  # the rest at k - 1, divided by the rest at k
    for a, e in growing:
        step = key(minus(substituted(a.args[-1], {k.text: minus(k, ONE)}), a.args[-1]))
        back.append(raised(a.args[0] if a.kind == "power" else EULER, times(number(Fraction(e)), step)))
    rational = tree({plain: fmpq(1)})
    if (
        degree > HIGHEST_DEGREE
        or k.text in times(*back).free
        or any(e.denominator > 1 or is_call(a, "log") for a, e in plain)
    ):
        return None
    ratio = times(*back, divided(substituted(rational, {k.text: minus(k, ONE)}), rational))
    powers = range(degree + 3)
    row = [
        *[minus(raised(k, number(j)), times(raised(minus(k, ONE), number(j)), ratio)) for j in powers],
        raised(k, number(degree)),
    ]
    rows = [
        [normal(substituted(entry, {k.text: number(101 + n)})) for entry in row] for n in range(degree + 6)
    ]
    field = Field(entry for line in rows for entry in line)
    exact = [[field.element(entry) for entry in line] for line in rows]
    weights = solved(field, exact, [0] * len(powers))
    if any(
        sum((w * c for w, c in zip(weights, line, strict=False)), field.constant(0)) - line[-1]
        for line in exact
    ):
        return None
    polynomial = plus(
        *[
            times(field.tree(w), raised(k, number(j)) if j > 1 else k if j else ONE)
            for j, w in zip(powers, weights, strict=True)
            if w
        ]
    )
    return times(polynomial, tree({factors: fmpq(1)}))


def _by_integral(partial: Node, body: Node, k: Node, upper: bool) -> list[Node]:
    """For a power of something that grows, times the amount by which it grows."""
    low, sign = sums.ends(partial)[0], "<=" if upper else ">="
    for base, e in sorted(next(iter(p)), key=lambda f: order(f[0])) if len(p := normal(body)) == 1 else ():
        grown = base.args[0] if base.kind == "sum" else base
        totals = [t for t in Pool(grown).binders("sum") if is_ranged(t) and sums.ends(t)[1] == k]
        step = minus(grown, substituted(grown, {k.text: minus(k, ONE)}))
        for total in totals:
            step = minus(grown, logic.replaced(grown, total, minus(total, body_at(total, k))))
        slope = key(divided(step, tree({next(iter(p)) - {(base, e)}: fmpq(1)})))
        if k.text in slope.free or slope == ZERO or (totals and not (upper and e < 0)):
            continue
        power = number(Fraction(e + 1))
        primitive = divided(
            call("log", grown) if e == -1 else times(number(1 / Fraction(e + 1)), raised(grown, power)), slope
        )
        now, start, before, after = (
            substituted(primitive, {k.text: t}) for t in (k, low, minus(low, ONE), plus(k, ONE))
        )
        if upper != (e < 0):
            return [relation(partial, sign, minus(after, start))]
        bounds = [minus(now, before)] * bool(totals) + [plus(body_at(partial, low), minus(now, start))]
        return [relation(partial, sign, bound) for bound in bounds]
    return []
