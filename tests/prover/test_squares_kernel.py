"""The rules for algebraic inequalities, against mpmath and against wrong certificates."""

import random
from dataclasses import replace

import mpmath
import pytest
from flint import fmpq

from tests.prover import oracle
from verify.formula.text import parse
from verify.prover.kernel.checker import Proof, check
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.meaning import Translator
from verify.prover.kernel.quotients import Quotients
from verify.prover.kernel.squares import Order, Squares
from verify.prover.kernel.terms import ONE, ZERO, Rejected
from verify.prover.posing import pose
from verify.prover.printing import shown
from verify.prover.search.planner import Planner
from verify.prover.search.plans import Move
from verify.prover.search.squares import algebraic_moves
from verify.prover.work import budget

UNIT = fmpq(1)


@pytest.fixture(autouse=True)
def _budget():
    with budget(None, 10**9):
        yield


def goal(claim, where=(), integer=()):
    return pose(claim, where, integer).obligations[-1].goal


def term(text):
    return Translator().term(parse(text))


def algebraic(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "x", "y", "2", "(-3)", "(1/2)", "exp(x)"])
    a, b = algebraic(rng, depth - 1), algebraic(rng, rng.randrange(depth))
    power = rng.choice(["2", "(-1)", "(1/2)", "(-1/2)", "(3/2)", "(2/3)", "(-4/3)"])
    return rng.choice(
        [f"({a} + {b})", f"({a} - {b})", f"({a}*{b})", f"({a}/{b})", f"({a})^{power}", f"({a})^{power}"]
    )


def number(text, point):
    return oracle.evaluate(parse(text), point)


def height(polynomial, generators):
    return mpmath.fsum(
        mpmath.mpf(int(c.p))
        / int(c.q)
        * mpmath.fprod(g ** int(n) for g, n in zip(generators, m, strict=False))
        for m, c in polynomial.terms()
    )


def test_a_quotient_has_its_terms_value_before_and_after_reduction():
    rng, compared, with_roots = random.Random(0), 0, 0
    with mpmath.workdps(120):
        for _ in range(400):
            text, point = algebraic(rng, 4), {x: mpmath.mpf(rng.uniform(-2, 4)) for x in "xy"}
            try:
                wanted, algebra = number(text, point), Quotients([term(text)])
                top, bottom = algebra.quotient(term(text))
                reduced = algebra.reduced(top)
            except (oracle.NoValue, Rejected):
                continue
            generators = [0] * len(algebra.roots) + [number(shown(atom), point) for atom in algebra.atoms]
            for index, (base, order) in reversed(list(enumerate(algebra.roots.items()))):
                scale = height(algebra.quotient(base)[1], generators)
                generators[index] = scale * mpmath.root(number(shown(base), point), order)
            for numerator in (top, reduced):
                found = height(numerator, generators) / height(bottom, generators)
                assert abs(found - wanted) < 1e-30 * (1 + abs(wanted)), text
            compared, with_roots = compared + 1, with_roots + (top != reduced)
    assert compared > 150
    assert with_roots > 6


def mutations(rule):
    if isinstance(rule, Order):
        yield replace(rule, images=((rule.names[0],) * len(rule.names), *rule.images[1:]))
    if not isinstance(rule, Squares) or not rule.parts:
        return
    for index in {0, len(rule.parts) // 2, len(rule.parts) - 1}:
        coefficient, powers, root = part = rule.parts[index]
        wrong = [[], [part, part], [(coefficient * (1 + fmpq(1, 10**40)), powers, root)]]
        wrong += [[(coefficient, powers, root + fmpq(1, 10**30))]]
        wrong += [[(2 * coefficient, powers, root), (-coefficient, powers, root)]]
        wrong += [[(coefficient, (powers[0] + 1, *powers[1:]), root)]] if powers else []
        yield from (
            replace(rule, parts=(*rule.parts[:index], *new, *rule.parts[index + 1 :])) for new in wrong
        )
    yield replace(rule, rest=rule.rest + fmpq(1, 10**30))
    yield replace(rule, multipliers=(*rule.multipliers, ONE * 2))
    yield replace(rule, multipliers=(*rule.multipliers, -ONE, -ONE))


def corruptions(proof):
    yield from (replace(proof, rule=rule) for rule in mutations(proof.rule))
    for index, part in enumerate(proof.parts[:1]):
        for wrong in corruptions(part):
            yield replace(proof, parts=(*proof.parts[:index], wrong, *proof.parts[index + 1 :]))


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("x^4*y^2 + x^2*y^4 + 1 >= 3*{}*x^2*y^2", []),
        ("a/(b+c) + b/(c+a) + c/(a+b) >= {}*3/2", ["a, b, c > 0"]),
        ("a/(b+c) + b/(c+a) + c/(a+b) < 2/{}", ["a + b > c", "b + c > a", "c + a > b"]),
        ("1/(2-a) + 1/(2-b) >= 2*{}", ["a, b > 0", "a^2 + b^2 == 2"]),
        ("a/sqrt(b+c) + b/sqrt(c+a) + c/sqrt(a+b) >= {}*sqrt(3*(a+b+c)/2)", ["a, b, c > 0"]),
    ],
)
def test_a_certificate_fits_its_goal_alone_and_bears_no_change(claim, where):
    true, false = (goal(claim.format(factor), where) for factor in ("1", "(1 + 1e-30)"))
    proof = Planner().prove_by(true, algebraic_moves(true, 2), 3)
    check(true, proof)
    cases = [(false, proof), *[(true, wrong) for wrong in corruptions(proof)]]
    assert len(cases) > 8
    for claimed, wrong in cases:
        with pytest.raises(Rejected):
            check(claimed, wrong)


def squares(parts, **fields):
    parts = tuple((UNIT, powers, term(root)) for powers, root in parts)
    terms = {name: term(text) if name == "rest" else (term(text),) for name, text in fields.items()}
    return Squares(parts=parts, **terms)


@pytest.mark.parametrize(
    ("claim", "where", "rule", "point"),
    [
        ("x >= 0", [], lambda: squares([((1,), "1")], facts="x"), {"x": -1}),
        ("x >= 0", [], lambda: squares([((), "x")], multipliers="x"), {"x": -1}),
        ("x >= 0", [], lambda: squares([((), "sqrt(x)")]), {"x": -1}),
        ("x >= 0", [], lambda: squares([], equations="x"), {"x": -1}),
        ("-x >= 0", ["x >= 0"], lambda: squares([], equations="x"), {"x": 1}),
        ("x^2 > 0", [], lambda: squares([((), "x")]), {"x": 0}),
        ("x^2 > 0", [], lambda: squares([], multipliers="1/x^2", rest="1"), {"x": 0}),
        ("y >= 0", ["x^2*y >= 0"], lambda: squares([((1,), "1/x")], facts="x^2*y"), {"x": 0, "y": -1}),
        ("y >= 0", ["x^2*y >= 0"], lambda: squares([], multipliers="x^2", rest="x^2*y"), {"x": 0, "y": -1}),
        ("x >= y", [], lambda: Order(("x", "y"), (("y", "x"),)), {"x": 0, "y": 1}),
        ("x + y >= 0", ["x >= 0"], lambda: Order(("y", "x"), (("x", "y"),)), {"x": 0, "y": -1}),
    ],
)
def test_a_false_claim_leaves_a_false_premise(claim, where, rule, point):
    """Each identity is right, and one of the conditions on it is not."""
    assert not oracle.truth(claim, {x: str(n) for x, n in point.items()})
    facts = [Fact(term(condition.removesuffix(" >= 0")), False) for condition in where]
    premises = rule().premises(goal(claim)._replace(domain=Domain(tuple(facts))))
    point = {x: mpmath.mpf(n) for x, n in point.items()}

    def holds(sign, strict):
        return number(shown(sign), point) > 0 or (not strict and number(shown(sign), point) == 0)

    def fails(premise):
        try:
            return all(holds(*fact) for fact in premise.domain.facts) and not holds(*premise[:2])
        except oracle.NoValue:
            return False

    assert any(map(fails, premises))


@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ("x - sqrt(x^2) >= 0", Squares),
        ("sqrt(x*y) - x*y >= 0", Squares),
        ("x >= 0", lambda: Squares(facts=(term("1/x"),), parts=((UNIT, (-1,), ONE),))),
        ("-x^2 >= 0", lambda: Squares(parts=((-UNIT, (), term("x")),))),
        ("x*y >= 0", lambda: Order(("x", "y"), (("y", "y"),))),
        ("x*y >= 0", lambda: Order(("x", "x", "y"), (("y", "x", "x"),))),
        ("x*y >= 0", lambda: Order(("x", "y"), (("y", "z"),))),
        ("(x + y + z + w + 1)^150 >= 0", Squares),
        ("x^1000000000 + y >= 0", Squares),
    ],
)
def test_what_is_no_identity_or_no_rearrangement_is_refused(claim, rule):
    with pytest.raises(Rejected):
        rule().premises(goal(claim))


def test_an_integer_does_not_trade_places_with_a_real():
    with pytest.raises(Rejected):
        Order(("n", "x"), (("x", "n"),)).premises(goal("n*x >= 0", integer="n"))


def test_a_domain_must_be_symmetric_too():
    """The claim is true where x >= y, and its term is symmetric."""
    claim = goal("x + y >= 0", ["y >= 0"])
    assert Planner().apply(claim, Move(Order(("x", "y"), (("y", "x"),))), 2) is None


def test_order_keeps_a_point_of_every_orbit():
    rng, names = random.Random(1), ("a", "b", "c", "d")
    for _ in range(200):
        rule = Order(names, tuple(tuple(rng.sample(names, 4)) for _ in range(rng.randint(1, 3))))
        orbit = [{x: rng.randint(0, 3) for x in names}]
        for point in orbit:
            images = [dict(zip(names, map(point.get, image), strict=True)) for image in rule.images]
            orbit += [image for k, image in enumerate(images) if image not in orbit + images[:k]]
        assert any(all(point[x] >= point[y] for x, y in rule.pairs()) for point in orbit)


def test_a_field_that_is_not_plain_data_is_refused():
    claim = Goal(ZERO, False, Domain())
    with pytest.raises(Rejected):
        check(claim, Proof(Squares(parts=[]), (Proof(Squares()),)))
