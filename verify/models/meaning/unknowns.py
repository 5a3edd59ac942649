"""Truths about unknown numbers, handed to the prover for scalars."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.formula.functions import FUNCTIONS
from verify.formula.tree import (
    INTEGER,
    NUMBER,
    Assertion,
    Node,
    call,
    divided,
    number,
    plus,
    relation,
    times,
    variable,
)
from verify.models.meaning.identities import vanishes
from verify.models.meaning.matrices import is_definite
from verify.models.meaning.polynomials import expanded, replaced
from verify.models.meaning.reals import (
    ZERO,
    Real,
    Undefined,
    Unknown,
    Unsettled,
    negated,
    order,
    parts,
    unknowns,
)

Prover = Callable[[Assertion], bool]
"""Says True only of an assertion about numbers that it has proved."""

_LARGEST = 2000  # nodes
_MOST_CASES = 6


def proves(prover: Prover | None, truth: Any, given: tuple[Any, ...] = ()) -> bool:
    """Whether the truth holds for all values of its unknowns that meet their facts."""
    if not isinstance(truth, Real):
        return bool(truth) or (bool(given) and proves(prover, negated(given[-1]), given[:-1]))
    if truth.op == "all":
        return all(proves(prover, part, given) for part in truth.args)
    if truth.op == "any":
        return proves(prover, truth.args[1], (*given, negated(truth.args[0])))
    facts = _facts(truth, given)
    if truth in facts or _is_plain(truth):
        return True
    if case := next((part.args[0] for part in parts(truth) if part.op == "where"), None):
        try:
            branches = [
                (replaced(truth, {case: way}), case if way else negated(case)) for way in (True, False)
            ]
        except (Undefined, Unsettled):
            return False
        return len(given) < _MOST_CASES and all(proves(prover, x, (*given, way)) for x, way in branches)
    if prover is None or not truth.unknowns:
        return False
    writer = _Writer()
    try:
        claim = writer.tree(truth)
    except Unsettled:
        return False
    for fact in facts:
        try:
            writer.conditions.append(writer.tree(fact))
        except Unsettled:
            continue
    return prover(Assertion(claim, tuple(writer.conditions)))


def is_defined(prover: Prover | None, over: list[Unknown]) -> bool:
    """Whether all that was computed from these unknowns has a value."""
    return all(proves(prover, need) for need in dict.fromkeys(need for x in over for need in x.needs))


def _is_plain(truth: Real) -> bool:
    left, right = truth.args
    for a, b in [(left, right), (right, left)][: {"==": 0, "!=": 2}.get(truth.op, 1)]:
        found = None if (floor := least(a)) is None else order(floor, b)
        if found == 1 or (found == 0 and truth.op == ">="):
            return True
    if truth.op == ">=" and _is_sum_of_squares(left - right):
        return True
    return truth.op in (">=", "==") and vanishes(left - right)


def _is_sum_of_squares(x: Any) -> bool:
    """Whether x is a quadratic in its unknowns that is nowhere negative."""
    places: dict[Real, int] = {
        name: k for k, name in enumerate((z for z in parts(x) if isinstance(z, Unknown)), 1)
    }
    form = np.full((len(places) + 1,) * 2, ZERO, dtype=object)
    try:
        for monomial, weight in expanded(x, unknowns(x)).items() if 0 < len(places) < 30 else [((x,) * 3, 1)]:
            if len(monomial) > 2 or not places.keys() >= set(monomial):
                return False
            i, j = (*[places[z] for z in monomial], 0, 0)[:2]
            form[i, j] += weight
        return is_definite(form + form.T, strictly=False)
    except Unsettled:
        return False


def least(x: Any) -> Any:
    """A lower bound that the form of x shows, or None."""
    floors: dict[Real, Any] = {}

    def floor(part: Any) -> Any:
        return floors[part] if unknowns(part) else part

    for part in parts(x):
        lows = [floor(arg) for arg in part.args]
        signed = all(low is not None and order(low) in (0, 1) for low in lows)
        floors[part] = None
        if isinstance(part, Unknown):
            known = [f for f in part.facts if isinstance(f, Real) and f.op in (">=", ">")]
            ends = [f.args[1] for f in known if f.args[0] is part]
            floors[part] = next((end for end in ends if not unknowns(end)), None)
        elif part.op == "factorial":
            floors[part] = fmpq(1)
        elif part.op == "add" and all(low is not None for low in lows):
            floors[part] = lows[0] + lows[1]
        elif part.op == "mul" and signed:
            floors[part] = lows[0] * lows[1]
        elif part.op == "max" and any(low is not None for low in lows):
            floors[part] = next(low for low in lows[::-1] if low is not None)
        elif (
            part.op in ("exp", "sqrt")
            or (part.op == "inverse" and signed)
            or (part.op == "mul" and part.args[0] is part.args[1])
            or (part.op == "max" and part.args[1] is -part.args[0])
        ):
            floors[part] = fmpq(0)
    return floor(x)


def _facts(truth: Real, given: tuple[Any, ...]) -> list[Real]:
    """The relations that are known of the truth's unknowns, and in turn of theirs."""
    found: dict[Real, None] = {}
    pending, seen = [truth, *given], set()
    for position, fact in enumerate(pending):
        if isinstance(fact, Real) and fact.op == "all":
            pending += fact.args
        elif isinstance(fact, Real):
            if position and fact.op != "any":
                found[fact] = None
            for part in parts(fact):
                if isinstance(part, Unknown) and part not in seen:
                    seen.add(part)
                    pending += part.facts
    return list(found)


class _Writer:
    def __init__(self) -> None:
        self.names: dict[Real, Node] = {}
        self.conditions: list[Node] = []
        self.size = 0

    def tree(self, x: Any) -> Node:
        self.size += 1
        if self.size > _LARGEST or (unknowns(x) and x.height > 50):
            raise Unsettled("a formula is too long for the prover")
        if not isinstance(x, Real):
            return number(Fraction(int(x.p), int(x.q)))
        if x.op in (">", ">=", "==", "!="):
            return relation(self.tree(x.args[0]), x.op, self.tree(x.args[1]))
        spelled = x.op in ("add", "mul", "inverse", "power") or x.op in FUNCTIONS
        if isinstance(x, Unknown) or (x.ball is not None and (x.height > 4 or not spelled)):
            return self._named(x)
        if not spelled:
            raise Unsettled("the prover has no such operation")
        args = tuple(map(self.tree, x.args))
        match x.op:
            case "add":
                return plus(*args)
            case "mul":
                return times(*args)
            case "inverse":
                return divided(number(1), args[0])
        return Node("power", args=args) if x.op == "power" else call(x.op, *args)

    def _named(self, x: Real) -> Node:
        """An unknown, or a number with a long history, of which the prover is told only two bounds."""
        if x not in self.names:
            whole = isinstance(x, Unknown) and x.whole
            self.names[x] = name = variable(f"v_{len(self.names)}", INTEGER if whole else NUMBER)
            if x.ball is not None:
                if not 1e-100 < abs(x.ball) < 1e100:
                    del self.names[x]
                    raise Unsettled("a number is too large or too small for the prover")
                wide = x.ball * arb(1, 1e-12)
                self.conditions.append(relation(name, ">=", number(Fraction(float(wide.lower())))))
                self.conditions.append(relation(name, "<=", number(Fraction(float(wide.upper())))))
        return self.names[x]
