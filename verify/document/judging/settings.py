"""Instances of a link's premises, at which it and its edits are tried."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.document.judging.engines import Instances
from verify.document.judging.posing import Posed
from verify.formula.tree import Assertion, Node

FEWEST_INSTANCES = 8


@dataclass(frozen=True)
class Setting:
    conditions: list[Node]
    instances: Instances
    is_whole: bool  # whether no premise was left out

    @staticmethod
    def of(posed: Posed) -> "Setting | None":
        """With the most premises for which instances are found."""
        for rank, conditions in enumerate(dict.fromkeys(map(tuple, _tiers(posed)))):
            instances = Instances(posed.claim, conditions)
            if len(instances) >= (FEWEST_INSTANCES if posed.claim.free else 1):
                return Setting(list(conditions), instances, not rank)
        return None


def _tiers(posed: Posed) -> Iterator[list[Node]]:
    """All, those about the link's own symbols, the bounds among them, and then only what is supposed."""
    names = set(Assertion(posed.claim).symbols)
    everything, *fewer = posed.likeliest(posed.claim)
    yield everything
    yield (own := [node for node in everything if node.free <= names])
    yield from fewer
    yield [node for node in own if posed.origins.get(node) is None]
