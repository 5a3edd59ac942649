"""The search for proofs of algebraic inequalities."""

import contextlib
from collections.abc import Iterator

from verify.prover.kernel.goals import Goal
from verify.prover.kernel.terms import Rejected, subterms
from verify.prover.search.plans import Move
from verify.prover.search.sampling import plausible
from verify.prover.search.squares.lines import tangent_lines

PRICES = (60_000, 400_000, 1_500_000, 5_000_000)  # in steps, of the dearest program in each round
_ALGEBRAIC = ("number", "variable", "sum", "product", "max")


def algebraic_moves(goal: Goal, rounds: int = 1) -> Iterator[Move]:
    """Moves that leave only side conditions to the planner. Each further round tries larger programs."""
    names = goal.term.variables.union(goal.domain.variables)
    if len(names) < 2 or not goal.term.variables or not plausible(*goal):
        return
    algebraic = all(node.op in _ALGEBRAIC for node in subterms(goal.term))
    for index, most in enumerate(PRICES[:rounds]):
        if algebraic:
            from verify.prover.search.squares.routes import route  # NumPy is slow to import

            yield from filter(None, [route(goal, most)])
        if not index and len(goal.term.variables) > 1:
            with contextlib.suppress(Rejected):
                yield from tangent_lines(goal)
