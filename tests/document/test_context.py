"""Which relations are claims, and what they may rest on."""

import pytest

from tests.document.papers import paper
from verify.document.context.links import account_of
from verify.document.context.premises import Context


def premises(body, claim):
    found = paper(body)
    account = account_of(found)
    link = [link for link in account.links if link.latex == claim][-1]
    return {fact.latex for fact in Context(found, account, []).premises(link)}


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        (r"Let $a > 0$ and $b = 2a$. Then $b > a$.", ["b > a"]),
        (r"If $a > 1$, then $a^2 > a$.", ["a^2 > a"]),
        (r"For all $a > 1$, $a^2 > a$.", ["a^2 > a"]),
        (r"For any $a > 1$ \[a < a^2\]", ["a < a^2"]),
        (r"Setting $h = 1$, \[2h < 3\] where $c = 2$.", ["2h < 3"]),
        (r"We have $2a < 3$ since $a + 1 < 2$.", ["2a < 3", "a + 1 < 2"]),
        (r"It suffices to show that \[a + b < c\]", []),
        (r"\[\min_x f(x) \text{ subject to } g(x) < 0\]", []),
        (r"In either case, $2a < 1$.", ["2a < 1"]),
        (r"We have $2a \le 1$, with equality if and only if $2b = 1$.", [r"2a \le 1"]),
        (r"Either $2a < 1$ or $2b < 1$.", []),
        (r"\[S := a + a = 2a\]", ["a + a = 2a"]),
        (r"\begin{definition}\[f(x) + f(y) < 1\]\end{definition}", []),
    ],
)
def test_claims(sentence, claims):
    assert [link.latex for link in account_of(paper(sentence)).links if not link.assumed] == claims


def test_a_proof_has_the_hypotheses_of_its_lemma_and_not_its_claim():
    body = r"""\begin{lemma}\label{l}Let $f$ be convex and $L$-smooth, and $h > 0$.
        Then $f(h) < 2L$.\end{lemma}
        \section{Later}\begin{proof}[Proof of Lemma \ref{l}] By Lemma \ref{l}, \[f(h) < 3L\]\end{proof}"""
    assert premises(body, "f(h) < 3L") == {
        r"f \text{ is convex}",
        r"f \text{ is } {L}\text{-smooth}",
        "h > 0",
    }


def test_a_condition_ends_with_its_sentence():
    found = premises(r"If $a > 1$, then $a b < b$. Next, \[a b < 2b\]", "a b < 2b")
    assert found == {r"a > 1 \implies a b < b"}


def test_the_hypotheses_of_one_lemma_do_not_reach_the_next():
    body = r"\begin{lemma}Let $a > 1$.\end{lemma}\begin{lemma}We have $a^2 > a$.\end{lemma}"
    assert premises(body, "a^2 > a") == set()


def test_a_definition_may_follow_and_the_latest_counts():
    assert premises(r"Let $c = 2a$. Now \[c + a = 4a\] where $c = 3a$.", "c + a = 4a") == {"c = 3a"}


def test_a_cited_display_is_a_premise():
    body = r"\begin{equation}\label{e}a+b < c\end{equation}\section{Far}By \eqref{e}, \[2a+2b < 2c\]"
    assert premises(body, "2a+2b < 2c") == {"a+b < c"}


def test_the_reach_of_comments():
    body = """\\begin{proof} % verify: assume a > 1
        First,
        % verify: assume a > 2
        \\[2a > 3\\] and \\[3a > 2\\] \\end{proof}
        % verify: assume a > 0
        Last, \\[4a > 0\\]"""
    assert premises(body, "2a > 3") == {"a > 0", "a > 1", "a > 2"}
    assert "a > 2" not in premises(body, "3a > 2")
    assert premises(body, "4a > 0") == {"a > 0"}
