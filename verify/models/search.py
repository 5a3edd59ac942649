"""The search for a witness, and for an instance of the conditions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from verify.formula.latex.printing import latex
from verify.formula.tree import TRUE, Assertion
from verify.models.confirming import confirmed
from verify.models.guessing.hunting import CLEAR, NOISE, Hunt, Lead
from verify.models.guessing.plan import Plan
from verify.models.guessing.tidying import tidied
from verify.models.guessing.trials import UNUSABLE, Batch
from verify.models.meaning.arithmetic import Array
from verify.models.meaning.reals import TOO_CLOSE, Unsettled
from verify.models.meaning.unknowns import Prover
from verify.models.witness import Witness
from verify.models.work import Meter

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

    def __init__(self, assertion: Assertion, seed: int = 0, prover: Prover | None = None) -> None:
        self.assertion, self.seed, self.meter = assertion, seed, Meter()
        self._asks, self._answers = prover, dict[Assertion, bool]()
        self._witness: Witness | None = None
        self._undefined: Witness | None = None
        self._instance: Witness | None = None
        self._doubts, self._gaps = "", 0
        self._allowed = 0.0

    def _prover(self, assertion: Assertion) -> bool:
        if assertion not in self._answers and self._asks:
            self.meter.spend(PROOF)
            self._answers[assertion] = self._asks(assertion)
        return self._answers.get(assertion, False)

    @cached_property
    def _hunt(self) -> Hunt:
        return Hunt(Plan(self.assertion), self.meter, self.seed)

    @cached_property
    def _leads(self) -> Iterator[Lead | None]:
        return self._hunt.leads()

    def run(self, steps: float, deadline: float | None = None) -> Findings:
        self._allowed += steps
        leads = self._leads
        with self.meter.allowing(steps + LEEWAY, deadline), suppress(*UNUSABLE), np.errstate(all="ignore"):
            while not self._witness and self.meter.spent < self._allowed and not self.meter.late():
                if (lead := next(leads, False)) is False:
                    break
                if isinstance(lead, Lead):
                    self._follow(lead)
        hunt = self._hunt
        checked = hunt.telling >= (
            ENOUGH if any(lane.best and lane.best.arrays for lane in hunt.lanes.values()) else 1
        ) and not (self._witness or self._undefined or self._doubts)
        return Findings(self._witness, self._undefined, checked, self._summary())

    def _follow(self, lead: Lead) -> None:
        lane, start = self._hunt.lanes[lead.setting.recipe.sizes], self.meter.spent
        try:
            found = self._confirmed(lead, lane.cost)
        except Unsettled as error:
            found = None
            if lead.score > CLEAR and str(error) != TOO_CLOSE:
                self._doubts = str(error)
        if found and found.link:
            self._witness = found
        elif found:
            self._undefined = self._undefined or found
        self._gaps += bool(np.isnan(lead.score))
        self._hunt.wants_undefined = not self._undefined and self._gaps < 6
        lane.spent += self.meter.spent - start

    def _confirmed(self, lead: Lead, cost: float) -> Witness | None:
        """Rounded if that can be confirmed, and otherwise as it was found."""

        def is_good(batch: Batch) -> Array:
            if np.isnan(lead.score):
                return (batch.shortfall == 0) & np.isnan(batch.claim)
            return batch.scores() > min(lead.score / 10, 0.01)

        found = None
        if lead.score > NOISE:
            with suppress(Unsettled):
                if not (found := confirmed(lead.setting, lead.arrays, {}, self._prover, refuting=True)):
                    return None
        with suppress(*UNUSABLE):
            arrays, pins = tidied(lead.setting, lead.arrays, is_good, max(4, int(400_000 / (cost + 1))))
            tidy = confirmed(lead.setting, arrays, pins, self._prover, refuting=True)
            found = tidy if tidy and (tidy.link or not found) else found
        return found or confirmed(lead.setting, lead.arrays, {}, self._prover, refuting=True)

    def _summary(self) -> str:
        hunt = self._hunt
        if not hunt.met:
            reason = f": {hunt.obstacle}" if hunt.obstacle else ""
            return f"The search found no instance of the conditions to test{reason}."
        reached = [dict(lane.sizes) for lane in hunt.lanes.values() if lane.met]
        ranges = [
            f"${latex(self.assertion.symbols[name])}$ up to {max(sizes[name] for sizes in reached):,}"
            for name in hunt.plan.sizes
            if reached
        ]
        scope = f"{hunt.met:,} instance{'s' * (hunt.met > 1)} of the conditions" + (
            f", with {' and '.join(ranges)}" if ranges else ""
        )
        if self._doubts:
            return f"Among {scope}, some seemed to be counterexamples, but {self._doubts}."
        return f"No counterexample among {scope}."

    def instance(self, steps: float = 1_000_000, deadline: float | None = None) -> Witness | None:
        """A confirmed instance of the conditions."""
        if self._instance is None:
            with (
                self.meter.allowing(steps + LEEWAY / 5, deadline),
                suppress(*UNUSABLE),
                np.errstate(all="ignore"),
            ):
                start = self.meter.spent
                try:
                    self._instance = self._satisfied(replace(self.assertion, claim=TRUE), start + steps)
                finally:
                    self._allowed += self.meter.spent - start
        return self._instance

    def _satisfied(self, assertion: Assertion, limit: float) -> Witness | None:
        hunt = Hunt(Plan(replace(assertion, claim=replace(TRUE, kind="any"))), self.meter, self.seed)
        for lead in hunt.leads():
            if lead:
                with suppress(*UNUSABLE):
                    if found := confirmed(lead.setting, lead.arrays, {}, self._prover, refuting=False):
                        return found
                with suppress(*UNUSABLE):
                    arrays, pins = tidied(lead.setting, lead.arrays, lambda batch: batch.shortfall == 0, 40)
                    if found := confirmed(lead.setting, arrays, pins, self._prover, refuting=False):
                        return found
            if self.meter.spent > limit:
                break
        return None
