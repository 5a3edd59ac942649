"""Theorem 1: the regret of Follow the Perturbed Leader with Gaussian noise."""

from verify import Statement
from verify.engines import on_each
from verify.math import Comparison, Real, sqrt
from verify.online import DecisionSet
from verify.strategies import reals

from ._games import EXPERTS, GAMES, HOW, regret_is_below, searched
from ._notation import BOUND, GAME, REGRET, REMAINDERS, SPARSE
from ._sets import sparsity, width_bound

theorem = Statement(
    "Theorem 1",
    rf"{REGRET} \le {BOUND} \left( \frac{{kT}}{{\eta}} + \eta \right)",
    assuming=[*SPARSE, *GAME],
    uses=["potential", "lemma-2", "lemma-9"],
).deduce()
theorem.step("Lemma 2 in every round", rf"-{REMAINDERS} \le \frac{{kT}}{{\eta}} {BOUND}").deduce()
theorem.note("remark", HOW + r" The checks take $\eta$ to be some factor times $\sqrt{kT}$.")
theorem.note(
    "not checked",
    "Section 2.1 extends the result to adversaries that see the learner's past choices, by a lemma that it "
    "cites from Cesa-Bianchi and Lugosi.",
)


def tuned(X: DecisionSet, T: int) -> Real:
    return sqrt(sparsity(X) * T)


SEARCH = searched(tuned) | {"factor": reals(0.25, 4)}


@theorem.false_variant("A quarter of the bound").check(X=EXPERTS, T=[10, 100], factor=1, share=0.25)
@on_each(theorem, {"cases": GAMES, "factor": [0.5, 1, 2]}, SEARCH)
def regret_is_bounded(
    X: DecisionSet, T: int, factor: Real, losses: Real | None = None, share: Real | int = 1
) -> Comparison:
    """The exact regret"""
    eta = factor * tuned(X, T)
    return regret_is_below(share * width_bound(X) * (sparsity(X) * T / eta + eta), X, T, eta, losses)


SCALARS = [r"k, T, N \ge 1"]
theorem.step(
    r"At $\eta = \sqrt{kT}$, for a set of $N$ vectors",
    r"\sqrt{2k \log N} \left( \frac{kT}{\sqrt{kT}} + \sqrt{kT} \right) = 2k \sqrt{2T \log N}",
    assuming=SCALARS,
).decide(inherit=False)
theorem.variant(
    r"No other $\eta$ gives less", r"\frac{kT}{\eta} + \eta \ge 2 \sqrt{kT}", assuming=r"k, T, \eta > 0"
).decide()


@theorem.control(GAMES, eta=0.5)
def without_the_curvature(X: DecisionSet, T: int, eta: Real) -> Comparison:
    """Without the term in $T$"""
    return regret_is_below(eta * width_bound(X), X, T, eta)
