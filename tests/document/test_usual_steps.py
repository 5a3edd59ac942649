"""The steps that papers take without comment are proved, and their false neighbours are not."""

import re
from pathlib import Path

import pytest

from verify.document.judging.engines import proved
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Premise
from verify.document.judging.suppositions import existing

STEPS = Path(__file__).with_name("usual_steps.txt").read_text().splitlines()[1:]


def posed(step, choice):
    claim, *premises = re.sub(r"<<(.*?)\|(.*?)>>", choice, step).split(" ;; ")
    return Posed.read(claim, tuple(map(Premise, premises)))


@pytest.mark.parametrize("step", STEPS)
def test_it_is_proved(step):
    true = posed(step, r"\1")
    assert true.attempt(true.claim, thorough=True)


@pytest.mark.parametrize("step", STEPS)
def test_its_neighbour_is_not_proved_even_if_no_counterexample_is_sought(step):
    false = posed(step, r"\2")
    assert not proved(false.claim, [*false.conditions(false.claim), *existing(false.claim)], thorough=True)
