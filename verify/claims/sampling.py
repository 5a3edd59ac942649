"""Statistical checks: expectations and probabilities of a simulation, as intervals."""

import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count, product
from typing import Any

import numpy as np

from verify.claims.domain import CheckDomain, Inputs, label
from verify.claims.intervals import mean_interval, probability_interval
from verify.claims.judge import ADVICE, PRECISIONS, Broken, Excluded, audited, comparison_from, storable
from verify.claims.search.corners import Place, inputs_at, places
from verify.claims.search.evidence import FEW
from verify.claims.settings import by_effort, current, random_stream
from verify.errors import VerifyError
from verify.numbers.audit.overflow import Overflow, flagging, watching
from verify.numbers.comparison import Comparison
from verify.numbers.formatting import significant
from verify.numbers.real import Real, estimate
from verify.numbers.trial import Unsettled, running
from verify.verdicts import Case, Evidence, Table, Verdict

FALSE_ALARM = 1e-9
ROWS = 12
"""Of the cases that a search chose, the table shows this many."""
Interval = Callable[[Any, float], tuple[float, float]]


@dataclass
class _Pass:
    """One evaluation of a statistical check."""

    serial: Iterator[int]
    extremes: tuple[float, ...] = ()
    """If given, nothing is simulated: interval i sees only the ends of its range, this share at the top."""
    drawn: dict[int, int] = field(default_factory=dict)
    """The sample size of each interval, by its serial number."""
    intervals: list[Real] = field(default_factory=list)
    known: Iterator[Real] | None = None
    """If given, nothing is simulated: these are the intervals."""


_pass: ContextVar[_Pass] = ContextVar("pass")


def _interval(
    simulate: Callable[..., Any], low: float, high: float, samples: int, interval: Interval
) -> Real:
    state = _pass.get(None)
    if state is None:
        raise VerifyError("expectation() and probability() belong in a check made with .sample()")
    if state.known:
        return next(state.known)
    low, high = float(low), float(high)
    if not (-np.inf < low < high < np.inf and samples >= 1):
        raise VerifyError("a simulation needs at least one sample and a finite range (low, high)")
    samples *= by_effort(1, 1, 10)
    number = next(state.serial)
    if state.extremes:
        shares = 1.0 * (np.arange(samples) < samples * state.extremes[len(state.drawn) % len(state.extremes)])
    else:
        shares = (_draw(simulate, random_stream(f"sample {number}"), samples, low, high) - low) / (high - low)
    state.drawn[number] = samples
    # The levels 1/(j(j+1)) of all the intervals of one check sum to at most 1.
    start, stop = interval(shares, FALSE_ALARM / (number * (number + 1)))
    state.intervals.append(
        estimate(low + (high - low) * (start + stop) / 2, (high - low) * (stop - start) / 2)
    )
    return state.intervals[-1]


def _draw(
    simulate: Callable[..., Any], rng: np.random.Generator, samples: int, low: float, high: float
) -> Any:
    parameters = inspect.signature(simulate).parameters.values()
    at_once = sum(parameter.default is parameter.empty for parameter in parameters) == 2
    untouched = _position(rng)
    with running(), flagging():
        values = np.asarray(
            simulate(rng, samples) if at_once else [simulate(rng) for _ in range(samples)], dtype=float
        )
    if values.shape != (samples,):
        raise VerifyError(f"the simulation should give {samples} numbers, not shape {values.shape}")
    rounding = 1e-12 * (high - low)
    outside = ~((low - rounding <= values) & (values <= high + rounding))
    if outside.any():
        raise VerifyError(f"the simulation gave {values[outside][0]}, outside [{low:g}, {high:g}]")
    if _position(rng) == untouched:
        raise VerifyError("the simulation never used its rng. Draw from it, or seed your generator from it")
    return np.clip(values, low, high)


def _position(rng: Any) -> tuple[Any, int]:
    return rng.bit_generator.state, rng.bit_generator.seed_seq.n_children_spawned


def expectation(simulate: Callable[..., Any], *, within: tuple[float, float], samples: int = 2000) -> Real:
    """The mean of `simulate(rng)`, or of the n independent runs that `simulate(rng, n)` returns.

    `within` must contain every value that a run can give, however unlikely.
    """
    return _interval(simulate, within[0], within[1], samples, mean_interval)


def probability(event: Callable[..., Any], *, samples: int = 20_000) -> Real:
    """The chance that `event(rng)` is true; `event(rng, n)` may return n independent outcomes."""

    def interval(outcomes: Any, level: float) -> tuple[float, float]:
        if np.any(outcomes % 1):
            raise VerifyError("an event must be true or false; use expectation() for numbers")
        return probability_interval(outcomes, level)

    return _interval(event, 0, 1, samples, interval)


def _evaluate(domain: CheckDomain, inputs: Inputs, state: _Pass) -> Comparison:
    token = _pass.set(state)
    try:
        with running() as trial, flagging():
            comparison = comparison_from(domain, inputs, tracked=False)
    except Unsettled:
        raise Broken("the check branches on an interval; join comparisons with & instead", inputs) from None
    finally:
        _pass.reset(token)
    if not state.drawn:
        raise Broken("the check calls neither expectation() nor probability(); use .check()", inputs)
    if any(np.any(number.error > 1e-9 * (1 + abs(number.value))) for number in trial.unwrapped):
        reason = "an interval lost its width through .value, float(), the math module or a NumPy array"
        raise Broken(f"{reason}; compute with verify.math", inputs)
    return comparison


def _doubt(domain: CheckDomain, inputs: Inputs, intervals: list[Real]) -> str:
    """Why a rejection may be the fault of rounding in what the intervals are compared with."""
    token = _pass.set(_Pass(count(), known=iter(intervals)))
    try:
        finding = audited(domain, inputs, PRECISIONS[0])
    finally:
        _pass.reset(token)
    if not isinstance(finding, str) and finding.refutes:
        return ""
    cause = finding if isinstance(finding, str) else finding.trial.untracked
    return f"rounding may be the cause: {cause or 'the bound is another in interval arithmetic'}. {ADVICE}"


def _could_reject(domain: CheckDomain, inputs: Inputs, first: int) -> bool:
    """Whether the most extreme samples of the same size would have rejected the claim."""
    patterns = [*product((1, 0), repeat=3), (0.5,)]
    return any(_evaluate(domain, inputs, _Pass(count(first), ends)).violated for ends in patterns)


def _shown(side: Any) -> str:
    if side.error <= 1e-9 * abs(side.value):
        return significant(side.value)
    places = 2 - int(np.floor(np.log10(side.error)))
    return "[{}, {}]".format(*(significant(round(float(end), places), 12) for end in side.bounds()))


@dataclass(frozen=True)
class _Reading:
    """What the sample of one case shows, at the entry that comes closest to a violation."""

    case: Case
    runs: int
    width: float
    rejected: bool
    doubt: str
    clear: bool
    """The intervals lie wholly on the claimed side."""
    powerless: bool
    nearness: float
    """How near the intervals come to rejecting, as a share of the sides: 0 if they just do."""

    def row(self) -> list[Any]:
        if self.powerless:
            words = "no sample of this size could have detected a violation"
        else:
            words = "clear of the bound" if self.clear else "a smaller violation could have gone unnoticed"
        sides = f"{self.case.left} {self.case.relation} {self.case.right}"
        return [label(self.case.inputs)[1:-1], self.runs, sides, f"{self.width:.2g}", words]


def _read(domain: CheckDomain, inputs: Inputs, serial: Iterator[int]) -> _Reading:
    again = state = _Pass(serial)
    comparison = _evaluate(domain, inputs, state)
    overflow = ""
    if comparison.violated:
        try:
            with watching(domain.function, inputs):
                comparison = _evaluate(domain, inputs, again := _Pass(serial))
        except Overflow as cause:
            again, overflow = state, f"its runs cannot be trusted: {cause}."
        pairs = zip(state.intervals, again.intervals, strict=False)
        if comparison.violated and any((first == second).violated for first, second in pairs):
            reason = "two streams gave intervals that do not meet, so the runs are not independent"
            raise Broken(f"{reason}. Draw everything random anew for each run", inputs)
    with running():
        outcome = comparison.judge()
    if outcome is None or outcome.undefined:
        raise Broken(
            "a side is not a number. An interval may reach 0 under a logarithm or a division", inputs
        )
    left, right = outcome.sides
    clear = not (outcome.uninformative or outcome.equal)
    apart = outcome.closest.excess.value.flat[outcome.entry]
    apart = (abs(apart) if outcome.relation == "==" else apart) - left.error - right.error
    return _Reading(
        Case(
            storable(inputs), _shown(left), outcome.relation, _shown(right), outcome.ratio if clear else None
        ),
        runs=max(state.drawn.values()),
        width=float(2 * (left.error + right.error)),
        rejected=comparison.violated,
        doubt=(overflow or _doubt(domain, inputs, again.intervals)) if comparison.violated else "",
        clear=clear,
        powerless=not _could_reject(domain, inputs, min(state.drawn)),
        nearness=float(apart / (max(abs(left.value), abs(right.value), abs(apart)) or 1)),
    )


def _readings(domain: CheckDomain) -> Iterator[_Reading | None]:
    """One for each case, or None where `assume` excludes it."""
    serial = count(1)
    for listed in domain.listed():
        scores: dict[Place, float] = {}
        seen = set()
        for place in places(len(domain.sizes) + len(domain.spaces), scores) if domain.searched else [()]:
            inputs = inputs_at(domain, listed, place)
            if (key := str(storable(inputs))) not in seen:
                seen.add(key)
                try:
                    reading = _read(domain, inputs, serial)
                except Excluded:
                    yield None
                    continue
                if not reading.powerless:
                    scores[place] = reading.nearness
                yield reading


def sample(domain: CheckDomain) -> Evidence:
    readings: list[_Reading] = []
    excluded = 0
    for reading in _readings(domain):
        if reading and reading.rejected and not reading.doubt:
            summary = (
                f"Rejected twice, on independent streams of {reading.runs:,} runs (false-alarm rate 1e-9)."
            )
            return Evidence(Verdict.REFUTED, summary, witness=reading.case)
        readings += [reading] if reading else []
        excluded += not reading
        current().progress(len(readings))
    if not readings:
        return Evidence(Verdict.UNDECIDED, "No instance was tried.", broken=True)
    if suspect := next((reading for reading in readings if reading.rejected), None):
        summary = f"The sample rejects the claim, but {suspect.doubt}"
        return Evidence(Verdict.UNDECIDED, summary, tightest=suspect.case)
    columns = ["Case", "Runs", "Sides", "Detectable violation", "Reading"]
    nearest = sorted(readings, key=lambda reading: (reading.powerless, -reading.nearness))[:ROWS]
    shown = nearest if domain.searched else readings
    caption = f"The {ROWS} cases, of {len(readings)}, that came nearest to a rejection." * (
        len(readings) > len(shown)
    )
    tables = [Table("Confidence intervals", columns, [reading.row() for reading in shown], caption)]
    telling = [reading for reading in readings if not reading.powerless]
    if not telling:
        summary = (
            "No sample of this size could have detected a violation: "
            "the bound is too near, or beyond, the end of the simulation's range."
        )
        return Evidence(Verdict.UNDECIDED, summary, exhibits=tables)
    if len(readings) < min(FEW, excluded // FEW):
        summary = (
            f"Of the cases tried, assume() excluded {excluded:,}, and hardly any remain ({len(readings)})."
        )
        return Evidence(Verdict.UNDECIDED, summary, exhibits=tables)
    tightest = max(telling, key=lambda reading: (not reading.clear, reading.case.ratio or 0, reading.width))
    summary = f"Not rejected in {len(telling)} case{'s' * (len(telling) > 1)} (false-alarm rate 1e-9). "
    if tightest.clear:
        summary += f"Every interval is clear of the bound; the tightest is {tightest.width:.2g} wide."
    else:
        summary += f"The sample could not have detected a violation much smaller than {tightest.width:.2g}."
    summary += f" assume() excluded {excluded:,} more." * bool(excluded)
    return Evidence(Verdict.SAMPLED, summary, tightest=tightest.case, exhibits=tables)
