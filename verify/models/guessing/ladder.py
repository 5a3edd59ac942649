"""The recipes to try: sizes that meet their conditions, from small to large, and styles of the rest."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from verify.formula.tree import Assertion, Node, conjuncts, links, relation
from verify.models.guessing.building import Builder
from verify.models.guessing.genes import Genes, Recipe
from verify.models.guessing.plan import Plan
from verify.models.guessing.trials import UNUSABLE, Batch
from verify.models.meaning.arithmetic import FLOATS
from verify.models.work import Meter

Sizes = tuple[tuple[str, int], ...]
RISES = (0, 1, 2, 4, 8, 15, 31, 63, 149, 399, 999, 2999, 9999, 49_999, 149_999)
_LONGEST = 1_000_000


class Ladder:
    def __init__(self, plan: Plan, meter: Meter, rng: np.random.Generator) -> None:
        self.plan, self.meter, self.rng, self.names = plan, meter, rng, plan.sizes
        parts = [
            link
            for condition in plan.assertion.conditions
            for part in conjuncts(condition)
            for link in (links(part) if part.kind == "relation" else [part])
        ]
        symbols = [plan.symbols[name] for name in self.names]
        own = tuple(part for part in parts if part.free and part.free <= set(self.names) and _is_plain(part))
        self._plan = Plan(
            Assertion(Node("all", args=tuple(relation(x, "==", x) for x in symbols)), own), False
        )
        self.least = self._first()

    def _met(self, wishes: list[list[int]]) -> list[Sizes | None]:
        """For each wish, sizes near it that meet the conditions that are about sizes alone."""
        if not self.names:
            return [()] * len(wishes)
        columns = np.array(wishes, dtype=float).T
        pins = {(name, "value", ()): x[None, None] for name, x in zip(self.names, columns, strict=True)}
        batch = Batch(Builder(self._plan, Recipe(()), Genes({}, {}, pins), FLOATS, self.meter), len(wishes))
        with suppress(*UNUSABLE):
            met = batch.shortfall == 0
            values = [batch.builder.model.member(self.plan.symbols[name], ()) for name in self.names]
            rows = np.transpose([np.broadcast_to(x.ravel(), len(wishes)) for x in values])
            met &= ((rows % 1 == 0) & (np.abs(rows) <= _LONGEST)).all(1)
            return [
                tuple(zip(self.names, map(int, row), strict=True)) if ok else None
                for row, ok in zip(rows, met, strict=True)
            ]
        return [None] * len(wishes)

    def _first(self) -> Sizes | None:
        count = len(self.names)
        found = self._met([[k] * count for k in (1, 2, 0, 3)])
        if not any(sizes is not None for sizes in found):
            tops = np.repeat([3, 6, 12, 40, 200, 2000], 200)[:, None]
            found = self._met(
                np.floor(tops ** self.rng.random((len(tops), count)) + 0.4).astype(int).tolist()
            )
        return min((sizes for sizes in found if sizes is not None), key=bulk, default=None)

    def _above(self, rises: list[list[int]]) -> list[Sizes]:
        return [sizes for sizes in self._near(rises) if sizes is not None]

    def _near(self, rises: list[list[int]]) -> list[Sizes | None]:
        assert self.least is not None
        wishes = [[low + rise for (_, low), rise in zip(self.least, row, strict=True)] for row in rises]
        found = self._met(wishes)
        for extra in (1, 2, 3) if None in found else ():  # such as the next even number
            again = self._met(
                [
                    [k + extra * (r > 0) for k, r in zip(*pair, strict=True)]
                    for pair in zip(wishes, rises, strict=True)
                ]
            )
            found = [b if a is None else a for a, b in zip(found, again, strict=True)]
        return found

    def chains(self) -> list[list[Sizes]]:
        """Each climbs in one direction. The first makes everything grow."""
        if self.least is None or not self.names:
            return [] if self.least is None else [[()]]
        counts = {name for name in self.names if name not in self.plan.dimensions}
        groups = [set(self.names), counts, set(self.names) - counts, *[{name} for name in self.names[:6]]]
        directions = dict.fromkeys((frozenset(group), rest) for rest in (0, 1) for group in groups if group)
        found = self._near(
            [
                [rise if name in group else min(rest, rise) for name in self.names]
                for group, rest in directions
                for rise in RISES
            ]
        )
        rows = [found[start : start + len(RISES)] for start in range(0, len(found), len(RISES))]
        chains = [tuple(dict.fromkeys(filter(None, row))) for row in rows]
        return [list(chain) for chain in dict.fromkeys(chains) if chain]

    def between(self, low: Sizes, high: Sizes) -> Sizes | None:
        (found,) = self._met([[(a + b) // 2 for (_, a), (_, b) in zip(low, high, strict=True)]])
        return found if found and bulk(low) < bulk(found) < bulk(high) else None

    def generic(self) -> Sizes | None:
        """Small sizes at which little is degenerate."""
        if self.least is None:
            return None
        rises = [max(0, (2 if name in self.plan.dimensions else 3) - low) for name, low in self.least]
        return next(iter(self._above([rises])), self.least)

    def others(self) -> Iterator[Sizes]:
        """Sizes without end, mostly small. Some are 0 or negative, where that is allowed."""
        while self.least is not None and self.names:
            tops = self.rng.choice([3, 5, 8, 20, 100], (32, len(self.names)))
            rises = np.floor(tops ** self.rng.random(tops.shape)) - 1
            rises = np.where(self.rng.random(tops.shape) < 0.15, -self.rng.integers(1, 4, tops.shape), rises)
            yield from self._above(rises.astype(int).tolist()) or [self.least]


def bulk(sizes: Sizes) -> float:
    return math.prod(max(abs(k), 0.9) + (k < 1) / 4 for _, k in sizes)


def styled(plan: Plan, sizes: Sizes, turn: int, rng: np.random.Generator) -> Recipe:
    """The plainest recipe at turn 0, and then ever more varied ones."""
    layered = bool(plan.given)
    if plan.pooled:
        return Recipe(sizes, warp=float(rng.choice([1, 3, 6])), spread=float(rng.choice([1, 3])))
    if turn == 0:
        return Recipe(sizes, warp=2, spread=1.5, layered=layered)
    if turn == 1:
        return Recipe(sizes, warp=5, spread=3, knots=1, outcomes=3, sets="finite", coupled=True)
    return Recipe(
        sizes,
        warp=float(rng.choice([1, 1, 3, 6, 12])),
        spread=float(rng.choice([1, 2, 3, 7])),
        knots=int(rng.choice([0, 1, 1, 2, 2, 3])),
        outcomes=int(rng.choice([2, 2, 2, 3, 3, 4, 6])),
        sets=str(rng.choice(["box", "ball", "finite"])),
        layered=bool(rng.random() < (0.7 if layered else 0.3)),
        coupled=bool(rng.random() < 0.4),
        paired=plan.pairwise and bool(rng.random() < 0.4),
        reflected=bool(rng.random() < 0.4),
        loose=bool(rng.random() < 0.2),
        tail=str(rng.choice(["same", "same", "zero"])),
    )


def _is_plain(node: Node) -> bool:
    return all(
        part.kind != "binder" and not part.declared.shape and part.text != "cube" for part in node.walk()
    )
