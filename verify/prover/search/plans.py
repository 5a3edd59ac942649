"""What a tactic hands to the planner."""

from __future__ import annotations

from typing import NamedTuple

from verify.prover.kernel.rules import Rule


class Move(NamedTuple):
    """A rule, its cost in search depth, and the moves that go with its first premises (None: search).

    A move without a rule only says that all later ones cost at least as much.
    """

    rule: Rule | None
    cost: int = 0
    then: tuple[Move | None, ...] = ()


def chain(*rules: Rule, cost: int = 0) -> Move:
    """Each rule is applied to the first premise of the one before."""
    return Move(rules[0], cost, (chain(*rules[1:]),) if rules[1:] else ())
