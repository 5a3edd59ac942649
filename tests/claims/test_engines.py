"""The adapters, against closed forms."""

import math

import numpy as np
import pytest
import scipy.stats

from verify import Statement, VerifyError
from verify.engines import (
    Smoothed,
    SmoothedKSets,
    between,
    monotone,
    on_each,
    quadrature,
    regret,
    simulated_regret,
    stacks,
    width,
    worst_losses,
    worst_regret,
)
from verify.logconcave import LAWS, shift_distance
from verify.math import estimate, exact, normal_cdf, pi, sqrt
from verify.online import FTPL, KSets
from verify.strategies import every_decision_set, reals

EXPERTS = KSets(2, 1)


def covers(number, truth):
    return np.all(abs(number.value - truth) <= number.error)


def verdict(function, **inputs):
    claim = Statement("A claim")
    claim.check(examples=8, polish=0, **inputs)(function)
    return claim.run().verdict


def test_two_experts_have_a_closed_form():
    def leads(gap, eta):
        at = Smoothed(EXPERTS, gap * np.array([0, 1]), eta)
        return at.gradient[0] == normal_cdf(gap / (eta * sqrt(2)))

    assert verdict(leads, gap=reals(-3, 3), eta=reals(0.5, 4)) == "checked"
    assert verdict(lambda: width(EXPERTS) == 1 / sqrt(pi)) == "checked"
    assert verdict(lambda: width([[1, 0], [0, 1]]) <= 0.5) == "refuted"


@pytest.mark.parametrize("field", ["value", "gradient", "hessian", "probabilities", "moments"])
def test_the_error_of_an_input_reaches_the_answer(field):
    rng, X = np.random.default_rng(0), KSets(3, 2)
    for _ in range(10):
        theta, eta = rng.normal(size=3), rng.uniform(0.2, 3)
        truth = getattr(Smoothed(X, theta + 0.01 * rng.choice([-1, 1], 3), eta), field).value
        assert covers(getattr(Smoothed(X, estimate(theta, 0.01), eta), field), truth)
        truth = getattr(Smoothed(X, theta, 1.01 * eta), field).value
        assert covers(getattr(Smoothed(X, theta, estimate(eta, 0.01 * eta)), field), truth)


def test_the_error_of_losses_and_scale_reaches_the_regret():
    losses = worst_losses(EXPERTS, 9, 2)
    assert covers(regret(EXPERTS, losses, 2), worst_regret(EXPERTS, 9, 2).value)
    assert covers(regret(EXPERTS, estimate(losses, 0.01), 2), regret(EXPERTS, 1.01 * losses, 2).value)
    assert covers(worst_regret(EXPERTS, 9, estimate(2, 0.01)), worst_regret(EXPERTS, 9, 2.01).value)


def test_a_plain_float_is_not_vouched_for():
    def of_unknown_error():
        return Smoothed(EXPERTS, [0, scipy.stats.t.cdf(0.3, 5)]).gradient[0] <= 0.5

    assert verdict(of_unknown_error) == "undecided"
    assert verdict(lambda: Smoothed(EXPERTS, [0, 0.6]).gradient[0] <= 0.5) == "refuted"


def test_stacks_hold_each_set_once_and_answer_as_it_does():
    sets, points = list(every_decision_set(3, min_dim=3).produce()), np.array([[0, 1, 2], [3, 0, 1]])
    piles = stacks(sets)
    assert sorted(str(X) for pile in piles for X in pile.members) == sorted(map(str, sets))
    assert len(piles) < len(sets) / 3
    for pile in piles:
        for place, X in enumerate(pile.members):
            assert (X.d, X.size, X.k) == (pile.d, pile.size, pile.k)
            assert covers(
                Smoothed(pile, points, 2).moments[1, place], Smoothed(X, points[1], 2).moments.value
            )
            assert covers(width(pile)[place], width(X).value)


def test_the_two_routes_to_k_sets_agree():
    X, theta = KSets(5, 2), [1, 0, 3, 2, 2]
    assert covers(SmoothedKSets(X, theta, 2).hessian - Smoothed(X, theta, 2).hessian, 0)
    assert covers(width(X) - width(X.vectors), 0)


def test_a_monotone_engine_is_run_at_both_ends():
    distance = monotone(shift_distance, LAWS["exponential"], estimate(1, 0.25))
    assert covers(distance, 1 - np.exp([-0.75, -1.25]))
    assert not covers(distance, 1 - math.exp(-1.3))
    assert covers(between(3, 1), np.array([1, 3]))


def test_quadrature():
    assert covers(found := quadrature(abs, -1, 2, kinks=[0, 5]), 2.5)
    assert found.error < 1e-12
    assert quadrature(lambda x: math.sin(1 / x) / x, 0, 1).error == np.inf


def test_simulated_regret_agrees_with_the_exact_one():
    claim, losses = Statement("A claim"), [[1, 0], [0, 1]]

    @claim.sample(eta=[1])
    def agrees(eta):
        return simulated_regret(FTPL(EXPERTS, eta), losses, within=(-1, 1)) == regret(EXPERTS, losses, eta)

    assert claim.run().verdict == "sampled"


def test_one_check_on_two_domains():
    claim = Statement("A claim")
    on_each(claim, {"n": [1, 2]}, {"cases": [{"n": 4}]}, most=3)(lambda n, most: exact(n) <= most)
    assert [check.evidence.verdict for check in claim.run().checks] == ["checked", "refuted"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: Smoothed(EXPERTS, [0, 0, 0]),
        lambda: Smoothed(EXPERTS, [0, 0], 0),
        lambda: SmoothedKSets([[0, 1]], [0, 0]),
        lambda: monotone(shift_distance, 1.0, 2.0),
        lambda: quadrature(abs, 0, np.inf),
    ],
)
def test_bad_input(call):
    with pytest.raises(VerifyError):
        call()
