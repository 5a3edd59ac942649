"""The first phase for a check with Hypothesis strategies: Hypothesis draws, and steers by the score."""

import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st

from verify.claims.domain import Candidate, CheckDomain, Inputs, unpacked
from verify.claims.judge import Broken
from verify.claims.search.draw import drawn
from verify.claims.search.tally import Tally

SHRINKS = 60
PERIOD, LONG = 4, 100
# Into a larger range Hypothesis would mix constants from whichever source files have been imported.
_SEED = st.tuples(*[st.integers(0, 96)] * 3)


class _Enough(BaseException):
    """Ends Hypothesis's shrinking after a count of cases, where it would go by the clock."""


def _with_cycles(strategy: st.SearchStrategy[Any]) -> st.SearchStrategy[Any]:
    """Hypothesis's lists are short and seldom periodic, so some of them repeat a few entries at length."""
    # Hypothesis does not document these attributes. Without them the strategy is left as it is.
    lists: Any = getattr(strategy, "wrapped_strategy", strategy)
    if type(lists).__name__ != "ListStrategy" or not {"element_strategy", "min_size", "max_size"} <= set(
        dir(lists)
    ):
        return strategy
    length = max(lists.min_size, lists.max_size if lists.max_size <= 1000 else LONG)
    if length <= 2 * PERIOD:
        return strategy
    cycles = st.lists(lists.element_strategy, min_size=2, max_size=PERIOD)
    return strategy | cycles.map(lambda cycle: [deepcopy(cycle[t % len(cycle)]) for t in range(length)])


@st.composite
def _candidates(draw: st.DrawFn, domain: CheckDomain, listed: Inputs, seed: int) -> Candidate:
    fixed = listed | unpacked(
        {name: draw(_with_cycles(strategy)) for name, strategy in domain.strategies.items()}
    )
    if domain.spaces or domain.sizes:
        return drawn(domain, fixed, np.random.default_rng([seed, *draw(_SEED)]))
    return Candidate(fixed)


def steer(tally: Tally, listed: Inputs, examples: int, seed: int) -> None:
    """Visit the cases that Hypothesis draws. It shrinks a witness, so the tally is left with a simple one."""
    faults: list[Broken] = []
    shrinks = 0

    def ends_the_search(candidate: Candidate) -> bool:
        nonlocal shrinks
        shrinks += bool(tally.witness or faults)
        if shrinks > SHRINKS:
            raise _Enough
        try:
            finding = tally.visit(replace(candidate, luck=candidate.luck or seed + tally.counts.total()))
        except Broken as fault:
            faults.append(fault)
            return True
        hypothesis.assume(not finding.excluded)
        hypothesis.target(finding.score)
        return finding.refutes

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        verbosity=hypothesis.Verbosity.quiet,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
    )
    try:
        with suppress(_Enough, hypothesis.errors.NoSuchExample, hypothesis.errors.Unsatisfiable):
            candidates = _candidates(tally.domain, listed, seed)
            hypothesis.find(candidates, ends_the_search, settings=settings, random=random.Random(seed))
    except Exception:
        # A strategy that raises makes the check a broken one, but takes nothing from what was found.
        if not (tally.witness or faults):
            raise
    if faults and not tally.witness:
        raise faults[-1]
