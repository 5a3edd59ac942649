"""The idioms of other authors and fields give no finding of notation."""

from pathlib import Path

import pytest

from tests.document.test_notation import displayed, findings

IDIOMS = Path(__file__).with_name("notation_idioms.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize("text", IDIOMS)
def test_an_idiom_is_no_finding(text):
    text = text if text.startswith(r"\begin") else displayed(text)
    assert [finding.message for finding in findings(text)] == []
