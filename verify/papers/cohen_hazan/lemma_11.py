"""Lemma 11: no eta makes both adversaries' bounds small. Its two constants are printed transposed."""

from functools import partial
from typing import Any

import mpmath
import numpy as np
from flint import arb, ctx
from scipy.optimize import brentq

from verify import Figure, Series, Statement, Table, assume
from verify.math import Comparison, Real, estimate, exact, maximum, pi, sqrt
from verify.papers.cohen_hazan._adversaries import (
    ETAS,
    PRINTED,
    REPAIRED,
    bound_1,
    bound_2,
    crossing,
    minimax,
    rate,
    target,
)
from verify.strategies import sizes

LEFT = (
    r"\max\left\{\min\left\{\frac{Td}{16}, \frac{d\eta\sqrt2}{32}\right\},"
    r" \frac{Td}{16}\operatorname{erf}\frac{\sqrt d}{4\eta}\right\}"
)
A, B = "d*eta*sqrt(2)/32", "T*d/16*erf(sqrt(d)/(4*eta))"
WORST, RATE = f"max(min(T*d/16, {A}), {B})", "d^(5/4)*sqrt(T)"
POSITIVE = ["T > 0", "d > 0", "eta > 0"]
WITNESS = {"d": 4, "T": 20, "eta": 4}


def bounds(d: int, T: int | Real, eta: int | Real) -> tuple[Real, Real]:
    return bound_1(d, T, eta), bound_2(d, T, eta)


def least(d: int, T: int | Real) -> Real:
    """The left side at the best eta."""
    return minimax(partial(bounds, d, T), d, T)


def mpmath_sides(d: int, T: int, eta: Any, constants: tuple[str, str]) -> list[str]:
    """A second opinion to 50 digits, written apart from the first."""
    with mpmath.workdps(60):
        n, scale, (a, b) = mpmath.mpf(d), mpmath.mpf(eta), map(mpmath.mpf, constants)
        first = min(T * n / 16, n * scale * mpmath.sqrt(2) / 32)
        second = T * n / 16 * mpmath.erf(mpmath.sqrt(n) / (4 * scale))
        right = min(a * T * n, b * n**1.25 * mpmath.sqrt(T))
        return [mpmath.nstr(side, 50, strip_zeros=False) for side in (max(first, second), right)]


lemma = Statement(
    "Lemma 11", LEFT + r" \ge \min\{0.02\,Td,\ 0.05\,d^{5/4}\sqrt T\}", assuming=r"T, d, \eta > 0"
)
repair = lemma.erratum(
    "error",
    "The two constants are transposed; the lemma's own proof ends with them in the right order.",
    repair=r"\max\{\dots\} \ge \min\{0.05\,Td,\ 0.02\,d^{5/4}\sqrt T\}",
    assuming=r"T, d, \eta > 0",
)
repair.prove(f"{WORST} >= min(0.05*T*d, 0.02*{RATE})", POSITIVE)


@lemma.check([WITNESS])
def as_printed(d: int, T: int, eta: int | Real) -> Comparison:
    return maximum(*bounds(d, T, eta)) >= target(d, T, PRINTED)


@lemma.check(d=sizes(4, 64, step=4), T=sizes(20, 1000), eta=ETAS, polish=200)
def in_the_range_of_theorem_5(d: int, T: int, eta: Real) -> Comparison:
    assume(T * T >= 100 * d)
    return as_printed(d, T, eta)


@repair.step("Checked again with mpmath at 50 digits").check(
    d=[1, 4, 256, 10**6], T=[1, 20, 10**6], eta=ETAS, constants=REPAIRED, examples=100, polish=200
)
@lemma.check([WITNESS], constants=PRINTED)
def with_mpmath(d: int, T: int, eta: int | Real, constants: tuple[str, str]) -> Comparison:
    last_digit = estimate(1, 1e-49)
    left, right = mpmath_sides(d, T, float(exact(eta).value), constants)
    return exact(left) * last_digit >= exact(right) * last_digit


sign = lemma.step(
    "With the constants in order, and the supplement's sign inside erf",
    r"\max\{\min\{Td/16, A\}, (Td/16)\operatorname{erf}(-\sqrt d/(4\eta))\}"
    r" \ge \min\{0.05\,Td, 0.02\,d^{5/4}\sqrt T\}",
)
sign.prove(
    f"max(min(T*d/16, {A}), T*d/16*erf(-sqrt(d)/(4*eta))) >= min(0.05*T*d, 0.02*{RATE})",
    ["d == 4", "T == 20", "eta > 0"],
)
sign.erratum(
    "typo",
    "The supplement's statement has a minus sign inside erf; its proof and the main text have a plus.",
    repair=r"\operatorname{erf}(+\sqrt d/(4\eta))",
).prove(f"{WORST} >= min(0.05*T*d, 0.02*{RATE})", POSITIVE)
lemma.note(
    "remark",
    "We state the lemma with the main text's sign inside erf. "
    r"The steps write $A = d\eta\sqrt2/32$ and $B = (Td/16)\operatorname{erf}(\sqrt d/(4\eta))$.",
)

lemma.step("Max and min exchange", r"\max\{\min\{Td/16, A\}, B\} \ge \min\{Td/16, \max\{A, B\}\}").prove(
    "max(min(C, A), B) >= min(C, max(A, B))"
)
lemma.step("Small eta", r"B \ge (Td/16)\operatorname{erf}(1)", assuming=r"\eta < \sqrt d/4").prove(
    f"{B} >= T*d/16*erf(1)", [*POSITIVE, "eta < sqrt(d)/4"]
)
lemma.step(
    "Large eta",
    r"B \ge \frac{Td}{16}\frac{\sqrt d}{4\eta}\operatorname{erf}(1)",
    assuming=r"\eta \ge \sqrt d/4",
).prove(f"{B} >= T*d/16*sqrt(d)/(4*eta)*erf(1)", [*POSITIVE, "eta >= sqrt(d)/4"])
lemma.step(
    "The larger exceeds the geometric mean",
    r"\max\{A, B\} \ge \sqrt{\frac{d\sqrt2}{32}\frac{Td}{16}\frac{\sqrt d}{4}\operatorname{erf}(1)}",
    assuming=r"\eta \ge \sqrt d/4",
).prove(f"max({A}, {B}) >= sqrt(d*sqrt(2)/32*T*d/16*sqrt(d)/4*erf(1))", [*POSITIVE, "eta >= sqrt(d)/4"])
rounding = lemma.step(
    "The constants that the proof reaches",
    r"\operatorname{erf}(1)/16 \ge 0.05, \quad \sqrt{\sqrt2\operatorname{erf}(1)/2048} \ge 0.02",
)
rounding.prove("erf(1)/16 >= 0.05").prove("sqrt(sqrt(2)/32/16/4*erf(1)) >= 0.02")

sharp = lemma.variant(
    "Sharp: in the range of Theorem 5", LEFT + r" \ge 0.02784\,d^{5/4}\sqrt T", assuming=r"T \ge 10\sqrt d"
)
sharp.prove(f"{WORST} >= 0.02784*{RATE}", [*POSITIVE, "T >= 10*sqrt(d)"])
scaling = sharp.step(r"Dividing by $Td$ leaves two variables, $s = T/\sqrt d$ and $u = \eta/\sqrt d$")
for original, scaled in [(A, "u*sqrt(2)/(32*s)"), (B, "erf(1/(4*u))/16"), (RATE, "1/sqrt(s)")]:
    scaling.prove(f"{original}/(T*d) == {scaled}", [*POSITIVE, "s == T/sqrt(d)", "u == eta/sqrt(d)"])
sharp.step("The best constant at $d = 1$, $T = 10$").sharpen(
    "max(min(10/16, eta*sqrt(2)/32), 10/16*erf(1/(4*eta))) >= c*sqrt(10)", "c", "eta > 0"
)
lemma.variant(
    r"For no $T$ and $d$ is the constant above $(2/\pi)^{1/4}/32$",
    r"\max\{A, B\} \le \tfrac{1}{32}(2/\pi)^{1/4} d^{5/4}\sqrt T",
    assuming=r"\eta^2 = T\sqrt{d/(2\pi)}",
).prove(f"max({A}, {B}) <= (2/pi)^(1/4)/32*{RATE}", [*POSITIVE, "T == eta^2*sqrt(2*pi/d)"])
AS_PRINTED = f"{WORST} >= min(0.02*T*d, 0.05*{RATE})"
lemma.variant("The printed form holds for short games", assuming=r"T \le 1.894\sqrt d").prove(
    AS_PRINTED, [*POSITIVE, "T <= 1.894*sqrt(d)"]
)
lemma.false_variant(r"The printed form up to $T = 1.895\sqrt d$").prove(
    AS_PRINTED, ["d == 4", "T == 1.895*sqrt(d)", "eta > 0"]
)
lemma.variant(
    "The printed form fails throughout the range of Theorem 5",
    LEFT + r" < \min\{0.02\,Td,\ 0.05\,d^{5/4}\sqrt T\}",
    assuming=[r"T \ge 10\sqrt d", r"\eta^2 = T\sqrt{d/(2\pi)}"],
).prove(f"{WORST} < min(0.02*T*d, 0.05*{RATE})", [*POSITIVE, "T >= 10*sqrt(d)", "T == eta^2*sqrt(2*pi/d)"])


@lemma.control(d=4, T=[20, 10**6])
def too_large_a_constant(d: int, T: int) -> Comparison:
    """The repair with 0.028 for 0.02"""
    return least(d, T) >= target(d, T, ("0.05", "0.028"))


@lemma.exhibit
def crossing_curves() -> Figure:
    d, T = WITNESS["d"], WITNESS["T"]
    eta = np.linspace(1, 10, 200)
    first, second = bounds(d, T, exact(eta))
    ends, best = eta[[0, -1]], crossing(partial(bounds, d, T), d, T)
    return Figure(
        f"Lemma 11 at d = {d}, T = {T}: the larger curve dips below the printed bound",
        [
            Series("first adversary (Lemma 6)", eta, first.value),
            Series("second adversary (Lemma 8)", eta, second.value),
            Series("bound with the constants in order", ends, [target(d, T, REPAIRED).value] * 2, "dashed"),
            Series("bound as printed", ends, [target(d, T, PRINTED).value] * 2, "dashed"),
            Series(f"best η = {best:.3g}", [best.value], [least(d, T).value], "points"),
        ],
        "noise scale η",
        "lower bound on the regret",
    )


@lemma.exhibit
def the_witness_twice() -> Table:
    with ctx.workprec(256):
        d, T, eta = (arb(WITNESS[name]) for name in ("d", "T", "eta"))
        left = (T * d / 16).min(d * eta * arb(2).sqrt() / 32).max(T * d / 16 * (d.sqrt() / (4 * eta)).erf())
        right = (arb(PRINTED[0]) * T * d).min(arb(PRINTED[1]) * d * (d.sqrt() * T).sqrt())
        balls = [left.str(50), right.str(50)]
    digits = mpmath_sides(WITNESS["d"], WITNESS["T"], WITNESS["eta"], PRINTED)
    return Table(
        "The printed form at " + ", ".join(f"{name} = {value}" for name, value in WITNESS.items()),
        ["Side", "mpmath, 50 digits", "Arb enclosure"],
        list(zip(["left", "right"], digits, balls, strict=True)),
    )


def failure_threshold() -> float:
    """The T/sqrt(d) beyond which some eta violates the printed form."""
    return float(brentq(lambda s: (least(1, exact(s)) - target(1, exact(s), PRINTED)).value, 1, 10))


def limiting_constant() -> Real:
    return sqrt(sqrt(2 / pi)) / 32


@lemma.exhibit
def sharp_constants() -> Table:
    rows = [[f"{s:,}", f"{least(1, s) / rate(1, s):.9f}"] for s in (1, 10, 100, 10**4, 10**6)]
    return Table(
        r"The infimum of the left side over $\eta$, divided by $d^{5/4}\sqrt T$",
        [r"$T/\sqrt d$", "Constant"],
        [*rows, [r"$(2/\pi)^{1/4}/32$", f"{limiting_constant():.9f}"]],
        rf"The printed form first fails at $T/\sqrt d = {failure_threshold():.10f}$.",
    )
