"""The answer to one question."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from verify.formula.tree import Node
from verify.numbers.formatting import apart, exactly, significant
from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import Singular, constant_sign, value
from verify.prover.kernel.constants import exact_sign
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.meaning import Point
from verify.prover.kernel.terms import Rejected, Term
from verify.prover.printing import shown
from verify.prover.work import precision


@dataclass(frozen=True)
class Result:
    """A number in `witness` is a Fraction, or its formula as text. Sequences and vectors are lists."""

    verdict: Literal["proved", "refuted", "undecided"]
    witness: dict[str, Any] | None = None
    sides: tuple[str, str] | None = None
    outline: list[str] = field(default_factory=list)
    reason: str = ""
    undefined_at: dict[str, Any] | None = None
    explain: Callable[[], list[str]] = field(default=list, repr=False, compare=False)
    reading: str = ""  # the claim and its conditions, as they were understood
    point: Point = field(default_factory=dict, repr=False, compare=False)  # either of the above, as terms
    searched: str = ""  # of an undecided statement: the range in which the search found no counterexample
    used: tuple[Node, ...] = field(default=(), repr=False, compare=False)  # the lemmas that a proof needed

    def __str__(self) -> str:
        lines = self.outline or [self.reason]
        return "\n".join([self.verdict, *[f"  {line}" for line in lines]])

    def __bool__(self) -> bool:
        raise TypeError('a result has three possible verdicts: compare .verdict with "proved"')

    def as_json(self) -> dict[str, Any]:
        points = {"witness": self.witness, "undefined_at": self.undefined_at}
        exact = {
            key: None if p is None else {x: as_text(v) for x, v in p.items()} for key, p in points.items()
        }
        return {
            "verdict": self.verdict,
            **exact,
            "sides": self.sides,
            "outline": self.outline,
            "reason": self.reason,
            "reading": self.reading,
        }


def as_text(value: Any) -> Any:
    return [as_text(part) for part in value] if isinstance(value, list | tuple) else str(value)


def exported(point: Point) -> dict[str, Fraction | str]:
    return {
        x: shown(v) if (q := v.rational) is None else Fraction(int(q.p), int(q.q)) for x, v in point.items()
    }


def located(point: Point) -> str:
    return (
        "at " + ", ".join(f"{x} = {_short(v)}" for x, v in sorted(point.items())) if point else "as it stands"
    )


def _short(term: Term) -> str:
    """A fraction with a small denominator, and otherwise whichever of it and its decimal is shorter."""
    text, q = shown(term), term.rational
    return text if q is None or q.q < 100 else min(exactly(Fraction(int(q.p), int(q.q))), text, key=len)


def decimals(left: Term, right: Term) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart, or else with their difference."""
    far = constant_sign(left - right, (128, 8000)) is None and exact_sign(left - right)
    with precision(120_000 if far else 8000):
        try:
            a, b = (value(side, {}) for side in (left, right))
        except Singular:
            return shown(left), shown(right)
        texts, gap = apart(a, b), a - b
        if gap.contains(0):  # the normal form cancels what the sides share
            with contextlib.suppress(Rejected):
                gap = value(normal(left - right, Domain()), {})
        if gap.contains(0):
            return (significant(b),) * 2
        if texts[0] != texts[1]:
            return texts
        return f"{texts[1]} {'+' if gap > 0 else '-'} {significant(abs(gap))}", texts[1]
