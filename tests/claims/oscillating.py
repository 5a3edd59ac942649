"""False claims whose counterexamples oscillate, have entries 0 and 1, or need many dimensions."""

import numpy as np
from hypothesis import strategies as st

from verify.math import cumsum, exact, exp, log, maximum, norm, sqrt, where
from verify.strategies import reals, sequences, simplex, sizes, vectors

UNIT, SIGNED = reals(0, 1), reals(-1, 1)


def two_experts(losses):
    total = cumsum(losses, axis=0)
    before = total - losses
    suffered = where(before[:, 0] <= before[:, 1], losses[:, 0], losses[:, 1]).sum()
    return suffered - total[-1].min() <= 2 * sqrt(len(losses))


def leader_in_a_loop(losses, T, d):
    total, suffered = exact(np.zeros(d)), exact(0)
    for row in losses:
        suffered = suffered + row[total.argmin()]
        total = total + row
    return suffered - total.min() <= 4 * sqrt(T * log(d))


def greedy_hedge(losses, T, d):
    total = cumsum(losses, axis=0)
    weights = exp(-2 * (total - losses))
    suffered = (weights / weights.sum(axis=1, keepdims=True) * losses).sum()
    return suffered - total[-1].min() <= 1.5 * sqrt(T * log(d))


def leader_on_an_interval(g, T):
    total = cumsum(g)
    return (where(total - g > 0, -1, 1) * g).sum() + abs(total[-1]) <= 8 * sqrt(T)


def resonance(period, share):
    def claim(x, T):
        wave = exact(np.round(np.cos(2 * np.pi * np.arange(T) / period), 3))
        return x @ wave <= int(share * 256)

    return claim


def momentum(g):
    x = v = exact(0)
    for entry in g:
        v = exact("0.99") * v - x + entry
        x = x + v
    return abs(x) <= 60


def word(*letters, most):
    def claim(x, T):
        found = 1
        for place, letter in enumerate(letters):
            window = x[place : T - len(letters) + place + 1]
            found = found * (window if letter else 1 - window)
        return found.sum() <= most

    return claim


def hidden_signs(x):
    signs = np.array([1, -1, -1, 1, 1, 1, -1, 1, -1, -1, -1, -1, 1, -1, 1, 1, -1, 1, 1, -1])
    return maximum(x * signs, 0).sum() <= 19.5


def majority_vote(bits):
    ones = mistakes = 0
    for t, bit in enumerate(bits):
        mistakes += (2 * ones > t) != bit
        ones += bit
    return mistakes - min(ones, len(bits) - ones) <= 2 * sqrt(len(bits))


def rows(dim):
    return sequences(vectors(UNIT, dim=dim))


FALSE = {
    "Follow the Leader": (two_experts, {"losses": rows(2)}),
    "three experts, in a loop": (leader_in_a_loop, {"losses": rows(3), "d": 3}),
    "10 to 20 experts": (leader_in_a_loop, {"losses": rows("d"), "d": sizes(10, 20)}),
    "Hedge with a constant rate": (greedy_hedge, {"losses": rows("d"), "d": sizes(2, 20)}),
    "the leader on an interval": (leader_on_an_interval, {"g": sequences(SIGNED)}),
    "a list of bits": (majority_vote, {"bits": st.lists(st.integers(0, 1), min_size=1, max_size=200)}),
    "total variation": (lambda x: abs(np.diff(x)).sum() <= 400, {"x": sequences(SIGNED)}),
    "variation at lag 3": (
        lambda x: abs(x[3:] - x[:-3]).sum() - abs(np.diff(x)).sum() <= 140,
        {"x": sequences(UNIT), "T": sizes(4, 256)},
    ),
    "period 5": (resonance(5, 0.55), {"x": sequences(SIGNED)}),
    "period 7": (resonance(7, 0.28), {"x": sequences(UNIT)}),
    "period 12": (resonance(12, 0.5), {"x": sequences(SIGNED)}),
    "momentum": (momentum, {"g": sequences(SIGNED)}),
    "the word 110": (word(1, 1, 0, most=75), {"x": sequences(UNIT), "T": sizes(3, 256)}),
    "the word 1000": (word(1, 0, 0, 0, most=60), {"x": sequences(UNIT), "T": sizes(4, 256)}),
    "the word 11010": (word(1, 1, 0, 1, 0, most=45), {"x": sequences(UNIT), "T": sizes(5, 256)}),
    "20 signs": (hidden_signs, {"x": vectors(SIGNED, 20)}),
    "norms, past dimension 16": (lambda x: norm(x, 1) <= 4 * norm(x), {"x": vectors()}),
    "entropy, past 12 points": (lambda p: -(p @ log(p)) <= 2.5, {"p": simplex(interior=True)}),
    "a path in the ball": (
        lambda x: ((x[1:] - x[:-1]) ** 2).sum() <= 900,
        {"x": sequences(vectors(dim=12, norm=1)), "T": sizes(2, 256)},
    ),
    "switches of a positive sequence": (
        lambda x: abs(np.diff(x)).sum() <= 200 * x.max(),
        {"x": sequences(reals(0))},
    ),
}
