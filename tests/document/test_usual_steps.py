"""The steps that papers take without comment are proved, and their false neighbours are not."""

import re
from pathlib import Path

import pytest

from verify.document.judging.engines import proved
from verify.document.judging.existence import existing
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Premise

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
    conditions = false.conditions(false.claim)
    assert not proved(false.claim, [*conditions, *existing(false.claim, conditions)], thorough=True)


@pytest.mark.parametrize(
    "step",
    [
        r"\sum_{n=1}^\infty (2 - 2) = \sum_{n=1}^\infty 2 - \sum_{n=1}^\infty 2",
        r"\sum_{n=1}^\infty (\frac{c}{n} - \frac{c}{n+1})"
        r" = \sum_{n=1}^\infty \frac{c}{n} - \sum_{n=1}^\infty \frac{c}{n+1}",
        r"\sum_{n=1}^\infty b_n = \sum_{n=1}^\infty (a_n + b_n) - \sum_{n=1}^\infty a_n"
        r" ;; \forall n : a_n = 1/n",
        r"\sum_{n=1}^\infty a_n^2 = \sum_{n=1}^\infty (a_n^2 + 1) - \sum_{n=1}^\infty 1",
        r"\int_0^1 c \, dx = \int_0^1 (c + \frac{1}{x^2}) \, dx - \int_0^1 \frac{1}{x^2} \, dx",
        r"\sum_{n > m} c = \sum_{n > m} (c + 1) - \sum_{n > m} 1 ;; n \in \mathbb{Z}",
        r"\max_{x \in (0, 1)} x - \max_{x \in (0, 1)} x = 0",
    ],
)
def test_what_has_no_value_is_not_supposed_to_have_one(step):
    link = posed(step, "")
    assert not link.attempt(link.claim, thorough=True)


@pytest.mark.parametrize(
    "step",
    [
        r"\int_0^1 u v \, dx = \int_0^1 u \, dx \cdot \int_0^1 v \, dx",
        r"\inf_{\theta} (R + Q) = \inf_{\theta} R + \inf_{\theta} Q",
        r"\min_{a} \max_{b} J = \max_{b} \min_{a} J",
    ],
)
def test_a_letter_under_a_binder_may_be_a_function(step):
    assert posed(step, "").is_mistyped


def test_what_is_supposed_is_said_once_and_in_words():
    link = posed(r"A^{-1} A x / c + x / c = 2 x / c ;; A \in \mathbb{R}^{d \times d}", "")
    supposed = link.answer(link.attempt(link.claim, thorough=True)).supposed
    assert sorted(supposed) == [r"\text{both sides are defined}", "c > 0"]


def test_a_claim_about_all_functions_does_not_hide_what_is_said_of_one():
    premises = (
        Premise(r"g \text{ is convex}"),
        Premise(r"\forall g \in \mathcal{G} : g(u) \le 1", claimed=True),
    )
    link = Posed.read(r"2 g(\frac{u + v}{2}) \le g(u) + g(v)", premises)
    assert link.attempt(link.claim)
