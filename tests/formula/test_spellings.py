# ruff: noqa: E501
"""The spellings of real statements, each beside a plain one, and the parts of a paper that stay opaque."""

import pytest

from tests.formula.test_latex import read_back, statement
from verify import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.operations import is_random
from verify.formula.reading import read, read_leniently

RANDOM, EVENTS = r"X, Y \text{ are random variables}", r"A, B \text{ are events}"


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        (r"\sum_{t=1}^T (a_t - b_t) + c \ge 0", r"\left(\sum_{t=1}^T (a_t - b_t)\right) + c \ge 0"),
        (r"|\frac1n \sum_{i=1}^n a_i - p| \le 1", r"|(\frac1n \sum_{i=1}^n a_i) - p| \le 1"),
        (r"\mathbb{E}\|Z\| \le 2 ;; Z \sim N(0, I_2)", r"\mathbb{E}\|Z\| \le 2 ;; Z \sim N(0, I) ;; Z \in \mathbb{R}^2"),
        (r"\mathbb{E}\|Z\| \le 2 ;; Z \sim N(0, I_n)", r"\mathbb{E}\|Z\| \le 2 ;; Z \sim N(0, I) ;; Z \in \mathbb{R}^n"),
        (r"\sum_{t=1}^T g_t^T u \le \sum_{t=1}^T \|g_t\| \|u\|", r"\sum_{t=1}^T \langle g_t, u \rangle \le \sum_{t=1}^T \|g_t\| \|u\|"),
        (r"\max_{1 \le t \le T} f(t) \le \sum_{t=1}^T f(t)", r"\max_{t \in [T]} f(t) \le \sum_{t=1}^T f(t)"),
        (r"\|A\| \le \|A\|_F", r"\|A\|_2 \le \|A\|_F ;; A \in \mathbb{R}^{d \times d}"),
        (r"a_i a_j \ge 0 ;; a_i \ge 0 ;; i \ne j", r"a_i a_j \ge 0 ;; \forall i \ge 1: a_i \ge 0 ;; i \ne j"),
        (r"\sum_{a \in A} w_a \ge 0 ;; w_a \ge 0", r"\sum_{a \in A} w_a \ge 0 ;; \forall a \ge 1: w_a \ge 0"),
        (r"\Phi(x) \le \|x\| ;; x \in \mathbb{R}^d", r"\Phi(x) \le \|x\| ;; \Phi : \mathbb{R}^d \to \mathbb{R}"),
        (r"f(x) \ge m \|x\| ;; f \text{ is } m\text{-strongly convex}", r"f(x) \ge m \|x\| ;; f \text{ is } m\text{-strongly convex} ;; x \in \mathbb{R}^d"),
        (r"\eta_T \le \eta_1 ;; \eta_t \text{ is nonincreasing}", r"\eta_T \le \eta_1 ;; \eta_t \ge \eta_{t+1}"),
        (r"n! \ge \frac11 ;; n \ge 0", r"n! \ge \frac11 ;; n \ge 0 ;; n \in \mathbb{Z}"),
        (r"\delta^K \le \delta^0 ;; \delta^{k+1} \le \delta^k", r"\delta^{(K)} \le \delta^{(0)} ;; \delta^{(k+1)} \le \delta^{(k)}"),
        (r"\mathbb{E}[X] = 0 ;; X \sim N(0, 4 \sigma^2)", r"\mathbb{E}[X] = 0 ;; X \sim N(0, 4 \sigma^2) ;; \sigma > 0"),
        (r"x \cdot y \le \|x\| \|y\|", r"\langle x, y \rangle \le \|x\| \|y\|"),
        (r"\eta_t \le \eta_0 ;; \eta_t = \eta_0 / \sqrt{t}", r"\eta_t \le \eta_0 ;; \forall t \ge 1: \eta_t = \eta_0 / \sqrt{t}"),
        (r"\min_{1 \le t \le T} t^2 = 1", r"\min_{t \in [T]} t^2 = 1"),
        (r"N(T) \le T ;; N(t) = \sum_{s=1}^t a_s", r"\sum_{s=1}^T a_s \le T"),
        (r"\sum_{t=2}^T a_t^2 + a_1 \ge 0", r"(\sum_{t=2}^T a_t^2) + a_1 \ge 0"),
        (r"\|(I - \eta B) x\| \le \|x\|", r"\|(I - \eta B) x\| \le \|x\| ;; B \in \mathbb{R}^{d \times d}"),
        (r"\sum_{i=1}^d x_i^2 = \|\mathbf{x}\|^2", r"\sum_{i=1}^d \mathbf{x}_i^2 = \|\mathbf{x}\|^2"),
        (r"\log x / \log y \le 1", r"\log(x) / \log(y) \le 1"),
        (r"m \left(\sum_{i=1}^m r_i\right) \ge 0", r"m \cdot \sum_{i=1}^m r_i \ge 0"),
        (r"\sum_{i < j} a_i a_j \ge 0 ;; a \in \mathbb{R}^n", r"\sum_{i=1}^n \sum_{j=i+1}^n a_i a_j \ge 0 ;; a \in \mathbb{R}^n"),
        (r"\sum_{i \ne j} a_i a_j \ge 0 ;; a \in \mathbb{R}^n", r"\sum_{i=1}^n \sum_{j \in [n], i \ne j} a_i a_j \ge 0 ;; a \in \mathbb{R}^n"),
        (r"\int_1^2 \frac{dx}{x} \ge 0", r"\int_1^2 \frac{1}{x} \, dx \ge 0"),
        (r"\int_0^1 t(1 - t) \, dt \ge 0", r"\int_0^1 t \cdot (1 - t) \, dt \ge 0"),
        (r"0 \le (1 \wedge x) \le a \vee b", r"0 \le \min(1, x) \le \max(a, b)"),
        (r"(n \bmod 2) \ge 0", r"(n - 2 \lfloor n/2 \rfloor) \ge 0"),
        (r"\operatorname{sgn}(x) \le 1", r"\mathbf{1}\{x > 0\} - \mathbf{1}\{x < 0\} \le 1"),
        (r"e^{(x + y)} \ge z^{(1 - \alpha)}", r"e^{x + y} \ge z^{1 - \alpha}"),
        (r"\sqrt[n]{a_1 a_2 \cdots a_n} \ge 0", r"\left(\prod_{i=1}^n a_i\right)^{1/n} \ge 0"),
        (r"\max\{a_1, \dots, a_n\} \ge 0", r"\max_{1 \le i \le n} a_i \ge 0"),
        (r"a_n \ge 0 ;; 0 \le a_1 \le a_2 \le \dots \le a_n", r"a_n \ge 0 ;; \forall i \in [n - 1]: a_i \le a_{i+1} ;; 0 \le a_1"),
        (r"\|x^{k+1} - x^*\| \le \|x^k\|", r"\|x^{(k+1)} - x^*\| \le \|x^{(k)}\|"),
        (r"x^{*\top} A^{-\top} y \ge 0 ;; A \succ 0", r"(x^*)^\top (A^{-1})^\top y \ge 0 ;; A \succ 0"),
        (r"v^\top \nabla^2 f(x) v \ge 0", r"v^\top \nabla^2 f(x) v \ge 0 ;; x, v \in \mathbb{R}^d"),
        (r"\nabla \Phi(y)^\top x \ge 0", r"\langle \nabla \Phi(y), x \rangle \ge 0"),
        (r"\|\Pi_K[y]\| \le 1", r"\|\Pi_K(y)\| \le 1"),
        (r"\sum_{i=1}^d p(i) = 1 ;; p \in \Delta_d", r"\sum_{i=1}^d p_i = 1 ;; p \in \Delta_d"),
        (r"\|u\| \le 1 ;; u \in K ;; K \subseteq \mathbb{R}^n \text{ is convex}", r"\|u\| \le 1 ;; u \in K ;; K \subseteq \mathbb{R}^n ;; K \text{ is convex}"),
        (r"f(x) \le g(x) ;; f, g : \mathbb{R}^n \to \mathbb{R} \text{ convex}", r"f(x) \le g(x) ;; x \in \mathbb{R}^n ;; f, g \text{ are convex}"),
        (r"\sqrt{x² + y₁} ≤ ½ np.exp(x)", r"\sqrt{x^2 + y_1} \le \frac{1}{2} \exp(x)"),
        (rf"\mathbb{{P}}(X \ge s, Y \ge t) \le \mathbb{{V}}[X] ;; {RANDOM}", rf"\Pr[X \ge s \text{{ and }} Y \ge t] \le \operatorname{{Var}}(X) ;; {RANDOM}"),
        (rf"\mathbb{{P}}(A \setminus B) = 0 ;; {EVENTS} ;; A \subseteq B", rf"\mathbb{{P}}(A \cap B^c) = 0 ;; {EVENTS} ;; A \implies B"),
        (r"\mathbb{P}(\bigcup_{i=1}^n A_i) \le 1 ;; A_i \text{ are events}", r"\mathbb{P}(\exists i \in [n]: A_i) \le 1 ;; A_i \text{ are events}"),
        (r"\mathbb{E}[XY] = 0 ;; X, Y \overset{\text{i.i.d.}}{\sim} N(0, 1)", r"\mathbb{E}[XY] = 0 ;; X, Y \sim N(0, 1) ;; X, Y \text{ are independent}"),
        (r"\mathbb{E}[XY] = 0 ;; X, Y \text{ are independent standard normal}", r"\mathbb{E}[XY] = 0 ;; X, Y \text{ are independent} ;; X, Y \sim N(0, 1)"),
        (r"\mathbb{E}[XY] = 0 ;; X \ge 0 \text{ is independent of } Y", r"\mathbb{E}[XY] = 0 ;; X \ge 0 ;; X, Y \text{ are independent}"),
        (r"\sum_{i=1}^n a_i \le n ;; a_i \in [0, 1]", r"\sum_{i=1}^n a_i \le n ;; 0 \le a_i ;; a_i \le 1"),
        (r"\mathbb{E}[XYZ] = 0 ;; X, Y, Z \text{ are pairwise independent}", r"\mathbb{E}[XYZ] = 0 ;; X, Y \text{ are independent} ;; X, Z \text{ are independent} ;; Y, Z \text{ are independent}"),
    ],
)  # fmt: skip
def test_a_spelling_means_what_the_plain_one_does(spelled, plain):
    found = statement(spelled)
    assert found == statement(plain)
    assert read_back(found) == found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\sum_{t=1}^T f(x_t) - f(u) \le 1", "this may be"),
        (r"x + a \wedge b \le 1", "in brackets"),
        (r"\sum_{i < j} a_i \le a_j", "runs over j too"),
        (r"\mathrm{clip}(x) \le 1", "is not known"),
        (r"\rho(A) \le \|A\| ;; A \in \mathbb{R}^{d \times d}", "is not known"),
        (r"f(x) + f^*(y) \ge x y", "is not known"),
        (r"D_f(x, y) \ge 0 ;; f \text{ is convex}", "is not known"),
        (r"\langle x, e_i \rangle = x_i", "unit vector"),
        (r"\sum_{j=1}^n \delta_{ij} = 1", "Kronecker"),
        (r"\|g_{1:T}\| \ge 0", "or define it"),
        (r"1 - \frac1n \sum_{i=1}^n a_i + p \ge 0", "this may be"),
        (r"\|V\|_2 \le \|r\|_2 ;; V = r + P V ;; P \in \mathbb{R}^{n \times n}", "a vector or a matrix"),
        (r"\mathbb{E}[X \mid \mathcal{F}_t] = 0 ;; X \text{ is random}", "filtration"),
        (r"n!! \ge \frac12", "double factorial"),
        (r"2\frac12 \le 3", "a sum, with"),
        (r"\inf_{k > 0} (k + 1/k) = 2", "whether k is an integer"),
        (r"E(X) = 0 ;; X \sim N(0, 1)", "declare the function E"),
        (r"x'y \le \|x\| \|y\|", "for a transpose"),
        (r"\sum_{h=1}^H r(s_h, a_h) \le H ;; r(s, a) \in [0, 1]", "one condition only"),
        (r"V(s) - V(u) \le H ;; 0 \le V(s) \le H", "at one point or at all"),
        (r"\sum_{i=1}^K w_i \ge w_j ;; w_i \ge 0", "say whether j"),
        (r"\mathbb{E}[X - \mu]^2 \ge 0 ;; X \text{ is random}", "this may be"),
        (r"\Phi^{-1}(1/2) = 0", "an inverse"),
        (r"\mathrm{kl}(p, q) \ge 0", "is not known"),
        (r"H(p) \le \log d ;; p \in \Delta_d", "is not known"),
        (r"\mathrm{KL}(p \| q) \ge 0", "say what these are"),
        (r"x^{+} \ge x", "positive part"),
        (r"x_{(1)} \le x_{(2)}", "order statistic"),
        (r"\Delta x_t \ge 0", "a factor or a difference"),
        (r"\sum_{k \le n} \binom{n}{k} = 2^n", "starts at 0 or at 1"),
        (r"\min_{t < T} a_t \le \sum_{t=0}^{T-1} a_t", "starts at 0 or at 1"),
        (r"p_1 \ge 0 ;; p \in \Delta_{K-1}", "with d entries"),
        (r"x^\top A x \le x^\top B x ;; A \le B", "used as a number"),
        (r"\langle x, y \rangle = \|x\| \|y\| ;; x, y \ge 0", "used as a number"),
        (r"\|x - y\| \le 1 ;; 0 \le x \le y", "used as a number"),
        (r"\mathbb{E}[X^2] \ge \mathbb{E}[X] ;; X \sim D", "law is not known"),
        (r"\sigma(x) \le 1", "is not known"),
        (r"\|x\| \le 1 ;; x \in S^{d-1}", "a sphere"),
        (r"\|x\| \le R ;; x \in B_R", "a bound on a norm"),
        (r"\eta_t \le \eta_{\max}", "in a condition"),
        (r"\mathbb{P}(A') = 1 - \mathbb{P}(A) ;; A \text{ is an event}", "complement"),
        (r"E X^2 \ge 0 ;; X \text{ is random}", "for a mean"),
        (r"\overset{c}{x} = x", "is not known"),
        (r"f(y) \ge f(x) ;; f' \ge 0 ;; y \ge x", "its argument"),
        (r"\|x_* - x^*\| = 0", "one spelling"),
        (r"a_T \le a_0 ;; \forall t \in \mathbb{N}: a_{t+1} \le a_t", "starts at 0 or at 1"),
        (r"\|x\|_0 \ge 0", "at least 1"),
        (r"\gamma^{(t-1)} \le 1 ;; 0 < \gamma < 1", "may be a power"),
        (r"x^{k+1} \le 1 ;; x^{k+1} = x^k / 2", "counts steps"),
        (rf"X \overset{{d}}{{=}} Y ;; {RANDOM}", "not a relation that can be checked"),
        (r"x \in S ;; S > \frac12 ;; S \text{ is an event}", "two senses|needed"),
        (r"\mathbb{E}[X] \le 1 ;; X \text{ is a tame random variable}", "'tame'"),
    ],
)
def test_a_customary_meaning_is_never_dropped_in_silence(text, message):
    with pytest.raises(VerifyError, match=message):
        statement(text)


def test_a_vector_has_the_entries_that_are_named():
    assert r"2 \le d" in map(latex, statement(r"x_2 \le \|x\|").conditions)


def test_the_term_past_the_end_of_a_cyclic_sum_is_one_term():
    conditions = statement(r"\sum_{i=1}^n a_i a_{i+1} \le 1 ;; a_{n+1} = a_1").conditions
    assert "a_{n+1} = a_1" in map(latex, conditions)


def test_the_best_arm_is_an_index():
    best, other = statement(
        r"\mu_{i^*} \ge \mu_i ;; i^* = \arg\max_{j \in [K]} \mu_j ;; i \in [K]"
    ).claim.args
    assert (best.text, best.args[0].text) == (other.text, "i^*")


def test_a_family_that_is_defined_along_a_vector_is_claimed_of_its_entries():
    assert r"i \le K" in map(latex, statement(r"c_i \ge 1 ;; c_i = 1 / p_i ;; p \in \Delta_K").conditions)


def test_two_recursions_start_no_earlier_than_zero():
    found = statement(r"x_t \le \frac12 ;; x_{t+1} = y_t / 2 ;; y_t = x_t + (x_t - x_{t-1}) / (t + 2)")
    assert {latex(part.args[1].args[0]) for part in found.conditions if part.text == "forall"} <= {"0", "1"}


def test_a_step_speaks_of_the_rounds_of_its_claim():
    step = read(r"\frac{1}{t^2} \le \frac1t", within=r"\sum_{t=1}^T \frac{1}{t^2} \le \sum_{t=1}^T \frac1t")
    assert step.symbols["t"].declared.whole
    assert r"1 \le t" in map(latex, step.conditions)


def sides(claim, *premises):
    return read_leniently(claim, premises).assertion.claim.args


@pytest.mark.parametrize(
    "claim",
    [
        r"\begin{bmatrix} a & b \end{bmatrix} = \begin{bmatrix} a \\ b \end{bmatrix}",
        r"\begin{cases} 1 & x > 0 \end{cases} = \begin{cases} 2 & x > 0 \end{cases}",
        r"P(\{u\}) = P(u)",
        r"\foo{a + b} = \foo{a} + b",
        r"\mathbb{E}{X + Y} = \mathbb{E}X + Y",
        r"O(n) = O(n)",
        r"\boldsymbol{\mathit{y}} = \mathit{y}",
        r"u \star v = u v",
        r"\sum_{i=1}^n \sum_{j=1}^n (a_i \otimes b_j) = \sum_{i=1}^n \sum_{j=1}^n (a_j \otimes b_i)",
        r"\sum_{n=1}^N (n_0 \otimes b) = \sum_{n=1}^N (m_0 \otimes b)",
    ],
)
def test_two_different_things_never_become_one_symbol(claim):
    left, right = sides(claim)
    assert left != right


def test_an_opaque_term_is_the_same_under_another_index_or_order_of_sums():
    left, right = sides(
        r"\sum_{i=1}^n \sum_{j=1}^m (a_i \otimes b_j) = \sum_{l=1}^m \sum_{k=1}^n (a_k \otimes b_l)"
    )
    first, second = left.args[2].args[2], right.args[2].args[2]
    assert first.text == second.text
    assert [[index.text for index in term.args] for term in (first, second)] == [["i", "j"], ["k", "l"]]


@pytest.mark.parametrize("term", [r"\mathbf{1}\{\eqref{eq:bad}\}", r"\begin{cases} a_t & t > 1 \end{cases}"])
def test_an_opaque_term_keeps_the_index_that_it_may_hide(term):
    total, _ = sides(rf"\sum_{{t=1}}^T {term} \le 1")
    assert "t" in total.args[2].free


def test_an_opaque_term_of_something_random_is_random():
    assert is_random(sides(r"\mathbb{E}[X] \le X \otimes 2", r"X \text{ is a random variable}")[1])


def test_a_mean_given_a_history_is_random():
    assert is_random(sides(r"\mathbb{E}[X_t \mid \mathcal{F}_{t-1}] \le \|\mathcal{F}_{t-1}\|")[0])


def test_a_set_and_a_number_of_one_name_are_two_symbols():
    assertion = read_leniently(r"\max_{z \in K} z \le K^2").assertion
    kinds = [node.declared.kind for node in assertion.symbols.values()]
    assert sorted(kinds) == ["number", "set"]


def test_a_function_is_not_defined_for_all_points_by_an_opaque_term():
    conditions = read_leniently("f(1) = f(0) + 1", [r"f(x) = x + (x \otimes 2)"]).assertion.conditions
    assert all(condition.text != "forall" for condition in conditions)


@pytest.mark.parametrize(
    "operator",
    [r"\frac{\partial}{\partial x}", r"\frac{d}{dx}", r"\nabla \cdot", r"\operatorname{esssup}_{x \in K}"],
)
def test_an_unknown_operator_is_no_factor(operator):
    assert sides(rf"{operator} (u + v) w = 0")[0].kind == "variable"


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\mathbf{E} F(x) \le \mathbf{E} \|x\|^2", r"\mathbb{E}[F(x)] \le \mathbb{E}[\|x\|^2]"),
        (r"\theta_i^{t+1} \le \theta_i^t", r"\theta_i^{(t+1)} \le \theta_i^{(t)}"),
        (r"Q^1 \le Q^2", r"Q^{(1)} \le Q^{(2)}"),
        (r"\mathrm{vol} K \le 1_{x > 0}", r"\mathrm{vol}(K) \le \mathbf{1}\{x > 0\}"),
        (r"\gamma^{t+1} \le \gamma^t", r"(\gamma)^{t+1} \le (\gamma)^t"),
    ],
)
def test_a_paper_is_read_as_its_authors_mean_it(written, plain):
    assert sides(written) == sides(plain)
