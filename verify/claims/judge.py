"""Deciding one case of a check: in floats first, then in Arb wherever floats do not settle it."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from verify.claims.domain import CheckDomain, Inputs, label, snapshot
from verify.claims.lists import AS_ARRAY
from verify.claims.settings import rewind
from verify.errors import VerifyError
from verify.numbers.audit import auditing
from verify.numbers.audit.reach import Abandoned
from verify.numbers.balls import Balls
from verify.numbers.comparison import Comparison
from verify.numbers.formatting import apart, significant
from verify.numbers.relation import DULL, Outcome
from verify.numbers.trial import Trial, Unsettled, running, trial
from verify.verdicts import Case

PRECISIONS = (256, 4096)
"""Bits. The second is enough to tell log(1 + x) from x at x = 1e-300."""
OPERATIONS = {True: 2_000_000, False: 20_000}
"""The most that an audit may do: for a violation, and to see whether a case that holds has plain floats."""
ADVICE = "To settle it, compute that number with verify.math, or vouch for it with exact() or estimate()."
BARE_BOOL = (
    "the check returned a bare bool, which has lost both sides and their errors. Compare numbers that "
    "come from its inputs or from verify.math, use &, | and ~ for all(), any() and not, or "
    "return at_most(left, right)"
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
        return bool(self.violated and self.trial.bits and self.trial.audit and not self.trial.untracked)

    def case(self) -> Case:
        assert self.outcome
        left, right = self.outcome.sides
        texts = (
            (str(left), str(right)) if self.violated else (significant(left.value), significant(right.value))
        )
        if isinstance(left, Balls):
            # Show enough digits for the reader to see a violation.
            balls = left.balls.item(), right.balls.item()
            texts = apart(*balls) if self.violated else (significant(balls[0]), significant(balls[1]))
        return Case(storable(self.inputs), texts[0], self.outcome.relation, texts[1], self.outcome.ratio)


def _answers(answer: Any) -> Iterator[Any]:
    if isinstance(answer, Generator):
        returned = yield from answer
        yield from () if returned is None else _answers(returned)
    else:
        yield from answer if isinstance(answer, Iterator | list | tuple) else [answer]


def comparison_from(domain: CheckDomain, inputs: Inputs, *, tracked: bool = True) -> Comparison:
    """What the check returns or yields, as one comparison."""
    rewind()
    undo = list(snapshot(tuple(inputs.values())))
    try:
        answers = list(_answers(domain.call(inputs, tracked=tracked)))
    except (Unsettled, Excluded, UnsatisfiedAssumption):
        raise
    except VerifyError as error:
        raise Broken(str(error), inputs) from error
    except Exception as error:
        raise Broken(f"the check raised {type(error).__name__}: {error}", inputs) from error
    finally:
        for step in undo:
            step()
    if trial().unsettled:
        raise Unsettled("the check went on past a comparison that is open")
    for answer in answers:
        if isinstance(answer, bool) or (isinstance(answer, np.ndarray | np.generic) and answer.dtype == bool):
            raise _BareBool(BARE_BOOL, inputs)
        if not isinstance(answer, Comparison):
            kind = "nothing" if answer is None else f"a {type(answer).__name__}"
            raise Broken(f"the check returned {kind}; return a comparison such as left <= right", inputs)
    return Comparison([relation for answer in answers for relation in answer.relations])


def _attempt(domain: CheckDomain, inputs: Inputs, run: AbstractContextManager[Trial]) -> Finding:
    with run as state:
        try:
            comparison = comparison_from(domain, inputs)
        except Unsettled:
            return Finding(inputs, state)
        except (Excluded, UnsatisfiedAssumption):
            return Finding(inputs, state, excluded=True)
        if comparison.violated and any(relation not in comparison.relations for relation in state.mixed):
            raise Broken(AMBIGUOUS, inputs)
        if state.audit:
            state.doubt(comparison.doubt)
        outcome = comparison.judge()
        return Finding(inputs, state, outcome, excluded=outcome is None)


def _as_written(domain: CheckDomain, inputs: Inputs, bits: int) -> Finding:
    try:
        return _attempt(domain, inputs, running(bits))
    except _BareBool:
        # It compares plain numbers, as 2**n >= n*n does. Only an audit sees both sides.
        with suppress(Broken, Abandoned):
            return _attempt(domain, inputs, auditing(bits, claims=True))
        raise


def audited(domain: CheckDomain, inputs: Inputs, bits: int, budget: int = OPERATIONS[True]) -> Finding | str:
    """A case with every number accounted for, or why it cannot be run so."""
    try:
        for fractions in (False, True):
            finding = _attempt(domain, inputs, auditing(bits, budget=budget, fractions=fractions))
            if finding.outcome or finding.excluded:
                return finding
        obstacle = "it branches on a tie that rounding decided"
    except Broken as broken:
        obstacle = str(broken)
    except Abandoned:
        obstacle = "it does too much arithmetic, or depends on the type of a number"
    return f"the check could not be repeated with every number tracked, as {obstacle}"


def _may_hold_of_lists(domain: CheckDomain, finding: Finding) -> bool:
    """Whether the case makes sense, and is no violation, if `+` and `*` join and repeat a listed list."""
    try:
        outcome = _attempt(domain, finding.inputs, running(finding.trial.bits, joining=True)).outcome
    except Broken:
        return False
    return not (outcome and (outcome.violated or outcome.undefined))


def _confirmed(domain: CheckDomain, finding: Finding) -> Finding:
    """An audit has the last word, if one can be made."""
    state = finding.trial
    if state.audit or not finding.outcome or (state.estimated and not finding.violated):
        return finding
    audit = audited(domain, finding.inputs, state.bits, OPERATIONS[finding.violated])
    if isinstance(audit, Finding):
        if audit.violated and state.ambiguous and _may_hold_of_lists(domain, finding):
            raise Broken(AS_ARRAY, finding.inputs)
        return audit
    if finding.violated:
        state.untracked = audit
    return finding


def evaluate(domain: CheckDomain, inputs: Inputs, bits: int = 0) -> Finding:
    """In floats, or else in Arb and under audit."""
    finding = _as_written(domain, inputs, bits)
    return _confirmed(domain, finding) if bits else finding


def refined(domain: CheckDomain, inputs: Inputs, bits: int) -> Finding:
    """In Arb. An audit costs more than the case itself, so only a violation gets one."""
    finding = _as_written(domain, inputs, bits)
    return _confirmed(domain, finding) if finding.violated else finding


def settle(domain: CheckDomain, inputs: Inputs, first: Finding | None = None) -> Finding:
    finding = first or evaluate(domain, inputs)
    for bits in PRECISIONS:
        if _is_final(finding):
            break
        finding = refined(domain, inputs, bits)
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
