"""A premise holds only where the paper grants it."""

from pathlib import Path

import pytest

from tests.document.test_audit import status

HERE = Path(__file__).parent


@pytest.mark.parametrize("body", (HERE / "outdated.txt").read_text().splitlines())
def test_what_is_not_granted_there_proves_nothing(body):
    assert status(body) != "proved"


@pytest.mark.parametrize("body", (HERE / "granted.txt").read_text().splitlines())
def test_what_is_granted_there_is_used(body):
    assert status(body) == "proved"


@pytest.mark.parametrize(
    "lead",
    [
        "It is easy to check that",
        "Let us expand the square:",
        "Differentiating, we get",
        "The variance is therefore",
        "Solving the recursion,",
    ],
)
def test_a_claim_is_not_taken_for_granted(lead):
    assert status(rf"Let $V > 0$. {lead} \[V_t = 2a + b\]") != "assumed"
