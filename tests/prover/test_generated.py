"""Random formulas: each verdict, and each trusted routine on its own, against mpmath."""

import contextlib
import os
from fractions import Fraction

import mpmath
import pytest
from flint import arb, fmpq
from mpmath import mp, mpf

from tests.prover import oracle
from verify import VerifyError
from verify.formula.text import parse
from verify.prover import prove, substitute, variables
from verify.prover.kernel.algebra import angles_expanded, domain_of, normal
from verify.prover.kernel.balls import exact
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.functions import derivative
from verify.prover.kernel.meaning import Translator
from verify.prover.kernel.series import Expander, limit
from verify.prover.kernel.subdivision import subdivide
from verify.prover.kernel.terms import Rejected, lift
from verify.prover.posing import pose
from verify.prover.search import planner
from verify.prover.work import Exhausted, budget

# A longer run: PROVER_ROUNDS=20 pytest tests/prover/test_generated.py
ROUNDS = int(os.environ.get("PROVER_ROUNDS", "1"))


def cases(count, salt):
    return oracle.generators(f"{salt} {ROUNDS} {k}" for k in range(count * ROUNDS))


def number(q):
    return mpf(int(q.p)) / int(q.q)


def value(term, point):
    """A term of the kernel, in mpmath."""
    args, weights = [value(arg, point) for arg in term.args], [number(w) for w in term.weights]
    if term.op not in ("sum", "product", "log", "max", "atan") and any(abs(a) > 1e7 for a in args):
        raise oracle.TooLarge
    if term.op == "psi" and args[0] <= 0 or term.op == "pow" and args[0] < 0:  # noqa: RUF021
        raise oracle.NoValue
    if term.op == "product" and any(a < 0 and w != int(w) for a, w in zip(args, weights, strict=True)):
        raise oracle.NoValue
    meanings = {
        "number": lambda: weights[0],
        "variable": lambda: oracle.real(point[term.name]),
        "pi": lambda: +mp.pi,
        "sum": lambda: mpmath.fdot(args, weights),
        "product": lambda: mpmath.fprod(map(pow, args, weights)),
        "pow": lambda: args[0] ** args[1],
        "max": lambda: max(args),
        "psi": lambda: mpmath.loggamma(*args) if weights[0] < 0 else mpmath.psi(int(weights[0]), *args),
    }
    try:
        result = meanings[term.op]() if term.op in meanings else getattr(mpmath, term.op)(*args)
    except ZeroDivisionError:
        raise oracle.NoValue from None
    if isinstance(result, mpmath.mpc) or not mpmath.isfinite(result):
        raise oracle.NoValue
    return result


def stable(term, point):
    """The value, unless it is undefined or is an artefact of rounding."""
    try:
        with mp.workdps(70):
            rough = value(term, point)
        fine = value(term, point)
    except (oracle.NoValue, oracle.TooLarge):
        return None
    return fine if abs(fine - rough) <= 1e-40 * abs(fine) else None


def within(x, reach):
    def end(bound):
        return number(exact(bound)) if bound.is_finite() else mp.inf if bound > 0 else -mp.inf

    slack = abs(x) * 1e-35
    return end(reach.low) - slack <= x <= end(reach.high) + slack


@contextlib.contextmanager
def workbench():
    with budget(None, 2_000_000), mp.workdps(140), contextlib.suppress(Rejected, Exhausted, VerifyError):
        yield


def inside(where, point):
    return all(oracle.truth(condition, point) is True or on_edge(condition, point) for condition in where)


def on_edge(condition, point):
    """Whether the point is exactly on a closed end of a plain range."""
    if set(condition) & set("pl^"):
        return False
    node = oracle.parsed(condition)
    with mp.workdps(50):
        sides = [oracle.evaluate(arg, {x: oracle.real(v) for x, v in point.items()}) for arg in node.args]
        return all(oracle.RELATIONS[s](a, b) for a, s, b in zip(sides, node.signs, sides[1:], strict=False))


def claim_about(rng, names):
    """Claims that are often true, or nearly so, or touch equality."""
    f, g = oracle.expression(rng, names, rng.choice([2, 3])), oracle.expression(rng, names, 2)
    at = substitute(f, {"x": rng.choice(["0", "1", "1/2", names[-1]])})
    other = rng.choice(
        [g, at, at, "0", "1", f"{at} + (x - 1)/2", f"{at} + x", f"{f} + 1e-25*({g})", f"abs({f})"]
    )
    return f"{f} {rng.choice(['<=', '>=', '<=', '>=', '<', '>'])} {other}"


def test_verdicts_agree_with_mpmath():
    counts = {"proved": 0, "refuted": 0, "undecided": 0}
    for rng, names in cases(90, "verdict"):
        claim, where = claim_about(rng, names), oracle.region(rng, names)
        integer = ["x"] * (rng.random() < 0.15 and "x" in variables(claim))
        try:
            result = prove(claim, where, integer=integer, timeout=None, steps=400_000)
        except VerifyError:
            continue
        counts[result.verdict] += 1
        if point := result.witness or result.undefined_at:
            assert all(oracle.truth(c, point, 700) in (True, None) for c in where), (claim, where, point)
            assert all(point[n].denominator == 1 for n in integer)
            if result.witness:
                assert oracle.truth(claim, point, 700) in (False, None), (claim, where, point)
        for point in oracle.points(rng, names, 40) if result.verdict == "proved" else ():
            if inside(where, point) and all(point[n].denominator == 1 for n in integer):
                assert oracle.truth(claim, point) in (True, None), (claim, where, point)
    assert min(counts["proved"], counts["refuted"]) >= 8


def test_false_claims_are_not_proved_when_no_sample_warns_the_search(monkeypatch):
    """The search normally drops false goals unasked. Here the rules alone must stop them."""
    monkeypatch.setattr(planner, "plausible", lambda *goal: True)
    tried = 0
    for rng, names in cases(40, "blind"):
        claim, where = claim_about(rng, names), oracle.region(rng, names)
        if any(inside(where, p) and oracle.truth(claim, p) is False for p in oracle.points(rng, names, 15)):
            tried += 1
            with budget(None, 200_000), contextlib.suppress(Exhausted, VerifyError, Rejected):
                obligations, search = pose(claim, where, ()).obligations, planner.Planner()
                assert not all(search.prove(o.goal, 4) for o in reversed(obligations)), (claim, where)
    assert tried >= 10


def test_subdivision_never_accepts_a_claim_that_fails_somewhere():
    tried = 0
    for rng, names in cases(150, "pieces"):
        f, g = (oracle.expression(rng, names, 2) for _ in range(2))
        text = rng.choice([f"max({f}, {g})", f"max({f}, 1/x)", f"abs({f}) - {g}", f"{f} + {g}"])
        where = [rng.choice(["0 < {} < 1", "-1/2 < {} < 0", "-1 <= {} <= 2"]).format(x) for x in names]
        with workbench():
            goal = pose(f"{text} > 0", where, ()).obligations[-1].goal
            heights = [stable(goal.term, p) for p in oracle.points(rng, names, 40) if inside(where, p)]
            if heights := [h for h in heights if h is not None and abs(h) < 1e30]:
                tried += 1
                level = fmpq(int(mpmath.floor(min(heights) * 2**60)) + 2, 2**60)
                assert subdivide(Fact(goal.term - level, False), goal.domain, 60).stuck is not None, (
                    text,
                    where,
                )
    assert tried >= 50


def test_rewriting_ranges_and_signs_agree_with_mpmath():
    compared = 0
    for rng, names in cases(250, "algebra"):
        text, where = oracle.expression(rng, names, rng.choice([2, 3, 4])), oracle.region(rng, names)
        with workbench():
            *conditions, (goal, _) = pose(f"{text} >= 0", where, ()).obligations
            term, domain = goal.term, goal.domain
            forms = [normal(term, domain), normal(angles_expanded(term), domain)]
            for point in oracle.points(rng, names, 12):
                if not inside(where, point):
                    continue
                story = text, where, point
                assert all((stable(f.term, point) or 0) >= 0 for f in domain.facts), story
                if (height := stable(term, point)) is None or oracle.truth(
                    f"{text} >= 0", point
                ) == "undefined":
                    continue
                compared += 1
                with contextlib.suppress(oracle.TooLarge):
                    typed = oracle.evaluate(parse(text), {x: oracle.real(v) for x, v in point.items()})
                    if all((stable(c.goal.term, point) or 0) > 0 for c in conditions):
                        assert abs(typed - height) <= 1e-30 * (1 + abs(height)), story
                    for form in forms if height else ():
                        assert abs(value(form, point) - height) <= 1e-30 * (1 + abs(height)), story
                assert within(height, domain.range(term)), story
                assert not any(
                    evident(term * side, False, domain) and height * side < -1e-100 for side in (1, -1)
                ), story
                with contextlib.suppress(Rejected):
                    spot = {x: lift(fmpq(v.numerator, v.denominator)) for x, v in point.items()}
                    if Translator(spot, on_the_spot=True).term(parse(text)) is lift(0):
                        assert not any(evident(term * side, True, domain) for side in (1, -1)), story
    assert compared >= 500


def test_derivatives_agree_with_mpmath():
    compared = 0
    for rng, names in cases(100, "slope"):
        with workbench():
            term = Translator().term(parse(oracle.expression(rng, names, 3)))
            point, step = {x: Fraction(rng.randrange(1, 2000), 1009) for x in names}, Fraction(1, 10**25)
            heights = [stable(term, point | {"x": point["x"] + side * step}) for side in (1, -1)]
            if None not in heights and (slope := stable(derivative(term, "x"), point)):
                compared += 1
                assert abs((heights[0] - heights[1]) * 10**25 / 2 - slope) < 1e-20 * (1 + abs(slope))
    assert compared >= 30


def size(monomial, t):
    logs = [1 / t]
    for _ in range(5):
        logs.append(mpmath.log(logs[-1]) if logs[-1] > 0 else mpf(0))
    return mpmath.exp(
        sum(value(c, {}) * (logs[b] if isinstance(b, int) else size(b, t)) for b, c in monomial)
    )


def test_expansions_enclose_the_function():
    compared = 0
    for rng, _ in cases(250, "series"):
        text, end, side = (
            oracle.expression(rng, ["x"], 3),
            rng.choice([None, None, 0, 0, 1]),
            rng.choice([1, -1]),
        )
        reach = Fraction(1, rng.choice([4, 16, 64]))
        with workbench(), contextlib.suppress(oracle.TooLarge):
            term = Translator().term(parse(text))
            expander = Expander(
                "x", None if end is None else lift(end), side, Domain(), rng.choice([1, 3]), arb(float(reach))
            )
            series = expander.expand(term)
            for t in (
                (reach, reach / 3, reach / 50) if all(evident(*f, Domain()) for f in expander.needs) else ()
            ):
                height = stable(term, {"x": -side / t if end is None else end + side * t})
                if height is None or any(
                    abs(mpmath.log(size(m, oracle.real(t)))) > 100
                    for m, _ in [*series.terms, series.rest or ((), 0)]
                ):
                    continue
                rest = height - sum(value(c, {}) * size(m, oracle.real(t)) for m, c in series.terms)
                compared += 1
                if abs(rest) > 1e-90:
                    assert series.rest, (text, end, side)
                    assert within(rest / size(series.rest[0], oracle.real(t)), series.rest[1]), (
                        text,
                        end,
                        side,
                        t,
                    )
    assert compared >= 200


@pytest.mark.parametrize(
    ("text", "end", "expected"),
    [
        ("(1 + y/x)^2*x*log(1 + y/x)", None, "y"),
        ("loggamma(x + y) - loggamma(x) - y*log(x)", None, "0"),
        ("x*exp(x^2)*erfc(x)", None, "1/sqrt(pi)"),
        ("log(log(x + y))/log(log(x))", None, "1"),
        ("(exp(x*y) - 1 - x*y)/x^2", 0, "y^2/2"),
        ("x*log(x) + exp(y*log(x)) + x*digamma(x)", 0, "-1"),
    ],
)
def test_limits_with_a_parameter(text, end, expected):
    with budget(None, None):
        domain = domain_of(pose("0 < 1", ["y > 0"], ()).obligations[-1].goal.domain.facts, frozenset())
        term, known = (Translator().term(parse(formula)) for formula in (text, expected))
        height, infinite, _ = limit(
            term, "x", None if end is None else lift(end), -1 if end is None else 1, domain
        )
        assert not infinite
        assert normal(height - known, domain) is lift(0)
