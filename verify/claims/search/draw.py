"""The Hypothesis phase: varied cases, steered towards the tightest.

Only small integers are drawn for spaces and sizes. Hypothesis mixes larger constants from imported source
files into its draws, so one seed would give other cases after an unrelated import.
"""

import math
from contextlib import suppress
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st

from verify.claims.domain import Candidate, CheckDomain, Inputs, unpacked
from verify.claims.search.tally import Refuted, Tally
from verify.claims.settings import derived_seed

GRID = 48
KNOTS = 6
SHRINKS = 60
_COORDINATE = st.integers(-GRID, GRID)
_CHOICE = st.integers(0, 96)


class _Enough(BaseException):
    """Ends Hypothesis's shrinking after a count of cases, where it would go by the clock."""


def _coordinates(draw: st.DrawFn, shape: tuple[int, ...]) -> Any:
    """A few drawn values, laid out as a ramp, steps or a cycle, with or without noise."""
    count = math.prod(shape)
    knots = np.array([draw(_COORDINATE) for _ in range(min(count, KNOTS))]) / GRID
    if count <= KNOTS:
        z = knots
    else:
        knots = knots[: 1 + draw(st.integers(0, KNOTS - 1))]
        place = np.linspace(0, len(knots) - 1, count)
        ramp = np.interp(place, np.arange(len(knots)), knots)
        z = (ramp, knots[place.round().astype(int)], np.resize(knots, count))[draw(st.integers(0, 2))]
    noise = (0, 0.02, 0.3, 0.8, 1.5)[draw(st.integers(0, 4))]
    if noise:
        z = z + noise * np.random.default_rng([draw(_CHOICE), draw(_CHOICE)]).uniform(-1, 1, count)
    return np.clip(z, -1, 1).reshape(shape)


@st.composite
def _points(draw: st.DrawFn, domain: CheckDomain, listed: Inputs) -> Candidate:
    fixed = listed | unpacked({name: draw(strategy) for name, strategy in domain.strategies.items()})
    for name, sizes in domain.sizes.items():
        # Mostly small sizes, which are cheap; the climb visits the large ones.
        fixed[name] = sizes.values[round(len(sizes.values) ** (draw(_CHOICE) / 96) ** 1.5) - 1]
    return Candidate(fixed, {name: _coordinates(draw, domain.shape(name, fixed)) for name in domain.spaces})


def explore(tally: Tally, examples: int) -> None:
    """Every combination of listed inputs gets its share of the examples."""
    rows = list(tally.domain.listed())
    for index, listed in enumerate(rows):
        _explore(tally, listed, max(4, examples // len(rows)), derived_seed(f"draw {index}"))


def _explore(tally: Tally, listed: Inputs, examples: int, seed: int) -> None:
    failures: list[Exception] = []
    shrinks = 0

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
    )
    @hypothesis.given(_points(tally.domain, listed))
    def attack(point: Candidate) -> None:
        nonlocal shrinks
        shrinks += bool(failures)
        if shrinks > SHRINKS:
            raise _Enough
        try:
            finding = tally.visit(point)
        except Exception as failure:
            failures.append(failure)
            raise AssertionError from None
        hypothesis.assume(not finding.excluded)
        hypothesis.target(finding.score)

    with suppress(AssertionError, _Enough, hypothesis.errors.Unsatisfiable, hypothesis.errors.Flaky):
        attack()
    if failures:
        witnesses = [failure for failure in failures if isinstance(failure, Refuted)]
        raise (witnesses or failures)[-1]
