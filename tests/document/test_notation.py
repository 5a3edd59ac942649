# ruff: noqa: E501
"""Slips that show in the notation alone, and the deliberate notation that looks like them."""

import random
import re

import pytest

from tests.document.papers import write
from verify.document.checking import check


class Enough(Exception):
    pass


def findings(body):
    """Those of notation, which come before any proof is tried."""

    def stop(found):
        raise Enough(found)

    with pytest.raises(Enough) as stopped:
        check(write(body), early=stop)
    return stopped.value.args[0]


def displayed(text):
    return text if "$" in text else rf"\[ {text} \]"


SLIPS = [
    (r"S = \sum_{i=1}^n a_k", "runs over $i$, but its term has only $k$"),
    (r"S_t = \prod_{s=1}^t (1 + r_t)", "product runs over $s$, but its term has only $t$"),
    (r"Take $v_j \ge 0$. Then $V = \sum_{j=1}^m \log(1 + v)$.", "Is $v_{j}$ meant?"),
    (r"D \le \max_{u \in U} \|\hat{u} - z\|", r"has only $\hat{u}$"),
    (r"c = \lim_{h \to 0} g(1)", "$g(1)$ does not depend on $h$"),
    (r"\max_{a \in A} R(s, a) \le \max_{a \in A} Q(s, b)", "$a$ does not occur"),
    (r"L_k = \sum_{k=1}^K c_k", "$L_k$ has the index $k$ outside the sum"),
    (r"\sum_{i=1}^n a_i b_i = b_i \sum_{i=1}^n a_i", "outside the sum"),
    (r"S = \sum_{j=1}^m a_j b_k", "the index $k$ of $b_k$ is not bound here"),
    (r"B = \{v : \|u\| \le 1\}", "its condition has no $v$"),
    (r"Let $\bar{c}(y) - 1 \ge \bar{c}(0)$ and $\bar{c}(2) > \bar{c}(1)$. \[ q \le c(y) - 1 \]", r"the same term nearby has $\bar{c}$"),
    (r"\sum_{t=1}^T \sum_{i=1}^d g_{t,i} = \sum_{i=1}^d \sum_{t=1}^T g_{i,t}", "in the other order"),
    (r"\Pr(|X - m|) \ge t", "the probability of a number"),
    (r"\mathbb{E}[X \le m + 1]", "a comparison where a number is needed"),
    (r"g(u - g(v)) \le \epsilon", "from its own argument"),
    (r"S = \sum_{i-1}^n a", "a minus where"),
    (r"As $\|g\|^2 \le 1$, \[ \|x - \eta g\|^2 = \|x\|^2 - 2 \eta \langle g, x \rangle + \eta \|g\| \]", "Is its square missing?"),
    (r"w_k = w_k - \eta g_k", "stands on both sides"),
    (r"B_r \setminus C = \bigcup_{r=1}^R A_r", "outside the union"),
    (r"\nabla g(x) = \lim_{h \to 0} \frac{g(x + h u) - g(x)}{h} - \langle \nabla g(x), u \rangle", "is a vector here"),
    (r"\lim_{t \to \infty} p_t = c_1 v_j = q", "which both its neighbours lack"),
    (r"H = \sum_{m=1}^m \frac1m", "and also its limit"),
    (r"g(s) = \frac{d}{dy} \log h(s)", "with respect to $y$"),
    (r"I = \int_0^1 g(s) \, dy", "with respect to $y$"),
    (r"A = \frac{1 + c^2}{b + c} - r = \frac{1 + c^2}{q + c} - \frac{2r}{2} \le \frac{1 + c^2}{b + c}", "$q$ occurs only here"),
    (r"p_n = \frac{n + a + 1}{2} \log(N + a + 1)", "$N$ occurs only here"),
    (r"For every $i$ we have $\|g_i\| \le B_j$.", "the index $j$ of $B_j$ is not bound here"),
    (r"F(r) - F(0) = \int_0^U f(s) \, ds", "one side has $r$ and the other has $U$"),
    (r"Let $\sum_{i=1}^m p_i = 1$, $\sum_{i=1}^m p_i a_i = 0$ and $\sum_{i=1}^m p_i^2 < 1$. So $\sum_{i=1}^d p_i^3 < 1$.", "up to $d$ here, but up to $m$"),
    (r"n \ge 1/\epsilon^2 + 1/\varepsilon", "Are they the same?"),
    (r"\sum_{i=1}^n z^{(i)} \le \sum_{i=1}^n |z_i|", "Are they the same?"),
    (r"c((a, b), w) + c((a, b, u)) \le c((a, b), u)", "the brackets in $c((a, b, u))$"),
    (r"g(z) - \arg\min_{y \in K} g(y) \le \epsilon", r"Is $\min$ meant?"),
    (r"u_{t+1} = \max_{u \in K} g(u)", r"Is $\arg\max$ meant?"),
    (r"g(y) \le g(x) + \nabla g(x) (y - x) + \frac{L}{2} \|y - x\|^2", "Is a transpose missing?"),
    (r"u^\top B w = w B u + \|w\|", "Is a transpose missing?"),
    (r"\|x - \eta g\|^2 = \|x\|^2 - 2 \langle g, x \rangle + \eta g", r"$\eta g$ is a vector"),
    (r"\langle g, x - y \rangle \le \frac12 \|g\|^2 + \frac12 (x - y)^2", "Is a norm missing?"),
    (r"m = \min{y \in K} g(y)", "Is an underscore missing?"),
    (r"c \le 2^10", "Are braces missing?"),
    (r"p \le e^-x", "Are braces missing?"),
    (r"r \le 2 lambda + 1", "Is a backslash missing?"),
    (r"r = a + + b", "repeats an operator"),
    (r"r = (a + b +) c", "nothing follows"),
    (r"r + \le b", "nothing follows"),
    (r"r = a2 + b a^2", "a digit follows a letter"),
    (r"d_k = y_{k=1} - y_{k-1}", "Is $y_{k-1}$ meant?"),
    (r"a \le b \ge c", "does not compare its ends"),
    (r"a = (b + (c - d) e", "is not closed"),
    (r"a = \log(1 + b))", "closes nothing"),
    (r"a = \mathbb{E}[g(X]", "is not closed"),
    (r"a = \frac{(b + c}{d)}", "is not closed"),
    (r"a = \langle u, v + 1", "is not closed"),
    (r"a \le \|u - v\|^2 + \|w^2", "has no partner"),
    (r"a \le |u| + |w", "has no partner"),
    (r"We have $g(h(x) \le 1$ here.", "is not closed"),
]  # fmt: skip

DELIBERATE = [
    r"x \in [0, 1) \cup (2, 3]",
    r"x \in ]0, 1[, \quad y \in [0, +\infty[, \quad z \in \left]a, f(b)\right]",
    r"g(x) = \left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & \text{else} \end{array} \right.",
    r"\lfloor x \rceil \le x + 1 \quad \text{by a)}",
    r"The pair ($a, b)$ is fixed (as is $c)$, and so is $(u,$ $v)$.",
    r"\mathrm{KL}(p \| q) \ge \mathbb{E}[X | Y] + \left. g(t) \right|_{t=0} + \big| |a| - |b| \big|",
    r"\sum_{t=1}^T \|g_t\|^2 \le \sum_{t=1}^T G^2 = T G^2",
    r"\sum_{i=1}^n \sum_{j=1}^m a_i = m \sum_{i=1}^n a_i",
    r"p_i = \frac{e^{x_i}}{\sum_i e^{x_i}}",
    r"a_i \le \sum_{i=1}^n a_i",
    r"\sum_i a_i b_i \le \left(\sum a_i^2\right)^{1/2} \left(\sum b_i^2\right)^{1/2}",
    r"\sum_{s=1}^t a_s + b_s = A_t",
    r"\lim_{n \to \infty} \hat\theta = \theta^*",
    r"Let $\bar{w} = w / \|w\|$. Then $\gamma = \max_w \langle \bar{w}, x \rangle$.",
    r"f(x) - \min_x f(x) \le \epsilon",
    r"x^* = \arg\min_x f(x), \quad f^* = \min_x f(x)",
    r"\frac{dx}{dt} = -\nabla f(x), \quad \frac{d}{dt} V(x) \le \int_0^1 g(x) \, d\mu",
    r"\sup_{P \in \mathcal{P}} \mathbb{E}[R_T] \ge \sqrt{T}",
    r"\sum_{t=1}^T g_{t,i} \le \sum_{t=1}^T G_i",
    r"L(\{w_i\}) = \sum_i w_i, \quad \operatorname{diag}(d_j) = \sum_j d_j E_j",
    r"If $m_i \ge m_j$ and $x_t = e_i$, then $a_{n1} \le a_{k2}$ by $ii)$.",
    r"a \le b \;\; c \ge d",
    r"a + <x, y> \le 1",
    r"h_u = 1 + \sum_{u \sim v} w(u, v) h_v, \quad \sum_i c_i \le \Pi_i d_i, \quad \min_y g(\mathbf{y})",
    r"t^* = \min_t \{t : g(t) \ge 1\}",
    r"\rho = |u\rangle \langle u|, \quad k \in [1:n)",
    r"\|w\|^2 \le 1, \quad h = \|w - u\|^2 + \langle g, w \rangle + \lambda \|w\|",
    r"\|x - t\|_\infty \le t / 4",
    r"\|x y\|_1 \le \|x\|_2 \|y\|_2",
    r"x_{t+1} = x_t - \eta \frac{g_t}{\|g_t\|} + \langle u, g_t \rangle u",
    r"\{x_i\}_{i=1}^n \subseteq \mathbb{R}_{++}, \quad y = x^+ + x^-, \quad f(0+) = \frac12 + \sigma^2 2^k",
    r"\begin{aligned} a &= b \quad (c_i = 0) \\ &= \sum_{i=1}^n c_i + \\ &\quad + d \end{aligned}",
    r"\text{beta} = \operatorname{sqrt}(x_{max}) + \texttt{run\_12}",
]


@pytest.mark.parametrize(("text", "message"), SLIPS)
def test_a_slip_is_found(text, message):
    (found,) = findings(displayed(text))
    assert message in found.message
    assert (found.file, found.line) == ("main.tex", 2)


@pytest.mark.parametrize("text", DELIBERATE)
def test_deliberate_notation_is_no_finding(text):
    assert findings(displayed(text)) == []


def test_a_finding_names_its_row_and_taints_only_the_links_beside_it():
    rows = [r"S &= A", r"&= B", r"&\le \sum_{i=1}^n a_k", r"&\le C", r"&\le D"]
    (found,) = findings("\\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}")
    assert (found.line, found.end_line) == (5, 5)
    assert [link.position for link in found.links] == [2, 3]


def test_a_slip_that_is_copied_down_is_told_once():
    (found,) = findings("\\begin{align}\nS &= \\sum_i a_k \\\\\n&\\le 2 \\sum_i a_k\n\\end{align}")
    assert (found.line, found.end_line) == (3, 4)


def test_damaged_formulas_give_findings_or_none():
    rng = random.Random(0)
    texts = [re.findall(r"\\[a-zA-Z]+ ?|\\?.", t) for t in [*DELIBERATE, *dict(SLIPS)] if "$" not in t]
    pool = sorted({piece for text in texts for piece in text} - {"{", "}"})
    formulas = []
    for text in map(list, rng.choices(texts, k=300)):
        at = rng.choice([at for at, piece in enumerate(text) if piece not in "{}"])
        text[at : at + 1] = rng.sample(pool, rng.randint(0, 3))
        formulas.append(displayed("".join(text)))
    assert len(findings("\n".join(formulas))) > 100
