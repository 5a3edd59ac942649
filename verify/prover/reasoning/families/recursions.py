"""Induction: on what, from where, and how to strengthen the claim."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    Node,
    binder,
    call,
    minus,
    number,
    plus,
    relation,
    substituted,
    times,
    variable,
)
from verify.prover.kernel.statements import combining, logic
from verify.prover.kernel.statements.normal import (
    Polynomial,
    multiplied,
    normal,
    parted,
    powered,
    tree,
)
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    is_call,
    is_number,
    squared,
)
from verify.prover.reasoning.families.sums import atoms, spread
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.induction import INDUCTION, closed_form, inductively, up_to
from verify.prover.reasoning.lifting import at_start, is_measure, measured
from verify.prover.reasoning.linear import solutions
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, EVIDENT, Fact, Known, Scope, sign_of
from verify.prover.reasoning.tableau import Tableau, choices
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, is_ranged, key, offset
from verify.prover.reasoning.unfolding import carried, unfolded


def _recursions(scope: Scope) -> dict[str, Known]:
    """For each family, something known that relates its members at different times."""
    found = {}
    for known in scope.known:
        timed = [
            t for t in known.leaf.walk() if t.kind == "indexed" and not t.args[0].free.isdisjoint(known.names)
        ]
        if known.leaf.kind == "relation" and len({offset(t.args[0]) for t in timed}) > 1:
            found |= {t.text: known for t in timed if t.text not in found}
    return found


class Recursions(Family):
    def invariants(self, scope: Scope, claim: Node) -> Proofs:
        """What holds of a first term, and the signs of sequences, if a recursion keeps them."""
        recursions = _recursions(scope)
        for name, known in recursions.items():
            t = next(t for t in known.leaf.walk() if t.kind == "indexed" and t.text == name)
            over = next(
                (s for x, s in zip(known.variables, known.sets, strict=True) if x.text in t.args[0].free), t
            )
            if not is_call(over, "range") or len(t.args) > 1:
                continue
            k = scope.variable(variable("k", INTEGER))
            back = min(offset(u.args[0]) for u in known.leaf.walk() if u.kind == "indexed" and u.text == name)
            low = key(plus(over.args[0], number(back)))
            high = over.args[1] if over.args[1] == INFINITY else key(plus(over.args[1], number(back + 1)))
            starts = [f.leaf for f in scope.known if name in f.symbols and at_start(f.leaf, low, k) != f.leaf]
            member = Node("indexed", name, (k,), declared=t.declared)
            for start in starts:
                if is_call(start, "member") and name not in start.args[1].free and start.free <= scope.names:
                    yield inductively(scope, k, low, high, at_start(start, low, k), DIRECT)
            if starts and type_of(member).kind in ("number", "vector"):
                yield first(
                    inductively(scope, k, low, high, guess, DIRECT) for guess in _signs(scope, member, starts)
                )

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        if INDUCTION in scope.inquiry.busy:
            return
        after, equations = unfolded(scope, claim)
        closed = [
            closed_form(scope, term, upper) for term in atoms(Pool(key(after))) for upper in (True, False)
        ]
        if any(closed):
            yield directly(scope, claim, DIRECT, closed)
        for n in _horizons(scope, after):
            low = next((number(c) for c in (2, 1, 0) if scope.prove(at_most(number(c), n), EVIDENT)), None)
            if low is None:
                continue
            k = scope.variable(variable("k", INTEGER), after)
            back = number(min([0, *[offset(end) for end in _ends(after) if n.text in end.free]]))
            general = substituted(after, {n.text: key(minus(k, back))})
            low, high = key(plus(low, back)), key(plus(n, back))
            yield carried(
                scope, claim, scope.restate(up_to(scope, k, low, high, general, effort), after), equations
            )
            for guess in _stronger(scope, general, k, low, high) if scope.inquiry.thorough else ():
                if lemma := up_to(scope, k, low, high, guess, effort):
                    yield directly(scope, claim, DIRECT, [lemma])


def _signs(scope: Scope, member: Node, starts: list[Node]) -> Iterator[Node]:
    if is_number(member):
        yield from (relation(member, sign, ZERO) for sign in (">", ">="))
    elif any(is_call(t, "entry") and t.args[0].text == member.text for start in starts for t in start.walk()):
        i = scope.variable(variable("i", INTEGER), member)
        yield binder(
            "forall",
            i,
            call("range", ONE, *type_of(member).shape),
            relation(call("entry", member, i), ">", ZERO),
        )


def _ends(formula: Node) -> list[Node]:
    return [term.args[1].args[1] for term in formula.walk() if is_ranged(term)]


def _horizons(scope: Scope, claim: Node) -> list[Node]:
    """The integers that end a sum, or that count the steps of a recursion."""
    recursions = _recursions(scope)
    places = [
        *_ends(claim),
        *[t.args[0] for t in claim.walk() if t.kind == "indexed" and t.text in recursions],
    ]
    found = [
        a
        for place in places
        for a in atoms_of(normal(place))
        if a.kind == "variable" and a.text in claim.free
    ]
    return list(dict.fromkeys(found))[:2]


def _stronger(scope: Scope, claim: Node, k: Node, low: Node, high: Node) -> Iterator[Node]:
    """The claim with a potential added to its smaller side."""
    if claim.signs == ("==",):
        return
    gap, sign = normal(combining.gap(claim)), sign_of(claim)
    seen = set()
    for scale in _scales(gap, k):
        scaled = normal(key(tree(multiplied(gap, scale))))
        for potential in (*_mirrored(scaled, k, low), *_paid(scope, scaled, k, high)):
            if potential not in seen and potential != ZERO:
                seen.add(potential)
                yield relation(tree(scaled), sign, potential)


def _scales(gap: Polynomial, k: Node) -> list[Polynomial]:
    """Factors that free a sum, or a term of the start, from a coefficient that changes with k."""
    found = []
    for m in sorted(gap, key=lambda m: not any(is_ranged(a) for a, _ in m)):
        rest, changing = parted(
            m, lambda a: a.free == {k.text} or (a.kind in ("sum", "power") and k.text in a.free)
        )
        if any(
            is_ranged(a) or (k.text not in a.free and any(t.kind == "indexed" for t in a.walk()))
            for a, _ in rest
        ):
            found.append(changing)
    return [powered({m: fmpq(1)}, Fraction(-1)) for m in dict.fromkeys(found)][:2] or [normal(ONE)]


def _mirrored(gap: Polynomial, k: Node, low: Node) -> Iterator[Node]:
    """What the bound grants at the start, taken at the present time instead."""
    fixed = {m: c for m, c in gap.items() if all(k.text not in a.free for a, _ in m)}
    summing = any(is_ranged(term) for term in tree(gap).walk())
    for part in (fixed, {m: c for m, c in fixed.items() if m}):
        starts = distinct(t.args[0] for t in tree(part).walk() if t.kind == "indexed" and not t.args[0].free)
        for start in starts[:1]:
            yield at_start(tree(part), key(start), plus(k, ONE) if summing else k)


def _paid(scope: Scope, gap: Polynomial, k: Node, high: Node) -> Iterator[Node]:
    """A potential at the next time, with the weight by which one step's bound on a term pays for it."""
    for over in distinct(
        term.args[1]
        for term in Pool(tree(gap)).binders("sum")
        if is_ranged(term) and key(term.args[1].args[1]) == k
    ):
        inner = scope.assuming(logic.inside(k, call("range", over.args[0], high)), k)
        terms = [
            times(tree({frozenset(): c}), body) for m, c in gap.items() if (body := spread(m, key(over), k))
        ]
        if not terms:
            continue
        recursions, after = _recursions(scope), plus(k, ONE)
        near = Gathering(inner, [plus(*terms)], DIRECT).pool
        driven = [
            t
            for t in near
            if is_measure(t)
            and any(
                u.kind == "indexed"
                and u.args[0] == k
                and (u.text in recursions or Node("indexed", u.text, (after,), declared=u.declared) in near)
                for u in t.walk()
            )
        ]
        inners = [
            a for t in driven if is_call(t, "inner") for a in t.args if not a.free.isdisjoint(recursions)
        ]
        for potential in distinct([*map(squared, inners), *map(measured, driven)])[:3]:
            if weight := _weight(inner, plus(*terms), potential, substituted(potential, {k.text: after})):
                yield times(weight, substituted(potential, {k.text: after}))


def _weight(scope: Scope, term: Node, now: Node, later: Node) -> Node | None:
    """A number w for which term >= w * later - v * now - c, for some v and c in the parameters."""
    facts = Gathering(scope, [term, now, later], DIRECT).facts
    free = [Fact(facts[0].proof, normal(unfolded(scope, t)[0]), "==") for t in (later, now)] if facts else []
    goal = normal(unfolded(scope, term)[0])
    for parameters in list(choices(goal, [*facts, *free])) if free else ():
        gaps = [fact.gap for fact in free]
        table = Tableau(scope, goal, [*free, *[f for f in facts if f.gap not in gaps]], parameters)
        for columns, field, values, _ in solutions(table, None):
            for j, value in zip(columns, values, strict=True):
                if table.columns[j] is free[0] and value:
                    return field.tree(value)
    return None
