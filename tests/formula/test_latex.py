# ruff: noqa: E501
"""What a statement in LaTeX is read as, and what is refused."""

import json
import random
from pathlib import Path

import pytest

from verify import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.printing import declarations, latex, reading
from verify.formula.latex.tokens import tokens
from verify.formula.reading import read, read_leniently
from verify.formula.text import parse
from verify.formula.tree import MAX_DEPTH, MAX_LENGTH

LEMMAS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "lemmas" / "corpus.jsonl").read_text().splitlines()
]


def statement(text):
    claim, *where = text.split(" ;; ")
    return read(claim, where)


def read_back(assertion):
    return read(latex(assertion.claim), [*declarations(assertion), *map(latex, assertion.conditions)])


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"\frac12 x \leqslant \tfrac{1}{2} y^2", "(1/2)*x <= (1/2)*y^2"),
        (r"\left( a + b \right)^2 \geq \big[ a - b \big] c", "(a + b)^2 >= (a - b)*c"),
        (r"\ln x \le e^{x} - \exp(1)", "log(x) <= e^x - exp(1)"),
        (r"\log\frac{1}{x} < \log 1/x + \log\log y", "log(1/x) < log(1/x) + log(log(y))"),
        (r"\sin^2(x) + \cos^2 x = 1", "sin(x)^2 + cos(x)^2 == 1"),
        (r"||x| - |y|| \le |x - y|", "abs(abs(x) - abs(y)) <= abs(x - y)"),
        (r"|x||y| \ne \lvert x y \rvert", "abs(x)*abs(y) != abs(x*y)"),
        (r"x(1-x) \le \sqrt[3]{x}", "x*(1 - x) <= x^(1/3)"),
        (r"\binom{x}{y} \le x! \log_2 x", "binomial(x, y) <= factorial(x)*log(x, 2)"),
        (r"(x)_+ \ge \max\{x, 0\}", "max(x, 0) >= max(x, 0)"),
        (r"a &= b \label{eq:1} \\ &\overset{(i)}{\le} c \nonumber \\ &\quad + d.", "a == b <= c + d"),
        (r"{a \over b} \le \lfloor x \rfloor % a remark", "a/b <= floor(x)"),
        (r"\Gamma(x + 1) = x \Gamma(x)", "Gamma(x + 1) == x*Gamma(x)"),
        (r"$x \le 0$ or $x > 0$", "x <= 0 or x > 0"),
    ],
)
def test_numbers_are_read_as_the_text_reader_reads_them(written, text):
    assert read(written).claim == parse(text)


@pytest.mark.parametrize(
    ("short", "explicit"),
    [
        (r"x^T y \le ||x||^2", r"\langle x, y \rangle \le \|x\|_2^2 ;; x, y \in \mathbb{R}^d"),
        (r"\eta x \le 1 ;; eta > 0", r"\eta \cdot x \le 1 ;; \eta > 0"),
        (r"\sum_{i=1}^n a_i + b_i \ge 0", r"\sum_{i=1}^n (a_i + b_i) \ge 0"),
        (r"\sum_{1 \le i \le n} a_i \ge 0", r"\sum_{i \in [n]} a_i \ge 0"),
        (r"a_1 + \dots + a_n \ge 0", r"\sum_{i=1}^n a_i \ge 0"),
        (r"\sum_{1 \le i < j \le n} a_i a_j \ge 0", r"\sum_{i=1}^n \sum_{j=i+1}^n a_i a_j \ge 0"),
        (r"\sum_{t=1}^T a_t \ge 0 ;; a_t \ge 0", r"\sum_{t=1}^T a_t \ge 0 ;; \forall t \in [T+1]: a_t \ge 0"),
        (r"\sum_{t=1}^T a_t \ge 0 ;; a_t \ge 0, \; t = 1, \dots, T", r"\sum_{t=1}^T a_t \ge 0 ;; \forall t \in [T]: a_t \ge 0"),
        (r"\sum_{t=1}^T a_{2t} \ge 0 ;; a_t \ge 0", r"\sum_{t=1}^T a_{2t} \ge 0 ;; \forall t \ge 1: a_t \ge 0"),
        (r"a_T \le a_0 ;; a_{t+1} \le a_t", r"a_T \le a_0 ;; \forall t \in \{0, \dots, T\}: a_{t+1} \le a_t"),
        (r"a_t \le \frac1t ;; a_{t+1} \le a_t", r"a_t \le \frac1t ;; \forall t \ge 1: a_{t+1} \le a_t"),
        (r"g(p, 1) \ge \frac12 ;; g(x, y) = x y", r"p \cdot 1 \ge \frac12"),
        (r"\forall x > 0: \log x \le x", r"\log x \le x ;; 0 < x"),
        (r"\mathbb{E}\|g\|^2 \ge 0 ;; g \text{ is random}", r"\mathbb{E}[\|g\|^2] \ge 0 ;; g \text{ is a random vector in } \mathbb{R}^d"),
        (r"f(x) \ge 0 ;; $f$ is convex and $L$-smooth", r"f(x) \ge 0 ;; f \text{ is convex} ;; f \text{ is } L\text{-smooth}"),
        (r"\|Ax\| \le \|A\| \|x\|", r"\|Ax\| \le \|A\|_2 \|x\| ;; A \in \mathbb{R}^{d \times d}"),
    ],
)  # fmt: skip
def test_a_convention_means_what_it_abbreviates(short, explicit):
    assert statement(short) == statement(explicit)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\sum_{i=1}^n a_i + b \le 1", r"(\sum_{i=1}^n a_i) + b or \sum_{i=1}^n (a_i + b)"),
        (r"1/2x \le \frac12", r"\frac{1}{2} x or \frac{1}{2 x}"),
        (r"\log x y \le 1", "this may be"),
        (r"\log(1+x)^2 \le 1", "this may be"),
        (r"g(b + c) \le \frac12", "a function or a factor"),
        (r"x^10 \le \frac12", "write {10} in braces"),
        (r"2e-1 \le \frac12", "a power of ten"),
        (r"x^2 \le \sin(x) (3)", "the number of an equation"),
        (r"a \le x, y \le b \le \frac12", "several variables"),
        (r"\epsilon \le \varepsilon", "one spelling"),
        (r"\|x\|_1 \le \sqrt{d} \|x\|", "d may be a size"),
        (r"\frac1n \sum_i a_i \le 1", "n may be a size"),
        (r"\sum_{i=1}^n a_k \le 1", "k is not bound here: the sum runs over i, at column 16"),
        (r"\sum_{i=1}^n a_i \le a_i", "i is not bound here"),
        (r"\langle x, y \rangle + x \le 1", "is a number, where a vector is needed"),
        (r"\|x + y\| \ge 0 ;; x \in \mathbb{R}^d ;; y \in \mathbb{R}^n", "another dimension"),
        (r"\mathbb{E}[X] \le 1", "nothing here is random"),
        (r"\mathbb{E}[XY] \le 1 ;; X \text{ is a random variable}", "whether Y is a random variable"),
        (r"f(x) \ge 0 ;; f(y) \ge 0 ;; f \text{ is convex}", r"\forall y"),
        (r"f(x) \ge 0 ;; f \text{ is nice}", "'nice' is not a property"),
        (r"f(x) \ge 0 ;; f : [0, 1] \to \mathbb{R} ;; f \text{ is convex}", "on a subset"),
        (r"x \le O(\sqrt{T})", "order of growth"),
        (r"x \lesssim y", "not a relation that can be checked"),
        (r"\frac{d}{dx} x^2 = 2x", "derivative"),
        (r"1 + 3 + \dots + n \ge 0", r"with \sum"),
        (r"(x + \frac12 \le 1", "this ( is not closed, at column 1"),
        (r"\foo{x} \le 1", r"\foo is not known"),
        (r"e^x \le \pi ;; e > 0", "is the constant"),
        (r"\frac12 x", "needs a comparison"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(text, message):
    with pytest.raises(VerifyError) as error:
        statement(text)
    assert message in str(error.value)


def test_a_claim_defines_nothing():
    assertion = read("f'(x) = 1", [r"f(u) = (\sqrt{u})^2"])
    assert assertion.claim.args[0].args[0].text == "gradient"
    assert len(assertion.conditions) == 1


def test_every_lemma_is_read_and_reads_back_the_same():
    for lemma in LEMMAS:
        assertion = read(lemma["claim"], lemma["where"])
        assert read_back(assertion) == assertion, reading(assertion)


def random_number(rng, depth, bound=()):
    """LaTeX of a number, fully bracketed."""
    if depth == 0:
        return rng.choice(["2", "0.5", "c", r"\eta", *(f"a_{i}" for i in bound), *(f"u_{i}" for i in bound)])
    a, b = (random_number(rng, rng.randrange(depth), bound) for _ in "ab")
    i = "ijkl"[len(bound)]
    body = f"(({random_number(rng, depth - 1, (*bound, i))}) + a_{i})"
    v = rng.choice(["u", "(u - w)", f"(({a}) \\cdot w)", "(A u)", r"\nabla f(u)", "(A^{-1} w)"])
    return rng.choice(
        [
            f"({a}) + ({b})", f"({a}) - ({b})", f"-({a})", rf"({a}) \cdot ({b})", rf"\frac{{{a}}}{{{b}}}",
            f"({a})^{{{b}}}", rf"\log({a})", rf"\sqrt{{{a}}}", rf"\left| {a} \right|", rf"\max({a}, {b})",
            rf"\sum_{{{i}=1}}^d {body}", rf"\prod_{{{i}=1}}^d {body}", rf"\max_{{1 \le {i} \le d}} {body}",
            rf"\|{v}\|", rf"\|{v}\|_1", rf"w^\top {v}", f"f({v})", rf"\mathbb{{E}}[X \cdot ({a})]",
            rf"\mathbb{{P}}(X \ge {a})",
        ]
    )  # fmt: skip


def test_random_trees_read_back_the_same():
    rng = random.Random(0)
    where = [r"u, w \in \mathbb{R}^d", r"A \in \mathbb{R}^{d \times d}", r"X \text{ is random}"]
    for _ in range(150):
        assertion = read(rf"{random_number(rng, 3)} \le {random_number(rng, 2)}", where)
        assert read_back(assertion).claim == assertion.claim, latex(assertion.claim)


def mutated(rng, source, pool):
    pieces = [source[token.span[0] : token.span[1]] for token in tokens(source)]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randint(0, 2)] = rng.sample(pool, rng.randint(0, 2))
    return " ".join(pieces)


def test_damaged_input_gives_a_reading_or_a_message():
    rng, outcomes = random.Random(1), set()
    sources = [source for lemma in LEMMAS for source in (lemma["claim"], *lemma["where"])]
    pool = [
        *sorted({s[t.span[0] : t.span[1]] for s in sources for t in tokens(s)}),
        "$",
        r"\dots",
        "\\",
        "'",
        "\0",
    ]
    for lemma in rng.choices(LEMMAS, k=400):
        formulas = [lemma["claim"], *lemma["where"]]
        at = rng.randrange(len(formulas))
        formulas[at] = mutated(rng, formulas[at], pool)
        for reader in (read, lambda *given: read_leniently(*given).assertion):
            try:
                outcomes.add(bool(reading(reader(formulas[0], formulas[1:]))))
            except VerifyError as error:
                outcomes.add(type(error))
    assert {True, Misreading} <= outcomes


@pytest.mark.parametrize(
    "source",
    [
        r"\frac12" + " + x" * MAX_LENGTH,
        r"\frac12 + " + "(" * 2 * MAX_DEPTH + "x" + ")" * 2 * MAX_DEPTH,
        r"\sqrt{" * 2 * MAX_DEPTH + "x" + "}" * 2 * MAX_DEPTH,
        r"\log " * 1500 + "x",
        r"\frac12" + " / x" * 2000,
    ],
    ids=range(5),
)
def test_limits(source):
    with pytest.raises(VerifyError, match=r"limit|nested"):
        read(source + " > 0")


def test_a_paper_keeps_unknown_notation_apart_by_its_index():
    found = read_leniently(r"\sum_{i=1}^n (a_i \otimes b) = n (a_1 \otimes b)")
    term = found.assertion.claim.args[0].args[2]
    assert term.free >= {"i"}
    assert len(found.opaque) == 2


def test_a_paper_loses_only_the_premise_that_it_cannot_read():
    found = read_leniently(r"\|x\| \le 1", [r"x \approx y", r"\|x\| \le \frac12"])
    assert list(found.dropped) == [0]
    assert found.origins[0] == 1
