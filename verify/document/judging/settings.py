"""Instances of a link's premises, at which it and its edits are tried."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.document.judging.engines import Instances, counterexample, fails
from verify.document.judging.posing import Posed
from verify.formula.tree import Assertion, Node, number, relation, variable
from verify.models import Witness

FEWEST_INSTANCES = 8
_COUNTS = tuple(map(variable, "dmnKNT"))


@dataclass(frozen=True)
class Setting:
    posed: Posed
    conditions: tuple[Node, ...]
    instances: Instances

    @staticmethod
    def of(posed: Posed) -> "Setting | None":
        """With the most premises for which instances are found."""
        for conditions in dict.fromkeys(map(tuple, _tiers(posed))):
            instances = Instances(posed.claim, conditions)
            if len(instances) >= (FEWEST_INSTANCES if posed.claim.free else 1):
                return Setting(posed, conditions, instances)
        return None

    def witness(self) -> Witness | None:
        """It meets every premise, unless the link is false throughout and no premise seems to rescue it."""
        posed, claim = self.posed, self.posed.claim
        everything, given = tuple(_likeliest(posed)[0]), tuple(posed.conditions(claim))
        tiers = [everything, given]
        if not self.instances.truth(claim).any() and fails(claim, given) is not False:
            tiers.append(self.conditions)
        return next(filter(None, (counterexample(claim, tier) for tier in dict.fromkeys(tiers))), None)


def _likeliest(posed: Posed) -> list[list[Node]]:
    """A letter that counts by custom is at least 1."""
    signs = [node for node in posed.supposed(posed.claim) if node.signs == (">",)]
    counts = [relation(n.args[0], ">=", number(1)) for n in signs if n.args[0] in _COUNTS]
    return [[*tier, *counts] for tier in posed.likeliest(posed.claim)]


def _tiers(posed: Posed) -> Iterator[list[Node]]:
    """All, those about the link's own symbols, the bounds among them, and then only what is supposed."""
    names = set(Assertion(posed.claim).symbols)
    everything, *fewer = _likeliest(posed)
    yield everything
    yield (own := [node for node in everything if node.free <= names])
    yield from fewer
    yield [node for node in own if posed.origins.get(node) is None]
