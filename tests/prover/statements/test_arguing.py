"""What is proved, what never is, and what the answer says. The whole collections run in the benchmark."""

import time

import pytest

from tests.prover.statements.collection import argued, assertion_of, fault, generated, neighbours
from verify.formula.reading import read
from verify.prover.reasoning import argue, arguing
from verify.prover.work import budget

VECTORS, F = r"x, y \in \mathbb{R}^d", r"f : \mathbb{R}^d \to \mathbb{R}"
RANDOM = r"X, Y \text{ are random variables}"


@pytest.fixture(autouse=True)
def no_error_is_hidden(monkeypatch):
    monkeypatch.setattr(arguing, "MISFIRES", ())


@pytest.mark.parametrize(
    "name",
    [
        "sums-04",
        "sums-16",
        "recursions-10",
        "vectors-12",
        "vectors-20",
        "functions-18",
        "functions-25",
        "a-01",
        "a-06",
        "a-14",
        "a-56",
        "b-20",
        "b-28",
        "b-48",
    ],
)
def test_a_lemma_is_proved(name):
    argument = argued(assertion_of(name))
    assert argument.proved
    assert argument.outline
    assert "#" not in "".join(argument.outline)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        (r"\sum_{t=1}^T \frac{a_t}{a_t} = T", []),
        (r"\sum_{t=1}^T \log a_t^2 = 2 \sum_{t=1}^T \log a_t", []),
        (r"\frac{\langle x, x \rangle}{\|x\|} = \|x\|", [VECTORS]),
        (r"\sum_{t=3}^T 1 = T - 2", []),
        (r"\sum_{t=3}^T (a_{t+1} - a_t) = a_{T+1} - a_3", []),
        (r"\sum_{t=2}^T a_t > 0", ["a_t > 0"]),
        (r"\frac{1}{c} \sum_{t=2}^T a_t = \sum_{t=2}^T \frac{a_t}{c}", []),
        (r"\sum_{t=1}^T t a_t \le \sum_{t=1}^T T a_t", []),
        (r"\sum_{s=1}^n \sum_{t=1}^s a_t = \sum_{t=1}^n \sum_{s=1}^t a_t", []),
        (r"\sum_{t=0}^{T-1} \gamma^t = \frac{1 - \gamma^T}{1 - \gamma}", []),
        (r"a + 1 \le b", ["a < b", r"\|x\| \ge 0", VECTORS]),
        (r"a_T \le \rho^{T-1} a_1", [r"a_{t+1} \le \rho a_t", r"T \in \mathbb{Z}", r"T \ge 1"]),
        (r"\|c x\| = c \|x\|", [VECTORS]),
        (
            r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle",
            [F, VECTORS, r"f \text{ is } 1\text{-smooth}"],
        ),
        (
            r"\nabla f(x) = 0",
            [F, VECTORS, r"K \subseteq \mathbb{R}^d", r"K \text{ is convex}", r"x = \arg\min_{z \in K} f(z)"],
        ),
        (r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]", [RANDOM]),
        (r"X \le 1", [RANDOM, r"\mathbb{E}[X] \le 1"]),
    ],
)
def test_what_is_false_or_undefined_somewhere_is_not_proved(claim, where, monkeypatch):
    assertion = read(claim, where)
    assert fault(assertion, 200_000)
    monkeypatch.setattr("verify.prover.reasoning.scope.looks_false", lambda *_: None)
    assert not argued(assertion, 250_000).proved


def cross_check(assertions):
    """How many were proved. None of those may have a counterexample."""
    proved = [a for a in assertions if a and argued(a, 60_000, thorough=False).proved]
    assert not [a for a in proved if fault(a, 20_000)]
    return len(proved)


def test_no_neighbour_of_a_lemma_is_both_proved_and_refuted():
    names = ["sums-01", "sums-07", "vectors-04", "vectors-13", "functions-04", "functions-14", "a-37", "a-50"]
    assert cross_check(a for name in names for a in neighbours(assertion_of(name), 6)) >= 3


def test_no_generated_statement_is_both_proved_and_refuted():
    assert cross_check(map(generated, range(50))) >= 3


def test_the_conditions_used_are_named():
    assertion = read(
        r"\sum_{t=1}^T a_t \le T B", [r"a_t \le B", r"b_t \le a_t", "B > 0", r"c > 0 \implies B < 5"]
    )
    assert set(argued(assertion).used) <= {assertion.conditions[0], assertion.conditions[-1]}
    assert assertion.conditions[0] in argued(assertion).used


def test_a_lemma_with_conditions_serves_as_a_premise():
    where = [
        F,
        VECTORS,
        "c > 0",
        r"\forall z \in \mathbb{R}^d: c > 0 \implies f(z) \le c \|z\|",
        r"\|x\| \le 2",
    ]
    assert argued(read(r"f(x) \le 2 c", where), thorough=False).proved


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        (r"\sum_{t=1}^T \log t \ge T \log T - T", []),  # the induction starts at 1 log 1
        (r"\sum_{t=1}^T a_t \le T B", [r"a_t \le B", r"c = \frac{1}{B - B}"]),
        (r"1 - \|x\|^2 > 0", [VECTORS, r"\|x\| < 1"]),
        (
            r"\frac{y}{1 - c} \in K",
            [r"K \subseteq \mathbb{R}^d", VECTORS, r"x \in K", "y = (1 - c) x", "c < 1"],
        ),
    ],
)
def test_an_awkward_statement_is_proved(claim, where):
    assert argued(read(claim, where)).proved


def test_a_search_between_two_fractions_ends(monkeypatch):
    monkeypatch.setattr("verify.prover.reasoning.scope.looks_false", lambda *_: None)
    assert "no method applies" in argued(assertion_of("vectors-19")).reason


def test_an_outline_names_facts_points_and_multipliers():
    text = " ".join(argued(assertion_of("functions-17")).outline)
    assert "By convexity" in text
    assert r"\nabla f(x)" in text
    assert "not negative" in text


def test_the_open_step_is_in_the_notation_of_the_claim():
    argument = argued(assertion_of("sums-25"))
    assert (argument.proved, argument.plausible, argument.exhausted) == (False, True, False)
    assert r"\beta^{t - s} g_s" in argument.reason


def test_a_false_claim_is_called_implausible():
    assert argued(read(r"\|x + y\|^2 \le \|x\|^2 + \|y\|^2", [VECTORS])).plausible is False


def test_what_is_undefined_is_named():
    assert r"a_t \ne 0" in argued(read(r"\sum_{t=1}^T \frac{a_t}{a_t} = T", [])).reason


def test_the_steps_and_the_deadline_are_honoured():
    assertion = assertion_of("vectors-20")
    assert argued(assertion, 20_000).exhausted
    with budget(0.01, None):
        start = time.process_time()
        assert argue(assertion, 10**9).exhausted
    assert time.process_time() - start < 0.5
