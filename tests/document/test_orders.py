"""Links with hidden constants."""

import pytest

from verify.document.asking import answer
from verify.document.judging.questions import Premise, Question


def status(left, sign, right, *premises):
    return answer(Question(left, sign, right, tuple(map(Premise, premises)))).status


@pytest.mark.parametrize(
    "link",
    [
        (r"3 \sqrt{2 K T}", "=", r"O(\sqrt{K T})"),
        (r"\frac{4 L}{n} + \frac{L}{n^2}", "=", r"\mathcal{O}\left(\frac{L}{n}\right)", r"n \ge 1"),
        (r"a + 5 \sqrt{T}", r"\le", r"a + \tilde{O}\big(\sqrt{T}\big)"),
        (r"(n + 1)^2", "=", r"n^2 + O(n)", r"n \ge 1"),
        (r"O(\frac{L + n L / n}{L / n})", "=", r"O(n)"),
        (r"2 a b + o(\log T)", r"\le", r"a^2 + b^2 + o(\log T)"),
        (r"\frac{7 d}{n}", r"\lesssim", r"\frac{d}{n}"),
        (r"\frac{d}{7 n}", r"\gtrsim", r"\frac{d}{n}"),
    ],
)
def test_proved(link):
    assert status(*link) == "proved"


@pytest.mark.parametrize(
    "link",
    [
        (r"3 K \sqrt{T}", "=", r"O(\sqrt{K T})"),
        (r"-n^2", "=", "O(n)", r"n \ge 1"),
        (r"(n + 1)^2", "=", r"n^2 + O(1)", r"n \ge 1"),
        ("n", "=", "o(n)"),
        (r"\frac{1}{5000 n^2}", "=", r"\frac{1}{O(n)}", r"n \ge 1"),
        (r"\frac{1}{5000 n^2}", "=", r"1 / O(n)", r"n \ge 1"),
        ("O(n)", "=", "o(n)"),
        ("O(n)", r"\le", "2000 n"),
        ("O(n) - O(n)", "=", "O(1)"),
        ("O(n) - n", r"\le", "O(1)"),
        (r"\tilde{O}(n)", "=", "O(n)"),
        (r"O^*(n)", "=", "O(n)"),
        (r"\sum_{t=1}^T (a_{t+1} - a_t) O(1)", "=", "(a_{T+1} - a_1) O(1)"),
        ("n", "=", r"\Omega(n^2)", r"n \ge 1"),
        ("n", "=", r"\Theta(n^2)", r"n \ge 1"),
        (r"\frac{d^2}{n}", r"\lesssim", r"\frac{d}{n}"),
        (r"\frac{d}{n^2}", r"\gtrsim", r"\frac{d}{n}"),
    ],
)
def test_a_false_one_stays_undecided(link):
    assert status(*link) == "undecided"
