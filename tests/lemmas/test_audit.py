"""Inputs that once got a wrong verdict, each with its right one."""

import json
from pathlib import Path

import pytest

from verify import Statement, VerifyError
from verify.claims.chains import chain_links
from verify.formula.reading import read
from verify.models import Search
from verify.prover.weighing import holds, taken_to_exist
from verify.prover.work import budget

RANDOM = r"X \text{ is a random variable}"
MISREAD = [json.loads(line) for line in Path(__file__).with_name("audit.jsonl").read_text().splitlines()]


def has_witness(assertion):
    with budget(None, 10**9):
        return bool(Search(assertion, prover=holds).run(30_000).witness)


@pytest.mark.parametrize("lemma", MISREAD, ids=range(len(MISREAD)))
def test_a_lemma_is_refused_or_read_with_its_truth(lemma):
    try:
        assertion = read(lemma["claim"], lemma["where"])
    except VerifyError:
        return
    assert has_witness(assertion) != lemma["true"]


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        (r"a_i \le a_1", [r"a_1 \ge a_2 \ge \dots \ge a_n", r"i \le n"]),
        (r"\mathbb{E}[X_1] = \mathbb{E}[X_2]", [r"X_1, \dots, X_n \text{ are i.i.d.}"]),
        (r"\sum_{i=1}^K N_i(T) = T", [r"N_i(t) = \sum_{s=1}^t \mathbf{1}\{A_s = i\}", r"A_s \in [K]"]),
        (r"f(x) - f(y) \le \|g\| \|x - y\|", [r"f(y) \ge f(x) + \langle g, y - x \rangle"]),
        (r"\mathbb{P}(X \ge 0) \le 1", [RANDOM, r"\forall s: \mathbb{E}[e^{sX}] \le e^{s^2}"]),
    ],
)
def test_a_true_lemma_that_leaves_no_doubt_is_read(claim, where):
    assert not has_witness(read(claim, where))


def verdict(statement):
    return statement.run(effort="quick").verdict


def test_the_conditions_of_a_lemma_must_hold_almost_surely():
    Statement("Positive", r"\mathbb{E}[X] \ge 0", assuming=[RANDOM, r"X \ge 0"]).decide()
    false = Statement("False", r"X \ge 0 \implies \mathbb{E}[X] \ge 0", assuming=RANDOM, uses="positive")
    assert verdict(false.deduce()) == "undecided"


def test_a_lemma_serves_where_its_conditions_hold_almost_surely():
    moments = r"\mathbb{E}[X^3]^2 \le \mathbb{E}[X] \mathbb{E}[X^5]"
    Statement("Moments", moments, assuming=[RANDOM, r"X \ge 0"]).decide()
    theorem = Statement("Theorem", moments + " + 1", assuming=[RANDOM, r"X \ge 1"], uses="moments")
    assert verdict(theorem.deduce()).holds


def test_a_lemma_does_not_make_a_set_bounded():
    Statement("Supremum", r"y \le \sup_{x \in K} x", assuming=r"y \in K").decide()
    false = Statement("False", r"\exists M: \forall z \in K: z \le M", assuming=r"y \in K", uses="supremum")
    (found,) = false.deduce().run(effort="quick").evidence
    assert found.verdict != "proved"
    assert found.verdict == "undecided" or "taken for granted" in found.summary


@pytest.mark.parametrize(
    ("condition", "unshown"), [(r"|X| \le 5", 0), (r"X \sim N(0, 1)", 0), (r"X \ge 0", 1)]
)
def test_a_mean_that_only_a_lemma_mentions_must_be_shown_to_be_finite(condition, unshown):
    lemma = read(r"\mathbb{E}[X]^4 \le \mathbb{E}[X^4]", [RANDOM])
    with budget(None, None):
        assert (
            len(taken_to_exist(read(r"\mathbb{E}[X] \le 9", [RANDOM, condition]), [lemma.claim])) == unshown
        )


def test_the_moment_of_a_maximum_is_finite_only_if_those_of_its_terms_are():
    lemma, claim = r"\mathbb{E}[e^{\max_{i \in [n]} X_i}] \ge 0", r"\mathbb{E}[X_1] \le 9"
    for condition, is_shown in ((r"X_i \sim N(0, 1)", True), (r"X_i \text{ is a random variable}", False)):
        with budget(None, None):
            assert is_shown != bool(
                taken_to_exist(read(claim, [condition]), [read(lemma, [condition]).claim])
            )


@pytest.mark.parametrize(
    ("chain", "links"),
    [
        (r"\begin{alignat}{2} a &= b \\ &\le c \end{alignat}", ["a = b", r"b \le c"]),
        (r"\begin{aligned}[t] a &\le b \\ \intertext{so} &\le c \end{aligned}", [r"a \le b", r"b \le c"]),
        (r"\sum_{\substack{i=1 \\ i \ne j}}^n a_i \le b", [r"\sum_{\substack{i=1 \\ i \ne j}}^n a_i \le b"]),
    ],
)
def test_layout_is_no_part_of_a_link(chain, links):
    assert chain_links(chain) == links


@pytest.mark.parametrize(
    "chain",
    [
        r"x^2 &\le x \quad \text{if $0 \le x \le 1$}",
        r"X \overset{d}{=} Y \le Z",
        r"a \stackrel{\text{def}}{=} b \le c",
        r"\begin{array}{rcl} a &=& b \\ &\le& c \end{array}",
    ],
)
def test_a_chain_is_refused_if_its_links_would_say_something_else(chain):
    with pytest.raises(VerifyError):
        chain_links(chain)


def test_a_step_about_a_round_has_the_range_of_that_round():
    lemma = Statement("Lemma", r"\sum_{t=1}^T \frac{1}{t^2} \le T")
    lemma.step("Each term", r"\frac{1}{t^2} \le 1").decide()
    assert lemma.run(effort="quick").parts[0].verdict == "proved"
