"""Quick looks in floats. They guide, and never decide."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.formula.tree import Assertion, Node
from verify.models.confirming import confirmed
from verify.models.guessing.genes import SCALE, Genes, Recipe, shape_of
from verify.models.guessing.hunting import CLEAR, Hunt, Lead
from verify.models.guessing.ladder import Ladder
from verify.models.guessing.plan import Plan
from verify.models.guessing.trials import UNUSABLE, Batch, Setting
from verify.models.meaning.arithmetic import Array
from verify.models.meaning.reals import TOO_CLOSE, Unsettled
from verify.models.meaning.restating import variants
from verify.models.work import Meter
from verify.optimise import Evolution

_ROUND = 40_000  # steps; a round that finds instances seldom takes a tenth of them
_QUESTIONS = 300_000  # the steps for all that is asked of the samples, each of which keeps its values
SLACK = 1e-7  # a relative margin that rounding may explain


def looks_false(
    assertion: Assertion, steps: float = 20_000, seed: int = 0, meter: Meter | None = None
) -> bool | None:
    """None says that no candidate met the conditions."""
    meter = meter or Meter(frugal=True)
    hunt = Hunt(assertion, meter, seed)
    with meter.allowing(3 * steps + 20_000), suppress(*UNUSABLE), np.errstate(all="ignore"):
        for lead in hunt.leads():
            if lead and _stands(lead):
                return True
            if meter.spent > steps:
                break
    return False if hunt.met else None


def _stands(lead: Lead) -> bool:
    """Whether rounding does not explain it."""
    try:
        found = confirmed(lead.setting, lead.arrays, {}, None)
    except Unsettled as error:
        return lead.score > CLEAR and str(error) != TOO_CLOSE
    return found is not None


@dataclass
class Samples:
    """Instances of the conditions that have the same sizes."""

    _batch: Batch
    _rows: Array

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def sizes(self) -> dict[str, int]:
        return self._batch.builder.model.sizes

    def holds(self, truth: Node) -> Array:
        """For each instance, whether it holds up to rounding. False where it has no value."""
        with suppress(*UNUSABLE):
            margins = self._batch.margins(truth)[self._rows]
            return (margins > 0) | ((margins > -SLACK) & (margins < -1e-100))
        return np.zeros(len(self), bool)

    def values(self, node: Node) -> Array:
        """Of a number that is not random, for each instance. NaN where it has no value."""
        with suppress(*UNUSABLE), np.errstate(all="ignore"):
            x = self._batch.builder.model.value(node, {})
            if x.size == x.shape[-1]:
                return np.broadcast_to(x.ravel(), self._batch.count)[self._rows]
        return np.full(len(self), np.nan)


def samples(
    assertion: Assertion, rounds: int = 4, seed: int = 0, count: int = 24, meter: Meter | None = None
) -> Iterator[Samples]:
    """Up to `rounds` batches of generic instances of the conditions."""
    meter = meter or Meter(frugal=True)
    rng, plan = np.random.default_rng(seed), Plan(variants(assertion)[0])
    sizes = Ladder(plan, meter, rng).generic()
    wasted = 0.0
    for turn in range(rounds if sizes is not None else 0):
        sets, odd = ("box", "ball", "finite")[turn % 3], bool(turn % 2)
        recipe = Recipe(sizes or (), knots=(1, 0, 2)[turn % 3], outcomes=2 + odd, sets=sets, layered=not odd)
        found, start = None, meter.spent
        with meter.allowing(_ROUND), suppress(*UNUSABLE), np.errstate(all="ignore"):
            with meter.allowing(_ROUND / 3):  # one candidate, where many are to follow
                setting = Setting(plan, recipe, meter)
            found = _sampled(setting, count, rng)
        if found:
            meter.limit = meter.spent + _QUESTIONS
            yield found
        elif (wasted := wasted + meter.spent - start) > _ROUND / 2 and turn:
            return


def _sampled(setting: Setting, count: int, rng: np.random.Generator) -> Samples:
    def drawn(count: int) -> dict[Any, Array]:
        widths = {slot: 0.45 if slot.purpose == SCALE else 1 for slot in setting.layout}
        return {
            slot: rng.uniform(-w, w, (count, *shape_of(setting.layout, slot))) for slot, w in widths.items()
        }

    def sampled(arrays: dict[Any, Array], count: int) -> Samples:
        batch = setting.batch_of(Genes(setting.layout, arrays, rng=rng, count=count), count)
        return Samples(batch, np.flatnonzero(batch.shortfall == 0)[:most])

    most, stalls = count, 0
    found = sampled(drawn(3 * count), 3 * count)
    if len(found) >= 3 or not setting.layout:
        return found
    with suppress(*UNUSABLE):
        evolution = Evolution(lambda arrays: -setting.batch(arrays).shortfall, drawn(4 * count), rng)
        for _ in range(6):
            height = evolution.height
            if np.sum(evolution.scores == 0) >= count / 3:
                break
            evolution.step()
            if (stalls := stalls + (evolution.height < 0.95 * height)) == 2:
                break
        if evolution.height == 0:
            found = sampled(evolution.population(), len(evolution.points))
    return found
