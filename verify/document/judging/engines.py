"""The prover and the refuter, on small budgets of steps, so that an answer never depends on the machine."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from verify.errors import VerifyError
from verify.formula.tree import TRUE, Assertion, Node, relation
from verify.models import Search, Witness, looks_false, samples
from verify.models.work import Meter
from verify.prover.reasoning import argue
from verify.prover.work import budget, spent

QUICK_STEPS, THOROUGH_STEPS = 100_000, 500_000
GLANCE_STEPS = 5_000
SEARCH_STEPS = 100_000
LINK_STEPS = 3_000_000  # past which no more work on a link is begun


@dataclass
class _Bill:
    """The work on one link."""

    limit: float = math.inf
    meters: list[Meter] = field(default_factory=list)

    def meter(self) -> Meter:
        if sum(meter.spent for meter in self.meters) > self.limit:
            raise VerifyError("the steps that one link may take ran out")
        meter = Meter(frugal=True)
        self.meters += [meter] * (self.limit < math.inf)
        return meter


_bill = _Bill()


@contextmanager
def one_link() -> Iterator[None]:
    """Within it the work is bounded, and depends on nothing that was asked before."""
    is_possible.cache_clear()
    _glance.cache_clear()
    _bill.limit = LINK_STEPS
    try:
        yield
    finally:
        _bill.limit, _bill.meters = math.inf, []


@dataclass(frozen=True)
class Proved:
    used: tuple[Node, ...]
    outline: Sequence[str]


def proved(claim: Node, conditions: Sequence[Node], thorough: bool, effort: float = 1) -> Proved | None:
    """The conditions that it uses may have no instance."""
    steps, meter = int(effort * (THOROUGH_STEPS if thorough else QUICK_STEPS)), _bill.meter()
    with budget(None, 10 * steps):
        argument = argue(Assertion(claim, tuple(conditions)), steps, thorough, narrowing=steps // 2)
        meter.spent = spent()
    return Proved(argument.used, argument.outline) if argument.proved else None


@lru_cache(maxsize=200)
def is_possible(conditions: tuple[Node, ...], effort: int = 1) -> bool:
    """Whether an instance was found, and confirmed exactly."""
    if not conditions:
        return True
    search = Search(Assertion(TRUE, conditions), meter=_bill.meter())
    return search.instance(effort * SEARCH_STEPS) is not None


def fails(claim: Node, conditions: Sequence[Node]) -> bool | None:
    """A guess in floats. None says that no instance met the conditions."""
    return _glance(Assertion(claim, tuple(conditions)))


@lru_cache(maxsize=200)
def _glance(assertion: Assertion) -> bool | None:
    return looks_false(assertion, GLANCE_STEPS, meter=_bill.meter())


def counterexample(claim: Node, conditions: Sequence[Node], effort: int = 1) -> Witness | None:
    search = Search(Assertion(claim, tuple(conditions)), meter=_bill.meter())
    return search.run(effort * SEARCH_STEPS).witness


class Instances:
    """Random instances of some conditions at which a claim has a value, for trying many others cheaply."""

    def __init__(self, claim: Node, conditions: Sequence[Node]) -> None:
        self._batches = []
        for batch in samples(Assertion(claim, tuple(conditions)), rounds=3, meter=_bill.meter()):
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
