"""Attempts to get a wrong verdict from a numeric check."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from verify import Statement, VerifyError, assume
from verify import math as vm
from verify.strategies import positive_definite, reals, sequences, simplex, sizes, vectors


def evidence(function, cases=None, /, **inputs):
    lemma = Statement("Lemma")
    lemma.check(cases, **inputs)(function)
    return lemma.run(effort="quick").evidence[0]


TRUE = {
    "rounding near 0": (lambda x: vm.log(1 + x) <= x, {"x": st.floats(-0.5, 1e300)}),
    "a decimal end": (lambda x: 10 * x <= 1, {"x": reals(0, 0.1)}),
    "a decimal end from Hypothesis": (lambda x: 10 * x <= 1, {"x": st.floats(0, 0.1)}),
    "a listed decimal": (lambda x: 3 * x <= 0.3, {"x": [0.1]}),
    "an irrational end": (lambda x: vm.cos(x) >= 0, {"x": reals(0, math.pi / 2)}),
    "the simplex sums to 1": (lambda p: p.sum() == 1, {"p": simplex()}),
    "Gibbs": (lambda p, q: vm.xlogy(p, q).sum() <= vm.xlogy(p, p).sum(), {"p": simplex(), "q": simplex()}),
    "the sphere": (lambda x: x @ x <= 9, {"x": vectors(norm=3)}),
    "a decimal sphere": (lambda x: 100 * (x @ x) <= 1, {"x": vectors(norm=0.1)}),
    "definite": (lambda A, x: x @ A @ x >= 0, {"A": positive_definite(condition=1e12), "x": vectors()}),
    "overflow": (lambda x: vm.exp(x) >= 1 + x, {"x": reals()}),
    "underflow": (lambda x: vm.erfc(x) < vm.exp(-x * x), {"x": reals(1, 1e6)}),
    "a strict limit": (lambda x: (1 + 1 / x) ** x < vm.e, {"x": reals(above=0)}),
    "cancellation": (lambda x: (x + 1) - x == 1, {"x": st.floats(0, 1e30)}),
    "builtin max": (lambda x, y: max(x, y) >= (x + y) / 2, {"x": reals(), "y": reals()}),
    "float32": (lambda x: 10 * x <= 1, {"x": [np.float32(0.1)]}),
}
FALSE = {
    "a far tail": (lambda x: vm.erfc(x) <= vm.exp(-x * x) / (2 * x), {"x": reals(7, 30)}),
    "past underflow": (lambda x: vm.erfc(x) <= vm.exp(-x * x) / (2 * x), {"x": reals(100, 300)}),
    "below rounding": (lambda x: vm.exp(x) <= 1 + x + x * x / 2, {"x": reals(0, 1e-7)}),
    "a narrow dip": (lambda x: x * vm.log(x) >= -0.367879, {"x": reals(above=0, high=1)}),
    "equality under a strict sign": (lambda x: x * x > 0, {"x": reals(-1, 1)}),
    "only when long": (lambda T: vm.sum(1 / t for t in range(1, T + 1)) <= 6, {"T": sizes(1, 300)}),
    "the boundary": (lambda p: p.min() > 0, {"p": simplex()}),
    "an identity": (lambda x: vm.sin(x) == x - x**3 / 6, {"x": reals(0, 1e-3)}),
    "one entry": (lambda x: x <= np.array([2, 2, 0.9]), {"x": vectors(reals(0, 1), 3)}),
    "the first of a chain": (lambda x: 0.5 <= x <= 2, {"x": reals(0, 1)}),
}
PLAIN_FLOATS = {
    "at_most": lambda x: vm.at_most(np.log(1 + x.value), x.value),
    "the math module": lambda x: math.log(1 + x.value) <= x,
    "a NumPy function": lambda x: np.log(1 + np.percentile(x, 50)) <= x,
    "value": lambda x: np.log(1 + x.value) <= x,
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_are_checked(name):
    function, inputs = TRUE[name]
    found = evidence(function, **inputs)
    assert found.verdict == "checked", found
    assert "not bounded" not in found.summary


@pytest.mark.parametrize("name", FALSE)
def test_false_claims_are_refuted(name):
    function, inputs = FALSE[name]
    assert evidence(function, **inputs).verdict == "refuted"


@pytest.mark.parametrize("name", PLAIN_FLOATS)
def test_plain_floats_never_refute(name):
    found = evidence(PLAIN_FLOATS[name], x=[1.5e-16, 1e-15, 1e-10])
    assert found.verdict == "undecided"
    assert "rounding may be the cause" in found.summary


def test_plain_floats_are_checked_with_a_caveat():
    found = evidence(lambda x: vm.at_most(math.sin(x.value), 2.0), x=reals(0, 1))
    assert found.verdict == "checked"
    assert "Rounding is not bounded" in found.summary


def test_an_estimate_refutes_only_beyond_its_error():
    assert evidence(lambda: vm.estimate(1 + 1e-7, 1e-6) <= 1).verdict == "checked"
    assert evidence(lambda: vm.estimate(1 + 1e-5, 1e-6) <= 1).verdict == "refuted"
    assert evidence(lambda: vm.estimate(1.2, 0.5) <= 1).verdict == "undecided"


def test_a_finer_recomputation_has_the_last_word():
    found = evidence(lambda: vm.estimate(0.9 if vm.confirming() else 1.1, 1e-3) <= 1)
    assert found.verdict == "checked"


def test_a_tie_does_not_establish_a_strict_inequality():
    found = evidence(lambda x: vm.exp(vm.log(x)) < x, x=reals(2, 3), examples=20, polish=0)
    assert found.verdict == "undecided"
    assert "strict" in found.summary


def test_the_witness_is_small():
    found = evidence(lambda a: a.sum() <= 6.5, a=sequences(reals(0, 1)))
    assert found.witness.inputs["T"] == 7
    assert sum(found.witness.inputs["a"]) > 6.5
    assert all(round(entry, 2) == entry for entry in found.witness.inputs["a"])


def test_hypotheses_are_respected():
    def bounded(x):
        assume(x * x <= 4)
        return x <= 2

    assert evidence(bounded, x=reals()).verdict == "checked"


@pytest.mark.parametrize(
    ("function", "inputs", "message"),
    [
        (lambda n: math.isclose(n, 1), {"n": [1]}, "bare bool"),
        (lambda x: all([x <= 2]), {"x": reals(0, 1)}, "bare bool"),
        (lambda x: None, {"x": reals(0, 1)}, "returned nothing"),
        (lambda x: x * math.nan <= 1, {"x": reals(0, 1)}, "NaN"),
        (lambda x: vm.log(x) <= x, {"x": reals(-1, 1)}, "log outside its domain"),
        (lambda x: vm.sqrt(x) <= 1, {"x": reals(-1, 1)}, "sqrt outside its domain"),
        (lambda x: x / x >= 1, {"x": reals(-1, 1)}, "division by zero"),
        (lambda x: [][0], {"x": reals(0, 1)}, "IndexError"),
        (lambda x: x <= 1, {"x": []}, "No instance"),
        (lambda x: x[:0] <= 1, {"x": vectors()}, "No instance"),
        (lambda x: assume(x > 2), {"x": reals(0, 1)}, "rejected them all"),
    ],
)
def test_a_broken_check_says_why(function, inputs, message):
    found = evidence(function, **inputs)
    assert (found.verdict, found.broken) == ("undecided", True)
    assert message in found.summary


def test_the_weakest_check_gives_the_verdict_and_parts_give_none():
    lemma = Statement("Lemma")
    lemma.prove("x^2 >= 0")
    lemma.check(x=[1.0])(lambda x: x * x >= 0)
    lemma.step("False").prove("x^2 >= x")
    result = lemma.run()
    assert result.verdict == "checked"
    assert [claim.title for claim, _ in result.failures] == ["False"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: reals(2, 1),
        lambda: reals(0, above=1),
        lambda: reals(math.nan),
        lambda: Statement("L").check(y=reals())(lambda x: x),
        lambda: Statement("L").check(lambda x: x),
        lambda: Statement("L").check(x=iter([1]))(lambda x: x),
        lambda: Statement("L").erratum("oops", "", repair=""),
        lambda: Statement("L").sample(x=st.integers())(lambda x: x),
    ],
)
def test_mistakes_in_a_module_are_refused(mistake):
    with pytest.raises(VerifyError):
        mistake()
