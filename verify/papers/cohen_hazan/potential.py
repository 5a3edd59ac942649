"""Section 3: the potential, its derivatives, and equations 2 to 4."""

from typing import Any

import numpy as np

from verify import Statement, probability
from verify.math import (
    Comparison,
    Real,
    exact,
    exp,
    normal_cdf,
    pi,
    sqrt,
)
from verify.online import DecisionSet, Explicit, KSets, LowerBoundSet
from verify.papers.cohen_hazan._regret import LOSS_SEQUENCES, OBLIVIOUS, REGRET, SMALL_SETS, at_origin, regret
from verify.papers.cohen_hazan._segments import LISTED_SEGMENTS, SCALES, SETS, Path, on_segments, segment
from verify.papers.cohen_hazan._smoothed import (
    GENERATED,
    HESSIAN,
    LEADER,
    SETTING,
    WIDTH,
    Sets,
    Smoothed,
    corners,
    curvatures,
    on_all_sets,
    width_of_experts,
)
from verify.strategies import reals, sizes, vectors

GAMES: dict[str, Any] = {"X": SETS, "T": sizes(1, 8), "losses": LOSS_SEQUENCES, "eta": SCALES, "examples": 40}
TAYLOR = r"\langle \theta_t, \nabla^2 \Phi(\tilde\theta_t) \theta_t \rangle"

equations = Statement(
    "The potential",
    r"\begin{aligned}"
    rf"\mathbb{{E}} \langle x_t, \theta_t \rangle &= \Phi(\Theta_{{t+1}}) - \Phi(\Theta_t) "
    rf"- \tfrac12 {TAYLOR} && (2) \\ "
    rf"{REGRET} &\le -\Phi(0) - \tfrac12 \textstyle\sum_t {TAYLOR} && (3) \\ "
    r"\nabla^2 \Phi(\Theta)_{ij} &= \mathbb{E}[\hat x_i \gamma_j] / \eta && (4)"
    r"\end{aligned}",
    assuming=[
        r"\Phi(\Theta) = \mathbb{E} \min_{x \in X} \langle x, \Theta + \eta \gamma \rangle",
        SETTING[0],
        SETTING[2],
        OBLIVIOUS,
        LEADER,
        r"\tilde\theta_t \text{ is some point between } \Theta_t \text{ and } \Theta_{t+1}",
    ],
    id="potential",
)
equations.note(
    "not checked",
    r"That $\Phi$ is twice continuously differentiable, which the paper cites from Abernethy et al., and "
    "that the leader is unique almost everywhere. No finite computation decides either.",
)


@on_segments(equations)
def equation_2(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    # The curvature is continuous, so it takes every value between its least and its largest at the nodes.
    path = segment(X, Theta, theta, eta)
    needed = 2 * (path.expected_losses - path.ends.Phi[1] + path.ends.Phi[0] + path.quadrature_error)
    return (path.curvatures.min() <= needed) & (needed <= path.curvatures.max())


@equations.check(**GAMES, polish=30)
def inequality_3(X: DecisionSet, T: int, losses: Real, eta: Real) -> Comparison:
    path = Path(X, np.zeros(X.d), losses, eta)
    return regret(X, T, eta, losses) <= -path.ends.Phi[0] + path.remainders.sum()


@equations.false_variant("Equation 4 without its factor 1/eta").check(**LISTED_SEGMENTS, power=0)
@on_segments(equations)
def equation_4(X: DecisionSet, Theta: Real, theta: Real, eta: Real, power: int = 1) -> Comparison:
    path = segment(X, Theta, theta, eta)
    slopes = (path.inside.products @ path.losses[0]).T / exact(eta) ** power
    return path.ends.gradient[1] - path.ends.gradient[0] == path.integral(slopes)


gradient = equations.step("The gradient", r"\nabla \Phi(\Theta) = \sum_x P(\hat x = x) \, x", assuming=LEADER)


@on_segments(gradient)
def gradient_is_the_mean_play(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    path = segment(X, Theta, theta, eta)
    return path.ends.Phi[1] - path.ends.Phi[0] == path.integral(path.inside.p @ (X.vectors @ path.losses[0]))


@gradient.step(
    "The probabilities are those of the algorithm",
    r"P(\hat x = x) \text{ is how often the oracle returns } x",
).sample(X=[KSets(5, 2), LowerBoundSet(8), Explicit(corners(4)[[0, 3, 5, 6, 9, 14]])], row=[0, 5], eta=3)
def oracle_agrees(X: DecisionSet, row: int, eta: int) -> Any:
    Theta = np.arange(X.d) % 3

    def leads(random: np.random.Generator, n: int) -> Any:
        return (X.oracle(Theta + eta * random.normal(size=(n, X.d))) == X.vectors[row]).all(axis=1)

    return probability(leads, samples=100_000) == Smoothed(X, Theta, eta).p[0, row]


@equations.step(
    "A closed form for the cube",
    r"\Phi(\Theta) = \sum_i \Theta_i P(\gamma_i > \Theta_i / \eta) - \eta \varphi(\Theta_i / \eta)",
    assuming=[r"X = \{0,1\}^d", r"\varphi \text{ is the normal density}"],
).check(d=sizes(1, 5), Theta=vectors(reals(-30, 30)), eta=GENERATED["eta"], examples=40, polish=0)
def on_the_cube(d: int, Theta: Real, eta: Real) -> Comparison:
    mu = Theta / eta
    closed = (Theta * normal_cdf(-mu) - eta * exp(-mu * mu / 2) / sqrt(2 * pi)).sum()
    return Smoothed(Explicit(corners(d)), Theta, eta).Phi == closed


@on_all_sets(
    equations.step(
        "The Hessian is symmetric", r"\mathbb{E}[\hat x_i \gamma_j] = \mathbb{E}[\hat x_j \gamma_i]"
    )
)
def is_symmetric(X: Sets, Theta: Real, eta: Real) -> Comparison:
    products, (i, j) = Smoothed(X, Theta, eta).products, np.triu_indices(X.d, 1)
    return products[:, i, j] == products[:, j, i]


@on_all_sets(equations.step("The potential is concave", r"H \preceq 0", assuming=HESSIAN))
def is_concave(X: Sets, Theta: Real, eta: Real) -> Comparison:
    H = Smoothed(X, Theta, eta).H
    return curvatures(H, exact(np.linalg.eigh(H.value).eigenvectors.swapaxes(1, 2))) >= 0


@equations.step(
    "The sum telescopes",
    rf"\mathbb{{E}} \sum_t \langle x_t, \theta_t \rangle "
    rf"= \Phi(\Theta_{{T+1}}) - \Phi(0) - \tfrac12 \sum_t {TAYLOR}",
).check(**GAMES, polish=0)
def telescopes(X: DecisionSet, T: int, losses: Real, eta: Real) -> Comparison:
    path = Path(X, np.zeros(X.d), losses, eta)
    suffered = regret(X, T, eta, losses) + (exact(X.vectors) @ losses.sum(0)).min()
    return suffered == path.ends.Phi[-1] - path.ends.Phi[0] + path.remainders.sum()


@on_all_sets(
    equations.step("Jensen's inequality", r"\Phi(\Theta) \le \min_{x \in X} \langle x, \Theta \rangle")
)
def below_the_best_loss(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return at.Phi <= (at.Theta[:, None] * exact(at.x)).sum(2).min(1)


start = equations.step("The potential at the start", r"-\Phi(0) = \eta w", assuming=WIDTH)


@start.check(X=SETS, eta=SCALES, examples=30, polish=0)
@start.check(X=SMALL_SETS, eta=3)
def starts_at_the_width(X: DecisionSet, eta: Real) -> Comparison:
    # The largest <x, gamma> is <1, gamma> less the least <1 - x, gamma>, whatever the law of gamma.
    return -Smoothed(X, np.zeros(X.d), eta).Phi == -eta * at_origin(Explicit(1 - X.vectors)).Phi


@start.check(n=range(2, 10), eta=3)
def starts_at_the_expected_maximum(n: int, eta: int) -> Comparison:
    return -Smoothed(KSets(n, 1), np.zeros(n), eta).Phi == eta * width_of_experts(n)


@equations.control(**LISTED_SEGMENTS)
def without_the_remainder(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    """Equation 2 without its remainder"""
    path = segment(X, Theta, theta, eta)
    return path.expected_losses == path.ends.Phi[1] - path.ends.Phi[0]
