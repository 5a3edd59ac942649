"""Both arithmetics against mpmath: the true value lies within the stated error."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from verify import VerifyError
from verify import math as vm
from verify.numbers.trial import Unsettled, running

BITS = [0, 256]
UNARY = [
    *((getattr(vm, name), getattr(mpmath, name)) for name in ["exp", "expm1", "log", "log1p", "sqrt", "sin"]),
    *((getattr(vm, name), getattr(mpmath, name)) for name in ["cos", "tan", "atan", "sinh", "cosh", "tanh"]),
    *((getattr(vm, name), getattr(mpmath, name)) for name in ["erf", "erfc", "loggamma"]),
    (vm.normal_cdf, mpmath.ncdf),
    (abs, abs),
    (lambda x: x**3, lambda x: x**3),
    (lambda x: x**-2, lambda x: x**-2),
]
BINARY = [
    *[(f, f) for f in (lambda x, y: x + y, lambda x, y: x - y, lambda x, y: x * y, lambda x, y: x / y)],
    (lambda x, y: abs(x) ** y, lambda x, y: abs(x) ** y),
    (vm.maximum, max),
    (vm.minimum, min),
]


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(400):
        yield


def covers(number, truth):
    return abs(mpmath.mpf(float(number.value)) - truth) <= float(number.error)


@pytest.mark.parametrize("bits", BITS)
def test_random_expressions_are_enclosed(bits):
    rng = np.random.default_rng(1)
    compared = 0
    for _ in range(300):
        with running(bits):
            leaves = rng.choice([-1, 1], 3) * 10 ** rng.uniform(-rng.choice([1, 9]), 1.5, 3)
            pool = [(vm.exact(x), mpmath.mpf(x)) for x in leaves]
            for _ in range(6):
                table = UNARY if rng.random() < 0.5 else BINARY
                ours, theirs = table[rng.integers(len(table))]
                operands = [pool[i] for i in rng.integers(len(pool), size=1 + (table is BINARY))]
                number = ours(*(operand[0] for operand in operands))
                if np.isfinite(number.error) and 1e-200 < abs(number.value) < 1e3:
                    truth = theirs(*(operand[1] for operand in operands))
                    assert covers(number, truth), (theirs, operands)
                    pool.append((number, truth))
                    compared += 1
    assert compared > 1000


@pytest.mark.parametrize("bits", BITS)
@pytest.mark.parametrize("condition", [1, 1e6, 1e12])
def test_linear_algebra_is_enclosed(bits, condition):
    rng = np.random.default_rng(2)
    for size in (1, 2, 5):
        axes = np.linalg.qr(rng.normal(size=(size, size)))[0]
        matrix, vector = axes * np.geomspace(1, condition, size) @ axes.T, rng.normal(size=size)
        with running(bits):
            solution, logdet = vm.solve(vm.exact(matrix), vm.exact(vector)), vm.logdet(vm.exact(matrix))
            assert all(map(covers, solution, mpmath.lu_solve(matrix.tolist(), vector.tolist())))
        assert covers(logdet, mpmath.log(mpmath.det(matrix.tolist())))
        assert logdet.error <= 1e-12 * condition


@pytest.mark.parametrize("bits", BITS)
def test_sums_keep_the_error_of_cancellation(bits):
    with running(bits):
        terms = vm.exact([1e16, 1.0, -1e16])
        assert covers(terms.sum(), 1)
        assert covers(terms.cumsum()[-1], 1)
        assert covers(terms @ np.ones(3), 1)


@pytest.mark.parametrize("bits", BITS)
def test_loewner_agrees_with_eigenvalues(bits):
    rng = np.random.default_rng(3)
    seen = set()
    for _ in range(60):
        small, large = (m @ m.T for m in rng.normal(size=(2, 3, 3)) * [[[1]], [[3]]])
        with running(bits):
            ordered = bool(vm.loewner(vm.exact(small), vm.exact(large)))
        assert ordered == (np.linalg.eigvalsh(large - small).min() > 0)
        seen.add(ordered)
    assert seen == {True, False}


def test_loewner_refuses_a_matrix_that_is_not_symmetric():
    with pytest.raises(VerifyError, match="symmetric"):
        vm.loewner([[1, 2], [0, 1]], vm.eye(2))


@pytest.mark.parametrize("bits", BITS)
def test_numpy_functions_keep_the_error(bits):
    with running(bits) as trial:
        x = vm.exact([0.25, 4.0])
        total = np.sum(np.sqrt(x)) + np.linalg.norm(x, 1) + np.dot(x, np.flip(x)) + np.clip(x, 1, 2).max()
        assert covers(total, 2.5 + 4.25 + 2 + 2)
        assert not trial.untracked
        np.percentile(x, 10)
        assert "percentile" in trial.untracked


def test_a_typed_float_covers_the_number_meant():
    with running(256):
        for typed, meant in [(0.1, Fraction(1, 10)), (1 / 3, Fraction(1, 3)), (math.pi, vm.pi)]:
            with pytest.raises(Unsettled):
                bool(vm.exact(1) * typed < meant)
        assert vm.exact(1) * 0.375 == Fraction(3, 8)


def test_entropy_conventions():
    with running(256):
        assert vm.xlogy(0, 0) == 0
        assert -vm.xlogy(0.5, 0) > 10**400
        assert vm.exact(0) ** 0.5 == 0
        assert vm.exact(0) ** vm.exact(0) == 1


@pytest.mark.parametrize("bits", BITS)
def test_eigenvalues_and_matrix_norms_are_enclosed(bits):
    matrix = np.random.default_rng(4).normal(size=(4, 4))
    with running(bits):
        spectrum = vm.eigvalsh(vm.exact(matrix + matrix.T))
        assert all(map(covers, spectrum, mpmath.eigsy(mpmath.matrix((matrix + matrix.T).tolist()))[0]))
        assert spectrum.error.max() < 1e-13
        for order in (None, 1, 2, np.inf):
            assert vm.norm(vm.exact(matrix), order).value == pytest.approx(np.linalg.norm(matrix, order))


def test_order_that_floats_cannot_see():
    with running(256):
        x = vm.stack([1 + vm.exact("1e-30"), vm.exact(1), vm.exact(0)])
        assert not (vm.sort(x) == x[::-1]).violated
        assert (x[:2].argmin(), x.argmax(), vm.exact([2, 1, 1]).argmin()) == (1, 0, 1)


def test_sum_adds_the_terms_of_a_generator():
    assert vm.sum(vm.eye(2) for _ in range(3)).value.tolist() == [[3, 0], [0, 3]]
