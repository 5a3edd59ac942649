"""The routes from an algebraic goal to polynomial ones."""

import contextlib
from collections.abc import Iterator, Sequence

from verify.prover.kernel.algebra import EMPTY, rewritten
from verify.prover.kernel.domains import evident
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Between, Branch, Rule, Simplify, Split
from verify.prover.kernel.terms import ZERO, Rejected, subterms, variable
from verify.prover.search.plans import Move
from verify.prover.search.squares.cells import by_cells
from verify.prover.search.squares.radicals import balancings, holders, powerings, radicals, renamings
from verify.prover.search.squares.systems import is_algebraic, system_of
from verify.prover.work import cached

MAX_DEPTH = 12


@cached
def route(goal: Goal, most: float, depth: int = MAX_DEPTH) -> Move | None:
    """A move with all that follows it but the side conditions. `most` is the price of the dearest program."""
    with contextlib.suppress(Rejected, OverflowError):
        return next(filter(None, _routes(goal, most, depth - 1)), None) if depth else None
    return None


def _routes(goal: Goal, most: float, depth: int) -> Iterator[Move | None]:
    def through(rule: Rule, count: int = 1, *later: Move) -> Move | None:
        """The rule, with routes for its first `count` premises."""
        follow: list[Move | None] = []
        for premise in _premises(goal, rule)[:count]:
            easy = premise.domain == EMPTY or evident(*premise) or len(premise.term.variables) < 2
            follow.append(None if easy else route(premise, most, depth))
            if not easy and follow[-1] is None:
                return None
        return Move(rule, 0, (*follow, *later)) if follow else None

    simple = rewritten(goal.term, goal.domain)
    if not is_algebraic(simple):
        for node in [node for node in subterms(goal.term) if node.op == "max"][:1]:
            yield through(Branch(node, True), 2)
        return
    if simple is not goal.term:
        yield through(Between(simple), 1, Move(Simplify()))
        return
    if not radicals(goal.term, *[fact.term for fact in goal.domain.facts]):
        yield _polynomial(goal, most)
        if system_of(goal).equations:
            yield _chained(goal, balancings(goal), most, depth)
        return
    if rules := renamings(goal):
        yield _chained(goal, rules, most, depth)
        return
    for rule in _quietly(holders, goal):
        # The bounds divide by the roots, so the faces on which these may vanish are taken apart.
        for x in map(variable, sorted(goal.term.variables)):
            if evident(x, False, goal.domain) and not evident(x, True, goal.domain):
                yield through(Split(x.name, ZERO), 3)
                break
        else:
            yield through(rule)
    for rule in _quietly(powerings, goal):
        yield through(rule, 2)
    yield _polynomial(goal, most)


def _quietly(tactic, goal: Goal) -> list[Rule]:
    try:
        return tactic(goal)
    except Rejected:
        return []


def _polynomial(goal: Goal, most: float) -> Move | None:
    try:
        return by_cells(goal, most)
    except Rejected:
        return None


@cached
def _premises(goal: Goal, rule: Rule) -> list[Goal]:
    try:
        return rule.premises(goal)
    except Rejected:
        return []


def _chained(goal: Goal, rules: Sequence[Rule], most: float, depth: int) -> Move | None:
    """Each rule on the first premise of the one before, and then a route."""
    for premise in _premises(goal, rules[0])[:1] if rules else ():
        follow = _chained(premise, rules[1:], most, depth) if rules[1:] else route(premise, most, depth)
        return follow and Move(rules[0], 0, (follow,))
    return None
