"""The status of each link, and the findings."""

import random
from pathlib import Path

import pytest

from tests.document.papers import SAMPLE, write
from tests.document.planting import is_false, planted
from verify.document.checking import Selection, check
from verify.document.judging.judge import judge
from verify.document.judging.questions import Premise, Question


def last(body, **options):
    """The last link of a display, or else of the text."""
    links = check(write(body), **options).links
    return max(
        reversed(links), key=lambda one: one.link.clause.formula.display and one.answer.status != "assumed"
    )


@pytest.mark.parametrize(
    "body",
    [
        r"We have \[(a+b)^2 \le 2a^2 + 2b^2\]",
        r"Let $x_{t+1} = x_t - \eta g_t$."
        r" Then \[\|x_{t+1}\|^2 = \|x_t\|^2 - 2\eta \langle g_t, x_t\rangle + \eta^2 \|g_t\|^2\]",
        r"Let $f$ be convex. Then \[f(x) - f(y) \le \langle \nabla f(x), x - y\rangle\]",
        r"We know $a_t + 1 \le b_t$. Summing, we get \[\sum_{t=1}^T a_t + T \le \sum_{t=1}^T b_t\]",
        r"We get \[2 \mathrm{Err}(\Psi \otimes w) + c^2 "
        r"\ge \mathrm{Err}(\Psi \otimes w) + \mathrm{Err}(\Psi \otimes w)\]",
        r"If $a > 0$ then \[|a| = a\] and if $a < 0$ then \[|a| = -a\]",
        r"\begin{lemma}\label{l}Let $x > 1$. Then $x^2 > x$.\end{lemma}\section{B}"
        r" Let $x > 2$. By \ref{l}, \[2x^2 > 2x\]",
    ],
)
def test_proved(body):
    assert last(body).answer.status == "proved"


@pytest.mark.parametrize(
    "body",
    [
        # Suppositions
        r"We have \[\frac{1}{t} > 0\]",
        r"We have \[\eta > 0\]",
        r"Let $t \in \mathbb{R}$. Then \[\frac{a^2}{t} + a \ge a\]",
        r"Let $\eta \in [-1, 1]$. Then \[a + \eta a^2 \ge a\]",
        r"Let $c = -2$. Then \[\frac{a^2}{c} + a \ge a\]",
        r"We have \[|\delta| + a = \delta + a\]",
        # Copies, and the statement that a proof serves
        r"We have $a + b \le c$. Hence \[c \ge a + b\]",
        r"\begin{lemma}We have $a^2 \le a$.\end{lemma}\begin{proof}We have \[2a^2 \le 2a\]\end{proof}",
        r"\begin{lemma}There is an $x$ such that $x^2 + 1 \le c$.\end{lemma}"
        r"\begin{proof}So \[2x^2 \le 2c\]\end{proof}",
        r"\begin{lemma}Then \[a^2 \le a\]\end{lemma}\begin{proof}Clearly $2a^2 \le 2a$.\end{proof}",
        # Premises that are no longer in force
        r"Let $x = 2$. Then $x^2 > 3$. Now let $x = 1$. Then \[x^2 + 1 > 4\]",
        r"Let $x > 1$. Then $x^2 > x$. Now let $x < 1$. Then \[2x^2 > 2x\]",
        r"Let $x = 3$. For all $x > 0$, we have \[x^2 + x \ge 4\]",
        r"Suppose $a > 0$. Then $|a| = a$. Otherwise, we have \[2|a| = 2a\]",
        r"If $a > 0$ then \[|a| = a\] and if $a < 0$ then \[2|a| = 2a\]",
        r"\begin{lemma}If $a > 1$, then $a^2 > a$. Also \[a^3 > a\]\end{lemma}",
        r"\begin{lemma}\label{l}Let $x > 1$. Then $x^2 > x$.\end{lemma}\section{B}By \ref{l}, \[2x^2 > 2x\]",
        r"Suppose $a > 1$ and $a < 0$. Then \[a^2 + 1 < a\]",
        r"There is some $i$ with $a_i \ge 1$. Hence \[\sum_{i=1}^n a_i \ge n\]",
        r"It is false that $a + b < c$. Hence \[2a + 2b < 2c\]",
        # Types, bound variables and chance
        r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[(A+B)^2 = A^2 + 2AB + B^2\]",
        r"Let $A, B \in \mathbb{S}^n$. Then \[AB + A = BA + A\]",
        r"Let $z \in \mathbb{C}$. Then \[z^2 + 1 \ge 1\]",
        r"Let $X$ be a random variable. Then \[\mathbb{E}[XY] = X \mathbb{E}[Y]\]",
        r"We have \[\mathbb{E}[(X \otimes Y)^2] = \mathbb{E}[X \otimes Y]^2\]",
        r"We have \[\sum_{i=1}^n (a_i \otimes b) = n (a_i \otimes b)\]",
        r"We have \[2\begin{bmatrix} a \\ b \end{bmatrix} = 2\begin{bmatrix} b \\ a \end{bmatrix}\]",
    ],
)
def test_a_false_link_is_not_proved(body):
    review = check(write(body))
    shown = [one for one in review.links if one.link.clause.formula.display]
    assert shown[-1].answer.status != "proved"


def test_wordings_that_invite_a_wrong_verdict():
    """The display on each line either does not follow, or is true in the paper's own sense."""
    for body in Path(__file__).with_name("misleading.txt").read_text().splitlines():
        assert last(body).answer.status not in ("proved", "refuted"), body


@pytest.mark.parametrize(
    ("body", "repair"),
    [
        (r"\[(a-b)^2 = a^2 + 2ab + b^2\]", "$-$ for $+$ before $2 a b$"),
        (r"\[\frac{nL}{3} + \frac{nL}{4} = \frac{nL}{2}\]", r"\frac{7 n L}{12}"),
        (r"\[\|x - y\|^2 = \|x\|^2 - 2\langle x, y\rangle + \|y\|\]", r"\lVert y \rVert^2"),
        (r"\[\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_T\]", "a_{T+1}"),
        (
            r"Let $\|g\| \le G$. Then \[2\|g\|^2 \le 2G \le G^2 + G^2 + c^2\]",
            "it and the next link are proved",
        ),
        (
            r"Let $f$ be convex. Then \[f(y) \le f(x) + \langle \nabla f(x), y - x\rangle\]",
            r"$\ge$ for $\le$",
        ),
    ],
)
def test_one_edit_is_proposed(body, repair):
    (finding,) = check(write(body)).findings
    assert (finding.status, finding.line) == ("suspect", 2)
    assert repair in finding.message


@pytest.mark.parametrize(
    "body",
    [
        r"We have \[f(x) + c \le f(y) + c\]",
        r"We have \[x + x \le 3x\]",
        r"We have \[4\delta + \alpha^2 \le 8\delta\]",
        r"As $P$ projects, we get \[P^2 = P\]",
        r"We get $1/3 = 0.33$ and $\log 8 = 3$ and $e = 2.718$.",
        r"Then $1 + 1 < 2$, a contradiction.",
        r"Then $2 \cdot 3 < 5$. This is absurd.",
        r"For any $t \ge 0$, we have \[\mathbb{P}(X \ge t) \le e^{-t^2/(2\sigma^2)}\]",
        r"Now solve \[2x + 1 = 3x\]",
    ],
)
def test_a_link_that_needs_context_is_no_finding(body):
    assert not check(write(body)).findings


def test_a_false_constant_is_refuted():
    (finding,) = check(write(r"So \[1 - \frac{e^{-0.2}}{2} \le \frac12\]")).findings
    assert finding.status == "refuted"
    assert "0.5906" in finding.message


@pytest.mark.parametrize("case", ["Let $x = 1$.", "Let $x > 1$.", "Suppose $x > 1$."])
def test_a_lemma_does_not_follow_from_a_proof_of_one_case(case):
    lemma = r"\begin{lemma}We have \[x^2 \ge x\]\end{lemma}"
    statement, *_, step = check(
        write(rf"{lemma}\begin{{proof}}{case} Then \[2x^2 \ge 2x\]\end{{proof}}")
    ).links
    assert (statement.answer.status, step.answer.status) == ("undecided", "proved")


def test_a_suspect_link_is_no_premise():
    body = r"We have \[(a+b)^2 = a^2 + ab + b^2\] Hence \[2(a+b)^2 - 2b^2 \le 2a^2 + 2ab + c^2\]"
    first, second = check(write(body)).links
    assert first.answer.status == "suspect"
    assert second.answer.status != "proved"


def test_a_premise_outside_the_selection_is_examined_too():
    body = "We have \\[(a+b)^2 = a^2 + ab + b^2\\]\nHence \\[2(a+b)^2 - 2b^2 \\le 2a^2 + 2ab + c^2\\]"
    assert last(body, only=[Selection("main.tex", 3, 3)]).answer.status != "proved"


def test_a_proof_tells_of_an_unproved_premise_and_of_what_it_supposes():
    found = last(r"We know $a \le b$. Hence \[a/\mu \le b/\mu\]")
    assert [(fact.latex, fact.standing) for fact in found.premises] == [(r"a \le b", "unproved")]
    assert found.answer.supposed == [r"\mu > 0"]


def test_a_hint_proves_the_link_when_it_is_assumed():
    body = r"We have \[\eta^2 L \le \eta\]"
    answer = last(body).answer
    assert (answer.status, bool(answer.hint)) == ("undecided", True)
    assert last(body, assume=[answer.hint]).answer.status == "proved"


@pytest.mark.parametrize(
    ("comments", "status"),
    [
        ([], "undecided"),
        ([r"assume 0 \le x \le 1"], "proved"),
        (["complete"], "refuted"),
        ([r"assume x \ge 0", "complete"], "refuted"),
        ([r"assume x \in [0, 1]", "complete"], "proved"),
        (["complete", "skip"], "assumed"),
    ],
)
def test_comments(comments, status):
    notes = "".join(f"% verify: {comment}\n" for comment in comments)
    assert last(f"We have\n{notes}\\[x^2 + x \\le 2x\\]").answer.status == status


def test_a_counterexample_meets_every_hypothesis_near_it():
    body = "Let $x > 0$. Let $x < 1$. Then\n% verify: complete\n\\[x^2 + x \\le 2x\\]"
    assert last(body).answer.status != "refuted"


@pytest.mark.parametrize("hypothesis", [r"$x \otimes x \le 1$", "$x$ be a probability"])
def test_nothing_is_refuted_while_a_hypothesis_is_not_understood(hypothesis):
    body = f"Let {hypothesis}. Then\n% verify: complete\n\\[x^2 + x \\le 2\\]"
    assert last(body).answer.status == "undecided"


def test_the_sample_has_its_slips_and_no_other_finding():
    Path("sample.tex").write_bytes(SAMPLE.read_bytes())
    review = check(Path("sample.tex"))
    assert sorted(finding.line for finding in review.findings) == [50, 57, 59]


TRUE_LINKS = [
    Question(r"\|x - \eta g\|^2", "=", r"\|x\|^2 - 2\eta \langle g, x\rangle + \eta^2 \|g\|^2"),
    Question(r"\frac{2}{L} + \frac{k}{2L}", "=", r"\frac{k + 4}{2L}"),
    Question("a b", r"\le", r"\frac{a^2}{2\lambda} + \frac{\lambda b^2}{2}"),
    Question(r"\sum_{t=1}^T (a_{t+1} - a_t)", "=", "a_{T+1} - a_1"),
    Question(r"c - \frac{u^2}{2}", r"\ge", r"c - 2 v", (Premise(r"u^2 \le 4 v"),)),
]


def test_planted_slips_are_never_proved_and_mostly_found():
    rng, statuses = random.Random(0), []
    for question in TRUE_LINKS:
        assert judge(question).status == "proved"
        slipped = dict.fromkeys(planted(question, rng)[1] for _ in range(4))
        statuses += [judge(one).status for one in slipped if is_false(one, question)]
    assert "proved" not in statuses
    assert statuses.count("suspect") > len(statuses) / 2
