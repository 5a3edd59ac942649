"""Section 2.1: following the leader, with no noise, a little, and a lot."""

import numpy as np

from verify.engines import Smoothed
from verify.math import Comparison, Real, exact
from verify.online import DecisionSet, FollowTheLeader, KSets, simulate
from verify.strategies import decision_sets, reals, vectors

from ._notation import BOUND
from ._sets import width_bound
from .examples import claim


@claim.step("Follow the Leader has linear regret on two experts", r"\mathrm{Regret} \ge (T - 1)/2").check(
    T=[2, 3, 10, 1001]
)
def leader_is_fooled(T: int) -> Comparison:
    losses = np.eye(2)[np.arange(T) % 2]
    losses[0] /= 2  # so that there is never a tie to break
    return exact(simulate(FollowTheLeader(KSets(2, 1)), losses, replicas=1).mean_regret) >= exact(T - 1) / 2


FORCED, CHOICES = r"T - \min\{n, T - n\} \ge ", [r"n, T \in \mathbb{Z}", r"0 \le n \le T"]
claim.step(
    "So has any deterministic learner, if it picks the first expert $n$ times and each pick loses 1",
    FORCED + "T/2",
    assuming=CHOICES,
).decide()
claim.false_variant("That adversary forces $0.6 T$", FORCED + "0.6 T", assuming=CHOICES).decide()
claim.step(
    "Theorem 1's bound for $N$ decisions is sublinear, as Hannan-consistency asks",
    r"2k \sqrt{2T \log N} \le \epsilon T",
    assuming=[r"k, \epsilon > 0", "N > 1", r"T \ge 8k^2 \log(N) / \epsilon^2"],
).decide()

small = claim.step(
    r"A small $\eta$ plays close to the leader",
    r"\langle \mathbb{E}[x_t], \Theta \rangle - \min_{x \in X} \langle x, \Theta \rangle \le \eta " + BOUND,
)
small.note("remark", "The paper says this informally; the formula is our reading.")


@small.check(X=decision_sets(3), Theta=vectors(reals(0, 4), "X.d"), eta=reals(0.01, 4), examples=60, polish=0)
def near_the_leader(X: DecisionSet, Theta: Real, eta: Real) -> Comparison:
    return Smoothed(X, Theta, eta).gradient @ Theta - (Theta @ X.vectors.T).min() <= eta * width_bound(X)


large = claim.variant(
    r"A large $\eta$ plays each vertex by its solid angle, which need not be uniform",
    r"X = \{00, 10, 01\}: \quad \Pr[x_t = x] \to \tfrac14, \tfrac38, \tfrac38",
)
large.note(
    "remark", "Section 2.1 offers the uniform distribution as an intuition only, so this is no erratum."
)


@claim.false_variant("The limit is uniform").check(shares=(1, 1, 1))
@large.check(shares=(2, 3, 3))
def limit_of_large_eta(shares: tuple[int, ...]) -> Comparison:
    # The law depends on Theta / eta alone.
    return Smoothed([[0, 0], [1, 0], [0, 1]], [0, 0]).probabilities == exact(shares) / sum(shares)
