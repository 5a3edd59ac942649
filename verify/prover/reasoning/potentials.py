"""Claims made stronger by a potential, so that an induction goes through."""

from collections.abc import Container, Iterator

from flint import fmpq

from verify.formula.tree import Node, call, divided, minus, negated, plus, relation, substituted, times
from verify.prover.kernel.statements.normal import normal, order, parted, tree
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    body_at,
    inside,
    is_call,
    pieces_of,
    product_of,
    squared,
)
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.lifting import at_start, is_measure, measured, parted_by
from verify.prover.reasoning.linear import solutions
from verify.prover.reasoning.quotients import reduced
from verify.prover.reasoning.scope import DIRECT, Fact, Scope
from verify.prover.reasoning.spans import coordinates
from verify.prover.reasoning.tableau import Tableau, choices
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, is_ranged, key
from verify.prover.reasoning.unfolding import unfolded

MOST_POTENTIALS = 3


def stronger(scope: Scope, claim: Node, k: Node, high: Node, driven: Container[str]) -> Iterator[Node]:
    """The claim at k, with a potential on its smaller side. `driven` names the recursive sequences."""
    if claim.signs == ("==",):
        return
    small, large = claim.args[:: 1 if claim.signs[0] in ("<", "<=") else -1]
    for scale in _scales(minus(large, small), k):
        left, right = (_scaled(side, scale) for side in (small, large))
        guesses = (
            p
            for find in (_mirrored(left, right, k), _paid(scope, minus(right, left), k, high, driven))
            for p in find
        )
        seen = set()
        for potential in guesses:
            if key(potential) not in seen:
                seen.add(key(potential))
                yield relation(plus(left, potential), claim.signs[0].replace(">", "<"), right)


def _is_timed(term: Node) -> bool:
    return any(t.kind == "indexed" for t in term.walk())


def _scales(gap: Node, k: Node) -> list[Node]:
    """Factors that free a sum, or a term of the start, from a coefficient that changes with k."""
    found = []
    for m in sorted(normal(gap), key=lambda m: not any(is_ranged(a) for a, _ in m)):
        rest, changing = parted(
            m, lambda a: a.free == {k.text} or (a.kind in ("sum", "power") and k.text in a.free)
        )
        if any(is_ranged(a) or (k.text not in a.free and _is_timed(a)) for a, _ in rest):
            found.append(key(divided(ONE, tree({changing: fmpq(1)}))))
    return distinct(found)[:2] or [ONE]


def _scaled(side: Node, scale: Node) -> Node:
    """Each term times the scale, with the plain factors cancelled and the others as they are written."""
    if scale == ONE:
        return side
    terms = []
    for up, term in pieces_of(side, "sum"):
        factors = pieces_of(term, "product")
        heavy = [
            pair for pair in factors if any(t.kind in ("indexed", "apply", "binder") for t in pair[1].walk())
        ]
        light = reduced(times(scale, product_of([pair for pair in factors if pair not in heavy])))
        terms.append((up, product_of([(True, light), *heavy])))
    return Node("sum", args=tuple(t for _, t in terms), signs=tuple("+" if up else "-" for up, _ in terms))


def _mirrored(left: Node, right: Node, k: Node) -> Iterator[Node]:
    """What the bound grants at the start, taken at the present time instead."""
    gap = minus(right, left)
    now = plus(k, ONE) if any(map(is_ranged, gap.walk())) else k
    written = [
        t if up else negated(t) for up, t in pieces_of(gap, "sum") if k.text not in t.free and _is_timed(t)
    ]
    fixed = {m: c for m, c in normal(gap).items() if all(k.text not in a.free for a, _ in m)}
    for part in (*[plus(*written)] * bool(written), tree(fixed), tree({m: c for m, c in fixed.items() if m})):
        for start in distinct(t.args[0] for t in part.walk() if t.kind == "indexed" and not t.args[0].free)[
            :1
        ]:
            yield at_start(part, key(start), now)


def _paid(scope: Scope, gap: Node, k: Node, high: Node, driven: Container[str]) -> Iterator[Node]:
    """A potential at the next time, with the weight that a bound on one term gives it."""
    ranges = [t.args[1] for t in Pool(key(gap)).binders("sum") if is_ranged(t) and t.args[1].args[1] == k]
    for over in distinct(ranges):
        inner = scope.assuming(inside(k, call("range", over.args[0], high)), k)
        terms, _ = parted_by(normal(gap), over, k)
        written = [body_at(t, k) for t in Pool(gap).binders("sum") if key(t.args[1]) == over]
        near = Gathering(inner, [*written, plus(*terms)], DIRECT).pool if terms else Pool()

        def moves(term: Node, near: Pool = near) -> bool:
            later = key(substituted(term, {k.text: plus(k, ONE)}))
            return (is_ranged(term) and k.text in term.args[1].free) or (
                term.kind == "indexed"
                and term.args[0] == k
                and (term.text in driven or later in map(key, near))
            )

        vectors = [v for t in near.calls("inner", "norm") for v in t.args if any(map(moves, coordinates(v)))]
        vectors.sort(key=lambda v: (len(coordinates(v)) != 2, order(key(v))))  # a distance is likeliest
        numbers = [
            t
            for t in near
            if is_measure(t) and not is_call(t, "inner", "norm") and any(map(moves, (t, *t.args)))
        ]
        for potential in distinct([*map(squared, vectors), *map(measured, numbers)])[:MOST_POTENTIALS]:
            later = substituted(potential, {k.text: plus(k, ONE)})
            step = [plus(*terms), potential, later]
            if not any(map(is_ranged, potential.walk())):
                weight = _weight(inner, *step)
            else:  # one step on, where the last terms of the sums are split off
                ahead = inner.assuming(inside(plus(k, ONE), call("range", over.args[0], high)))
                weight = _weight(ahead, *[substituted(t, {k.text: plus(k, ONE)}) for t in step])
                weight = weight and substituted(weight, {k.text: minus(k, ONE)})
            if weight:
                yield times(weight, later)


def _weight(scope: Scope, term: Node, now: Node, later: Node) -> Node | None:
    """A number w for which term >= w * later - v * now - c, for some v and c in the parameters."""
    facts = Gathering(scope, [term, now, later], DIRECT).facts
    goal, *gaps = (normal(unfolded(scope, t)[0]) for t in (term, later, now))
    others = {
        a for fact in facts for a in atoms_of(fact.gap) if is_call(a, "inner") and len(set(a.args)) == 1
    }
    gaps += [normal(a) for a in sorted(others - {b for gap in gaps for b in atoms_of(gap)}, key=order)]
    free = [Fact(facts[0].proof, gap, "==") for gap in gaps if facts]  # columns that no proof will use
    # A square that is dropped would take the place of the potential.
    facts = [
        f
        for f in facts
        if f.gap not in gaps and (f.proof.claim.args[0], f.proof.claim.args[1].kind) != (ZERO, "power")
    ]
    for parameters in choices(goal, [*facts, *free]) if free else ():
        table = Tableau(scope, goal, [*free, *facts], parameters)
        for columns, field, values, _ in solutions(table, None):
            for j, value in zip(columns, values, strict=True):
                if table.columns[j] is free[0] and value:
                    return table.written(field, value)
    return None
