"""What is known of the best constant in a claim."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.numbers.formatting import exactly


@dataclass(frozen=True)
class Sharpened:
    """The claim is proved at `holds_at` and refuted at `fails_at`; an end that is not certified is None."""

    constant: str
    holds_at: Fraction | None = None
    fails_at: Fraction | None = None
    larger_is_safer: bool | None = None
    fails_beyond: str = ""  # the other values at which the claim is certified to fail, in words
    estimate: Fraction | None = None  # the value nearest `fails_at` at which no counterexample was found
    unbounded: str = ""  # the direction in which every constant fails
    reason: str = ""
    undefined_at: Fraction | None = None  # in place of `fails_at`, if the claim only loses its meaning there
    exact: bool = False  # the claim fails at every value beyond `holds_at`
    reading: str = ""  # the claim and its conditions, as they were understood

    @property
    def _unsafe(self) -> Fraction | None:
        return self.holds_at if self.exact else self.undefined_at if self.fails_at is None else self.fails_at

    @property
    def lower(self) -> Fraction | None:
        return {True: self._unsafe, False: self.holds_at, None: None}[self.larger_is_safer]

    @property
    def upper(self) -> Fraction | None:
        return {True: self.holds_at, False: self._unsafe, None: None}[self.larger_is_safer]

    @property
    def certified(self) -> tuple[str, ...]:
        return tuple(name for name in ("lower", "upper") if getattr(self, name) is not None)

    def __str__(self) -> str:
        c, beyond = self.constant, self.fails_beyond
        if self.unbounded:
            return f"No {beyond} works: the claim fails {self.unbounded}."
        proved = "" if self.holds_at is None else f"is proved at {c} = {exactly(self.holds_at)}"
        fails = "" if self.fails_at is None else f"fails at {c} = {exactly(self.fails_at)}"
        fails += f" and for every {beyond}" * bool(beyond)
        if self.undefined_at is not None:
            fails = f"is undefined somewhere at {c} = {exactly(self.undefined_at)}"
        if not (proved or fails):
            return f"Nothing is certified about {c}: {self.reason}."
        if self.lower is None or self.upper is None:
            return f"Only one end is certified: the claim {proved or fails}; {self.reason}."
        if self.lower == self.upper:
            return f"The best {c} is {exactly(self.lower)}: the claim {proved}, and fails for every {beyond}."
        subject = f"The best {c}" if beyond else f"A threshold of {c}"
        enclosure = f"[{exactly(self.lower)}, {exactly(self.upper)}]"
        return f"{subject} lies in {enclosure}: the claim {proved}, and {fails}."

    def as_json(self) -> dict[str, Any]:
        keys = ("lower", "upper", "holds_at", "fails_at", "undefined_at", "estimate")
        numbers = {key: getattr(self, key) for key in keys}
        exact = {key: None if value is None else str(value) for key, value in numbers.items()}
        rest = {"certified": self.certified, "unbounded": self.unbounded or None, "summary": str(self)}
        return {"constant": self.constant, **exact, **rest, "reading": self.reading}


def between(a: Fraction, b: Fraction) -> Fraction:
    """A short decimal near the middle, on a logarithmic scale if the two are far apart."""
    low, high = sorted((a, b))
    if low < 0:
        return Fraction(0) if high > 0 else -between(-high, -low)
    if low == 0:
        return high / 1000
    if high > 100 * low:
        return low * Fraction(10) ** max(1, (len(str(high // low)) - 1) // 2)
    unit = Fraction(10) ** len(str(high // 1))
    while unit > (high - low) / 3:
        unit /= 10
    return round((low + high) / 2 / unit) * unit
