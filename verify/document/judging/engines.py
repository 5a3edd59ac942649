"""The prover and the refuter, on small budgets of steps, so that an answer never depends on the machine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.formula.tree import Assertion, Node
from verify.models import Search, Witness, looks_false, samples
from verify.prover.reasoning import argue
from verify.prover.work import budget

PROOF_STEPS = 300_000
SEARCH_STEPS = 300_000


@dataclass(frozen=True)
class Proved:
    used: tuple[Node, ...]
    outline: Sequence[str]


def proved(claim: Node, conditions: Sequence[Node], conventions: Sequence[Node] = ()) -> Proved | None:
    """A proof counts only if some instance meets all the conditions that it uses."""
    assertion = Assertion(claim, (*conditions, *conventions))
    with budget(None, 10 * PROOF_STEPS):
        argument = argue(assertion, steps=PROOF_STEPS, thorough=False)
    if not argument.proved:
        return None
    used = tuple(condition for condition in assertion.conditions if condition in argument.used)
    if used and Search(Assertion(claim, used)).instance(SEARCH_STEPS) is None:
        return None
    return Proved(used, argument.outline)


def fails(claim: Node, conditions: Sequence[Node]) -> bool | None:
    """A guess in floats. None says that no instance met the conditions."""
    return looks_false(Assertion(claim, tuple(conditions)))


def counterexample(claim: Node, conditions: Sequence[Node]) -> Witness | None:
    return Search(Assertion(claim, tuple(conditions))).run(SEARCH_STEPS).witness


class Instances:
    """Random instances of some conditions, on which to try many claims at little cost."""

    def __init__(self, claim: Node, conditions: Sequence[Node]) -> None:
        self._batches = list(samples(Assertion(claim, tuple(conditions)), rounds=4))

    def truth(self, claim: Node) -> NDArray[np.bool_]:
        return np.concatenate([np.zeros(0, bool), *[batch.holds(claim) for batch in self._batches]])

    def always(self, claim: Node) -> bool:
        return bool(self._batches) and all(batch.holds(claim).all() for batch in self._batches)
