"""Induction: on what, from where, and how to strengthen the claim."""

import itertools
from collections.abc import Iterator
from functools import partial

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
    variable,
)
from verify.prover.kernel.statements import logic
from verify.prover.kernel.statements.normal import (
    normal,
)
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    inside,
    is_binder,
    is_call,
    is_number,
)
from verify.prover.reasoning.families.sums import atoms
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.induction import INDUCTION, closed_form, inductively, up_to
from verify.prover.reasoning.lifting import at_start
from verify.prover.reasoning.potentials import stronger
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, EVIDENT, Known, Scope
from verify.prover.reasoning.terms import Pool, atoms_of, is_ranged, key, offset
from verify.prover.reasoning.unfolding import carried, unfolded


def _recursions(scope: Scope) -> dict[str, Known]:
    """For each family, something known that relates its members at different times."""
    found: dict[str, Known] = {}
    for known in scope.known:
        timed = [
            t for t in known.leaf.walk() if t.kind == "indexed" and not t.args[0].free.isdisjoint(known.names)
        ]
        if known.leaf.kind == "relation" and len({offset(t.args[0]) for t in timed}) > 1:
            found |= {t.text: known for t in timed if t.text not in found}
    return found


def _driven(scope: Scope) -> set[str]:
    """The families whose next member a recursion gives or bounds."""
    found = set()
    for known in _recursions(scope).values():
        timed = [t for t in known.leaf.walk() if t.kind == "indexed" and t.args[0].free]
        latest = max(offset(t.args[0]) for t in timed)
        found |= {t.text for t in timed if offset(t.args[0]) == latest}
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
        for n, start in _starts(scope, after):
            k = scope.variable(variable("k", INTEGER), after)
            back = number(min([0, *[offset(end) for end in _ends(after) if n.text in end.free]]))
            general = substituted(after, {n.text: key(minus(k, back))})
            low, high = key(plus(start, back)), key(plus(n, back))
            proof = up_to(scope, k, low, high, general, effort)
            yield carried(scope, claim, scope.restate(proof, after), equations)
            for u, within in _comparators(scope, after):
                z = scope.variable(u, general)
                every = up_to(
                    scope,
                    k,
                    low,
                    high,
                    binder("forall", z, within, substituted(general, {u.text: z})),
                    effort,
                )
                proof = every and scope.derive(logic.instance, every.claim, u, using=[every])
                yield carried(scope, claim, scope.restate(proof, after), equations)
            guesses = partial(list[Node], stronger(scope, general, k, high, _driven(scope)))
            for guess in scope.remembered(("stronger", general), guesses) or ():
                if lemma := up_to(scope, k, low, high, guess, effort):
                    yield directly(scope, claim, DIRECT, [lemma])


def _comparators(scope: Scope, claim: Node) -> Iterator[tuple[Node, Node]]:
    """A point against which minimisers are measured, and their set. The claim is for all such."""
    for known in scope.known:
        if (
            known.variables
            and is_call(known.leaf, "member")
            and is_binder(known.leaf.args[1], "argmin", "argmax")
        ):
            z, within, _ = known.leaf.args[1].args
            points = [u for u in Pool(claim) if u.kind == "variable" and u.declared == z.declared]
            yield from [(u, within) for u in points if scope.prove(inside(u, within))][:1]


def _starts(scope: Scope, claim: Node) -> Iterator[tuple[Node, Node]]:
    """What to do induction on, and from where: an earlier time that the claim names, or a number."""
    horizons = _horizons(scope, claim)
    earlier = [*horizons, *[key(t.args[1].args[0]) for t in claim.walk() if is_ranged(t)]]
    for n in horizons:
        named = [t for t in earlier if t.free and n.text not in t.free and t.free <= claim.free]
        starts = (t for t in (*named, TWO, ONE, ZERO) if scope.prove(at_most(t, n), EVIDENT))
        yield from ((n, start) for start in itertools.islice(starts, 1))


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
