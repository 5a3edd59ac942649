"""The best constant of a statement beyond numbers: witnesses close in on it, and a proof bounds it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from verify.errors import VerifyError
from verify.formula.tree import Assertion, number, substituted
from verify.models import Search
from verify.numbers.formatting import exactly
from verify.prover.reasoning import argue
from verify.prover.sharpened import Sharpened, between
from verify.prover.weighing import FIRST_ARGUMENT, holds
from verify.prover.work import Exhausted, deadline, spend

PROBES = [*map(Fraction, ("1", "4", "1/4", "0", "32", "1/32", "-1", "1000", "1/1000", "-1000"))]
GLANCE, LOOK = 150_000, 1_000_000  # steps of one search
DIGITS = 3


def bracketed(assertion: Assertion, constant: str) -> Sharpened:
    """Works within the caller's budget. Nothing is claimed of values that were not tried."""
    if assertion.symbols[constant].declared.whole:
        raise VerifyError(f"the constant must be a real number, and {constant} is an integer")
    known = [Sharpened(constant, reason="the work ran out")]
    with suppress(Exhausted):
        for best in _Bracket(assertion, constant).progress():
            known.append(best)
    return known[-1]


class _Bracket:
    def __init__(self, assertion: Assertion, constant: str) -> None:
        self.assertion, self.constant = assertion, constant

    def at(self, value: Fraction) -> Assertion:
        formulas = (self.assertion.claim, *self.assertion.conditions)
        claim, *conditions = (substituted(node, {self.constant: number(value)}) for node in formulas)
        return Assertion(claim, tuple(conditions))

    def fails(self, value: Fraction, steps: int) -> bool | None:
        """None if the search can say nothing there."""
        search = Search(self.at(value), prover=holds)
        found = search.run(steps, deadline())
        spend(int(search.meter.spent))
        return True if found.witness else False if found.checked else None

    def is_proved(self, value: Fraction) -> bool:
        assertion = self.at(value)
        return argue(assertion, FIRST_ARGUMENT).proved and bool(Search(assertion, prover=holds).instance())

    def straddle(self, seen: dict[Fraction, bool]) -> tuple[Fraction, Fraction] | None:
        """A value that fails, and a neighbour at which no witness was found."""
        for value in PROBES:
            if (fails := self.fails(value, GLANCE)) is not None:
                seen[value] = fails
            for a, b in pairwise(sorted(seen)):
                if seen[a] != seen[b]:
                    return (a, b) if seen[a] else (b, a)
        return None

    def progress(self) -> Iterator[Sharpened]:
        """Each is true, and says more than the one before."""
        if not (ends := self.straddle(seen := dict[Fraction, bool]())):
            bad = max((value for value in seen if seen[value]), key=abs, default=None)
            reason = "no counterexample was found" if bad is None else "every value that was tried fails"
            yield Sharpened(self.constant, fails_at=bad, reason=reason)
            return
        best = Sharpened(self.constant, None, ends[0], ends[1] > ends[0], reason="the work ran out")
        yield best
        bad, good = ends
        for steps, halvings in ((GLANCE, 14), (LOOK, 6)):
            for _ in range(halvings):
                if abs(bad - good) > max(abs(bad), abs(good), Fraction(1, 100)) / 10**DIGITS:
                    middle = between(bad, good)
                    bad, good = (middle, good) if self.fails(middle, steps) else (bad, middle)
                    yield (best := replace(best, fails_at=bad, estimate=good))
            if best.holds_at is None:
                reason = f"no counterexample and no proof was found at {self.constant} = {exactly(good)}"
                yield (best := replace(best, reason=reason))
                yield (best := replace(best, holds_at=next(filter(self.is_proved, _beyond(bad, good)), None)))
            # A longer search may reach further than the short one did.
            good = _beyond(bad, good)[-1] if best.holds_at is None else best.holds_at


def _beyond(bad: Fraction, good: Fraction) -> list[Fraction]:
    """The next round numbers on the safe side, ever rounder."""
    sign, size = (1 if good > bad else -1), max(abs(bad), abs(good))
    scale = Fraction(10) ** math.floor(math.log10(size))
    units = [scale * Fraction(unit) for unit in ("1/100", "1/12", "1/4", "1", "2", "4", "10")]
    return sorted({sign * (sign * bad // unit + 1) * unit for unit in units}, reverse=sign < 0)
