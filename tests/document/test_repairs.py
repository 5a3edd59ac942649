"""Which edits make a finding, and which failing links are left undecided."""

import pytest

from tests.document.papers import write
from verify.document.checking import check


def edits_found(body):
    return [finding for finding in check(write(body)).findings if finding.kind in ("edit", "false")]


@pytest.mark.parametrize(
    ("body", "repair"),
    [
        (r"\[(a+b)^2 - 2ab = a^2 + b^2 + 1\]", "on the right side"),
        (r"\[\sum_{k=1}^n (u_k + 1) = n + \sum_{k=2}^n u_k\]", "$1$ for $2$ as the lower limit"),
        (r"\[(1-c)(u_t + v) = u_t - c u_{t+1} + v - cv\]", "u_{t+1}"),
        (r"\[\frac{a c}{b} \cdot \frac{b^2}{c a^2} = \frac{a}{b}\]", r"\frac{b}{a}"),
        (r"\[\|u - w\|^2 = \|u\|^2 - 2\langle u, v\rangle + \|v\|^2\]", "$u - v$ for $u - w$"),
        (r"\[\|u - v\|^2 - \|w\|^2 - \|w - v\|^2 \le \|u + v\|^2\]", "$-$ for $+$"),
        (r"\[\|u - v\|^2 - \|w\|^2 \ge \|u - v\|^2\]", "it is proved"),
        (r"Let $s \ge 0$. Then \[\frac{3 (s+1)^2 - 2}{(s+1)^3} = \frac{1}{(s+1)^3}\]", r"$\ge$ for $=$"),
        (
            r"It would follow that \[(a+b)^2 - b^2 = a^2 + 3ab = a(a + 2b)\]",
            "it and the next link are proved",
        ),
    ],
)
def test_a_slip_gets_its_repair(body, repair):
    (finding,) = edits_found(body)
    assert repair in finding.message


@pytest.mark.parametrize(
    "body",
    [
        r"The function is even, so \[g(u) + g(-u) = 2 g(u)\]",
        r"The cross term vanishes: \[\|u\|^2 + 2\langle u, v\rangle + \|v\|^2 = \|v\|^2 + \|u\|^2\]",
        r"By the choice of the rate, \[\frac{a^2}{\eta} + \eta b^2 = 2ab\]",
        r"The vectors are parallel, so \[\langle u, v\rangle = \|u\| \|v\|\]",
        r"For a small error, \[(1 + \delta)^3 \le 1 + 4\delta\]",
        r"With a label, \[\|u + y v\|^2 = \|u\|^2 + 2y\langle u, v\rangle + \|v\|^2\]",
        r"The first moment is \[m_1 = \mathbb{E}[x]\]",
        r"Neglecting the last term, \[(u + h)^2 = u^2 + 2uh\]",
        r"For small $u$, \[\frac{1}{1 - u} \le 1 + 3u\]",
        r"We know \[m - \mu \le a\] Similarly, \[\mu - m \le a\]",
        r"We get \[3n + \sqrt{n} \le 4n\]",
        r"From the start, \[\|u_0\|^2 + 2 c^2 = c^2 + c^2\]",
        r"They have one law, so \[\mathbb{E}[Z_k] \mathbb{E}[Z_l] = \mathbb{E}[Z_k]^2\]",
        r"Let $c_k = a - b_k$. Then \[\sum_{k=1}^n c_k u_k = \sum_{k \in [n], c_k > 0} c_k u_k\]",
        r"At the optimum \[h(u, v) = \inf_w h(w, v)\]",
        r"On the sphere \[\langle u, v\rangle (1 - \|u\|^2) = 0\]",
        r"We get \[\max(\ln(a/b), \ln(b/a)) = \ln(a/b)\]",
        r"We know $a + b \ge c^2$. By the converse bound, \[a + b = c^2\]",
        r"We get \[\frac{\|u - v\| \|p - q\|}{\|v - q\|} \ge \|u - v\|\]",
    ],
)
def test_what_a_hypothesis_explains_is_no_finding(body):
    assert not edits_found(body)


@pytest.mark.parametrize(
    "claim",
    [
        "1000/3 = 333",
        "2000/3 = 667",
        "-7/2 = -3",
        "2^{10} = 1000",
        r"2^{32} = 4 \times 10^9",
        r"1000/3 \le 333",
    ],
)
def test_a_rounded_integer_is_not_refuted(claim):
    assert not edits_found(rf"We have \[{claim}\]")


@pytest.mark.parametrize(
    "claim",
    ["1000/3 = 335", "2 + 2 = 5", "2^{10} = 1200", r"\frac12 + \frac13 = 1", r"5/2 \le 2", r"7 \cdot 8 = 50"],
)
def test_a_wrong_integer_is_refuted(claim):
    assert [finding.status for finding in edits_found(rf"We have \[{claim}\]")] == ["refuted"]


@pytest.mark.parametrize(
    ("text", "claim", "is_refuted"),
    [
        ("", r"\Phi(u) + \Phi(-u) = 1", False),
        ("", "u^+ - u^- = u", False),
        ("", "i^2 + 2 = 1", False),
        (r"Let $m = \frac1n \sum_k u_k$.", r"\sum_{k=1}^n (u_k - m) = 0", False),
        ("Let $f$ be convex.", r"f(u) + f(-u) \le 2 f(0)", True),
    ],
)
def test_a_symbol_with_a_customary_meaning_is_not_taken_as_arbitrary(text, claim, is_refuted):
    found = check(write(f"{text} Then\n% verify: complete\n\\[{claim}\\]")).links[-1].answer.status
    assert (found == "refuted") == is_refuted


def test_a_false_constant_is_mended_before_its_relation():
    (finding,) = edits_found(r"So \[\frac14 + 1 = \frac65\]")
    assert r"$\frac{5}{4}$ for $\frac{6}{5}$" in finding.message
