"""Theorem 1: the regret of Follow the Perturbed Leader with Gaussian noise."""

from functools import partial

from verify import Figure, Statement, Table
from verify.math import Comparison, Real, exact, log, sqrt
from verify.online import DecisionSet, Explicit, KSets
from verify.papers.cohen_hazan._regret import (
    OBLIVIOUS,
    REGRET,
    SMALL_SETS,
    at_origin,
    attacked,
    reach,
    regret,
    worst_losses,
)
from verify.papers.cohen_hazan._smoothed import SETTING, WIDTH, corners, diagonal, sparsity
from verify.strategies import reals

SCALES = {"eta": [0.5, 3, 20]}
EXPERTS = KSets(2, 1)

theorem = Statement(
    "Theorem 1",
    REGRET + r" \le \sqrt{2k \log |X|} \left( \frac{kT}{\eta} + \eta \right),"
    r"\quad \text{which is } 2k \sqrt{2T \log |X|} \text{ at } \eta = \sqrt{kT}",
    assuming=[*SETTING, OBLIVIOUS],
    uses=["potential", "lemma-2", "lemma-9"],
)
theorem.note(
    "remark",
    "Expected regret is computed from the gradient of the potential, without simulation. Where a case lists "
    "no losses, a dynamic programme has found the worst of all sequences with entries 0 and 1. Losses in "
    "between are only searched.",
)
theorem.note(
    "not checked",
    "Section 2.1 extends the result to adversaries that see the learner's past choices, by a lemma that it "
    "cites from Cesa-Bianchi and Lugosi.",
)


@attacked(theorem, SCALES, examples=120, eta=reals(0.05, 200))
def regret_is_bounded(X: DecisionSet, T: int, eta: Real, losses: Real | None = None) -> Comparison:
    k = sparsity(X)
    return regret(X, T, eta, losses) <= sqrt(2 * k * log(X.size)) * (exact(k * T) / eta + eta)


def tuned_bound(X: DecisionSet, T: int) -> Real:
    return 2 * sparsity(X) * sqrt(2 * T * log(X.size))


@theorem.false_variant("A quarter of the bound").check(X=EXPERTS, T=[1, 10, 100], share=0.25)
@theorem.check(X=[EXPERTS, diagonal(1), diagonal(5)], T=[10, 100, 1000])
@attacked(theorem)
def tuned(X: DecisionSet, T: int, losses: Real | None = None, share: Real | int = 1) -> Comparison:
    return regret(X, T, sqrt(sparsity(X) * T), losses) <= share * tuned_bound(X, T)


@theorem.step(
    "The worst sequence, replayed",
    r"\text{the value of the dynamic programme} = " + REGRET + r" \text{ against the losses that it returns}",
).check(X=SMALL_SETS, T=8, eta=3)
def worst_sequence_is_replayed(X: DecisionSet, T: int, eta: int) -> Comparison:
    return regret(X, T, eta) == regret(X, T, eta, worst_losses(X, T, eta))


theorem.step(
    "Lemmas 9 and 2 in inequality 3",
    r"\eta B + \frac{T}{2} \cdot \frac{2kB}{\eta} = B \left( \frac{kT}{\eta} + \eta \right)",
    assuming=r"B = \sqrt{2k \log |X|}",
).prove("eta*B + T/2*(2*k*B/eta) == B*(k*T/eta + eta)", where=["eta > 0", "B >= 0", "k >= 1", "T >= 1"])
theorem.step(
    "The tuned bound",
    r"\sqrt{2kL} \left( \frac{kT}{\sqrt{kT}} + \sqrt{kT} \right) = 2k \sqrt{2TL}",
    assuming=r"L = \log |X|",
).prove("sqrt(2*k*L)*(k*T/sqrt(k*T) + sqrt(k*T)) == 2*k*sqrt(2*T*L)", where=["k >= 1", "T >= 1", "L >= 0"])
theorem.step("No other scale gives less", r"\frac{kT}{\eta} + \eta \ge 2 \sqrt{kT}").prove(
    "k*T/eta + eta >= 2*sqrt(k*T)", where=["eta > 0", "k >= 1", "T >= 1"]
)


@attacked(
    theorem.variant(
        "With the width, and half the second term",
        REGRET + r" \le w \left( \eta + \frac{kT}{2 \eta} \right)",
        assuming=WIDTH,
    ),
    SCALES,
    eta=reals(0.05, 200),
)
def sharper_bound(X: DecisionSet, T: int, eta: Real, losses: Real | None = None) -> Comparison:
    return regret(X, T, eta, losses) <= at_origin(X).w * (eta + exact(sparsity(X) * T) / (2 * eta))


@theorem.control(X=SMALL_SETS, T=8, eta=0.5)
def without_the_curvature(X: DecisionSet, T: int, eta: Real) -> Comparison:
    """Without the term in T"""
    return regret(X, T, eta) <= eta * at_origin(X).B


def share_reached(X: DecisionSet, T: int) -> Real:
    return regret(X, T, sqrt(X.k * T)) / tuned_bound(X, T)


@theorem.exhibit
def what_an_adversary_reaches() -> list[Figure | Table]:
    games = [
        ("two experts", EXPERTS, 1000),
        ("three experts", KSets(3, 1), 60),
        ("{00000, 11111}", diagonal(5), 1000),
        ("{0, 1}²", Explicit(corners(2)), 60),
    ]
    curves = [(name, longest, partial(share_reached, X)) for name, X, longest in games]
    rows = [
        [T, regret(EXPERTS, T, sqrt(T)).value, tuned_bound(EXPERTS, T).value, share_reached(EXPERTS, T).value]
        for T in (1, 10, 100, 1000)
    ]
    return [
        reach(curves, r"at $\eta = \sqrt{kT}$"),
        Table("Two experts", ["T", "Worst regret", "Bound", "Share"], rows),
    ]
