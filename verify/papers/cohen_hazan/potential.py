"""Section 3: the potential bounds the regret. Its derivatives are in `potential_derivatives`."""

import numpy as np

from verify import Statement
from verify.engines import Smoothed, on_each, regret, width
from verify.math import Comparison, Real
from verify.online import DecisionSet, Explicit

from ._games import SMALL_SETS
from ._notation import GAME, PHI, REGRET, REMAINDERS, SET, WIDTH
from ._segments import SCALED, SEGMENTS, SHORT_GAMES, Path, segment
from ._sets import GENERATED, LISTED, Sets, smoothed

BEST = r"\min_{x \in X} \langle x, \Theta_{T+1} \rangle"
potential = Statement(
    "The potential (inequality 3)",
    rf"{REGRET} \le -\Phi(0) - {REMAINDERS} \text{{ and }} -\Phi(0) = \eta {WIDTH}",
    assuming=[*SET, *GAME],
    id="potential",
).deduce()
potential.note(
    "remark",
    r"$\Theta_t$ is the total loss before round $t$, and $x_t$ the play. Taylor's theorem gives the point "
    r"$\tilde\theta_t$ between $\Theta_t$ and $\Theta_{t+1}$. The checks take its remainder as an integral.",
)


@potential.check(**SHORT_GAMES | {"polish": 30})
def inequality_3(X: DecisionSet, losses: Real, eta: Real) -> Comparison:
    """Against the exact regret"""
    path = Path(X, np.zeros(X.d, int), losses, eta)
    return regret(X, losses, eta) <= -path.ends.value[0] + path.remainders.sum()


@potential.step(
    "Equation 2 telescopes", rf"{REGRET} + {BEST} = \Phi(\Theta_{{T+1}}) - \Phi(0) - {REMAINDERS}"
).check(**SHORT_GAMES)
def telescopes(X: DecisionSet, losses: Real, eta: Real) -> Comparison:
    path = Path(X, np.zeros(X.d, int), losses, eta)
    suffered = regret(X, losses, eta) + (losses.sum(0) @ X.vectors.T).min()
    return suffered == path.ends.value[-1] - path.ends.value[0] + path.remainders.sum()


jensen = potential.step("Jensen's inequality", rf"\Phi(\Theta_{{T+1}}) \le {BEST}")
jensen.step(
    r"With $\Phi$ written out", rf"{PHI} \le \min_{{x \in X}} \langle x, z \rangle", assuming=SET
).decide(inherit=False)


@on_each(jensen, LISTED, GENERATED)
def below_the_best_loss(X: Sets, Theta: Real, eta: Real) -> Comparison:
    best: Real = np.inner(Theta[..., : X.d], X.vectors).min(-1)
    return smoothed(X, Theta, eta).value <= best


start = potential.step("The noise is symmetric", rf"-\Phi(0) = \eta {WIDTH}")
start.step(
    r"With $\Phi$ written out",
    r"-\mathbb{E}[\min_{x \in X} \langle x, \eta \gamma \rangle] = \eta " + WIDTH,
    assuming=[*SET, r"\eta > 0"],
).decide(inherit=False)


@on_each(start, {"X": SMALL_SETS, "eta": 3}, SCALED)
def starts_at_the_width(X: DecisionSet, eta: Real) -> Comparison:
    """The largest $\\langle x, \\gamma \\rangle$ belongs to the complement of the least"""
    return -Smoothed(X, [0] * X.d, eta).value == eta * width(Explicit(1 - X.vectors))


@potential.control(**SEGMENTS[0])
def without_the_remainder(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    """Equation 2 without its remainder"""
    path = segment(X, Theta, theta, eta)
    return path.expected_losses == path.ends.value[1] - path.ends.value[0]
