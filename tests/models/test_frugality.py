"""A glance, and a search for `verify check`, stay small whatever they are given."""

import tracemalloc

import pytest

from verify.formula.reading import read
from verify.models import Search, looks_false, samples
from verify.models.work import Meter

NESTED = read(r"\forall x: \forall y: \forall z: \sin(x y z) + \cos(a x + y + z) \le 2 + a^2", [])


@pytest.mark.parametrize(
    "work",
    [
        lambda: looks_false(NESTED),
        lambda: list(samples(NESTED)),
        lambda: Search(NESTED, meter=Meter(frugal=True)).run(200_000),
    ],
    ids=["glance", "samples", "search"],
)
def test_nested_quantifiers_take_little_memory(work):
    tracemalloc.start()
    try:
        work()
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


def test_a_model_that_has_no_room_settles_nothing():
    false, cramped = read(r"\|x\|_1 \le \|x\|_2", []), Meter(frugal=True)
    cramped.room = 2
    assert looks_false(false)
    assert looks_false(false, meter=cramped) is None


def test_a_mean_may_be_bounded_in_the_order_of_matrices():
    where = [r"X \in \mathbb{R}^{d \times d}", r"X \text{ is a random matrix}", r"\mathbb{E}[X] \prec I"]
    assert Search(read(r"\mathrm{tr}(\mathbb{E}[X]) \le 0", where)).run(200_000).witness
