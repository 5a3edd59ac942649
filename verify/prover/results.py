"""The answer to one question."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from flint import arb

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import Singular, constant_sign, value
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.meaning import Point, exact_sign
from verify.prover.kernel.terms import Rejected, Term
from verify.prover.printing import shown
from verify.prover.work import precision


@dataclass(frozen=True)
class Result:
    """Each value of `witness` is a Fraction, or, if it is irrational, its formula as text."""

    verdict: Literal["proved", "refuted", "undecided"]
    witness: dict[str, Fraction | str] | None = None
    sides: tuple[str, str] | None = None
    outline: list[str] = field(default_factory=list)
    reason: str = ""
    undefined_at: dict[str, Fraction | str] | None = None
    explain: Callable[[], list[str]] = field(default=list, repr=False, compare=False)
    reading: str = ""  # the claim and its conditions, as they were understood
    point: Point = field(default_factory=dict, repr=False, compare=False)  # either of the above, as terms

    def __str__(self) -> str:
        lines = self.outline or [self.reason]
        return "\n".join([self.verdict, *[f"  {line}" for line in lines]])

    def __bool__(self) -> bool:
        raise TypeError('a result has three possible verdicts: compare .verdict with "proved"')

    def as_json(self) -> dict[str, Any]:
        points = {"witness": self.witness, "undefined_at": self.undefined_at}
        exact = {key: None if p is None else {x: str(v) for x, v in p.items()} for key, p in points.items()}
        return {
            "verdict": self.verdict,
            **exact,
            "sides": self.sides,
            "outline": self.outline,
            "reason": self.reason,
            "reading": self.reading,
        }


def exported(point: Point) -> dict[str, Fraction | str]:
    return {
        x: shown(v) if (q := v.rational) is None else Fraction(int(q.p), int(q.q)) for x, v in point.items()
    }


def located(point: Point) -> str:
    return (
        "at " + ", ".join(f"{x} = {_short(v)}" for x, v in sorted(point.items())) if point else "as it stands"
    )


def _short(term: Term) -> str:
    """A decimal, if that is exact and shorter than the fraction."""
    text, q = shown(term), term.rational
    if q is not None and q.q >= 100 and 10**60 % q.q == 0:
        digits = f"{abs(int(q.p)) * 10**60 // int(q.q):061d}"
        decimal = "-" * (q < 0) + f"{digits[:-60]}.{digits[-60:]}".rstrip("0")
        return min(decimal, text.replace("1/1e", "1e-") if abs(q.p) == 1 else text, key=len)
    return text.replace("1/1e", "1e-") if q is not None and abs(q.p) == 1 else text


def decimals(left: Term, right: Term) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart, up to 60."""
    texts = shown(left), shown(right)
    far = constant_sign(left - right, (128, 8000)) is None and exact_sign(left - right)
    with precision(120_000 if far else 8000):
        try:
            balls = [value(side, {}) for side in (left, right)]
        except Singular:
            return texts
        gap = balls[0] - balls[1]
        if gap.contains(0):  # the normal form cancels what the sides share
            with contextlib.suppress(Rejected):
                gap = value(normal(left - right, Domain()), {})
        for digits in (6, 10, 15, 20, 30, 45, 60):
            texts = _decimal(balls[0], digits), _decimal(balls[1], digits)
            if texts[0] != texts[1] or gap.contains(0):
                return texts
        return f"{_decimal(balls[1], 6)} {'+' if gap > 0 else '-'} {_decimal(abs(gap), 6)}", _decimal(
            balls[1], 6
        )


def _decimal(ball: arb, digits: int) -> str:
    if not abs(ball) > 0:
        return "0"
    mantissa, e, exponent = str(ball.mid().str(digits, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
