"""Deciding one case of a check: in floats first, then in Arb wherever floats do not settle it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from verify.claims.domain import Domain, Inputs, label
from verify.claims.numbers.balls import Balls
from verify.claims.numbers.comparison import DULL, Comparison, Outcome
from verify.claims.numbers.trial import Trial, Unsettled, running
from verify.verdicts import Case

PRECISIONS = (256, 4096)
"""Bits. The second is enough to tell log(1 + x) from x at x = 1e-300."""
BARE_BOOL = (
    "the check returned a bare bool, which has lost both sides and their errors. Compare numbers that "
    "come from its inputs or from verify.math, join comparisons with &, or return at_most(left, right)"
)


class Broken(Exception):
    """The check itself is at fault on these inputs."""

    def __init__(self, reason: str, inputs: Inputs) -> None:
        super().__init__(reason)
        self.case = Case(storable(inputs))


class Excluded(Exception):
    """The inputs do not meet the claim's hypotheses."""


def assume(condition: Any) -> None:
    """Skip the case unless the condition certainly holds."""
    if not condition:
        raise Excluded


def storable(thing: Any) -> Any:
    """Inputs as JSON can hold them."""
    if isinstance(thing, dict):
        return {str(name): storable(value) for name, value in thing.items()}
    if isinstance(thing, np.ndarray | np.generic):
        return storable(thing.tolist())
    if type(thing) in (list, tuple):
        return [storable(entry) for entry in thing]
    return (
        thing if isinstance(thing, int) or (isinstance(thing, float) and np.isfinite(thing)) else label(thing)
    )


@dataclass(frozen=True, eq=False)
class Finding:
    inputs: Inputs
    trial: Trial
    outcome: Outcome | None = None
    excluded: bool = False

    @property
    def score(self) -> float:
        return self.outcome.score if self.outcome else DULL

    @property
    def informative(self) -> bool:
        return bool(self.outcome and self.outcome.held + self.outcome.equal + self.outcome.violated)

    @property
    def violated(self) -> bool:
        return bool(self.outcome and self.outcome.violated)

    @property
    def refutes(self) -> bool:
        return self.violated and self.trial.bits > 0 and not self.trial.untracked

    def case(self) -> Case:
        assert self.outcome
        left, right = self.outcome.sides
        texts = [str(left), str(right)]
        if self.violated and isinstance(left, Balls):
            # Show enough digits for the reader to see the violation.
            with running(self.trial.bits):
                shown = ([left.digits(count), right.digits(count)] for count in (12, 20, 40, 80))
                texts = next((pair for pair in shown if pair[0] != pair[1]), texts)
        return Case(storable(self.inputs), texts[0], self.outcome.relation, texts[1], self.outcome.ratio)


def comparison_from(domain: Domain, inputs: Inputs, *, plain: bool = False) -> Comparison:
    """What the check returns or yields, as one comparison."""
    try:
        answer = domain.call(inputs, plain=plain)
        answers = (
            list(answer) if hasattr(answer, "__next__") or isinstance(answer, list | tuple) else [answer]
        )
    except (Unsettled, Excluded, UnsatisfiedAssumption):
        raise
    except Exception as error:
        raise Broken(f"the check raised {type(error).__name__}: {error}", inputs) from error
    for answer in answers:
        if isinstance(answer, bool) or (isinstance(answer, np.ndarray | np.generic) and answer.dtype == bool):
            raise Broken(BARE_BOOL, inputs)
        if not isinstance(answer, Comparison):
            kind = "nothing" if answer is None else f"a {type(answer).__name__}"
            raise Broken(f"the check returned {kind}; return a comparison such as left <= right", inputs)
    return Comparison([relation for answer in answers for relation in answer.relations])


def evaluate(domain: Domain, inputs: Inputs, bits: int = 0) -> Finding:
    with running(bits) as trial:
        try:
            outcome = comparison_from(domain, inputs).judge()
            return Finding(inputs, trial, outcome, excluded=outcome is None)
        except Unsettled:
            return Finding(inputs, trial)
        except (Excluded, UnsatisfiedAssumption):
            return Finding(inputs, trial, excluded=True)


def settle(domain: Domain, inputs: Inputs) -> Finding:
    finding = evaluate(domain, inputs)
    for bits in PRECISIONS:
        if _is_final(finding):
            break
        finding = evaluate(domain, inputs, bits)
    if finding.outcome and finding.outcome.undefined and finding.trial.undefined and not finding.violated:
        reason = f"a side is not a number, because of {finding.trial.undefined}"
        raise Broken(f"{reason}. Narrow the inputs, or add the missing hypothesis with assume()", inputs)
    return finding


def _is_final(finding: Finding) -> bool:
    outcome, trial = finding.outcome, finding.trial
    if finding.excluded:
        return True
    if outcome is None:
        return False
    if trial.bits:
        return outcome.settled or finding.violated or trial.estimated
    if outcome.violated or outcome.undefined:
        return False
    # More bits would not shrink the error that came with an estimate.
    return trial.estimated or (outcome.settled and not outcome.equal)
