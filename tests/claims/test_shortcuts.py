"""The quick routes of a search give what the general ones do."""

from itertools import product

import numpy as np
import pytest

from verify import Statement
from verify.math import estimate, exact
from verify.numbers.floats import Floats
from verify.numbers.relation import Relation
from verify.numbers.trial import Unsettled, running
from verify.strategies import reals

VALUES = [-np.inf, -1e300, -2.0, -1e-300, 0.0, 1e-300, 1.0, 1 + 1e-12, 2.0, 1e300, np.inf, np.nan]


@pytest.mark.parametrize("sign", ["<", "<=", "==", ">=", ">"])
def test_two_floats_are_judged_as_entries_of_arrays_are(sign):
    for left, right, error in product(VALUES, VALUES, [0, 1e-9, 5]):
        with running():
            alone = Relation(Floats.around(left, error), sign, Floats.around(right, 0)).judge()
            entry = Relation(Floats.around([left], error), sign, Floats.around([right], 0)).judge()
        assert vars(alone) | {"closest": None} == vars(entry) | {"closest": None}


@pytest.mark.parametrize("bits", [0, 256])
def test_the_leader_is_the_first_among_equals(bits):
    for entries in product([0.0, 0.5, 1.0], repeat=4):
        with running(bits):
            assert np.argmax(exact(entries)) == np.argmax(entries)
            assert np.argmin(exact(entries)) == np.argmin(entries)


@pytest.mark.parametrize("entries", [[1, 1.01, 0], [1.01, 1, 0], [1, np.nan, 0]])
def test_a_lead_within_the_error_is_left_open(entries):
    with running(), pytest.raises(Unsettled):
        np.argmax(estimate(entries, 0.1))


def test_a_witness_does_not_shrink_to_a_case_that_only_floats_violate():
    def check(x):
        # It is false from 0.6 to 0.9. Above that, as at the roundest value 1, only floats make it so.
        if x > 0.9:
            return x * np.log(1 + 1e-20) > 0
        return x <= 0.6

    lemma = Statement("Lemma")
    lemma.check(x=reals(0, 1))(check)
    for seed in range(3):
        assert 0.6 < lemma.run(seed=seed).witness.inputs["x"] <= 0.9
