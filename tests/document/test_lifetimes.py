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
