"""The prover and the refuter, on small budgets of steps, so that an answer never depends on the machine."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from verify.formula.tree import TRUE, Assertion, Node, relation
from verify.models import Search, Witness, looks_false, samples
from verify.prover.reasoning import argue
from verify.prover.work import budget

QUICK_STEPS, THOROUGH_STEPS = 100_000, 500_000
GLANCE_STEPS = 5_000
SEARCH_STEPS = 100_000

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
_memories: list[Any] = []


def _remembered(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    _memories.append(memory := lru_cache(maxsize=200)(function))
    return memory


def forget() -> None:
    """Between questions, so that no answer depends on which came before it."""
    for memory in _memories:
        memory.cache_clear()


@dataclass(frozen=True)
class Proved:
    used: tuple[Node, ...]
    outline: Sequence[str]


def proved(claim: Node, conditions: Sequence[Node], thorough: bool) -> Proved | None:
    """The conditions that it uses may have no instance."""
    steps = THOROUGH_STEPS if thorough else QUICK_STEPS
    with budget(None, 10 * steps):
        argument = argue(Assertion(claim, tuple(conditions)), steps, thorough)
    return Proved(argument.used, argument.outline) if argument.proved else None


@_remembered
def is_possible(conditions: tuple[Node, ...]) -> bool:
    """Whether an instance was found, and confirmed exactly."""
    return (
        not conditions or Search(Assertion(TRUE, conditions), frugal=True).instance(SEARCH_STEPS) is not None
    )


def fails(claim: Node, conditions: Sequence[Node]) -> bool | None:
    """A guess in floats. None says that no instance met the conditions."""
    return _glance(Assertion(claim, tuple(conditions)))


@_remembered
def _glance(assertion: Assertion) -> bool | None:
    return looks_false(assertion, GLANCE_STEPS)


def counterexample(claim: Node, conditions: Sequence[Node], effort: int = 1) -> Witness | None:
    return Search(Assertion(claim, tuple(conditions)), frugal=True).run(effort * SEARCH_STEPS).witness


class Instances:
    """Random instances of some conditions at which a claim has a value, for trying many others cheaply."""

    def __init__(self, claim: Node, conditions: Sequence[Node]) -> None:
        self._batches = []
        for batch in samples(Assertion(claim, tuple(conditions)), rounds=3):
            rows = np.logical_and.reduce([batch.holds(relation(side, "==", side)) for side in claim.args])
            if rows.any():
                self._batches.append((batch, rows))

    def __len__(self) -> int:
        return sum(int(rows.sum()) for _, rows in self._batches)

    def truth(self, claim: Node) -> NDArray[np.bool_]:
        return np.concatenate(
            [np.zeros(0, bool), *[batch.holds(claim)[rows] for batch, rows in self._batches]]
        )

    def values(self, term: Node) -> NDArray[np.float64]:
        return np.concatenate([np.zeros(0), *[batch.values(term)[rows] for batch, rows in self._batches]])

    def always(self, claim: Node) -> bool:
        return bool(self._batches) and all(batch.holds(claim)[rows].all() for batch, rows in self._batches)
