"""The search for a witness, and for an instance of the conditions."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verify.formula.latex.printing import latex
from verify.formula.tree import Assertion
from verify.models.confirming import confirmed
from verify.models.guessing.genes import Choices
from verify.models.guessing.hunting import CLEAR, NOISE, Hunt, Lead
from verify.models.guessing.tidying import tidied
from verify.models.guessing.trials import UNUSABLE, Batch
from verify.models.meaning.arithmetic import Array
from verify.models.meaning.reals import TOO_CLOSE, Unsettled
from verify.models.meaning.unknowns import Prover
from verify.models.satisfying import instance
from verify.models.witness import Witness, of_original
from verify.models.work import Meter
from verify.optimise import Arrays

ENOUGH = 200  # telling instances, for `checked`
LEEWAY = 1_500_000
"""The steps by which a run may pass its budget to finish a batch or a confirmation."""
PROOF = 30_000  # the steps that are charged for a question to the prover


@dataclass(frozen=True)
class Findings:
    witness: Witness | None
    undefined: Witness | None
    """An instance of the conditions at which the claim has no value."""
    checked: bool
    """Enough telling instances met the conditions, and none seemed to refute the claim."""
    summary: str


class Search:
    """Each `run` goes on from where the last one stopped."""

    def __init__(
        self, assertion: Assertion, seed: int = 0, prover: Prover | None = None, meter: Meter | None = None
    ) -> None:
        self.assertion, self.seed, self.meter = assertion, seed, meter or Meter()
        self._asks, self._answers = prover, dict[Assertion, bool]()
        self._witness: Witness | None = None
        self._undefined: Witness | None = None
        self._instance: Witness | None = None
        self._doubts, self._gaps = "", 0
        self._allowed = 0.0
        self._unfinished: Lead | None = None

    def _prover(self, assertion: Assertion) -> bool:
        if assertion not in self._answers and self._asks:
            self.meter.spend(PROOF)
            self._answers[assertion] = self._asks(assertion)
        return self._answers.get(assertion, False)

    @cached_property
    def _hunt(self) -> Hunt:
        return Hunt(self.assertion, self.meter, self.seed, wants_undefined=True)

    @cached_property
    def _leads(self) -> Iterator[Lead | None]:
        return self._hunt.leads()

    def run(self, steps: float, deadline: float | None = None) -> Findings:
        self._allowed = (
            max(self._allowed, self.meter.spent) + steps if self._unfinished else self._allowed + steps
        )
        leads = self._leads
        with self.meter.allowing(steps + LEEWAY, deadline), suppress(*UNUSABLE), np.errstate(all="ignore"):
            while not self._witness and self.meter.spent < self._allowed and not self.meter.late():
                if (lead := self._unfinished or next(leads, False)) is False:
                    break
                if isinstance(lead, Lead):
                    self._follow(lead)
        hunt = self._hunt
        closed = all(lane.spent == math.inf for lane in hunt.lanes.values() if lane.met)
        enough = hunt.telling >= (1 if closed else ENOUGH)
        checked = enough and not (self._witness or self._undefined or self._doubts or self._unfinished)
        return Findings(self._witness, self._undefined, checked, self._summary())

    def _follow(self, lead: Lead) -> None:
        start, found, again = self.meter.spent, None, lead is self._unfinished
        self._unfinished = None
        try:
            found = self._confirmed(lead)
        except Unsettled as error:
            # A longer run may finish it. Where there are other candidates, it gets one more try only.
            if self.meter.spent > self.meter.limit and not (again and lead.arrays):
                self._unfinished = lead
            if lead.score > CLEAR and str(error) != TOO_CLOSE:
                self._doubts = str(error)
        if found and found.link:
            self._witness = of_original(found, lead.setting.plan.assertion, self.assertion)
        elif found and lead.setting.plan.assertion.claim == self.assertion.claim:
            self._undefined = self._undefined or found
        self._gaps += math.isnan(lead.score)
        self._hunt.wants_undefined = not self._undefined and self._gaps < 6
        lead.lane.spent += self.meter.spent - start

    def _confirmed(self, lead: Lead) -> Witness | None:
        """Made small and round if that can be confirmed, and otherwise as it was found."""
        if not lead.arrays and lead.score > NOISE:  # only the sizes are free, and they decide the cost
            lead = self._hunt.smaller(lead, LEEWAY / 6)
        found, start = None, self.meter.spent
        if lead.score > NOISE:
            with suppress(Unsettled):
                if not (found := self._judged(lead, lead.arrays, {})):
                    return None
        if found and (not lead.arrays or self.meter.spent - start > LEEWAY / 4):
            return found
        with self.meter.allowing(LEEWAY / 2), suppress(*UNUSABLE):
            small = self._hunt.smaller(lead, min(start + 50_000, LEEWAY / 6)) if found else lead

            def is_good(batch: Batch) -> Array:
                if math.isnan(small.score):
                    return (batch.shortfall == 0) & np.isnan(batch.claim)
                return batch.scores() > min(small.score / 10, 0.01)

            rounds = max(4, int(LEEWAY / 6 / (small.lane.cost + 1)))
            tidy = self._judged(small, *tidied(small.setting, small.arrays, is_good, rounds))
            found = tidy if tidy and (tidy.link or not found) else found
        return found or self._judged(lead, lead.arrays, {})

    def _judged(self, lead: Lead, arrays: Arrays, pins: Choices) -> Witness | None:
        return confirmed(lead.setting, arrays, pins, self._prover)

    def _summary(self) -> str:
        hunt = self._hunt
        if not hunt.met:
            reason = f": {hunt.obstacle}" if hunt.obstacle else ""
            return f"The search found no instance of the conditions to test{reason}."
        reached: dict[str, int] = {}
        for name, size in (pair for lane in hunt.lanes.values() if lane.met for pair in lane.sizes):
            reached[name] = max(size, reached.get(name, size))
        ranges = [f"${latex(self.assertion.symbols[name])}$ up to {size:,}" for name, size in reached.items()]
        scope = f"{hunt.met:,} instance{'s' * (hunt.met > 1)} of the conditions"
        scope += f", with {' and '.join(ranges)}" if ranges else ""
        if self._doubts:
            return f"Among {scope}, some seemed to be counterexamples, but {self._doubts}."
        return f"No counterexample among {scope}."

    def instance(self, steps: float = 1_000_000, deadline: float | None = None) -> Witness | None:
        """A confirmed instance of the conditions."""
        start = self.meter.spent
        with (
            self.meter.allowing(steps + LEEWAY / 5, deadline),
            suppress(*UNUSABLE),
            np.errstate(all="ignore"),
        ):
            self._instance = self._instance or instance(
                self.assertion.conditions, self.meter, steps, self.seed, self._prover
            )
        self._allowed += self.meter.spent - start
        return self._instance
