"""The evaluator, in floats and in exact numbers, against brute force, mpmath and closed forms."""

import math

import mpmath as mp
import numpy as np
import pytest
from flint import arb, ctx

from tests.models.common import lemmas
from tests.models.plainly import Plainly
from verify.formula.operations import LAWS, MEANS, OPERATIONS
from verify.formula.reading import read
from verify.models.guessing.building import Builder
from verify.models.guessing.genes import Genes, Recipe, shape_of
from verify.models.guessing.ladder import Ladder
from verify.models.guessing.plan import Plan
from verify.models.guessing.trials import Setting
from verify.models.meaning import calls, reals
from verify.models.meaning.arithmetic import EXACT, FLOATS
from verify.models.meaning.functions import Knot, Spline
from verify.models.meaning.restating import variants
from verify.models.meaning.sets import Ball, Box, Simplex
from verify.models.work import Meter
from verify.prover.weighing import holds
from verify.prover.work import budget


@pytest.fixture(autouse=True)
def precise():
    with budget(None, 10**9), ctx.workprec(reals.BITS), np.errstate(all="ignore"):
        yield


def models(assertion, sizes=None, seed=0):
    """One random model, in floats and in exact numbers."""
    plan, meter, rng = Plan(assertion), Meter(), np.random.default_rng(seed)
    sizes = Ladder(plan, meter, rng).generic() if sizes is None else tuple(sizes.items())
    setting = Setting(plan, Recipe(sizes, layered=bool(plan.given)), meter)
    arrays = {slot: rng.uniform(-0.8, 0.8, (1, *shape_of(setting.layout, slot))) for slot in setting.layout}
    return [
        Builder(plan, setting.recipe, Genes(setting.layout, arrays), numbers, meter, holds).model
        for numbers in (FLOATS, EXACT)
    ]


def test_each_side_in_the_corpus_has_the_value_that_brute_force_gives():
    compared = 0
    for lemma in lemmas("corpus"):
        assertion = read(lemma["claim"], lemma["where"])
        floats, exact = models(assertion)
        for side in assertion.claim.args if not any(r"\sim N" in text for text in lemma["where"]) else ():
            found = floats.value(side, {})
            try:
                expected = Plainly(floats).value(side, {}, {})
            except NotImplementedError:
                continue
            compared += 1
            assert found.item() == pytest.approx(expected, rel=1e-7, abs=1e-9), lemma["id"]
            assert EXACT.approximate(exact.value(side, {})).item() == pytest.approx(
                expected, rel=1e-6, abs=1e-8
            )
    assert compared > 200


NORMAL = [r"Z \sim N(0,1)"]
PAIR = [r"X \sim N(1, 4)", r"Y \sim N(0, 1)", r"X, Y \text{ are independent}"]
UNIFORMS = [r"U_i \sim \mathrm{Uniform}[0,1]", r"U_1, \dots, U_n \text{ are independent}"]
NORMALS = [r"Z_i \sim N(0,1)", r"Z_1, \dots, Z_n \text{ are independent}"]
SPREAD = math.sqrt(5)
VALUES = [
    (r"\sum_{t=1}^\infty \frac{1}{t^2}", [], mp.zeta(2)),
    (r"\sum_{t=1}^\infty t^{-1.5}", [], mp.zeta(1.5)),
    (r"\sum_{t=1}^\infty \frac{\log t}{t^3}", [], -mp.zeta(3, derivative=1)),
    (r"\sum_{t=3}^\infty \frac{1}{t(t-2)}", [], 0.75),
    (r"\sum_{t=0}^\infty t^2 0.9^t", [], 1710),
    (r"\sum_{t=1}^\infty e^{-\sqrt{t}}", [], math.fsum(math.exp(-math.sqrt(t)) for t in range(1, 9000))),
    (r"\sum_{t=1}^\infty e^{-t^2/50}", [], (mp.jtheta(3, 0, mp.exp(-0.02)) - 1) / 2),
    (r"\sum_{k=0}^\infty \frac{3^k}{k!}", [], mp.exp(3)),
    (r"\min_{x \in \mathbb{R}^d} (\|x\|^2 + (x_1 + x_2 - 3)^2)", [], 3),
    (r"\int_{-1}^2 |x| dx", [], 2.5),
    (r"\int_2^0 x dx", [], -2),
    (r"\int_0^4 \frac{1}{\sqrt{x}} dx", [], 4),
    (r"\int_0^\infty x^3 e^{-x} dx", [], 6),
    (r"\int_{-\infty}^\infty \frac{1}{1 + x^2} dx", [], mp.pi),
    (r"\int_{-\infty}^1 e^{-x^2/2} dx", [], mp.ncdf(1) * mp.sqrt(2 * mp.pi)),
    (r"\mathbb{E}[|Z|^3]", NORMAL, 2 * mp.sqrt(2 / mp.pi)),
    (r"\mathbb{E}[e^{Z^2/4}]", NORMAL, mp.sqrt(2)),
    (r"\mathbb{E}[Z \mid Z \ge 0.3]", NORMAL, mp.npdf(0.3) / mp.ncdf(-0.3)),
    (r"\mathbb{P}(X \ge Y)", PAIR, mp.ncdf(1 / SPREAD)),
    (r"\mathbb{E}[\max(X, Y)]", PAIR, mp.ncdf(1 / SPREAD) + SPREAD * mp.npdf(1 / SPREAD)),
    (r"\mathbb{E}[(X Y + X)^2]", PAIR, 10),
    (r"\mathbb{E}[\max_{1 \le i \le n} Z_i]", NORMALS, 1.5 / mp.sqrt(mp.pi)),
    (r"\mathbb{P}(\max_{1 \le i \le n} |Z_i| \le 1)", NORMALS, mp.erf(mp.sqrt(0.5)) ** 3),
    (r"\mathbb{E}[\min_{1 \le i \le n} U_i]", UNIFORMS, 0.25),
    (r"\mathbb{E}[|U_1 - 2 U_2|]", UNIFORMS, 2 / 3),
    (r"\mathbb{E}[\|Z\|]", [r"Z \sim N(0, I_d)"], 2 * mp.sqrt(2 / mp.pi)),
    (r"\inf_{x > 0} (x + 4/x)", [], 4),
    (r"\sup_{x \in [0, 3]} (|x - 1| - x^2/8)", [], 1),
    (r"\min_{p \in \Delta_n} (p_1 + \sum_{i=1}^n p_i \log p_i)", [], -mp.log(2 + mp.exp(-1))),
]


@pytest.mark.parametrize(("term", "where", "expected"), VALUES)
def test_an_enclosure_is_narrow_and_holds_the_value(term, where, expected):
    assertion = read(rf"{term} \le 0", where)
    floats, exact = models(assertion, dict.fromkeys({"n", "d"} & assertion.symbols.keys(), 3))
    ball = reals.ball(exact.value(assertion.claim.args[0], {}).item())
    assert ball.overlaps(arb(float(expected), 1e-12))
    assert ball.rad() < 2e-3 * abs(float(expected))
    assert floats.value(assertion.claim.args[0], {}).item() == pytest.approx(float(expected), rel=0.08)


@pytest.mark.parametrize(
    ("term", "where"),
    [
        (r"\sum_{t=1}^\infty \frac{1}{t}", []),
        (r"\sum_{t=0}^\infty (-1)^t", []),
        (r"\sum_{t=1}^\infty \frac{1}{(t - 5000)^2}", []),
        (r"\sum_{t=1}^\infty (2^{-t} + 10^{-40})", []),
        (r"\int_0^1 \frac{1}{x} dx", []),
        (r"\int_{-1}^1 \frac{1}{x^2} dx", []),
        (r"\mathbb{E}[e^{Z^2/2}]", NORMAL),
        (r"\mathbb{E}[1/Z^2]", NORMAL),
        (r"\sup_{x > 0} \log x", []),
    ],
)
def test_what_is_not_finite_gets_no_value(term, where):
    assertion = read(rf"{term} \le 0", where)
    with pytest.raises((reals.Unsettled, reals.Undefined)):
        models(assertion, {})[1].value(assertion.claim.args[0], {})


def test_a_long_sum_of_copies_has_the_law_of_the_sum():
    where = [r"X_i \sim \mathrm{Bernoulli}(0.3)", r"X_1, \dots, X_n \text{ are independent}"]
    plain, pooled = variants(read(r"\mathbb{P}(\sum_{i=1}^n (2 X_i - 1) \ge 0) \le 0", where))
    for assertion, n in (plain, 6), (pooled, 6), (pooled, 200):
        expected = sum(math.comb(n, k) * 0.3**k * 0.7 ** (n - k) for k in range(n // 2, n + 1))
        for model in models(assertion, {"n": n}):
            found = model.numbers.approximate(model.value(assertion.claim.args[0], {}))
            assert found.item() == pytest.approx(expected, rel=1e-9)


def test_the_qualities_of_a_spline_agree_with_a_fine_grid():
    rng, grid, seen = np.random.default_rng(0), np.arange(-4000, 4001) / 8, set()
    for _ in range(150):
        slope, *curvatures = rng.choice([-1, 0, 0, 1, 2], 4)
        kinks, places = rng.choice([-1, 0, 0, 0, 1], 2), np.sort(rng.integers(-3, 3, 2))
        bends = np.diff(curvatures)
        values = slope * grid + curvatures[0] * grid**2 / 2
        for place, bend, kink in zip(places, bends, kinks, strict=True):
            values += bend * np.maximum(grid - place, 0) ** 2 / 2 + kink * np.maximum(grid - place, 0)
        first, second = np.diff(values) * 8, np.diff(values, 2) * 64
        expected = {
            ("convex",): second.min() >= 0,
            ("concave",): second.max() <= 0,
            ("increasing",): first.min() >= 0,
            ("strongly_convex", 1): second.min() >= 1,
            ("bent_at_most", 1): second.max() <= 1,
            ("smooth", 1): np.abs(second).max() <= 1,
            ("lipschitz", 2): np.abs(first).max() <= 2,
        }

        def lift(x):
            return EXACT.constant(int(x))

        knots = tuple(Knot(*map(lift, row)) for row in zip(places, bends, kinks, strict=True))
        f = Spline(EXACT, lift(0), lift(slope), lift(curvatures[0]), knots)
        for (quality, *constant), truth in expected.items():
            assert f.has(quality, *map(lift, constant)).item() == truth
            seen.add((quality, bool(truth)))
        point, bounded = f.lowest(Box(EXACT, (1, 1), lift(-5), lift(5)))
        assert bounded.item()
        assert EXACT.approximate(f(point)).item() == pytest.approx(values[np.abs(grid) <= 5].min())
    assert len(seen) == 14


def test_no_element_is_nearer_than_the_projection():
    rng, one = np.random.default_rng(0), FLOATS.constant(1)
    centre = rng.normal(size=(3, 1, 1))
    for over in (
        Box(FLOATS, (3, 1), centre, centre + 1),
        Ball(FLOATS, (3, 1), centre, one),
        Simplex(FLOATS, (3, 1)),
    ):
        elements = over.place(rng.random((3, 1, 2000)))
        assert (over.contains(elements) > 0).all()
        for y in 2 * rng.normal(size=(20, 3, 1, 1)):
            nearest = over.project(y)
            assert over.contains(nearest).item() > 0
            assert np.sum((y - nearest) * (elements - nearest), 0).max() <= 1e-12


def test_every_operation_has_a_meaning():
    by_form = {"entry", "zeros", "ones", "identity", "simplex", "cube", "range", "independent", "identical"}
    assert set(OPERATIONS) <= {*calls._ON_VALUES, *calls.QUALITIES, *LAWS, *MEANS, *by_form}
