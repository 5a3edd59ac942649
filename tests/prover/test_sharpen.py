"""Best constants, against closed forms and mpmath's root finder."""

import math
from fractions import Fraction

import mpmath
import pytest

from verify import VerifyError
from verify.prover import sharpen

PROD_RANGE = float(mpmath.findroot(lambda x: mpmath.log(1 + x) - x + x**2, -0.68))
LOG_SQUARED = float(mpmath.findroot(lambda T: mpmath.log(T) ** 2 - mpmath.sqrt(T), 5500))


@pytest.mark.parametrize(
    ("claim", "where", "best", "safe"),
    [
        ("exp(x) <= 1 + x + c*x^2", "x <= 1", math.e - 2, "upper"),
        ("x*log(x) >= c", "x > 0", -1 / math.e, "lower"),
        ("log(x) <= c*x^0.01", "x >= 1", 100 / math.e, "upper"),
        ("a/h + b*h >= c*sqrt(a*b)", "a, b, h > 0", 2, "lower"),
        ("cosh(x) <= exp(x^2/c)", (), 2, "lower"),
        ("exp(x) >= 1 + x + log(x - c)", "x >= 2", 2 - math.exp(math.e**2 - 3), "upper"),
        ("log(1+x) >= x - x^2", "x >= c", PROD_RANGE, "upper"),
        ("log(T)^2 <= sqrt(T)", "T >= c", LOG_SQUARED, "upper"),
    ],
)
def test_the_best_constant_is_enclosed(claim, where, best, safe):
    found = sharpen(claim, "c", where, timeout=None)
    assert found.lower <= best <= found.upper
    assert found.upper - found.lower < 1e-8 * abs(best)
    assert found.holds_at == getattr(found, safe)
    assert str(found).startswith("The best c lies in")


def test_exact_answers():
    assert sharpen(
        "(1+x)*log(1+x) - x >= x^2/(2+c*x)", "c", ["x >= 0", "c >= 0"], timeout=None
    ).holds_at == Fraction(2, 3)
    found = sharpen("2^n >= n^3", "N", "n >= N", integer=["n", "N"], timeout=None)
    assert (found.fails_at, found.holds_at) == (9, 10)
    assert str(sharpen("log(1+x) >= c*x", "c", "x >= 0", timeout=None)).startswith("The best c is 0:")


@pytest.mark.parametrize(
    ("claim", "where", "direction"),
    [
        ("sqrt(T*log(T)) <= c*sqrt(T)", "T >= 2", "as T -> inf"),
        ("log(log(T)) <= c", "T >= 3", "as T -> inf"),
        ("sqrt(K*T*log(K)) <= c*sqrt(K*T)", ["T >= 1", "K >= 2"], "as K -> inf, at T = 1"),
        ("-p*log(p) <= c*p", "0 < p < 1", "as p -> 0"),
        ("log(T) <= 1000", "T >= c and T >= 1", "as T -> inf"),
    ],
)
def test_no_finite_constant(claim, where, direction):
    assert str(sharpen(claim, "c", where, timeout=None)) == f"No finite c works: the claim fails {direction}."


def test_a_constant_that_is_merely_huge_is_not_called_unbounded():
    found = sharpen("log(T) <= c*T^0.0001", "c", "T >= 1", timeout=None, steps=1_000_000)
    assert not found.unbounded
    assert found.holds_at is None or found.holds_at >= 10_000 / math.e


def test_one_end_alone_is_reported_as_such():
    found = sharpen("sin(pi*n) <= c", "c", integer="n", timeout=None, steps=700_000)
    assert found.fails_at < 0
    assert found.holds_at is None or found.holds_at >= 0
    found = sharpen("x^2 >= -c^2", "c", timeout=None)
    assert found.fails_at is None
    assert str(found).startswith("Only one end is certified")


def test_the_two_ends_are_never_one_value():
    found = sharpen("c*x <= 1", "c", "x >= 0", timeout=None)
    assert found.lower == found.upper == found.holds_at == 0 < found.fails_at


def test_a_claim_that_is_only_undefined_is_not_said_to_fail():
    found = sharpen("sqrt(x - c) >= 0", "c", "x >= 3", timeout=None)
    assert (found.holds_at, found.fails_at) == (3, None)
    assert 3 < found.undefined_at == found.upper
    assert "undefined" in str(found)
    assert "fails" not in str(found)


def test_the_constant_must_occur():
    with pytest.raises(VerifyError, match="one of the variables"):
        sharpen("x >= 0", "c")
    with pytest.raises(VerifyError, match="domain is empty"):
        sharpen("x >= c", "c", "1 < x < 0")
