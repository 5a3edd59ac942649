"""What a paper's unknown notation keeps of its structure, and what it must not be taken to mean."""

import pytest

from verify.document.judging.judge import judge
from verify.document.judging.questions import Premise, Question
from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.reading import read, read_leniently

RANDOM = r"X \text{ is a random variable}"


def status(left, sign, right, *premises):
    return judge(Question(left, sign, right, tuple(map(Premise, premises)))).status


@pytest.mark.parametrize(
    "link",
    [
        (r"\sum_{i \sim j} (x_i - x_j)^2", r"\le", r"2 \sum_{i \sim j} x_i^2 + 2 \sum_{i \sim j} x_j^2"),
        (r"\sum_e w(e) f(e)^2", r"\le", r"M \sum_e f(e)^2", r"\forall e: w(e) \le M"),
        (r"\sum (a_i + b_i)", "=", r"\sum a_i + \sum b_i"),
        (r"\int_K (f(x) + 2 g(x)) dx", "=", r"\int_K f(x) dx + 2 \int_K g(x) \mathrm{d}x"),
        (r"\sup_{(x,y) \in Z} (f(x) + g(y))", r"\le", r"\sup_{(x,y) \in Z} f(x) + \sup_{(x,y) \in Z} g(y)"),
        (r"\|g\|_* \|x\|", r"\le", r"G \|x\|", r"\|g\|_* \le G"),
        (r"\mathrm{tr} \exp(\mathbf{A} + \mathbf{B})", "=", r"\mathrm{tr} \exp(\mathbf{B} + \mathbf{A})"),
        (r"a \odot (b + c)", "=", r"a \odot b + a \odot c"),
        (r"\mathbb{P}(\text{it rains})", r"\le", "1"),
        ("f(y) + 1", ">", "0", r"\forall x \in \mathrm{dom} f: f(x) \ge 0", r"y \in \mathrm{dom} f"),
        (r"\|\nabla_w L(w_t)\|", "=", r"\|\nabla L(w_t)\|"),
        (r"\sum_{t=1}^T g_t^T x_t", "=", r"\sum_{t=1}^T x_t^T g_t"),
        ("x' x", r"\ge", "0"),
        (r"\mathbb{E}[X \lvert Y]", "=", r"\mathbb{E}[X \mid Y]"),
        (r"\sum_{v \in V} 2 \deg(v)", "=", r"2 \sum_{v \in V} \deg(v)"),
        (r"x^\top B f", "=", r"f^\top B^\top x", r"B \in \mathbb{R}^{V \times E}", r"v \in V", r"e \in E"),
        (r"\mathbb{E}(Y)^2", r"\le", r"\mathbb{E}(Y^2)"),
        (r"\sum_{u \in N(v)} x_u", r"\ge", "0", r"\forall u \in N(v): x_u \ge 0"),
        (r"\mathbb{P}(\exists h \in H: L(h) > t)", r"\le", r"\sum_{h \in H} \mathbb{P}(L(h) > t)"),
        (r"\int_{s=0}^1 2 f(s) ds", "=", r"\int_0^1 2 f(s) ds"),
        (r"\|A\|_{op}", "=", r"\|A\|_{\text{op}}"),
        (r"\|2 g\|_*^2", "=", r"4 \|g\|_*^2"),
        (r"\langle f, g \rangle_{\mathcal{H}}", r"\le", r"\|f\|_{\mathcal{H}} \|g\|_{\mathcal{H}}"),
        (r"\nabla_w f_{w^{t}}(x)", "=", r"\nabla_w f_{w^t}(x)"),
        (r"f^2(x)", r"\ge", "2 f(x) - 1"),
        (r"\|\nabla \ell(w_t; z_t)\|", r"\le", "G + 1", r"\forall w, z: \|\nabla \ell(w; z)\| \le G"),
        (r"\|\nabla_x f(x_t, y_t)\|", r"\le", "G + 1", r"\forall x, y: \|\nabla_x f(x, y)\| \le G"),
        (r"\sup_{f \in F} \sum_{i=1}^n f(z_i)", r"\ge", r"\sum_{i=1}^n g(z_i)", r"g \in F"),
    ],
)
def test_a_true_link_is_proved(link):
    assert status(*link) == "proved"


@pytest.mark.parametrize(
    "link",
    [
        (r"\sum_{i \sim j} x_i", "=", r"\sum_{i \sim j} x_j"),
        (r"\sum_u f(u)", "=", r"\sum_e f(e)"),
        (r"\sum_x x^2", r"\ge", r"\sum_x x"),
        (r"\sum_{i=1}^n \sum_{j \sim i} x_j", "=", r"n \sum_{j \sim i} x_j"),
        (r"\sum_{u \in N(v)} x_u^2", r"\ge", "x_1^2"),
        (r"\int_K f(x) dx", "=", r"\int_L f(x) dx"),
        (r"\int f(x) d\mu(x)", "=", r"\int f(x) d\nu(x)"),
        (r"\int H(W)^2 dW", r"\ge", "0"),
        (r"\int x^2 dx + x", r"\ge", "x"),
        (r"\int u p \, dx", "=", r"u \int p \, dx"),
        (r"\sup_{y \in K} \sup_{x \in B(y)} f(x)", "=", r"\sup_{x \in B(y)} f(x)"),
        (r"\nabla_x f(x, y)", "=", r"\nabla_y f(x, y)"),
        (r"\nabla_x f(2 x, y)", "=", r"\nabla_z f(z, y)", "z = 2 x"),
        (r"\partial_i f(x)", "=", r"\partial_j f(x)"),
        (r"\nabla f_a(x, y)", "=", r"\nabla f_b(x, y)"),
        (r"\|f\|_{\mathcal{H}}", "=", r"\|f\|"),
        (r"\|f\|_{\mathcal{H}_1}", "=", r"\|f\|_{\mathcal{H}_2}"),
        (r"\sup_{f \in F} f(z)", r"\ge", "g(z)", r"g \in G"),
        (r"\mathbb{E}_{x \sim p}[x f(x)]", "=", r"x \mathbb{E}_{x \sim p}[f(x)]"),
        (r"\mathbb{E}[X \mid Y] + \xi", "=", r"\mathbb{E}[X \mid Y]", r"\mathbb{E}[\xi] = 0"),
        ("|||A B|||", "=", r"|||A||| \cdot |||B|||"),
        (r"\mathbb{E}(Y^2)", "=", r"\mathbb{E}(Y)^2"),
        (r"\mathbb{E}(X^2 Y^2)", "=", r"\mathbb{E}(X Y)^2"),
        (r"\mathbb{E}[\hat\theta X]", "=", r"\hat\theta \mathbb{E}[X]"),
        (r"\int_K f(x)^2 dg(x)", r"\ge", "0"),
        (r"\int_\gamma f(z)^2 dz", r"\ge", "0"),
        (r"\sum_{i=1}^n \sum_{j \text{ later}} x_j", "=", r"n \sum_{j \text{ later}} x_j"),
        (r"\sum_{t=1}^T \mathbf{1}[\text{mistake}]", "=", r"T \mathbf{1}[\text{mistake}]"),
        (r"\sum_{t=1}^T \mathbb{P}(\text{mistake})", "=", r"T \mathbb{P}(\text{mistake})"),
        (r"\sum_{i=1}^n x_{\mathrm i}", "=", r"n x_{\mathrm i}"),
        ("N(0, 1) + N(0, 1)", "=", "2 N(0, 1)"),
        (r"\mathrm{Lap}(b) - \mathrm{Lap}(b)", "=", "0"),
        (r"\mathrm{const} - \mathrm{const}", "=", "0"),
        (r"A A^\dagger B", "=", r"A^\dagger A B"),
        (r"\|2 x\|_{\mathrm{nnz}}", "=", r"2 \|x\|_{\mathrm{nnz}}"),
        (r"a \times b", "=", r"b \times a", r"a, b \in \mathbb{R}^3"),
        ("(a + b i)(a - b i)", r"\le", "a^2"),
        (r"\mathbb{E}[X - \mathbb{E}[X]]^2", "=", "0"),
        ("E X Y", "=", "X E Y"),
        (r"\|x + y\|_{TV}^2 + \|x - y\|_{TV}^2", "=", r"2 \|x\|_{TV}^2 + 2 \|y\|_{TV}^2"),
        (r"\|x + y\|_K^2 + \|x - y\|_K^2", "=", r"2 \|x\|_K^2 + 2 \|y\|_K^2"),
        (r"\|f\|_\infty", r"\le", r"\|f\|_2"),
        (r"\|\Sigma\|^2", "=", r"\langle \Sigma, \Sigma \rangle"),
        (r"\sum_{t=1}^T \sum_{i \in \text{active}} x_i", "=", r"T \sum_{i \in \text{active}} x_i"),
        ("2 T(n/2)", "=", "4 T(n/4)"),
        (r"\|x\|_y", "=", r"\|x\|_z"),
        (r"\exp(\mathbf{A} + \mathbf{B})", "=", r"\exp(\mathbf{A}) \exp(\mathbf{B})"),
        (r"\mathbf{A} \mathbf{B}", "=", r"\mathbf{B} \mathbf{A}"),
        (
            r"\frac{\partial f}{\partial y}",
            r"\ge",
            "-1",
            r"\forall x, y: \frac{\partial f}{\partial x} \ge 0",
        ),
        (r"\mathbb{P}(\text{it rains})", "=", r"\mathbb{P}(\text{it snows})"),
        (r"(f * g)(x + y)", "=", r"(f * g)(x) + (f * g)(y)"),
        (r"\mathrm{vol}(K - K)", "=", r"\mathrm{vol}(0)"),
        (r"\|X\|_2", r"\le", r"\|X\|_1", RANDOM),
        (r"\|x^T\|", "=", r"\|x\|", r"T \ge 1"),
    ],
)
def test_a_link_that_does_not_follow_is_not_proved(link):
    assert status(*link) != "proved"


@pytest.mark.parametrize(
    ("cause", "claim", "where"),
    [
        ("convolution", r"\|f * g\|_1 \le \|f\|_1 \|g\|_1", []),
        ("differential", r"\mathrm{d}(x^2) = 2 x \mathrm{d}x", []),
        ("differential", r"d(xy) = x dy + y dx", []),
        ("finite set", r"|A + B| \ge |A| + |B| - 1", []),
        ("transpose", r"x' x \ge 0", []),
        ("transpose", r"\sum_{t=1}^T g_t^T x_t \le \sum_{t=1}^T x_t^T g_t", []),
        ("iterate or a transpose", r"\|x^T\| \le \|x\| + T", []),
        (r"L\^p norm", r"\|X\|_1 \le \|X\|_2", [RANDOM]),
        (r"L\^p norm", r"\|X\|_{L^1} \le \|X\|_{L^2}", []),
    ],
)
def test_a_statement_with_two_meanings_is_refused_with_the_cause(cause, claim, where):
    with pytest.raises(VerifyError, match=cause):
        read(claim, where)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{(u,v)\in E} (x(u) - x(v))^2 \ge 0",
        r"\sum_{i=1}^n \sum_{j\sim i} x_j \ge 0",
        r"\int_K f(x) \, dx \ge 0",
    ],
)
def test_an_operator_is_shown_with_the_limits_that_it_was_given(claim):
    assert latex(read_leniently(claim).assertion.claim).replace(" ", "") == claim.replace(" ", "")


def test_a_number_to_the_horizon_is_a_power():
    claim = read_leniently(r"p^T x \le x", ["0 < p < 1", r"T \ge 1"]).assertion.claim
    assert claim.args[0].args[0].kind == "power"


def test_a_premise_that_is_read_in_part_counts_as_not_read():
    found = read_leniently(r"\|x\| \le a", [r"x > 0 \text{ and } a = 2"])
    assert (list(found.dropped), latex(found.assertion.conditions[0])) == ([0], "a = 2")


@pytest.mark.parametrize(
    ("french", "plain"), [("]0, 1[", "(0, 1)"), ("[0, 1[", "[0, 1)"), ("]0, 1]", "(0, 1]")]
)
def test_an_interval_with_its_brackets_turned_out(french, plain):
    assert read(r"x \le 1", [rf"x \in {french}"]) == read(r"x \le 1", [rf"x \in {plain}"])
