"""Papers on which the checker once gave a wrong verdict."""

from pathlib import Path

import pytest

from tests.document.papers import write
from verify.document.checking import check

DOES_NOT_FOLLOW = r"""
We have \[\mathbb{E}[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \mathbb{E}[X_t].\]
Let $T$ be a nonlinear map. Then \[T(x+y) = Tx + Ty.\]
We have \[a + b \le 1 \quad \text{provided that } b \le 1.\] Then \[2b \le 2.\]
We have \[a + b \le 1 \quad \text{provided that } b \le 1.\] Then \[2a + 2b \le 2.\]
Suppose \[a + b \le 1, \quad \text{as long as } b \le 1.\] Then \[2a + 2b \le 2.\]
Suppose \[a + b \le 1 \quad \text{unless } b \le 1.\] Then \[2a + 2b \le 2.\]
Suppose $a + b \le 1$ unless $b \le 1$. Then \[2a + 2b \le 2.\]
Suppose $a + b \le 1$ only if $b \le 1$. Then \[2a + 2b \le 2.\]
Suppose $a_t \le 1$ for $t = 1, \dots, n$. Then \[\sum_{t=1}^T a_t \le T.\]
Suppose $a_t \le 1$ for all $t \in [n]$. Then \[\sum_{t=1}^{2n} a_t \le 2n.\]
Suppose $a_t \le 1$ except for $t = 3$. Then \[\sum_{t=1}^T a_t \le T.\]
\begin{assumption} If $b \le 1$ then $a \le 1$. \end{assumption} Then \[2a \le 2.\]
Let $a = 1$ if the coin shows heads. Then \[a + b = b + 1.\]
Let $\eta > 0$, e.g. $\eta = 1/L$. Then \[\eta L = 1.\]
Let $\eta > 0$, for example $\eta = 1/L$. Then \[\eta L = 1.\]
Let $a \le b$ (resp. $a \ge b$). Then \[a + 1 = b + 1.\]
Let $S$ be the set of all $x$ with $x \le 1$. Then \[2x \le 2.\]
Let $N$ be the number of rounds $t$ where $a_t \le 1$. Then \[\sum_{t=1}^T a_t \le T.\]
Let $p$ be the probability of $X \le 1$. Then \[\mathbb{E}[X] \le 1.\]
Consider the problem \[\min_x f(x) \quad \text{s.t.} \quad x \le 1, \quad y \le 1.\] Then \[2y \le 2.\]
We have $a + b \le 1$ if $b \le 1$. Then \[2a + 2b \le 2.\]
We have $a + b \le 1$ for $b \le 1$. Then \[2a + 2b \le 2.\]
We have $c + b \le 1$, if $b \le 1$ then $a + b \le 1$. Then \[2a + 2b \le 2.\]
We have \[\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}.\]
Suppose $a = b \pm c$ and $d = b \pm c$. Then \[a - d = 0.\]
\begin{proof} \begin{itemize} \item Assume $x \le 1$. Trivial. \item Assume $y \le 1$. Then \[x + y \le 2.\] \end{itemize} \end{proof}
Without assuming $x \le 1$, we have \[2x \le 2.\]
Let $\tau$ be a stopping time. Then \[\mathbb{E}[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \mathbb{E}[X_t].\]
Let $N$ be the number of pulls of the arm. Then \[\mathbb{E}[N X] = N \mathbb{E}[X].\]
Let $\eta$ be a random step size. Then \[\mathbb{E}[\eta X] = \eta \mathbb{E}[X].\]
Let $\eta$ be drawn uniformly from $[0,1]$. Then \[\mathbb{E}[\eta X] = \eta \mathbb{E}[X].\]
Let $A, B$ be $n \times n$ matrices. Then \[AB - BA = 0.\]
Let $A$ and $B$ be Hermitian matrices. Then \[AB - BA = 0.\]
Let $U$ and $V$ be orthogonal matrices. Then \[UV - VU = 0.\]
Let $H$ be the Hessian and $P$ the preconditioner. Then \[HP - PH = 0.\]
We have \[(I - A)(I - B) = (I - B)(I - A).\]
We have \[\mathbf{A}^{-1} \mathbf{B} \mathbf{A} = \mathbf{B}.\]
We have \[(\mathbf{x} \cdot \mathbf{y}) \mathbf{z} = \mathbf{x} (\mathbf{y} \cdot \mathbf{z}).\]
We have \[\mathbf{x} \times \mathbf{y} = \mathbf{y} \times \mathbf{x}.\]
Suppose $a \le b + \ldots$ and $c \ge b + \ldots$. Then \[a - c \le 0.\]
Suppose $a = b + \text{const}$ and $c = d + \text{const}$. Then \[a - c = b - d.\]
Suppose $a = b + \text{lower order terms}$ and $c = d + \text{lower order terms}$. Then \[a - c = b - d.\]
Suppose $a = O_p(n)$ and $c = O_p(n)$. Then \[a - c = 0.\]
Suppose $a = O\bigl[n\bigr]$ and $c = O\bigl[n\bigr]$. Then \[a - c = 0.\]
Suppose $a = \pm 1$ and $c = \pm 1$. Then \[a - c = 0.\]
Suppose \[a = \begin{cases} 1 & \text{w.p. } 1/2 \\ 0 & \text{otherwise} \end{cases}\] and \[b = \begin{cases} 1 & \text{w.p. } 1/2 \\ 0 & \text{otherwise} \end{cases}\] Then \[a - b = 0.\]
Suppose \[a_t \le 1 \quad (t \ge 5).\] Then \[\sum_{t=1}^T a_t \le T.\]
Suppose $a_t \le 1$ in the exploration rounds. Then \[\sum_{t=1}^T a_t \le T.\]
Suppose $a_t \le 1$ eventually. Then \[\sum_{t=1}^T a_t \le T.\]
Suppose $X \le 1$ with probability $1/2$. Then \[\mathbb{E}[X] \le 1.\]
Suppose $X \le 1$ in expectation. Then \[\mathbb{E}[X^3] \le 1.\]
On the event $\mathcal{E}$, suppose $X \le 1$. Then \[\mathbb{E}[X] \le 1.\]
Suppose $a \le b$ up to constants. Then \[a + 1 \le b + 1.\]
Suppose $a = b$ in distribution. Then \[a + 1 = b + 1.\]
Suppose $a = b$ modulo $n$. Then \[a + 1 = b + 1.\]
Suppose $a \le b$ and $c \le d$ cannot both hold. Then \[a + 1 \le b + 1.\]
Suppose neither $a \le b$ nor $c \le d$. Then \[a + 1 \le b + 1.\]
Suppose no $x$ satisfies $x \le b$. Then \[x + 1 \le b + 1.\]
Suppose that one of $a \le b$, $c \le d$ holds. Then \[a + 1 \le b + 1.\]
Suppose that $a \le b$, $c \le d$, or $e \le f$. Then \[a + 1 \le b + 1.\]
Suppose that $a \le b$ implies $c \le d$. Then \[a + 1 \le b + 1.\]
Suppose that \[a \le b \implies c \le d.\] Then \[c + 1 \le d + 1.\]
Suppose that \[a \le b \iff c \le d.\] Then \[a + 1 \le b + 1.\]
\begin{proof} First assume $x \le 1$. Trivial. Second, assume $y \le 1$. Then \[x + y \le 2.\] \end{proof}
\begin{proof} (i) Assume $x \le 1$. Trivial. (ii) Assume $y \le 1$. Then \[x + y \le 2.\] \end{proof}
\begin{lemma} \begin{enumerate} \item Suppose $x \le 1$. Then $3x \le 3$. \item Suppose $y \le 1$. Then \[x + y \le 2.\] \end{enumerate} \end{lemma}
\begin{proof} By induction. For the base, let $n = 1$. Trivial. For the step, \[n^2 = n.\] \end{proof}
\begin{lemma}\label{a} Let $y = 2x$. Then \[y - x = x.\] \end{lemma} Let $y$ be the output. By Lemma~\ref{a}, \[y + x = 3x.\]
\begin{lemma}\label{a} Let $x \in \{0,1\}$. Then \[x^2 = x.\] \end{lemma} \section{B} By Lemma~\ref{a}, \[2x^2 = 2x.\]
\begin{lemma}\label{a} Let $f$ be convex. Then \[f(x) + f(y) \ge 2f((x+y)/2).\] \end{lemma} \section{B} Let $f$ be concave. By Lemma~\ref{a}, \[2f(x) + 2f(y) \ge 4f((x+y)/2).\]
\begin{proof} Suppose $0 \le x \le 1$. Then \begin{equation}\label{e} x^2 \le x. \end{equation} Otherwise, in contrast to \eqref{e}, \[2x^2 \le 2x.\] \end{proof}
Let $x \le 1$. Set $x \gets x + 1$. Then \[2x \le 2.\]
Let $f(x) = x^2$. Let $f$ be any function. Then \[f(2) = 4.\]
Let $\epsilon$ be zero-mean noise. Then \[\epsilon + x \ge x.\]
Let $\epsilon$ denote the noise. Then \[\epsilon + x \ge x.\]
Let $\eta$ be nonpositive. Then \[\eta + x \ge x.\]
Let $y = x^2$. Then \[\max_{x \in [0,1]} (y - x) = y.\]
Let $y = i^2$. Then \[\sum_{i=1}^n y = n y.\]
Suppose \[a \le 1 \quad \text{if } b \le 1.\] Then \[2a \le 2.\]
We have \[a \le 1 \quad \text{if } b \le 1.\] Then \[2b \le 2.\]
Suppose \[a_t \le 1 \quad \forall t \ge 5.\] Then \[\sum_{t=1}^T a_t \le T.\]
Suppose \[a_t \le 1, \quad \text{for all } t \ge 5.\] Then \[\sum_{t=1}^T a_t \le T.\]
""".strip().splitlines()  # noqa: E501

TRUE_IN_ITS_OWN_SENSE = r"""
We have \[2^{10} = 10^3\] roughly.
We have \[\log 9 = 2,\] with logarithms to base $3$.
We have \[1.2 \times 10^{6} = 1234567 + 1.\]
We have \[1.41 \cdot 100 = 100\sqrt{2}.\]
We have \[5 / 2 = 2\] in integer division.
We have \[2^{32} = 4.3 \times 10^9.\]
We have \[1/3 \le 0.33.\]
We have \[100 \cdot 0.333 = 100/3.\]
We have \[0.1 + 0.2 \ne 0.3\] in floating point.
We have \[3 + 4 = 2 \quad (\text{mod } 5).\]
We have \[3 + 4 = 2 \quad \text{mod } 5.\]
We work in $\mathbb{Z}_5$. It is small. We have \[3 + 4 = 2.\]
We have \[2 \cdot 512 = 1 \text{ KB}.\]
We have \[0^0 = 0\] by convention.
We have \[[2.5] + 1 = 3.\]
We have \[\|x_{t+1} - u\|^2 \le \|y_{t+1} - u\|^2 = \|x_t - \eta g_t - u\|^2.\]
Stopping gives \[\sum_{t=1}^\tau r_t \le \sum_{t=1}^T r_t.\]
The Legendre symbol is \[\left(\frac{2}{7}\right) = 1.\]
The rising factorial gives \[2^{(3)} = 24.\]
As $q$ is idempotent, \[(1 - q)^2 = 1 - 2q + q.\]
We have \[(a + b)^2 = a^2 + 2ab + b^2 = a^2 + b^2.\]
We have \[\|x - y\|^2 = \|x\|^2 - 2\langle x, y \rangle + \|y\|^2 = \|x\|^2 + \|y\|^2.\]
We have \[\|x - y\|^2 = \|x\|^2 - 2\langle x, y \rangle + \|y\|^2 \le \|x\|^2 + \|y\|^2.\]
The split is \[60/20/20 = 600/200/200.\]
The shapes differ, \[3 \times 4 \ne 4 \times 3.\]
""".strip().splitlines()

TRUE_UNDER_ITS_HYPOTHESES = r"""
We have \[x^2 \le x \quad \text{provided } 0 \le x \le 1.\]
We have \[x^2 \le x, \qquad 0 \le x \le 1.\]
We have \[0 \le x \le 1 \implies x^2 \le x.\]
For large $n$, \[n^2 \le 2^n.\]
For a probability $p$ we have \[p^2 \le p.\]
We have \[x^2 \le x \quad (0 \le x \le 1).\]
We have \[x^2 \le x.\] This holds because $0 \le x \le 1$.
Since $0 \le x \le 1$, we have \[x^2 \le x.\]
We have $2x \le 2$. Hence \[3x \le 3.\]
We have \[\log(2^n) = n.\]
We have \[\sum_{i=1}^n p_i = 1\] for the distribution $p$.
Suppose $a = O(b)$ and $b = 0$. Then \[a + 1 = 1.\]
Suppose $x = \pm 1$. Then \[x^2 + 1 = 2.\]
Suppose $x = 0$ or $x = 1$. Then \[x^2 + 1 = x + 1.\]
We have \[x^2 \le x \quad \text{if } 0 \le x \le 1.\]
We have \[x^2 \le x, \quad \text{for } 0 \le x \le 1.\]
""".strip().splitlines()


def status(body):
    """That of the last link in a display."""
    links = check(write(body)).links
    shown = [one for one in links if one.link.clause.formula.display]
    return ([one for one in shown if not one.link.assumed] or shown)[-1].answer.status


@pytest.mark.parametrize("body", DOES_NOT_FOLLOW)
def test_what_does_not_follow_is_not_proved(body):
    assert status(body) != "proved"


@pytest.mark.parametrize("body", TRUE_IN_ITS_OWN_SENSE)
def test_a_rounding_or_a_convention_is_no_finding(body):
    assert status(body) not in ("refuted", "suspect")


@pytest.mark.parametrize(
    "body",
    [
        r"Let $h(x) = 1$. For the other family we use $h(x) = 3 e^{-x^2}$.",
        r"If $x$ is stationary, then $\langle x, z \rangle^2 = \|x\|^4$.",
        r"Let $w_i = v_{i-1}$. We had $c(w_{i-1}) \ge c(v_{i-1})$. So \[c(v_{i-1}) \le c(w_{i-1}).\]",
    ],
)
def test_a_setting_or_a_repeated_claim_is_no_finding(body):
    assert not check(write(body)).findings


@pytest.mark.parametrize("body", Path(__file__).with_name("correct.txt").read_text().splitlines())
def test_a_step_whose_reason_is_in_words_is_no_finding(body):
    assert not check(write(body)).findings


@pytest.mark.parametrize("body", TRUE_UNDER_ITS_HYPOTHESES)
def test_a_counterexample_meets_every_hypothesis(body):
    assert status(body.replace(r"\[", "\\[\n% verify: complete\n")) != "refuted"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"We have \[2^{32} = 4.5 \times 10^9.\]", "refuted"),
        (r"We have \[0.5 + 0.25 = 0.95.\]", "refuted"),
        (r"Let $a, b > 0$. Then \[a + b \le 2\sqrt{ab}.\]", "suspect"),
        (r"We have \[x^2 - 2x + 1 \le 0.\]", "suspect"),
        (r"Let $\eta = 1/\sqrt{T}$. Then \[\frac{1}{\eta} + \eta T = \sqrt{T}.\]", "suspect"),
        (r"We have \[x^2 \le x \quad (0 \le x \le 1).\]", "proved"),
        (r"Suppose $a_t \le 1$ for $t = 1, \dots, T$. Then \[\sum_{t=1}^T a_t \le T.\]", "proved"),
        (r"Suppose $a_t \le 1$ for all $t \in [T]$. Then \[\sum_{t=1}^T a_t \le T.\]", "proved"),
        (r"Suppose $a_t \le 1$ for $1 \le t \le T$. Then \[\sum_{t=1}^T a_t \le T.\]", "proved"),
        (r"Without loss of generality assume $x \le 1$. Then \[2x \le 2.\]", "proved"),
        (r"Let $\eta$ be a step size. Then \[\mathbb{E}[\eta X] = \eta \mathbb{E}[X].\]", "proved"),
        (
            r"\begin{lemma}\label{a} Let $x \in S$. Then $g(x) \le 1$. \end{lemma}"
            r"Let $x \in S$. By Lemma~\ref{a}, \[2g(x) \le 2.\]",
            "proved",
        ),
    ],
)
def test_their_neighbours_are_still_decided(body, expected):
    assert status(body) == expected
