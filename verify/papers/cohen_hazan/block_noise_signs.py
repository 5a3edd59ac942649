"""Section 6's remark on noise that is not logconcave, tried with random signs. Ties are broken at random."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb
from typing import Any

from verify.math import Comparison, Real, erf, exact, maximum, sqrt
from verify.online import LowerBoundSet

from ._adversaries import alternating_regret, losses_1, losses_2
from ._bounds import target
from ._notation import REPAIRED, smaller_of
from ._sets import corners
from .block_noise import claim

GAMES: dict[str, Any] = {"d": [4, 16, 64, 256, 1024], "eta": [2**n for n in range(11)]}
remark = claim.variant(
    "Section 6 on noise that is not logconcave: the lower bound survives for random signs",
    r"\max\{R_1, R_2\} \ge " + smaller_of(REPAIRED),
    assuming=[r"\text{each $\gamma_i$ is $\pm 1$}", r"\epsilon = \min\{\eta/T, 1\}"],
)
remark.note(
    "loose phrase",
    r"The paper says that the lower bound holds asymptotically, if $T$ is fixed and $d$ grows. No regret "
    r"exceeds $Td/2$, so we read this as the minimum in the proof of Theorem 5, which is then of order $Td$.",
)


@cache
def at_least(n: int) -> list[int]:
    """Of the 2^n sequences of signs, how many have at least 0, 1, ..., n + 1 that are negative."""
    return list(accumulate((comb(n, j) for j in range(n + 1)), initial=0))[::-1]


def bias(d: int, eta: int) -> Real:
    """An even round is lost if eta times a sum of d/2 signs is below d/4."""
    edge, counts = (d // 2 - Fraction(d, 4 * eta)) / 2, at_least(d // 2)
    return exact(Fraction(counts[edge // 1 + 1] + counts[-(-edge // 1)], 2 ** (d // 2 + 1)) - Fraction(1, 2))


def regrets(d: int, T: int, eta: int) -> tuple[Real, Real]:
    # After round 1 a trailing coordinate is played only if it draws -1 and displaces a leading +1.
    trailing = exact(Fraction(sum(count**2 for count in at_least(d // 4)[1:]), 2 ** (d // 2)))
    first = exact(min(Fraction(eta, T), 1)) * (exact(d) / 8 + (T - 1) * trailing)
    return first, alternating_regret(d, T, bias(d, eta))


@remark.check(T=[2, 10, 100], **GAMES)
def bound_survives(d: int, T: int, eta: int) -> Comparison:
    return maximum(*regrets(d, T, eta)) >= target(d, T, REPAIRED)


@remark.step(r"The chance of a loss in an even round is within $1/\sqrt d$ of the Gaussian one").check(
    **GAMES
)
def central_limit(d: int, eta: int) -> Comparison:
    return abs(bias(d, eta) - erf(sqrt(d) / (4 * eta)) / 2) <= 1 / sqrt(d)


@remark.step("Both regrets again, over all draws of the signs").check(d=[4, 8], T=[2, 3], eta=[4, 1])
def by_enumeration(d: int, T: int, eta: int) -> Iterator[Comparison]:
    X, noise = LowerBoundSet(d).vectors, T * eta * (2 * corners(d) - 1)
    first = T * losses_1(d, T, 0) - min(eta, T) * (losses_1(d, T, 0) - losses_1(d, T, 1))
    for losses, claimed in zip([first, T * losses_2(d, T)], regrets(d, T, eta), strict=True):
        scores = ((losses.cumsum(0) - losses)[:, None] + noise) @ X.T  # in units of 1/T
        leads = exact(scores == scores.min(-1, keepdims=True))
        chances = (leads / leads.sum(-1, keepdims=True)).mean(1)
        yield ((chances @ X * losses).sum() - (X @ losses.sum(0)).min()) / T == claimed
