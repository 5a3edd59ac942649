"""Lemma 11: no eta makes both adversaries' bounds small. Its two constants are printed transposed."""

from typing import Any

import mpmath

from verify import Statement, assume, define
from verify.math import Comparison, Real, estimate, exact, maximum
from verify.strategies import sizes

from ._adversaries import ETAS
from ._bounds import bound_1, bound_2, target
from ._notation import FIRST, PRINTED, REPAIRED, SECOND, smaller_of

LEFT = rf"\max\left\{{{FIRST}, \; {SECOND}\right\}}"
CORRECT = rf"{LEFT} \ge {smaller_of(REPAIRED)}"
WITNESS = {"d": 4, "T": 20, "eta": 4}
define(r"A = \frac{d \eta \sqrt{2}}{32}", "B = " + SECOND)

lemma = Statement("Lemma 11", rf"{LEFT} \ge {smaller_of(PRINTED)}", assuming=r"T, d, \eta > 0")
repair = lemma.erratum(
    "wrong constant",
    "The two constants are transposed; the lemma's own proof ends with them in the right order.",
    repair=CORRECT,
).decide()


@repair.step("With mpmath, to 50 digits").check(
    d=[1, 4, 256, 10**6], T=[1, 20, 10**6], eta=ETAS, constants=REPAIRED, examples=100, polish=200
)
@lemma.check([WITNESS], constants=PRINTED)
def with_mpmath(d: int, T: int, eta: Any, constants: tuple[str, str]) -> Comparison:
    """With mpmath, as a second opinion"""
    with mpmath.workdps(60):
        n, scale, (a, b) = mpmath.mpf(d), mpmath.mpf(float(exact(eta).value)), map(mpmath.mpf, constants)
        first = min(T * n / 16, n * scale * mpmath.sqrt(2) / 32)
        second = T * n / 16 * mpmath.erf(mpmath.sqrt(n) / (4 * scale))
        left, right = max(first, second), min(a * T * n, b * n**1.25 * mpmath.sqrt(T))
    return exact(mpmath.nstr(left, 50)) * estimate(1, 1e-49) >= exact(mpmath.nstr(right, 50))


@lemma.check(d=sizes(4, 64, step=4), T=sizes(20, 1000), eta=ETAS, polish=200)
def in_the_range_of_theorem_5(d: int, T: int, eta: Real) -> Comparison:
    """In the range of Theorem 5"""
    assume(T * T >= 100 * d)
    return maximum(bound_1(d, T, eta), bound_2(d, T, eta)) >= target(d, T, PRINTED)


lemma.decide()
lemma.note("remark", "We state the lemma with the main text's sign inside erf.")
lemma.step(
    "With the constants in order, and the supplement's sign inside erf",
    CORRECT.replace(r"{erf}\left(", r"{erf}\left(-"),
).decide().erratum(
    "typo", "The supplement's statement has a minus sign inside erf; its proof has a plus.", repair=CORRECT
).decide()

ERF_1, LARGE = r"\operatorname{erf}(1)", r"\eta \ge \sqrt{d}/4"
lemma.step("Max and min exchange", r"\max\{\min\{Td/16, A\}, B\} \ge \min\{Td/16, \max\{A, B\}\}").decide()
lemma.step(r"For small $\eta$", rf"B \ge \frac{{Td}}{{16}} {ERF_1}", assuming=r"\eta < \sqrt{d}/4").decide()
lemma.step(
    r"For large $\eta$", r"B \ge \frac{Td}{16} \cdot \frac{\sqrt{d}}{4\eta} " + ERF_1, assuming=LARGE
).decide()
lemma.step(
    "There the larger exceeds the geometric mean",
    r"\max\{A, B\} \ge \sqrt{\frac{d \sqrt{2}}{32} \cdot \frac{Td}{16} \cdot \frac{\sqrt{d}}{4} "
    + ERF_1
    + "}",
    assuming=LARGE,
).decide()
lemma.step(
    "The constants that the proof reaches",
    rf"{ERF_1}/16 \ge 0.05 \text{{ and }} \sqrt{{\sqrt{{2}} \, {ERF_1}/2048}} \ge 0.02",
).decide(inherit=False)
lemma.false_variant("The repair with 0.028 for 0.02", rf"{LEFT} \ge {smaller_of(('0.05', '0.028'))}").decide()
