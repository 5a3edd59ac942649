"""Lemmas of other kinds than the worked examples, written with the reference page alone."""

import numpy as np
import pytest

from verify import Statement
from verify.math import cumsum, exp, eye, log, norm, solve, sort
from verify.strategies import reals, sequences, simplex, sizes, vectors


def simulation_lemma(P, Q, r, gamma, S, c):
    V, W = solve(eye(S) - gamma * P, r), solve(eye(S) - gamma * Q, r)
    return norm(V - W, np.inf) <= gamma * norm(P - Q, np.inf) / (c * (1 - gamma) ** 2)


def hedge_regret(loss, eta, d, T, c):
    totals = cumsum(loss, axis=0)
    weights = exp(-eta * (totals - loss))
    played = (weights / weights.sum(axis=1, keepdims=True) * loss).sum()
    return played - totals[-1].min() <= log(d) / eta + eta * T / c


def rearrangement(x, y, c):
    return x @ y <= sort(x) @ sort(y)[::c]


CHAINS = sequences(simplex("S"), length="S")
LEMMAS = [
    (
        simulation_lemma,
        2,
        2.2,
        {"P": CHAINS, "Q": CHAINS, "r": vectors(reals(0, 1), "S"), "gamma": reals(0, 0.99)},
    ),
    (
        hedge_regret,
        8,
        12,
        {"T": sizes(1, 32), "loss": sequences(vectors(reals(0, 1))), "eta": reals(0.1, 10)},
    ),
    (rearrangement, 1, -1, {"x": vectors(), "y": vectors()}),
]


@pytest.mark.parametrize(
    ("claim", "true", "false", "inputs"), LEMMAS, ids=[row[0].__name__ for row in LEMMAS]
)
def test_the_lemma_holds_and_its_neighbour_does_not(claim, true, false, inputs):
    lemma = Statement("Lemma")
    lemma.check(c=true, examples=60, polish=300, **inputs)(claim)
    lemma.control(c=false, **inputs)(claim)
    result = lemma.run()
    assert [part.verdict for part in result.walk()] == ["checked", "refuted"]
    assert "not bounded" not in result.evidence[0].summary
