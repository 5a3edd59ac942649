"""Section 6: the conjecture that d^(5/4) sqrt(T) is the true rate."""

from functools import partial

import numpy as np

from verify import Figure, Statement
from verify.math import Comparison, Real, norm, pi, sqrt
from verify.online import DecisionSet, Explicit, KSets
from verify.papers.cohen_hazan._normal import normal_integral, z
from verify.papers.cohen_hazan._regret import (
    OBLIVIOUS,
    REGRET,
    SMALL_SETS,
    at_origin,
    attacked,
    reach,
    regret,
)
from verify.papers.cohen_hazan._segments import on_segments, segment
from verify.papers.cohen_hazan._smoothed import (
    CURVATURE,
    HESSIAN,
    LOSS,
    LOSS_VECTORS,
    SETTING,
    WIDTH,
    Sets,
    Smoothed,
    corners,
    curvatures,
    diagonal,
    losses_to_try,
    on_all_sets,
)

conjecture = Statement(
    "The conjectured rate",
    REGRET + r" \le d^{5/4} \sqrt{T / \pi}",
    assuming=[SETTING[0], SETTING[2], OBLIVIOUS, r"\eta^2 = T \sqrt{d} / 2"],
    uses="potential",
    id="rate-conjecture",
)
conjecture.note(
    "remark",
    r"The paper conjectures the rate $O(d^{5/4} \sqrt{T})$. This reading, its constant and the argument "
    "below are ours; we claim no novelty. The argument needs only the paper's inequality 3 and equation 4. "
    "Theorem 5 is the matching lower bound.",
)
conjecture.note("not checked", "The rate for noise that is not Gaussian: the argument rests on equation 4.")
conjecture.note(
    "not checked",
    "Section 6 also remarks that the lower bound survives without logconcavity as $d$ grows at fixed $T$. "
    "It gives no statement or proof.",
)


def regret_and_bound(X: DecisionSet, T: int, losses: Real | None = None) -> tuple[Real, Real]:
    return regret(X, T, sqrt(T * sqrt(X.d) / 2), losses), X.d * sqrt(sqrt(X.d) * T / pi)


@conjecture.false_variant("Half of the bound").check(X=SMALL_SETS, T=[1, 8], share=0.5)
@conjecture.check(X=[diagonal(1), diagonal(8), KSets(2, 1)], T=[10, 100, 1000])
@attacked(conjecture, examples=100)
def regret_is_bounded(
    X: DecisionSet, T: int, losses: Real | None = None, share: Real | int = 1
) -> Comparison:
    suffered, bound = regret_and_bound(X, T, losses)
    return suffered <= share * bound


@on_segments(
    conjecture.step(
        "Equation 4 along the loss",
        CURVATURE + r" = \frac{1}{\eta} \mathbb{E}[\langle \hat x, \theta \rangle "
        r"\cdot (-\langle \gamma, \theta \rangle)]",
        assuming=[HESSIAN, LOSS],
    )
)
def along_the_loss(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    path = segment(X, Theta, theta, eta)
    theta = path.losses[0]
    fall = (path.ends.gradient[0] - path.ends.gradient[1]) @ theta
    return fall == path.integral(-(path.inside.m @ theta) @ (X.vectors @ theta) / eta)


conjecture.step(
    "Bounding the leader's loss by 0 or k",
    r"0 \le a \le k \implies a z \le k \max(z, 0)",
    assuming=[r"a = \langle \hat x, \theta \rangle", r"z = -\langle \gamma, \theta \rangle"],
).prove("a*z <= k*max(z, 0)", where=["0 <= a <= k"])


def positive_part() -> str:
    return f"{normal_integral(z, low=0)} == 1/sqrt(2*pi)"


conjecture.step(
    "The positive part of a normal variable",
    r"\mathbb{E} \max(Z, 0) = \frac{1}{\sqrt{2 \pi}}",
    assuming=r"Z = -\langle \gamma, \theta \rangle / \|\theta\|_2 \sim N(0, 1)",
).prove(positive_part)

curvature = conjecture.step(
    "The curvature",
    CURVATURE + r" \le \frac{k \|\theta\|_2}{\eta \sqrt{2 \pi}}",
    assuming=[SETTING[1], HESSIAN, LOSS],
)


@on_all_sets(curvature, examples=60, theta=LOSS_VECTORS)
def curvature_is_bounded(X: Sets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    at, thetas = Smoothed(X, Theta, eta), losses_to_try(X.d, theta)
    return curvatures(at.H, thetas) <= norm(thetas, axis=1) * at.k[:, None] / (eta * sqrt(2 * pi))


@curvature.step(
    "Two opposite corners reach it",
    CURVATURE + r" = \frac{d^{3/2}}{\eta \sqrt{2 \pi}}",
    assuming=[r"X = \{0, 1^d\}", r"\theta = 1^d", r"\Theta = 0"],
).check(d=[1, 2, 5, 30], eta=[1, 3])
def curvature_is_reached(d: int, eta: int) -> Comparison:
    return -Smoothed(diagonal(d), np.zeros(d), eta).H.sum() == d * sqrt(d) / (eta * sqrt(2 * pi))


width = conjecture.step("The width", r"w \le \frac{d}{\sqrt{2 \pi}}", assuming=WIDTH)


@on_all_sets(width, examples=20)
def width_is_bounded(X: Sets, Theta: Real, eta: Real) -> Comparison:
    return Smoothed(X, Theta, eta).w <= X.d / sqrt(2 * pi)


@width.step("The cube reaches it", r"w = \frac{d}{\sqrt{2 \pi}}", assuming=r"X = \{0,1\}^d").check(
    d=range(1, 7)
)
def width_is_reached(d: int) -> Comparison:
    return at_origin(Explicit(corners(d))).w == d / sqrt(2 * pi)


conjecture.step(
    "The loss and k at their largest", r"k \|\theta\|_2 \le d^{3/2}", assuming=[LOSS, r"k \le d"]
).prove("k*sqrt(square) <= d*sqrt(d)", where=["0 <= square <= d", "1 <= k <= d"])
conjecture.step(
    "Both bounds in inequality 3",
    r"\frac{\eta d}{\sqrt{2 \pi}} + \frac{T}{2} \cdot \frac{d^{3/2}}{\eta \sqrt{2 \pi}} "
    r"= d^{5/4} \sqrt{T / \pi}",
).prove(
    "sqrt(T*sqrt(d)/2)*d/sqrt(2*pi) + T/2*d^(3/2)/(sqrt(T*sqrt(d)/2)*sqrt(2*pi)) == d^(5/4)*sqrt(T/pi)",
    where=["T >= 1", "d >= 1"],
)


@conjecture.exhibit
def what_an_adversary_reaches() -> Figure:
    def share(X: DecisionSet, T: int) -> Real:
        suffered, bound = regret_and_bound(X, T)
        return suffered / bound

    games = [
        ("{0, 1}", diagonal(1), 1000),
        ("{0, 1}²", Explicit(corners(2)), 60),
        ("two experts", KSets(2, 1), 1000),
    ]
    curves = [(name, longest, partial(share, X)) for name, X, longest in games]
    return reach(curves, r"at $\eta^2 = T \sqrt{d} / 2$")
