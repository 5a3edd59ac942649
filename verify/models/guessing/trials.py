"""Trying many candidates in floats."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from verify.formula.tree import Node
from verify.models.guessing.building import Builder
from verify.models.guessing.genes import Choices, Genes, Layout, Recipe
from verify.models.guessing.plan import Plan
from verify.models.meaning.arithmetic import FLOATS, TIE, Array
from verify.models.meaning.forms import is_infinite
from verify.models.meaning.reals import Undefined, Unsettled
from verify.models.work import Meter
from verify.optimise import Arrays

UNMET, TIED = -2.0, -1.5
"""Scores. What breaks a condition is below the first. An exact tie, often 0 = 0, leads nowhere."""
_ENTRIES = 40_000  # in the largest array of a batch
UNUSABLE = (Unsettled, Undefined, RecursionError)


@dataclass
class Batch:
    """Candidates that share a recipe. The arrays have an entry for each."""

    builder: Builder
    count: int

    def margins(self, truth: Node) -> Array:
        """Positive where it holds almost surely, and NaN where it is undefined."""
        with np.errstate(all="ignore"):
            x = self.builder.model.value(truth, {})
        least = x.reshape(-1, x.shape[-1]).min(0)
        return least if len(least) == self.count else np.broadcast_to(least, self.count)

    @cached_property
    def claim(self) -> Array:
        return self.margins(self.builder.plan.assertion.claim)

    @cached_property
    def shortfall(self) -> Array:
        """0 where the conditions are met."""
        self.claim  # noqa: B018  It decides how far sequences are followed.
        gaps = (
            np.minimum(self.margins(condition), 0)
            for condition in self.builder.plan.conditions.to_check(self.builder.model)
        )
        return reduce(np.add, (np.where(np.isnan(gap), 2, -gap) for gap in gaps), np.zeros(self.count))

    def is_telling(self) -> Array:
        """Where the claim says more than that 0 is 0."""
        claim, model = self.builder.plan.assertion.claim, self.builder.model
        sides = [
            model.value(side, {}) for side in claim.args if claim.kind == "relation" and not is_infinite(side)
        ]
        used = [(x != 0).reshape(-1, x.shape[-1]).any(0) for x in sides if isinstance(x, np.ndarray)]
        return reduce(np.logical_or, used, np.full(self.count, not used or claim.args[-1].text == "0"))

    def scores(self) -> Array:
        """Positive for a candidate that seems to refute the claim."""
        tied = (self.claim > 0) & (self.claim < 3 * TIE)
        met = np.where(np.isnan(self.claim), UNMET, np.where(tied, TIED, -self.claim))
        return np.where(self.shortfall > 0, UNMET - 1e-9 - self.shortfall, met)


class Setting:
    """A recipe, with the genes that it turned out to need."""

    def __init__(self, plan: Plan, recipe: Recipe, meter: Meter) -> None:
        self.plan, self.meter = plan, meter
        genes, self.recipe = Genes({}, {}), recipe._replace(resolution=2 if plan.given else 0)
        first = self.batch_of(genes, 1)
        first.shortfall  # noqa: B018
        count = len(first.builder.model.chance.continuous)
        if 0 < count <= 2 or (count and plan.given):
            points = 250 if plan.given else 2000
            self.recipe = recipe._replace(resolution=max(2, min(301, int(points ** (1 / count)))))
        if count and self.recipe.resolution:
            first = self.batch_of(genes := Genes({}, {}), 1)
            first.shortfall  # noqa: B018
        self.most = min(192, max(12, _ENTRIES // first.builder.model.widest))
        """How many candidates are worth trying at once."""
        self.layout: Layout = genes.seen()

    def batch_of(self, genes: Genes, count: int) -> Batch:
        return Batch(Builder(self.plan, self.recipe, genes, FLOATS, self.meter), count)

    def batch(self, arrays: Arrays, pins: Choices | None = None, count: int = 1) -> Batch:
        count = max([count, *map(len, arrays.values())])
        self.meter.spend(150 + 25 * len(arrays) + sum(z.size for z in arrays.values()) / 40)
        return self.batch_of(Genes(self.layout, arrays, pins or {}), count)


def single(arrays: Arrays) -> Arrays:
    return {slot: z[None] for slot, z in arrays.items()}
