"""Why no one constant serves every start of Algorithm 2."""

from verify import expectation
from verify.math import Comparison
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes.algorithm_2 import algorithm

stuck = algorithm.step(
    "The first estimate is then so large that the regret stays near $T$",
    r"\mathbb{E}\,\mathrm{Regret} \ge 0.8\, T",
    assuming=[r"x_1 = 1 - 10^{-9}", r"T = 1000"],
)


@stuck.sample(T=1000, x_1=1 - 1e-9)
def at_a_longer_horizon(T: int, x_1: float) -> Comparison:
    regret = expectation(lambda rng, count: _printed.scrible_regrets(T, x_1, rng, count), within=(0, 2 * T))
    return regret >= 0.8 * T


Q = r"q = \sqrt{1 + \theta^2}"
stuck.step(
    r"The argmin $x$ for $R = -\log(1 - x^2)$ and $\theta = \eta \sum \tilde\nabla$, and $R'$, $R''$ there",
    r"x^2 < 1 \text{ and } \frac{2x}{1 - x^2} = -\theta \text{ and }"
    r" \frac{1}{(1 - x)^2} + \frac{1}{(1 + x)^2} = q \cdot (1 + q)",
    assuming=[Q, r"x = -\frac{\theta}{1 + q}"],
).decide(inherit=False)
stuck.step(
    r"A round changes $\theta$ by at most $\eta (|\theta| + 3/2)$",
    r"y^2 q \cdot (1 + q) \le (|\theta| + 3/2)^2",
    assuming=[Q, r"-1 \le y \le 1"],
).decide(inherit=False)
