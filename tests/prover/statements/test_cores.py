"""Each way to narrow a comparison, against the evaluator: its premises must give the comparison."""

from dataclasses import replace
from functools import partial

import pytest

from tests.prover.statements.collection import as_statement, fault
from verify.formula.reading import read
from verify.formula.tree import conjuncts, number
from verify.prover.kernel.statements import cores
from verify.prover.kernel.statements.proofs import Rule
from verify.prover.kernel.statements.trees import at_most, every

RANDOM = [r"X, Y, Z \text{ are random variables}"]
F = [r"f, g : \mathbb{R} \to \mathbb{R}"]
PAIRS = [
    ("a + c", "c + b", []),
    ("a c", "c b", []),
    ("-a", "-b", []),
    (r"\frac{c}{a}", r"\frac{c}{b}", []),
    (r"\frac{1}{a}", r"\frac{1}{b}", []),
    (r"\frac{a}{c}", r"\frac{b}{p}", []),
    ("a - c", "b - p", []),
    ("a^3", "b^3", []),
    ("a^{-1}", "b^{-1}", []),
    ("c^a", "c^b", []),
    (r"\max(a, c)", r"\max(b, p)", []),
    (r"\log a", r"\log b", []),
    (r"\cos a", r"\cos b", []),
    (r"\mathbf{1}\{a > 0\}", r"\mathbf{1}\{b > 0\}", []),
    (r"c \sum_{i=1}^n a_i", r"\sum_{i=1}^n b_i - \sum_{j=1}^n p_j", []),
    (r"\sum_{i=1}^n a_i", r"\sum_{i=1}^m b_i", []),
    (r"\sum_{i=2}^n a_i - \sum_{i=1}^n p_i", r"\sum_{i=1}^n b_i", []),
    (r"\left| \sum_{i=1}^n a_i \right|", r"\sum_{i=1}^n b_i", []),
    (r"\sum_{i=1}^n a_i", r"\sum_{i=1}^m b_i + \sum_{i=k}^n p_i", []),
    (r"|a|", "b", []),
    (r"\prod_{i=1}^n a_i", r"\prod_{i=1}^n b_i", []),
    (r"p + c \max_{i \in [n]} a_i", r"\max_{i \in [m]} b_i", []),
    (r"\min_{i \in [n]} a_i", r"-c \max_{i \in [m]} b_i", []),
    (r"c \mathbb{E}[X] + a", r"\mathbb{E}[Y]", RANDOM),
    (r"\mathbb{E}[X \mid Z]", r"\mathbb{E}[Y \mid Z]", RANDOM),
    (r"|\mathbb{E}[X]|", r"\mathbb{E}[Y]", RANDOM),
    (r"\mathbb{P}(X > 0)", r"\mathbb{P}(Y > 0)", RANDOM),
]
NONE = [
    (r"\mathbb{E}[X \mid Z] \le \mathbb{E}[Y]", RANDOM),
    (r"Z \mathbb{E}[X] \le \mathbb{E}[Y]", RANDOM),
    (r"\mathbb{E}[X] \le Y", RANDOM),
    (r"\mathrm{Var}(X) \le \mathrm{Var}(Y)", RANDOM),
    (r"\mathbb{E}[X] < \mathbb{E}[Y]", RANDOM),
    (r"\max_{i \in [n]} a_i \le \min_{i \in [n]} b_i", []),
    (r"\max_{i \in [n]} a_i = \max_{i \in [m]} b_i", []),
    (r"\sum_{i=1}^n a_i \le c", []),
    (r"\sum_{i=1}^n a_i < \sum_{i=1}^n b_i", []),
    (r"f(a) \le f(b)", F),
    (r"f(a) = g(a)", F),
    (r"a \le |b|", []),
]


def ranged(rule, *args):
    """The evaluator needs a range for each general element. This one holds all that the sets here can."""

    def within(premise):
        ends = at_most(number(-3), premise.fresh), at_most(premise.fresh, number(30))
        return premise._replace(assuming=every(*ends, *conjuncts(premise.assuming)))

    right = rule.infer(*args)
    return right._replace(premises=[within(p) if getattr(p, "fresh", None) else p for p in right.premises])


def uses(claim, rule=cores.narrowed):
    count = len(list(cores.reductions(claim, "x'")))
    return [as_statement(Rule("", partial(ranged, rule)), (claim, "x'", number)) for number in range(count)]


@pytest.mark.parametrize(("left", "right", "where"), PAIRS)
def test_a_reduction_holds_on_finite_models(left, right, where):
    claim = read(rf"{left} \le {right}", where).claim
    statements = [s for sign in ("<=", "==", "<") for s in uses(replace(claim, signs=(sign,)))]
    assert statements
    assert not any(fault(statement, 10_000) for statement in statements)


@pytest.mark.parametrize(("claim", "where"), NONE)
def test_there_is_no_reduction(claim, where):
    assert not uses(read(claim, where).claim)


def test_a_reduction_without_the_sign_of_its_factor_is_caught():
    def careless(*args):
        right = cores.narrowed.infer(*args)
        return right._replace(premises=right.premises[:1])

    assert fault(uses(read(r"a c \le c b", []).claim, Rule("", careless))[0], 10_000)
