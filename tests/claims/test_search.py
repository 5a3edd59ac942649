"""The search finds what oscillates, drops no evidence, and says how much it saw."""

import random

import numpy as np
import pytest
from hypothesis import strategies as st

from tests.claims.oscillating import FALSE
from verify import Statement, assume
from verify.math import exact, exp, norm, sqrt
from verify.strategies import every, positive_definite, reals, sequences, simplex, sizes, vectors

UNIT = reals(0, 1)
SMALL = {"examples": 40, "polish": 200}


def evidence(function, seed=0, **inputs):
    lemma = Statement("Lemma")
    lemma.check(**inputs)(function)
    return lemma.run(seed=seed).evidence[0]


@pytest.mark.parametrize("name", FALSE)
def test_oscillation_is_found(name):
    function, inputs = FALSE[name]
    assert evidence(function, **inputs).verdict == "refuted"


@pytest.mark.parametrize("seed", range(10))
def test_the_witness_against_follow_the_leader_can_be_replayed(seed):
    function, inputs = FALSE["Follow the Leader"]
    losses = np.array(evidence(function, seed, **inputs).witness.inputs["losses"])
    total, suffered = np.zeros(2), 0
    for row in losses:
        suffered, total = suffered + row[total.argmin()], total + row
    assert suffered - total.min() > 2 * np.sqrt(len(losses))


@pytest.mark.parametrize(
    "walk",
    [lambda T: np.random.choice([-1, 1], T).sum(), lambda T: sum(random.choices([-1, 1], k=T))],
    ids=["numpy", "random"],
)
def test_a_violation_is_repeated_with_the_same_random_numbers(walk):
    assert (
        evidence(lambda T: exact(abs(int(walk(T)))) <= 2.5 * sqrt(T), T=range(1, 1001)).verdict == "refuted"
    )


def test_a_violation_that_cannot_be_repeated_is_not_forgotten():
    values = iter([0] * 20 + [2] + [0] * 100)
    found = evidence(lambda T: exact(next(values)) <= 1, T=range(40))
    assert found.verdict == "undecided"
    assert "same thing each time" in found.summary


def test_a_strategy_that_fails_breaks_the_check():
    @st.composite
    def faulty(draw):
        n = draw(st.integers(0, 90))
        assert n < 50
        return n

    found = evidence(lambda n: exact(n) <= 60, n=faulty())
    assert (found.verdict, found.broken) == ("undecided", True)
    assert "AssertionError" in found.summary


def test_hypothesis_shrinks_its_witness():
    assert evidence(lambda n: exact(n) <= 60, n=st.integers(0, 90)).witness.inputs == {"n": 61}


@pytest.mark.parametrize(
    ("hypothesis", "inputs"),
    [
        (lambda x: norm(x) == 1, {"x": vectors(reals(-1, 1))}),
        (lambda x: x.sum() == 1, {"x": vectors(UNIT, 3)}),
        (lambda x: x.max() == x.min(), {"x": sequences(UNIT)}),
        (lambda x: len(x) == 1, {"x": vectors(UNIT)}),
        (lambda x: len(x) <= 2, {"x": sequences(UNIT)}),
        (lambda x: x == 7, {"x": range(500)}),
    ],
)
def test_hardly_any_cases_earn_nothing(hypothesis, inputs):
    def claim(x):
        assume(hypothesis(x))
        return exact(x) <= 10

    found = evidence(claim, polish=200, **inputs)
    assert found.verdict == "undecided"
    assert "assume() excluded" in found.summary


@pytest.mark.parametrize(
    ("hypothesis", "inputs"),
    [
        (lambda x: np.diff(x) >= 0, {"x": sequences(UNIT), "T": sizes(2, 256)}),
        (lambda x: x.sum() <= 1, {"x": sequences(UNIT)}),
        (lambda x: abs(x - 0.3) <= 0.01, {"x": UNIT}),
    ],
)
def test_a_narrow_hypothesis_is_checked_and_its_exclusions_counted(hypothesis, inputs):
    def claim(x):
        assume(hypothesis(x))
        return x <= 10

    found = evidence(claim, polish=200, **inputs)
    assert found.verdict == "checked"
    assert "assume() excluded" in found.summary


def test_the_tightest_case_is_not_a_degenerate_one():
    found = evidence(lambda x, y: 1 + x + y <= exp(x + y), x=[0.0, 1.0], y=[0.0, 2.0])
    assert found.tightest.inputs == {"x": 1, "y": 2}
    assert "degenerate" in found.summary
    assert evidence(lambda x: 1 + x <= exp(x), x=UNIT, **SMALL).tightest.inputs["x"] >= 0.01


def test_a_falling_search_is_not_plotted():
    assert not evidence(lambda a, T: a.sum() <= 2 * T * T, a=sequences(UNIT), **SMALL).exhibits


def test_a_start_is_tried_as_given_and_then_improved():
    needle = np.random.default_rng(0).random(30).round(2)

    def far_from_the_needle(x):
        return exp(-100 * norm(x - exact(needle)) ** 2) <= 0.9

    inputs = {"x": vectors(UNIT, 30), **SMALL}
    assert evidence(far_from_the_needle, starting_from=[{"x": needle}], **inputs).witness.inputs["x"] == list(
        needle
    )
    near = every(lambda: [{"x": needle * 0.97}], "near the needle")
    assert evidence(far_from_the_needle, starting_from=near, x=vectors(UNIT, 30)).verdict == "refuted"


def test_a_start_is_grown():
    word = np.array([1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1])

    def agrees_with_the_word(x, T):
        return exp(-10 * abs(x - np.resize(word, T)).sum()) * T <= 100

    found = evidence(agrees_with_the_word, x=sequences(UNIT), starting_from=[{"x": word}])
    assert found.witness.inputs["T"] == 101


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"x": [2.0]}, "outside its space"),
        ({"y": 1}, "no input"),
        ({"x": [0.5] * 9}, "outside its range"),
        (3, "list of"),
    ],
)
def test_a_wrong_start_is_named(start, message):
    found = evidence(lambda x: x <= 1, x=sequences(UNIT), T=sizes(1, 4), starting_from=[start])
    assert found.broken
    assert message in found.summary


@pytest.mark.parametrize(
    "space",
    [reals(), reals(above=0), reals(-2, 5), vectors(dim=3, norm=2), simplex(4), positive_definite(3)],
    ids=str,
)
def test_encoding_undoes_decoding(space):
    rng = np.random.default_rng(0)
    for _ in range(10):
        values = space.decode(rng.uniform(-0.5, 0.5, space.lengths))
        assert space.decode(space.encode(values)) == pytest.approx(values, rel=1e-6)
