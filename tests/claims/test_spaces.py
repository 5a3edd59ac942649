from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

from verify.strategies import every_decision_set, positive_definite, reals, sequences, simplex, vectors

SPACES = [
    reals(),
    reals(0),
    reals(above=0),
    reals(below=-3),
    reals(-0.1, 0.7),
    reals(above=0, below=1),
    reals(1e-6, 1e6),
    reals(2, 2),
    vectors(dim=5, norm=0.3),
    vectors(dim=1, norm=2),
    simplex(4),
    simplex(4, interior=True),
    positive_definite(6, condition=1e12),
    sequences(positive_definite(2), 3),
]


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_every_point_of_the_cube_lands_in_the_space(space):
    rng = np.random.default_rng(0)
    for _ in range(200):
        assert space.contains(space.decode(np.clip(rng.uniform(-1.5, 1.5, space.lengths), -1, 1)))


def test_ends_are_reached_only_if_they_belong():
    ends = np.array([-1.0, 1.0])
    assert reals(0, 1).decode(ends).tolist() == [0, 1]
    low, high = map(Fraction, reals(above=0, high=0.1).decode(ends))
    assert 0 < low < 1e-12
    assert 0 < Fraction(1, 10) - high < 1e-15


def test_every_decision_set_matches_brute_force():
    corners = list(product([0, 1], repeat=3))

    def shape(rows):
        return min(
            tuple(sorted(tuple(row[i] for i in order) for row in rows)) for order in permutations(range(3))
        )

    subsets = (
        [c for c, kept in zip(corners, mask, strict=True) if kept] for mask in product([0, 1], repeat=8)
    )
    listed = [shape(X.vectors.tolist()) for X in every_decision_set(3, min_dim=3).produce()]
    assert sorted(listed) == sorted({shape(rows) for rows in subsets if rows})
    assert len(list(every_decision_set(4, min_dim=4).produce())) == 3983
