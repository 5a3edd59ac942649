"""Only numbers that the toolkit can vouch for refute, and ordinary checks still do."""

import functools
import itertools
import math
import operator
import statistics
import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import log as ln
from math import pi

import mpmath
import numpy as np
import pytest
import scipy.linalg
import scipy.stats
from scipy import integrate, special

from tests.claims import untracked
from verify import Statement, assume, probability
from verify import math as vm
from verify.engines import quadrature
from verify.math import exact
from verify.numbers.audit import auditing
from verify.numbers.audit.libraries import stand_in
from verify.numbers.real import plain

NORMAL, TOSSES = scipy.stats.norm(), scipy.stats.binom(2000, 0.5)
BINOMIAL = scipy.stats.binom
ROW, SQUARE = np.array([0.5, -1.25, 3.0]), np.array([[2.0, 0.5], [-1.0, 3.0]])
C, THIRD = 1.9, 1 / 3
ROOT = vm.sqrt(2) * 0.5
WEIGHTS = np.array([0.25, 0.7])
SETTINGS = {"c": 1.9}
TINY = math.log(1 + 1e-20)
GONE = math.exp(-800)
TRACKED_TOO_LATE = exact(1) * math.exp(-800)
FROM_SCIPY = TOSSES.pmf(0)
THREE = math.ceil(math.log(125, 5))
POWERS = 2 ** np.arange(70)
MINE = exact(NORMAL.cdf(1))
REMEMBERED = {}


def verdict(check, method="check", **inputs):
    lemma = Statement("Lemma")
    getattr(lemma, method)(**inputs)(check)
    evidence = lemma.run(effort="quick").evidence[0]
    assert not evidence.broken, evidence.summary
    return evidence.verdict, evidence.summary


def harmonic(T):
    total = 0.0
    for t in range(1, T + 1):
        total += 1 / t
    return total


@functools.cache
def excess(k):
    return math.exp(10**-k) - 1


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def remembered(x):
    if "gone" not in REMEMBERED:
        REMEMBERED["gone"] = exact(1) * math.exp(-800)
    return x * REMEMBERED["gone"] > 0


@dataclass
class Learner:
    eta: float = 0.1

    def __post_init__(self):
        self.w = np.zeros(2)

    @property
    def gap(self):
        return (1 + self.eta**20) - 1

    def __getitem__(self, n):
        return math.ceil(math.log(n, 5))

    def step(self, g):
        self.w = self.w - self.eta * g
        return self.w


def scaled_by(c):
    return lambda x: 2 * x <= c * x


def by_default(x, c=1 / 3):
    return x / 2 <= c * x


def overflowing_in_place(x):
    counts = np.array([2**62])
    counts[0] += 2**62
    counts *= 2
    return x * counts > 0


def filled(x):
    w = np.zeros(3)
    for t in range(3):
        w[t] += 1 / (t + 1)
    return x * w.sum() <= 1.8 * x


def by_quadrature(x):
    top = float(x.value)
    value, error = integrate.quad(lambda s: math.exp(-s) if s > 0.5 else 1.0, 0, top, points=[0.5])
    return vm.estimate(value, 2.0 * error) <= 0.5


def area(top):
    return integrate.quad(lambda s: max(top + s, 0.5) if s > 0 else 1.0, 0, 1)


def beside_an_estimate(x):
    gone = TOSSES.pmf(0)
    return vm.estimate(1, 1e-9) * gone > 0 * x


def hypothesis_in_floats(x):
    assume(NORMAL.sf(50) == 0)
    return x <= 0


def shuffled(x):
    w = np.array([0.0, 1.0])
    np.random.default_rng(3).shuffle(w)
    assert len(w) == 2
    return x * w.sum() <= 1.4


def yields_then_returns(x):
    yield x <= 2
    return x <= 1


TRUE = {
    "int64": lambda x: (np.arange(1, 10001) ** 4).sum() >= 10000**5 / 5,
    "a product": lambda x: x * np.prod(np.arange(1, 22)) > 0,
    "a product of a list": lambda x: x * np.prod([10**10, 10**9]) > 0,
    "Python's sum of int64": lambda x: x * sum(np.full(2, 2**62)) > 0,
    "math.prod of int64": lambda x: x * math.prod(np.arange(1, 22)) > 0,
    "reduce": lambda x: x * functools.reduce(operator.mul, np.arange(1, 22)) > 0,
    "accumulate": lambda x: x * list(itertools.accumulate(np.full(2, 2**62)))[-1] > 0,
    "a matrix power": lambda x: x * np.linalg.matrix_power(np.array([[2]]), 64) > 0,
    "a dot product": lambda x: x * np.array([2**32]).dot(np.array([2**32])) > 0,
    "a shift": lambda x: x * (np.int64(1) << 63) > 0,
    "a narrow type": lambda x: x * np.arange(200).astype(np.int8)[-1] > 0,
    "an unsigned difference": lambda x: x * (np.uint8(1) - np.uint8(2)) < 0,
    "a polynomial": lambda x: x * np.polyval([1, 0, 0], 2**32) > 0,
    "in place": overflowing_in_place,
    "the math module": lambda x: x * math.log(1 + 1e-20) >= x * 1e-20 / 2,
    "under another name": lambda x: x * ln(1 + 1e-20) > 0,
    "through map": lambda x: x * next(map(math.exp, [-800])) > 0,
    "folded constants": lambda x: x * ((1 + 1e-20) - 1) > 0,
    "a literal that underflows": lambda x: x * 1e-400 > 0,
    "a loop's own integer": lambda x: [x * (1 + 1 / 10**k - 1) > 0 for k in range(25)],
    "float32": lambda x: x * (np.float32(1) + np.float32(1e-9) - 1) > 0,
    "sin of pi": lambda x: x * math.sin(pi) <= 1e-30,
    "an integer from floats": lambda x: x * math.ceil(math.log(125, 5)) <= 3 * x,
    "int of a quotient": lambda x: x * int((10**17 + 1) / 1) > x * 10**17,
    "a branch on literals": lambda x: x <= (2 if 0.1 + 0.2 == 0.3 else 0),
    "a branch on SciPy": lambda x: x <= (2 if NORMAL.sf(50) else 0),
    "or on SciPy": lambda x: x >= (NORMAL.sf(50) or 2),
    "a key from SciPy": lambda x: x * max([50, 60], key=NORMAL.cdf) > 55 * x,
    "a count from SciPy": lambda x: x * np.count_nonzero(NORMAL.sf([1, 50])) >= 2 * x,
    "any of SciPy": lambda x: x * any(NORMAL.sf(t) for t in [50]) > 0,
    "a hypothesis": hypothesis_in_floats,
    "SciPy's underflow": lambda x: TOSSES.pmf(0) >= exact(2) ** -2001,
    "a binomial mass": lambda x: scipy.stats.binom.pmf(0, 2000, 0.5) >= exact(2) ** -2001,
    "beside an estimate": beside_an_estimate,
    "a special function": lambda x: x * special.erfc(30) > 0,
    "statistics": lambda x: x * statistics.fmean([1e20, 1 + 1e20]) > x * 10**20,
    "decimals": lambda x: x * (Decimal(1) / 3 * 3) >= x,
    "a fraction of a float": lambda x: x * Fraction(NORMAL.sf(50)) > 0,
    "mpmath": lambda x: x * int(mpmath.mpf(1) + mpmath.mpf(10) ** -30 > 1) > 0,
    "a value": lambda x: x * ((x.value + 1e-20) - x.value) > 0,
    "a cache": lambda x: x * excess(20) > 0,
    "a cache of one's own": remembered,
    "a property": lambda x: x * Learner().gap > 0,
    "a special method": lambda x: x * Learner()[125] <= 3 * x,
    "a module's cancellation": lambda x: x * TINY > 0,
    "a module's underflow": lambda x: x * GONE > 0,
    "a module's Real": lambda x: x * TRACKED_TOO_LATE > 0,
    "a module's SciPy": lambda x: x * FROM_SCIPY > 0,
    "a module's integer": lambda x: x * THREE <= 3 * x,
    "a module's array": lambda x: x * POWERS[-1] > 0,
    "a closure": (lambda gone: lambda x: x * gone > 0)(math.exp(-800)),
}
FALSE = {
    "a decimal": lambda x: 2 * x <= 1.9 * x,
    "a third": lambda x: x / 2 <= 1 / 3 * x,
    "round floats": lambda x: 1.0 * x <= 0.0,
    "a power of ten": lambda x: x <= 1e-9,
    "the math module": lambda x: math.exp(x) <= 1 + x + math.log(2) * math.sqrt(3),
    "constants": lambda x: x * np.pi * math.e <= pi + min(1, np.inf),
    "NumPy on integers": lambda x: x * (1 / np.sqrt(np.arange(1, 40))).sum() <= np.log(40),
    "NumPy on lists": lambda x: np.mean(np.array([x, 0.5]) ** 2) <= np.linalg.norm([0.1, 0.2]),
    "a grid": lambda x: x * np.linspace(0, 1, 7) @ np.r_[0.5, np.ones(6)] <= 1,
    "integers alone": lambda x: 2**3 >= 3 * 3,
    "exact fractions": lambda x: Fraction(1, 3) * 3 < 1,
    "binomials": lambda x: x * math.comb(10, 5) * special.comb(4, 2) <= math.factorial(6),
    "a logarithm's ceiling": lambda x: x * math.ceil(math.log2(8)) <= int(16**0.5),
    "indices": lambda x: x * np.flatnonzero(np.arange(9) % 4 == 0)[-1] <= max(range(5), key=lambda t: t / 2),
    "a helper's loop": lambda x: harmonic(300) <= 6,
    "a cached recursion": lambda x: x * fibonacci(60) <= 1.6**58,
    "a class": lambda x: Learner().step(x * np.ones(2)) >= 0,
    "a plain array that is filled": filled,
    "random numbers": lambda x: x * np.random.default_rng(0).uniform(1.0, 2.0, 3) <= 1,
    "a shuffle and an assertion": shuffled,
    "a module's literals": lambda x: 2 * x <= (C + THIRD / 10) * x,
    "a module's Real": lambda x: x <= ROOT,
    "a module's containers": lambda x: x * WEIGHTS.sum() * SETTINGS["c"] <= 2,
    "a module's exact": lambda x: x <= MINE,
    "a closure": scaled_by(1.9),
    "a default": by_default,
    "a partial": functools.partial(by_default, c=0.25),
    "exact": lambda x: x <= exact(NORMAL.cdf(1) if NORMAL.cdf(1) > 0 else 0),
    "a callback that branches": lambda x: vm.estimate(*area(x.value)) <= 0.5,
    "the toolkit's quadrature": lambda x: quadrature(lambda s: 1.5 if s > 0 else 0.0, 0, 1) <= x / 2,
    "plain arrays in brackets": lambda x: x * len(np.r_[np.zeros(2), NORMAL.cdf([1, 2])]) <= 1,
    "an estimate": by_quadrature,
    "a generator's return": yields_then_returns,
}
TRUE |= {name: check for name, check in vars(untracked).items() if name.startswith("true_")}
FALSE |= {name: check for name, check in vars(untracked).items() if name.startswith("false_")}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_that_floats_or_int64_violate_is_not_refuted(name):
    assert verdict(TRUE[name], x=[1.5])[0] != "refuted"


@pytest.mark.parametrize("name", FALSE)
def test_an_ordinary_false_claim_is_refuted(name):
    found, summary = verdict(FALSE[name], x=[1.5])
    assert found == "refuted", summary


@pytest.mark.parametrize("given", [{"c": 0.1}, Learner(0.1)])
def test_the_floats_inside_an_input_are_the_users(given):
    def check(x, given):
        return x <= (given["c"] if isinstance(given, dict) else given.eta)

    assert verdict(check, x=[1.5], given=[given])[0] == "refuted"


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *((f, (ROW,)) for f in (np.cbrt, np.trapezoid, np.maximum.reduce, np.logaddexp.reduce, np.isfinite)),
        *(
            (f, (ROW,))
            for f in (special.softmax, special.log_softmax, scipy.stats.norm.pdf, statistics.fmean)
        ),
        *((f, (SQUARE,)) for f in (np.cov, np.minimum.reduce, scipy.linalg.inv, scipy.linalg.det)),
        *(
            (f, (ROW, ROW[::-1]))
            for f in (np.fmin, np.isclose, np.polyval, np.meshgrid, np.trapezoid, math.dist)
        ),
        *((f, (ROW, 3)) for f in (np.vander, np.pad, np.split, np.resize, np.heaviside)),
        *((f, (0.5, 4.0, 5)) for f in (np.logspace, np.geomspace)),
        *((f, (np.arange(-1, 12), 10, 0.25)) for f in (BINOMIAL.pmf, BINOMIAL.cdf, BINOMIAL.sf)),
        *((f, (ROW, 1.5, 2.5)) for f in (scipy.stats.norm.cdf, scipy.stats.norm.sf, scipy.stats.norm.pdf)),
        (scipy.stats.entropy, (abs(ROW), ROW**2, 2)),
        (np.searchsorted, (np.sort(ROW), ROW, "right")),
        (np.bincount, ([0, 2, 2], ROW)),
        (np.insert, (ROW, 1, 0.5)),
        (np.block, ([[SQUARE, SQUARE.T], [SQUARE, -SQUARE]],)),
        (np.linalg.multi_dot, ([SQUARE, SQUARE.T, SQUARE],)),
        (math.copysign, (2.5, -1.5)),
    ],
)
def test_a_stand_in_gives_what_its_library_does(function, arguments):
    with auditing(256):
        ours = plain(stand_in(function)(*arguments))
    np.testing.assert_allclose(
        np.array(ours, float), np.array(function(*arguments), float), rtol=1e-12, strict=True
    )


def test_a_check_that_changes_its_input_starts_afresh_each_time():
    def check(x, rows, learner):
        rows["first"][0] += 1
        learner.eta += 1
        return [x * rows["first"][0] <= x, x * learner.eta <= x]

    assert verdict(check, x=[1.0, 2.0], rows=[{"first": [0]}], learner=[Learner(0)])[0] == "checked"


def test_a_list_of_floats_is_not_joined_as_an_array():
    lemma = Statement("Lemma")
    lemma.check(a=[[0.5, 0.25]])(lambda a: vm.sum(a + [1]) <= 1.75)  # noqa: RUF005
    assert "concatenate" in lemma.run().evidence[0].summary


def test_a_listed_decimal_decides_a_tie_in_a_simulation():
    def check(n, p):
        least = int(n * p)
        return probability(lambda rng, runs: rng.binomial(n, p, runs) >= least) <= 0.1

    assert verdict(check, "sample", n=10, p=0.3)[0] == "refuted"


def test_an_audit_leaves_the_program_as_it_was():
    code = harmonic.__code__
    verdict(lambda x: x * harmonic(3) * Learner().eta <= C - 1.8, x=[1.5])
    assert harmonic.__code__ is code
    assert [type(number) for number in (C, harmonic(2), Learner().eta)] == [float] * 3


def test_a_simulation_is_rejected_only_against_a_bound_that_is_vouched_for():
    def coin():
        return probability(lambda rng, n: rng.random(n) < 0.5)

    assert verdict(lambda c: coin() <= np.exp(-c * 2.5), "sample", c=0.5)[0] == "refuted"
    assert (
        verdict(lambda n: coin() <= (1 - 1e-20) ** n * math.log(1 + 1e-20) * 1e20, "sample", n=2)[0]
        == "undecided"
    )
    assert verdict(lambda n: coin() <= NORMAL.sf(n) * 1e200 * 1e200, "sample", n=39)[0] == "undecided"


PIPED = """
from verify import Statement
from verify.math import sqrt
import math
for check in (
    lambda n: sqrt(n) <= 0.9 * n - 1,
    lambda n: 2**n >= n * n,
    lambda n: sqrt(n) * ((1 + 1e-20) - 1) > 0,
    lambda n: sqrt(n) * math.ceil(math.log(125, 5)) <= 3.5 * sqrt(n),
):
    lemma = Statement("Lemma")
    lemma.check(n=[3])(check)
    print(lemma.run().verdict)
"""


def test_a_program_that_is_in_no_file():
    run = subprocess.run([sys.executable, "-"], input=PIPED, capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["refuted", "refuted", "undecided", "undecided"]
