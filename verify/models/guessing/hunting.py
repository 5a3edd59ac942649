"""Sharing out the work between sizes and styles, in search of candidates that seem to refute a claim."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from verify.formula.tree import Assertion
from verify.models.guessing.genes import SCALE, inherit, scattered
from verify.models.guessing.ladder import Ladder, Sizes, bulk, styled
from verify.models.guessing.plan import Plan
from verify.models.guessing.trials import TIED, UNMET, UNUSABLE, Setting
from verify.models.meaning.arithmetic import TIE, Array
from verify.models.meaning.restating import variants
from verify.models.work import Meter
from verify.optimise import Arrays, Evolution

NOISE = 1e-10
"""A smaller violation in floats is not worth confirming, unless it is an exact tie."""
CLEAR = 1e-3
"""A larger one leaves a doubt if it cannot be judged exactly."""
_STRAYING = 6e6  # the priority past which no more sizes are drawn
_GENES = 400_000  # in one batch


class Lead(NamedTuple):
    """A candidate that seems to meet the conditions. Its score is NaN if the claim seems undefined."""

    lane: "Lane"
    setting: Setting
    arrays: Arrays
    score: float


@dataclass(eq=False)
class Lane:
    """The work at one choice of sizes."""

    ladder: Ladder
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
        return (self.spent + self.cost * (2 + self.generations)) * self.weight * 2.0**self.failures


class Hunt:
    def __init__(self, assertion: Assertion, meter: Meter, seed: int, wants_undefined: bool = False) -> None:
        self.meter, self.rng, self.wants_undefined = meter, np.random.default_rng(seed), wants_undefined
        self.ladder, *others = (Ladder(Plan(variant), meter, self.rng) for variant in variants(assertion))
        self.lanes: dict[tuple[Ladder, Sizes], Lane] = {}
        self.obstacle = "no sizes were found that meet them" if self.ladder.least is None else ""
        self.telling = 0
        """In how many candidates that met the conditions the claim said more than that 0 is 0."""
        self._others, self._stray = self.ladder.others(), 0.0
        for ladder in (self.ladder, *others):
            for chain in ladder.chains():
                self._open(ladder, chain, None)

    @property
    def met(self) -> int:
        return sum(lane.met for lane in self.lanes.values())

    def _open(self, ladder: Ladder, chain: list[Sizes], parent: Lane | None) -> None:
        if not chain:
            return
        sizes, *rest = chain
        new = self._beside(parent, sizes) if parent else Lane(ladder, sizes, 1, 0)
        lane = self.lanes.setdefault((ladder, sizes), new)
        if lane.turns and not lane.failures:
            self._open(ladder, rest, lane)
        else:
            lane.following.append(rest)

    def _beside(self, lane: Lane, sizes: Sizes) -> Lane:
        cost = lane.cost * max(bulk(sizes) / bulk(lane.sizes), 1) ** 0.8
        return Lane(lane.ladder, sizes, lane.weight + 0.35, cost, lane)

    def _next(self) -> Lane | None:
        """The lane that has had least, or now and then one at sizes that are on no chain."""
        lane = min(self.lanes.values(), key=lambda lane: lane.priority, default=None)
        self.meter.spent += len(self.lanes)
        while lane and min(lane.priority, _STRAYING) > 6 * self._stray + 20_000:
            if (sizes := next(self._others, None)) is None:
                break
            self._stray += 500
            if (self.ladder, sizes) in self.lanes:
                continue
            tried = [one for one in self.lanes.values() if one.turns and one.ladder is self.ladder]
            near = min(tried, key=lambda one: abs(math.log(bulk(one.sizes) / bulk(sizes))), default=lane)
            new = self._beside(near, sizes)
            self.meter.spent += 2 * len(tried)
            if new.cost < self._stray / 3:
                self._stray += 2 * new.cost
                new.weight = min(8 * near.weight, 40)
                return self.lanes.setdefault((self.ladder, sizes), new)
        return lane if lane and lane.priority < math.inf else None

    def leads(self) -> Iterator[Lead | None]:
        """None after each batch that gave nothing. It ends only if there is nothing left to try."""
        while lane := self._next():
            yield from self._attempt(lane, self._model(lane))
            if not lane.failures or bulk(lane.sizes) < 4:
                following, lane.following = lane.following, []
                for chain in following:
                    self._open(lane.ladder, chain, lane)

    def smaller(self, lead: Lead, steps: float) -> Lead:
        """A like candidate at smaller sizes, if one is found soon."""
        low, limit = lead.lane.parent.sizes if lead.lane.parent else lead.lane.sizes, self.meter.spent + steps
        while (sizes := lead.lane.ladder.between(low, lead.lane.sizes)) and self.meter.spent < limit:
            lane = Lane(lead.lane.ladder, sizes, 1, lead.lane.cost, turns=2)
            found = next(
                (
                    x
                    for x in self._attempt(lane, lead)
                    if x and x.score > (lead.score / 300 if x.arrays else NOISE)
                ),
                None,
            )
            lead, low = (found, low) if found else (lead, sizes)
        return lead

    def _model(self, lane: Lane) -> Lead | None:
        """An earlier candidate to start from."""
        options = [one.best for one in (lane, lane.parent) if one and one.best and one.best.score > TIED]
        if options and (lane.turns == 0 or (lane.turns > 1 and self.rng.random() < 0.35)):
            return options[int(self.rng.integers(len(options)))]
        return None

    def _attempt(self, lane: Lane, model: Lead | None) -> Iterator[Lead | None]:
        plan, generations, start = lane.ladder.plan, lane.generations, self.meter.spent
        recipe = (
            model.setting.recipe._replace(sizes=lane.sizes)
            if model
            else styled(plan, lane.sizes, lane.turns, self.rng)
        )
        lane.turns += 1
        try:
            setting = Setting(plan, recipe, self.meter)
            lane.spent += self.meter.spent - start
            yield from self._climb(lane, setting, model, generations)
            lane.failures = 0
            if not setting.layout and (
                lane.turns > 8 or not any(x.declared.random for x in plan.symbols.values())
            ):
                lane.spent = math.inf
        except UNUSABLE as error:
            self.obstacle = str(error) or self.obstacle
            self.meter.spent += 600
            lane.failures += 1
            lane.cost = max(lane.cost, 500 + min(self.meter.spent - start, 4 * lane.cost))
            lane.spent += lane.cost if lane.failures < 40 else math.inf
            yield None

    def _climb(
        self, lane: Lane, setting: Setting, model: Lead | None, generations: int
    ) -> Iterator[Lead | None]:
        undefined: list[Lead] = []

        def score(arrays: Arrays) -> Array:
            arrays = arrays | {
                slot: z[None].repeat(len(next(iter(arrays.values()))), 0) for slot, z in held.items()
            }
            before, batch = self.meter.spent, setting.batch(arrays)
            scores, met = batch.scores(), batch.shortfall == 0
            if self.wants_undefined and (rows := np.flatnonzero(met & np.isnan(batch.claim))).size:
                row = self.rng.choice(rows)
                undefined[:] = [Lead(lane, setting, {slot: z[row] for slot, z in arrays.items()}, math.nan)]
            lane.met += int(np.sum(scores > UNMET))
            self.telling += int(np.sum((scores > UNMET) & batch.is_telling())) * (lane.ladder is self.ladder)
            lane.cost = self.meter.spent - before
            lane.spent += lane.cost
            return np.where((scores > 3 * TIE) & (scores < lane.noise), TIED, scores)

        size = sum(len(rows) * math.prod(slot.shape) for slot, rows in setting.layout.items())
        arrays = scattered(setting.layout, min(setting.most, max(8, _GENES // max(size, 1))), self.rng)
        self.meter.spend(150 * len(arrays) + size * 8)
        if model:
            inherit(arrays, model.arrays)
        held = self._held(arrays) if lane.turns > 2 and self.rng.random() < 0.4 else {}
        arrays = {slot: z for slot, z in arrays.items() if slot not in held}
        evolution, idle = Evolution(score, arrays, self.rng, setting.most), 0
        for step in range(4 * generations + 1 if 0 < size < _GENES / 100 else 1):
            before = evolution.height
            if step:
                self.meter.spend(400)
                evolution.step()
            for _ in range(2 if size and 0 < evolution.height < 0.01 else 0):
                evolution.step()  # a wider margin leaves room to round
            lead = Lead(lane, setting, evolution.best() | held, evolution.height)
            if lead.score > 0:
                yield lead
                # The best is often extreme, and another may be easier to confirm.
                if (
                    row := self.rng.choice(np.flatnonzero(evolution.scores > 0))
                ) != evolution.scores.argmax():
                    other = {slot: z[row] for slot, z in evolution.population().items()}
                    yield lead._replace(arrays=other | held, score=float(evolution.scores[row]))
                lane.noise = lane.noise if lead.score < NOISE else min(3 * lane.noise, 1e-6)
                break
            if not lane.best or lead.score > lane.best.score:
                lane.best = lead
            yield None
            gained = lead.score - before > 0.03 * min(abs(lead.score), abs(lead.score - UNMET))
            idle = 0 if gained else idle + 1
            if idle > (2 + generations // 4 if step < generations else 1):
                break
        yield from undefined

    def _held(self, arrays: Arrays) -> Arrays:
        """One number at a moderate value. A free search tends to slide to where the sides agree."""
        names = sorted(
            {slot.name for slot, z in arrays.items() if z[0].size == 1 and slot.purpose == "value"}
        )
        name = self.rng.choice(names) if names else None
        own = {slot: z for slot, z in arrays.items() if slot.name.partition(" ")[0] == name}
        if len(own) == len(arrays):
            return {}
        return {
            slot: self.rng.uniform(-0.7, 0.7, z.shape[1:]) * (slot.purpose != SCALE)
            for slot, z in own.items()
        }
