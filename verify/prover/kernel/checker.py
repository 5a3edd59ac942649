"""The checker. It knows nothing of how a proof was found."""

from __future__ import annotations

from dataclasses import dataclass

from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.rules import Rule


@dataclass(frozen=True, eq=False)
class Proof:
    rule: Rule
    parts: tuple[Proof, ...] = ()


RULES = frozenset(Rule.__subclasses__())


Steps = dict[tuple[Goal, Proof], list[Goal]]


def check(goal: Goal, proof: Proof) -> Steps:
    """Replay a proof from its goal, and return each step's premises. Raises unless the goal is true."""
    pending, steps = [(goal, proof)], Steps()
    while pending:
        claim, step = pending.pop()
        if (claim, step) not in steps:
            require(type(step.rule) in RULES)
            premises = steps[claim, step] = step.rule.premises(claim)
            require(len(premises) == len(step.parts))
            pending += zip(premises, step.parts, strict=True)
    return steps
