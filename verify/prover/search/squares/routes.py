"""The routes from an algebraic goal to polynomial ones."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import ParamSpec, TypeVar

import numpy as np

from verify.prover.kernel.algebra import EMPTY, rewritten
from verify.prover.kernel.domains import evident, sign
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Branch, Rule, Simplify, Split
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import ZERO, Rejected, subterms, variable
from verify.prover.search.constraints import equations
from verify.prover.search.plans import Move
from verify.prover.search.squares.cells import by_cells
from verify.prover.search.squares.coordinates import system_of
from verify.prover.search.squares.holder import holders
from verify.prover.search.squares.radicals import (
    homogenised,
    powerings,
    radicals,
    renamings,
    tidyings,
    tightenings,
)
from verify.prover.search.squares.systems import is_algebraic
from verify.prover.work import cached

MAX_DEPTH = 12
P = ParamSpec("P")
R = TypeVar("R")


@cached
def route(goal: Goal, most: float, depth: int = MAX_DEPTH) -> Move | None:
    """A move with all that follows it but the side conditions. `most` is the price of the dearest program."""
    if depth and goal.term.size < most / 40:
        with contextlib.suppress(Rejected, OverflowError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            return next(filter(None, _routes(goal, most, depth - 1)), None)
    return None


def _routes(goal: Goal, most: float, depth: int) -> Iterator[Move | None]:
    def through(rule: Rule, count: int = 1, *later: Move | None) -> Move | None:
        """The rule, with routes for its first `count` premises."""
        follow: list[Move | None] = []
        for premise in _premises(goal, rule)[:count]:
            follow.append(None if _is_easy(premise) else route(premise, most, depth))
            if follow[-1] is None and not _is_easy(premise):
                return None
        return Move(rule, 0, (*follow, *later)) if follow else None

    simple = rewritten(goal.term, goal.domain)
    if not is_algebraic(simple):
        for node in [node for node in subterms(goal.term) if node.op == "max"][:1]:
            yield through(Branch(node, True), 2)
    elif simple is not goal.term:
        yield through(Squares(equations=(goal.term - simple,), rest=simple), 1, *[Move(Simplify())] * 2)
    elif not (roots := radicals(goal.term, *[fact.term for fact in goal.domain.facts])):
        yield _quietly(by_cells, goal, most)
        if system_of(goal).equations:
            if (step := homogenised(goal)) and step.rule:
                yield through(step.rule, 1, *step.then[1:])
            yield from (through(step.rule, 3) for step in itertools.islice(equations(goal), 1) if step.rule)
        if (tight := tightenings(goal)) and (step := _chained(goal, tight, most, depth)):
            gap = route(_premises(goal, tight[0])[1], most, depth)
            yield gap and step._replace(then=(*step.then, gap))
    elif all(base.name for base in roots):
        yield _chained(goal, renamings(goal), most, depth)
    elif rules := _quietly(tidyings, goal):
        yield through(rules[0])
    else:
        bounds = _quietly(holders, goal) or []
        # These bounds divide by the roots, so the faces on which a root may vanish are taken apart.
        weak = [
            x
            for x in sorted(goal.term.variables)
            if sign(variable(x), goal.domain, False) > sign(variable(x), goal.domain)
        ]
        if bounds and weak:
            yield _chained(goal, [Split(x, ZERO) for x in weak], most, depth)
        yield from (through(rule) for rule in bounds if not weak)
        if rules := renamings(goal):
            yield _chained(goal, rules, most, depth)
            return
        yield from (through(rule, 2) for rule in _quietly(powerings, goal) or [])
        yield _quietly(by_cells, goal, most / 4)


def _is_easy(goal: Goal) -> bool:
    return goal.domain == EMPTY or evident(*goal) or len(goal.term.variables) < 2


def _quietly(function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R | None:
    try:
        return function(*args, **kwargs)
    except Rejected:
        return None


@cached
def _premises(goal: Goal, rule: Rule) -> list[Goal]:
    try:
        return rule.premises(goal)
    except Rejected:
        return []


def _chained(goal: Goal, rules: Sequence[Rule], most: float, depth: int) -> Move | None:
    """Each rule on the first premise of the one before, and then a route. So too for each face of a split."""
    if not rules or not (premises := _premises(goal, rules[0])):
        return None
    follow = _chained(premises[0], rules[1:], most, depth) if rules[1:] else route(premises[0], most, depth)
    if follow and isinstance(rules[0], Split):
        return Move(
            rules[0], 0, (follow, None, None if _is_easy(premises[2]) else route(premises[2], most, depth))
        )
    return follow and Move(rules[0], 0, (follow,))
