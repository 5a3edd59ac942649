"""Sharing out the work between sizes and styles, in search of candidates that seem to refute a claim."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from verify.models.guessing.genes import inherit, scattered
from verify.models.guessing.ladder import Ladder, Sizes, bulk, styled
from verify.models.guessing.plan import Plan
from verify.models.guessing.trials import TIED, UNMET, UNUSABLE, Setting
from verify.models.meaning.arithmetic import TIE, Array
from verify.models.work import Meter
from verify.optimise import Arrays, Evolution

NOISE = 1e-10
"""A smaller violation in floats is not worth confirming, unless it is an exact tie."""
CLEAR = 1e-3
"""A larger one leaves a doubt if it cannot be judged exactly."""
_GENES = 400_000  # in one batch


class Lead(NamedTuple):
    """A candidate that seems to meet the conditions. Its score is NaN if the claim seems undefined."""

    setting: Setting
    arrays: Arrays
    score: float


@dataclass(eq=False)
class Lane:
    """The work at one choice of sizes."""

    sizes: Sizes
    weight: float
    cost: float
    """Of one batch."""
    parent: "Lane | None" = None
    spent: float = 0
    turns: int = 0
    failures: int = 0
    best: Lead | None = None
    noise: float = NOISE
    met: int = 0
    following: list[list[Sizes]] = field(default_factory=list)

    @property
    def generations(self) -> int:
        return (0, 3, 6, 10, 16, 25, 40)[min(self.turns, 6)] * (1 + 2 * (self.turns % 8 == 7))

    @property
    def priority(self) -> float:
        return (self.spent + self.cost * (2 + self.generations)) * self.weight * 2**self.failures


class Hunt:
    def __init__(self, plan: Plan, meter: Meter, seed: int) -> None:
        self.plan, self.meter, self.rng = plan, meter, np.random.default_rng(seed)
        self.ladder = Ladder(plan, meter, self.rng)
        self.lanes: dict[Sizes, Lane] = {}
        self.obstacle = (
            "" if self.ladder.least is not None else "no sizes were found that meet the conditions"
        )
        self.met = self.telling = 0
        """How many candidates met the conditions, and in how many the claim said more than that 0 is 0."""
        self.wants_undefined = True
        self._others, self._stray = self.ladder.others(), 0.0
        for chain in self.ladder.chains():
            self._open(chain, None)

    def _open(self, chain: list[Sizes], parent: Lane | None) -> None:
        if not chain:
            return
        sizes, *rest = chain
        if sizes not in self.lanes:
            growth = bulk(sizes) / bulk(parent.sizes) if parent else 1
            weight = parent.weight + 0.35 if parent else 1
            self.lanes[sizes] = Lane(
                sizes, weight, parent.cost * max(growth, 1) ** 0.8 if parent else 0, parent
            )
        lane = self.lanes[sizes]
        if lane.turns and not lane.failures:
            self._open(rest, lane)
        else:
            lane.following.append(rest)

    def _next(self) -> Lane | None:
        lane = min(self.lanes.values(), key=lambda lane: lane.priority, default=None)
        if (
            lane
            and lane.priority > 6 * self._stray + 20_000
            and (sizes := next(self._others, None)) is not None
        ):
            near = min(
                self.lanes.values(),
                key=lambda lane: abs(np.log(bulk(lane.sizes) / bulk(sizes))) + 9 * (not lane.turns),
            )
            self._stray += 2 * near.cost * max(1, bulk(sizes) / bulk(near.sizes)) + 500
            if sizes not in self.lanes and near.cost < self._stray / 3:
                self.lanes[sizes] = Lane(sizes, 8 * near.weight, near.cost, near)
                return self.lanes[sizes]
        return lane if lane and lane.priority < np.inf else None

    def leads(self) -> Iterator[Lead | None]:
        """None after each batch that gave nothing. It ends only if there is nothing left to try."""
        while (lane := self._next()) or self._has_more():
            yield from self.attempt(lane) if lane else [None]

    def _has_more(self) -> bool:
        self.meter.spend(100)
        return bool(self.plan.sizes) and bool(self.lanes) and self._stray < 3e6

    def attempt(self, lane: Lane) -> Iterator[Lead | None]:
        generations, turn, start = lane.generations, lane.turns, self.meter.spent
        lane.turns += 1
        try:
            model = self._model(lane, turn)
            recipe = (
                model.setting.recipe._replace(sizes=lane.sizes)
                if model
                else styled(self.plan, lane.sizes, turn, self.rng)
            )
            setting = Setting(self.plan, recipe, self.meter)
            lane.spent += self.meter.spent - start
            yield from self._climb(lane, setting, model, generations)
            lane.failures = 0
            if not setting.layout and not self._has_styles():
                lane.weight = np.inf if not lane.following else lane.weight
                lane.spent = np.inf
        except UNUSABLE as error:
            self.obstacle = str(error) or self.obstacle
            lane.failures = min(lane.failures + 1, 40)
            lane.cost = max(lane.cost, 500 + min(self.meter.spent - start, 4 * lane.cost))
            lane.spent += lane.cost
            self.meter.spend(200)
            yield None
        if not lane.failures or bulk(lane.sizes) < 4:
            following, lane.following = lane.following, []
            for chain in following:
                self._open(chain, lane)

    def _has_styles(self) -> bool:
        return any(symbol.declared.random for symbol in self.plan.symbols.values())

    def _model(self, lane: Lane, turn: int) -> Lead | None:
        """An earlier candidate to start from."""
        options = [one.best for one in (lane, lane.parent) if one and one.best and one.best.score > TIED]
        if turn == 0 or (turn > 1 and self.rng.random() < 0.35):
            return options[int(self.rng.integers(len(options)))] if options else None
        return None

    def _climb(
        self, lane: Lane, setting: Setting, model: Lead | None, generations: int
    ) -> Iterator[Lead | None]:
        undefined: list[Lead] = []

        def score(arrays: Arrays) -> Array:
            before, batch = self.meter.spent, setting.batch(arrays)
            scores, met = batch.scores(), batch.shortfall == 0
            if self.wants_undefined and (rows := np.flatnonzero(met & np.isnan(batch.claim))).size:
                row = self.rng.choice(rows)
                undefined[:] = [Lead(setting, {slot: z[row] for slot, z in arrays.items()}, np.nan)]
            lane.met += int(np.sum(scores > UNMET))
            self.met += int(met.sum())
            self.telling += int(np.sum((scores > UNMET) & batch.is_telling()))
            lane.cost = self.meter.spent - before
            lane.spent += lane.cost
            return np.where((scores > 3 * TIE) & (scores < lane.noise), TIED, scores)

        size = sum(len(rows) * int(np.prod(slot.shape)) for slot, rows in setting.layout.items())
        arrays = scattered(setting.layout, int(np.clip(_GENES / max(size, 1), 8, 192)), self.rng)
        self.meter.spend(150 * len(arrays) + size * 8)
        if model:
            inherit(arrays, model.arrays)
        evolution, idle = Evolution(score, arrays, self.rng), 0
        for step in range(4 * generations + 1 if size and size < _GENES / 100 else 1):
            before = evolution.height
            if step:
                self.meter.spend(400)
                evolution.step()
            lead = Lead(setting, evolution.best(), evolution.height)
            if not lane.best or lead.score > lane.best.score:
                lane.best = lead
            if lead.score > 0:
                for _ in range(
                    2 * (0 < lead.score < 0.01 and size > 0)
                ):  # a wider margin leaves room to round
                    evolution.step()
                yield Lead(setting, evolution.best(), evolution.height)
                lane.noise = lane.noise if lead.score < NOISE else min(3 * lane.noise, 1e-6)
                lane.best = lead._replace(score=TIED)
                break
            yield None
            idle = (
                0 if lead.score - before > 0.03 * min(abs(lead.score), abs(lead.score - UNMET)) else idle + 1
            )
            if idle > (2 + generations // 4 if step < generations else 1):
                break
        yield from undefined
