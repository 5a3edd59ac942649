"""Deciding one case of a check: in floats first, then in Arb wherever floats do not settle it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from verify.claims.domain import CheckDomain, Inputs, Tracked, is_rational, label, restoring
from verify.errors import VerifyError
from verify.numbers.balls import Balls
from verify.numbers.comparison import Comparison
from verify.numbers.relation import DULL, Outcome
from verify.numbers.trial import Trial, Unsettled, running, trial
from verify.verdicts import Case

PRECISIONS = (256, 4096)
"""Bits. The second is enough to tell log(1 + x) from x at x = 1e-300."""
BARE_BOOL = (
    "the check returned a bare bool, which has lost both sides and their errors. Compare numbers that "
    "come from its inputs or from verify.math, use &, | and ~ for all(), any() and not, or "
    "return at_most(left, right)"
)
STALE = (
    "an array was used after += or its like, which makes a new array here and leaves the old one unchanged. "
    "Write V = V + x, and return the new V from a helper"
)
AMBIGUOUS = (
    "`if`, `or` or `not` met a comparison of arrays that holds in some entries only. "
    "Use |, ~ or where() to go entry by entry, or else say .all() or .any()"
)


class Broken(Exception):
    """The check itself is at fault on these inputs."""

    def __init__(self, reason: str, inputs: Inputs) -> None:
        super().__init__(reason)
        self.case = Case(storable(inputs))


class _BareBool(Broken):
    pass


class Excluded(BaseException):
    """The inputs do not meet the claim's hypotheses. A check's `except Exception` lets it through."""


def assume(condition: Any) -> None:
    """Skip the case unless the condition certainly holds."""
    if not (condition.all() if isinstance(condition, Comparison | np.ndarray) else condition):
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

    def score_of(self, part: int | None) -> float:
        """The score of one of the check's comparisons, or of them all."""
        if part is None or self.violated:
            return self.score
        return self.outcome.scores[part] if self.outcome and part < len(self.outcome.scores) else DULL

    @property
    def informative(self) -> bool:
        return bool(self.outcome and self.outcome.held + self.outcome.equal + self.outcome.violated)

    @property
    def violated(self) -> bool:
        return bool(self.outcome and self.outcome.violated)

    @property
    def holds(self) -> bool:
        return bool(self.outcome and not (self.outcome.violated or self.outcome.uninformative))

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


def comparison_from(domain: CheckDomain, inputs: Inputs, tracked: Tracked) -> Comparison:
    """What the check returns or yields, as one comparison."""
    try:
        with restoring(inputs):
            answer = domain.call(inputs, tracked)
            answers = list(answer) if isinstance(answer, Iterator | list | tuple) else [answer]
    except (Unsettled, Excluded, UnsatisfiedAssumption):
        raise
    except VerifyError as error:
        raise Broken(str(error), inputs) from error
    except Exception as error:
        raise Broken(f"the check raised {type(error).__name__}: {error}", inputs) from error
    if trial().unsettled:
        raise Unsettled("the check went on past a comparison that is open")
    for answer in answers:
        if isinstance(answer, bool) or (isinstance(answer, np.ndarray | np.generic) and answer.dtype == bool):
            raise _BareBool(BARE_BOOL, inputs)
        if not isinstance(answer, Comparison):
            kind = "nothing" if answer is None else f"a {type(answer).__name__}"
            raise Broken(f"the check returned {kind}; return a comparison such as left <= right", inputs)
    return Comparison([relation for answer in answers for relation in answer.relations])


def _attempt(domain: CheckDomain, inputs: Inputs, bits: int, tracked: Tracked) -> Finding:
    with running(bits) as state:
        try:
            comparison = comparison_from(domain, inputs, tracked)
        except Unsettled:
            return Finding(inputs, state)
        except (Excluded, UnsatisfiedAssumption):
            return Finding(inputs, state, excluded=True)
        if comparison.violated and any(relation not in comparison.relations for relation in state.mixed):
            raise Broken(AMBIGUOUS, inputs)
        if comparison.violated and state.stale:
            raise Broken(STALE, inputs)
        if state.unwrapped:
            _distrust_round_floats(state)
        outcome = comparison.judge()
        return Finding(inputs, state, outcome, excluded=outcome is None)


def _distrust_round_floats(trial: Trial) -> None:
    """Cancellation and underflow leave 0.0 or 1.0, which look typed."""
    for number in trial.plain:
        if not (trial.untracked or number.ndim) and float(number).is_integer():
            trial.untracked = (
                f"{float(number)} may have been computed in plain floats (if typed, make it an int)"
            )


def evaluate(domain: CheckDomain, inputs: Inputs, bits: int = 0) -> Finding:
    """Integers arrive as they are. Where that may have cost the check its errors, they are tracked too."""
    try:
        finding = _attempt(domain, inputs, bits, "floats")
    except _BareBool:
        with suppress(Broken):
            return _attempt(domain, inputs, bits, "all")
        raise
    state = finding.trial
    doubtful = bits and finding.violated and (state.plain or state.untracked)
    if doubtful and any(map(is_rational, inputs.values())):
        with suppress(Broken):
            # An engine behind an estimate wants plain integers, and is too slow to ask twice.
            second = None if state.estimated else _attempt(domain, inputs, bits, "all")
            if second and (second.refutes or second.excluded or second.holds):
                return second
        _distrust_round_floats(state)
    return finding


def settle(domain: CheckDomain, inputs: Inputs, first: Finding | None = None) -> Finding:
    finding = first or evaluate(domain, inputs)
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
