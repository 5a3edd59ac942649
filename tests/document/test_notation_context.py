# ruff: noqa: E501
"""Slips of notation that show only beside other formulas. Each text is also tried with its slip mended."""

import re

import pytest

from tests.document.test_notation import displayed, findings

# <<wrong|right>> marks the slip.
SLIPS = [
    (r"Let $k \ge 1$. Then \[ z_{k+1} = z_k - \eta h_{<<j|k>>}. \]", "the index $j$ of $h_{j}$ is not bound here, nor introduced. Is $k$ meant?"),
    (r"With $w^t \ge 0$, \[ w^{t+1} = 2 w^{<<s|t>>} + b_t. \]", "the index $s$"),
    (r"q(y) - q(0) = 2 q(<<z|y>>) + y", "the argument $z$ of $q(z)$"),
    (r"Take $b_1, \dots, b_m$ with $\sum_{j \in [m]} b_j = 1$. So \[ \sum_{j=1}^{<<n|m>>} b_j^2 \le 1. \]", "up to $n$ here, but up to $m$"),
    (r"Let $\sum_{t=1}^T c_t \le 1$. Then \[ W = \sum_{t=1}^T c_{<<T|t>>} r_t. \]", "is taken at the limit of its sum"),
    (r"M(t) = \sum_{s=1}^t r(<<t|s>>)", "$s$ does not occur in its term"),
    (r"\sum_{j=1}^d u_j^2 = \sum_{j=1}^d <<\|u\|^2|u_j u_j>>", "runs over $j$"),
    (r"Let $k \ge 1$ and $a = \arg\max_{<<j|k>>} m_k$.", "the argmax runs over $j$"),
    (r"E = \sum_{<<i|k>>=0}^\infty \frac{c^k}{k!}", "its term has only $k$"),
    (r"S = \sum_{(i, <<k|j>>) \in E} c_{i,j}", "its term has only $j$"),
    (r"m = \mathbb{E}_{x \sim P}[h(<<z|x>>)]", "the expectation runs over $x$"),
    (r"I = \int_0^1 h(<<s|t>>) \, dt", "the integral runs over $t$"),
    (r"S = \sum_{i=1}^n \sum_{<<i|j>>=1}^n <<c_i|c_i c_j>>", "both run over $i$"),
    (r"c_i \le 1 \quad \forall <<k|i>> \in [n]", "said for all $k$, but has only $i$"),
    (r"We take $\rho_k = 3^{-<<j|k>>}$ here.", "one side has $k$ and the other has $j$"),
    (r"Let $g \in \mathcal{G}$ and $h \in \mathcal{G}$. Then $g \in <<G|\mathcal{G}>>$ is bounded.", r"the same term nearby has $\mathcal{G}$"),
    (r"Let $1/\nu \le 2$ and $\nu > 0$. Then $c \le 1/<<v|\nu>>$.", r"the same term nearby has $\nu$"),
    (r"Let $u^\top c \le 1$ and $\|c\| \le 1$. Then \[ u<<|^\top>> c \le 2. \]", "Is a transpose missing?"),
    (r"Let $u \in \mathbb{R}^d$. Then \[ u<<|^T>> B u \ge 0. \]", "Is a transpose missing?"),
    (r"Let $h(u) \le 1$ and $\nabla h(u) = 0$. Then \[ \langle <<|\nabla>> h(v), v \rangle \le 1. \]", r"Is a $\nabla$ missing?"),
    (r"Let $\|u\| \le 1$, $h(u) \le 1$ and $\|\nabla h(u)\| \le 1$. Put \[ v = u - \eta <<|\nabla>> h(u). \]", "stands beside the number"),
    (r"h(v) \le h(u) + \langle c, v - u \rangle + \frac{L}{2} \|v - u\|<<|^2>>", "Is its square missing?"),
    (r"\langle a, b \rangle + \langle a, c \rangle = \langle a<<|,>> b + c \rangle \le 2 \langle a, a \rangle", "Is a comma missing?"),
    (r"r = a + \frac{b - c^2}{d} = 2 a + \frac{b <<+|->> c^2}{d} - a = \frac{b - c^2}{d} + a", "both before and after it"),
    (r"\begin{lemma} $p = \frac{a + b}{1 + e^{<<-|>>c}}$. \end{lemma} \begin{proof} \[ p = q = \frac{a + b}{1 + e^{c}} \] \end{proof}", "where its proof arrives at $c$"),
    (r"r = a + b <<=|>> = c", "is typed twice"),
    (r"r = (a -<</|>> b) c", "two signs with nothing between them"),
    (r"r = \sum_{<<2|t>>=1}^T c", "has a number for its index"),
    (r"|a - b| \le L <<|\|>> u - v\|_2", "has no partner"),
    (r"Let $w^{t+1} = w^t - h(w^t)$ and $w^t \ge 0$. So $h(w<<_|^>>t) \le 1$.", "the formulas nearby have $w^{t}$"),
    (r"Let $\epsilon > 0$ and $\epsilon < 1$. Then $n \ge 1/<<\varepsilon|\epsilon>>$.", r"nearby has $\epsilon$"),
    (r"Let $S = \sum_{i=1}^n c_i$ for numbers $c_1, \dots, c_<<m|n>>$.", "up to $m$ here, but up to $n$"),
    (r"m = \max(a_1, \dots, <<b|a>>_n)", "the list begins with $a_1$"),
    (r"Let $r \in [<<1, -1|-1, 1>>]$.", "is empty"),
    (r"h(u) + 1 \le h(<<u|0>>) + 1", "the two sides are the same"),
    (r"\|u_t - u_<<t|0>>\| \le D", "is zero"),
    (r"c = \mathbf{1}[h(u<< \le 0)|) \le 0>>]", "a comparison where a number is needed"),
    (r"a = \operatorname{argmax}<<|_>>{k \in \{1, 2\}} m_k", "Is an underscore missing?"),
]  # fmt: skip


def version(text, which):
    return displayed(re.sub(r"<<((?:\\\||[^|])*)\|(.*?)>>", lambda found: found[which], text))


@pytest.mark.parametrize(("text", "message"), SLIPS)
def test_a_slip_is_found_until_it_is_mended(text, message):
    (found,) = findings(version(text, 1))
    assert message in found.message
    assert findings(version(text, 2)) == []


def test_a_bracket_that_is_not_closed_covers_the_rows_in_which_it_may_be():
    (found,) = findings("\\begin{align}\nS &= 2 (a + b \\\\\n&\\quad + c \\\\\n&\\le 1\n\\end{align}")
    assert (found.line, found.end_line) == (3, 4)
