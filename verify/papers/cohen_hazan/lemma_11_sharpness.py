"""The best constant in Lemma 11, and where its printed form fails."""

import numpy as np
from scipy.optimize import brentq

from verify import Figure, Series, Table
from verify.math import Real, exact, pi, sqrt

from ._bounds import bound_1, bound_2, crossing, minimax, rate, target
from ._notation import LONG, PRINTED, RATE, REPAIRED, smaller_of
from .lemma_11 import LEFT, WITNESS, lemma

POSITIVE, BEST = r"T, d, \eta > 0", r"T = \eta^2 \sqrt{2\pi / d}"
AS_PRINTED = rf"{LEFT} \ge {smaller_of(PRINTED)}"

sharp = lemma.variant(
    "In the range of Theorem 5", rf"{LEFT} \ge 0.02784 \, {RATE}", assuming=[POSITIVE, LONG]
)
sharp.decide()
sharp.step("The best constant at $d = 1$, $T = 10$").sharpen(
    "max(min(10/16, eta*sqrt(2)/32), 10/16*erf(1/(4*eta))) >= c*sqrt(10)", "c", "eta > 0"
)
lemma.variant(
    r"For no $T$ and $d$ is the constant above $(2/\pi)^{1/4}/32$",
    rf"{LEFT} \le \frac{{(2/\pi)^{{1/4}}}}{{32}} {RATE}",
    assuming=[POSITIVE, BEST],
).decide()
lemma.variant(
    "The printed form holds in short games", AS_PRINTED, assuming=[POSITIVE, r"T \le 1.894 \sqrt{d}"]
).decide()
lemma.false_variant(
    r"The printed form at $T = 1.895 \sqrt{d}$",
    AS_PRINTED,
    assuming=[r"\eta > 0", "d = 4", r"T = 1.895 \sqrt{d}"],
).decide()
lemma.variant(
    r"Throughout the range of Theorem 5, it fails for some $\eta$",
    f"{LEFT} < {smaller_of(PRINTED)}",
    assuming=[POSITIVE, LONG, BEST],
).decide()


def least(d: int, T: int | Real) -> Real:
    """The left side at the best eta."""
    return minimax(lambda eta: (bound_1(d, T, eta), bound_2(d, T, eta)), d, T)


def failure_threshold() -> float:
    """The T/sqrt(d) beyond which some eta violates the printed form."""
    return float(brentq(lambda s: (least(1, exact(s)) - target(1, exact(s), PRINTED)).value, 1, 10))


@lemma.exhibit
def crossing_curves() -> Figure:
    d, T, eta = WITNESS["d"], WITNESS["T"], np.linspace(1, 10, 200)
    ends, best = eta[[0, -1]], crossing(lambda eta: (bound_1(d, T, eta), bound_2(d, T, eta)), d, T).value
    series = [
        Series("first adversary (Lemma 6)", eta, bound_1(d, T, exact(eta)).value),
        Series("second adversary (Lemma 8)", eta, bound_2(d, T, exact(eta)).value),
        Series("bound with the constants in order", ends, [target(d, T, REPAIRED).value] * 2, "dashed"),
        Series("bound as printed", ends, [target(d, T, PRINTED).value] * 2, "dashed"),
        Series(f"best η = {best:.3g}", [best], [least(d, T).value], "points"),
    ]
    title = f"Lemma 11 at d = {d}, T = {T}: the larger curve dips below the printed bound"
    return Figure(title, series, "noise scale η", "lower bound on the regret")


@lemma.exhibit
def sharp_constants() -> Table:
    rows = [[f"{s:,}", f"{least(1, s) / rate(1, s):.6f}"] for s in (1, 10, 100, 10**4)]
    return Table(
        rf"The infimum of the left side over $\eta$, divided by ${RATE}$",
        [r"$T/\sqrt d$", "Constant"],
        [*rows, ["In the limit", f"{sqrt(sqrt(2 / pi)) / 32:.6f}"]],
        rf"It depends on $T/\sqrt d$ alone. The printed form first fails at {failure_threshold():.5f}.",
    )
