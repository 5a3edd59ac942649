"""An instance of a true lemma is true, whatever stands for its symbols."""

import pytest

from verify.formula.reading import read
from verify.formula.tree import Assertion
from verify.models import Search
from verify.prover.matching import instances

LEMMAS = [
    (r"\log(1 + x) \le x", ["x > -1"]),
    (
        r"\sum_{t=1}^T a_t b_t \le (\max_{1 \le t \le T} a_t) \sum_{t=1}^T b_t",
        [r"b_t \ge 0"],
    ),
    (r"\langle x, y \rangle \le \|x\| \|y\|", []),
    (r"n^2 \ge n", [r"n \in \mathbb{Z}"]),
    (r"\mathbb{E}[c X] = c \mathbb{E}[X]", [r"X \text{ is a random variable}"]),
    (r"\sum_{t=1}^T c = c T", []),
]
TARGETS = [
    (r"\log(1 + (x - y)) \le n^2", []),
    (r"\sum_{t=1}^T t \cdot a_t \le \sum_{s=1}^T s", []),
    (r"\langle y, x - y \rangle \le c^2", []),
    (r"\mathbb{E}[X Y] \le c", [r"X, Y \text{ are random variables}"]),
    (r"\sum_{t=1}^T b_t \le c", []),
]


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma[0])
def test_no_instance_is_refuted(lemma):
    found = [(node, read(*target)) for target in TARGETS for node in instances(read(*lemma), read(*target))]
    assert found
    for node, target in found:
        assert not Search(Assertion(node, target.conditions)).run(20_000, None).witness, node
