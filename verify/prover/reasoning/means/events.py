"""Indicators: their values, and claims about them, case by case."""

import itertools
from collections.abc import Iterator

from verify.formula.operations import MEANS, is_random
from verify.formula.tree import Node, binder, call, minus, times
from verify.prover.kernel.statements import chance, logic
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, at_most, is_binder, is_call, negation
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.scope import DIRECT, EVIDENT, Scope, is_comparison
from verify.prover.reasoning.steps import either_way
from verify.prover.reasoning.terms import distinct, subterms
from verify.prover.reasoning.unfolding import carried

MOST_EVENTS = 4


def exposed(term: Node) -> list[Node]:
    """The subterms that no mean encloses."""
    if is_call(term, *MEANS):
        return [term]
    whole = set(subterms(term))
    return [*[t for arg in term.args for t in exposed(arg) if t in whole], term]


def decided(scope: Scope, event: Node, effort: int) -> Proof | None:
    """The value of the indicator, if the event is seen to hold or to fail."""
    if event.signs == ("==",) and event.args[0] == event.args[1]:
        return scope.derive(chance.indicated, event, True, effort=DIRECT)
    for level in sorted({EVIDENT, effort}):
        if proof := first(
            scope.derive(chance.indicated, event, holds, effort=level) for holds in (True, False)
        ):
            return proof
    return None


def is_compound(event: Node) -> bool:
    return event.kind in ("all", "any", "not") or (event.kind == "relation" and len(event.args) > 2)


def by_events(scope: Scope, claim: Node, effort: int = DIRECT) -> Proof | None:
    """With the value of each indicator in its place."""
    event = next((t.args[0] for t in exposed(claim) if is_call(t, "indicator")), None)
    if event is None:
        return scope.prove(claim, effort)

    def finish(inner: Scope, value: Proof | None) -> Proof | None:
        if value is None:
            return None
        return carried(
            inner, claim, by_events(inner, logic.replaced(claim, *value.claim.args), effort), [value]
        )

    if is_compound(event):
        return finish(scope, scope.derive(chance.compound, event))
    if value := decided(scope, event, DIRECT if scope.parent else EVIDENT):
        return finish(scope, value)
    return either_way(
        scope, claim, event, lambda inner, holds: finish(inner, inner.derive(chance.indicated, event, holds))
    )


def unit_interval(scope: Scope, indicator: Node) -> Iterator[Proof | None]:
    for claim in (at_most(ZERO, indicator), at_most(indicator, ONE)):

        def finish(inner: Scope, holds: bool, claim: Node = claim) -> Proof | None:
            value = inner.derive(chance.indicated, indicator.args[0], holds)
            return value and carried(
                inner, claim, inner.prove(logic.replaced(claim, *value.claim.args)), [value]
            )

        yield either_way(scope, claim, indicator.args[0], finish)


def cells(scope: Scope, events: list[Node]) -> Iterator[Proof | None]:
    """Each way for the events to turn out has an indicator of at least 0, and of 0 if it is impossible."""
    indicators = distinct(call("indicator", event) for event in events if not is_compound(event))[
        :MOST_EVENTS
    ]
    signs = [list(unit_interval(scope, indicator)) for indicator in indicators]
    for turns in itertools.product((0, 1), repeat=len(indicators)) if len(indicators) > 1 else ():
        cell = times(*[minus(ONE, a) if turn else a for a, turn in zip(indicators, turns, strict=True)])
        yield scope.combine(
            at_most(ZERO, cell), (ONE, *[pair[turn] for pair, turn in zip(signs, turns, strict=True)])
        )
        literals = [
            negation(a.args[0]) if turn else a.args[0] for a, turn in zip(indicators, turns, strict=True)
        ]
        if _clash(scope, [literal for literal in literals if literal.kind == "relation"]):
            yield by_events(scope, at_most(cell, ZERO))


def _clash(scope: Scope, literals: list[Node]) -> bool:
    for literal in literals[:-1]:
        scope = scope.assuming(literal)
    return len(literals) > 1 and any(
        scope.prove(negation(literal), DIRECT if literal is literals[-1] else EVIDENT + 1)
        for literal in literals[1:]
    )


def union(scope: Scope, event: Node) -> Proof | None:
    """The union bound at one outcome, for an event that asks for some index, or for a large maximum."""
    if is_binder(event, "exists"):
        index, over, body = event.args
    elif is_comparison(event) and event.signs != ("==",):
        small, large = event.args[:: 1 if "<" in event.signs[0] else -1]
        extremum = large if is_binder(large, "max", "sup") else small
        if not (extremum is large or is_binder(small, "min", "inf")) or extremum.args[0].text in event.free:
            return None
        index, over, _ = extremum.args
        body = Node(
            "relation", "", tuple(extremum.args[2] if a is extremum else a for a in event.args), event.signs
        )
    else:
        return None
    total = binder("sum", index, over, call("indicator", body))
    return None if is_random(over) else by_events(scope, at_most(call("indicator", event), total), DIRECT + 1)
