"""Means, extrema and matrices: what is proved, what never is, and each rule against the evaluator."""

import math
import random
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from scipy import stats

from tests.prover.statements.collection import (
    argued,
    as_statement,
    fault,
    lemmas,
    other_arguments,
    proof_of,
    steps_of,
)
from verify.formula.operations import is_random, type_of
from verify.formula.reading import read
from verify.formula.tree import TRUE, Assertion, call, minus, number, relation
from verify.models import Search
from verify.prover.kernel.statements import chance, distributions, extrema, independence, matrices
from verify.prover.kernel.statements.normal import canonical
from verify.prover.kernel.statements.proofs import Rule, check, step
from verify.prover.kernel.statements.trees import at_most, equal, is_binder, is_call
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning import arguing
from verify.prover.reasoning.means.integrability import integrable
from verify.prover.work import budget

LEMMAS = {lemma["id"]: lemma for lemma in lemmas("corpus") + lemmas("fresh_chance")}
FALSE = [name for name, lemma in LEMMAS.items() if name.startswith("n-")]
PROVED = """
    probability-03 probability-09 probability-15 probability-17 probability-27 c-02 c-13 c-14 c-16 c-27 c-34
    c-42 c-43 c-47 c-50 c-55 c-57 c-67 c-69 c-71 c-72 c-75 c-79 c-84 matrices-04 matrices-05 matrices-07
    matrices-08 matrices-09
""".split()  # noqa: SIM905
XY, SQUARE = r"X, Y \text{ are random variables}", r"A, B \in \mathbb{R}^{d \times d}"
NORMAL, COIN = r"Z \sim N(1, 4)", r"Z \sim \mathrm{Rademacher}"
EXTRA = [
    (r"\mathbb{E}[1/X] \le 2 \mathbb{P}(X \ge 1)", [XY, r"X \ge 1"]),
    (r"\mathbb{E}[X \mid Y] = \mathbb{E}[X]", [r"X, Y \text{ are independent}"]),
    (r"\mathbb{P}(U \le 1) = \frac12", [r"U \sim \mathrm{Uniform}[0,2]"]),
    (r"\mathbb{E}[X] = p", [r"X \sim \mathrm{Bernoulli}(p)"]),
    (r"\mathbb{E}[X Y] \le \sqrt{\mathbb{E}[X^2] \mathbb{E}[Y^2]}", [XY]),
    (r"\mathbb{E}[e^{X + Y}] = e", [r"X, Y \sim N(0,1)", r"X, Y \text{ are independent}"]),
    (r"\mathbb{E}[\exp(\sum_{i=1}^n X_i)] = e^{n/2}", [r"X_i \sim N(0,1)", r"X_i \text{ are independent}"]),
    (r"\mathbb{E}[\max_{1 \le i \le n} a_i Z] = -\mathbb{E}[\min_{1 \le i \le n} a_i Z]", [r"Z \sim N(0,1)"]),
    (r"\operatorname{tr}(A) = \sum_{i=1}^d A_{i,i}", [SQUARE]),
    (r"\|A + B\|_2 \le \|A\|_2 + \|B\|_2", [SQUARE]),
    (r"\|A B\|_F \le \|A\|_2 \|B\|_F", [SQUARE]),
    (r"\det(A B) = \det(A) \det(B)", [SQUARE]),
    (r"A + B \succeq A", [SQUARE, r"A \succ 0", r"B \succ 0"]),
]
MODULES = (chance, independence, distributions, extrema, matrices)
RULES = list(dict.fromkeys(v for m in MODULES for v in vars(m).values() if type(v) is Rule))
# The evaluator cannot state these: one binds a symbol, and the others conclude a law or that a set is finite.
UNSTATED = (extrema.obtained, extrema.finite_subset, distributions.isotropic, distributions.normal_sum)


@pytest.fixture(autouse=True)
def no_error_is_hidden(monkeypatch):
    monkeypatch.setattr(arguing, "MISFIRES", ())


def stated(name):
    return read(LEMMAS[name]["claim"], LEMMAS[name]["where"])


@cache
def proof(assertion):
    return proof_of(assertion)


def accepted(assertion, found):
    try:
        with budget(None, 10**9):
            check(assertion, found)
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("name", PROVED)
def test_a_lemma_is_proved(name):
    assert accepted(stated(name), proof(stated(name)))


@pytest.mark.parametrize("name", FALSE)
def test_a_false_variant_is_not_proved(name):
    assert not argued(stated(name), 150_000).proved


@pytest.mark.parametrize("name", ["probability-03", "probability-15", "c-02", "c-75"])
def test_a_proof_is_rejected_without_a_step_or_a_condition(name):
    assertion = stated(name)
    found = proof(assertion)

    def without(part, old):
        parts = part.parts[1:] if part is old else tuple(without(p, old) for p in part.parts)
        return replace(part, parts=parts)

    ours = [part for part in steps_of(found) if part.rule in RULES and part.parts]
    assert ours
    assert not any(accepted(assertion, without(found, part)) for part in ours[:5])
    assert not accepted(Assertion(assertion.claim, assertion.conditions[1:]), found)


@cache
def uses():
    found = defaultdict(list)
    for assertion in [*map(stated, PROVED), *[read(*pair) for pair in EXTRA]]:
        for part in steps_of(proof(assertion)):
            found[part.rule].append(part.args)
    first = {text: read(r"Z \ge 0", [text]).conditions[0] for text in (NORMAL, COIN)}
    found[chance.happens] = [(read("X > 0", [XY]).claim,)]
    found[distributions.supported] = [(first[COIN],)]
    found[distributions.normal_mean] = [(first[NORMAL], which) for which in (1, 3, 4, "exp", "abs", "max")]
    return found


def on_finite_models(formula):
    """There every variable is bounded."""
    finite = is_call(formula, "finite") and type_of(formula.args[0]).kind != "set"
    if finite or (is_binder(formula, "exists") and formula.args[0].text == "#B"):
        return TRUE
    return replace(formula, args=tuple(map(on_finite_models, formula.args)))


def statement_of(rule, args):
    statement = as_statement(rule, args)
    return statement and Assertion(
        on_finite_models(statement.claim), tuple(map(on_finite_models, statement.conditions))
    )


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if rule not in UNSTATED], ids=lambda rule: rule.infer.__name__
)
def test_a_rule_holds_on_finite_models(rule):
    lots, tried = random.Random(0), []
    for args in lots.sample(uses()[rule], min(2, len(uses()[rule]))):
        others = list(other_arguments(args))
        tried += filter(
            None, (statement_of(rule, a) for a in [args, *lots.sample(others, min(1, len(others)))])
        )
    assert not any(fault(statement, 8_000) for statement in tried)
    assert any(Search(statement).instance(100_000) for statement in tried)


@pytest.mark.parametrize(
    "term",
    [
        r"\langle A x + y, B^\top A (x - y) \rangle",
        r"\operatorname{tr}((A + x y^\top) B^\top (I - A) B)",
        r"\|(A^\top)^{-1} A^\top B x\|^2 + \|A B - y x^\top\|_F^2",
        r"\operatorname{tr}(A^{-1} B^\top A) + \langle x, (A B)^\top x y^\top A y \rangle",
        r"\mathbb{E}[\langle x, A g_1 \rangle X] + \mathbb{E}[\|B \sum_{i=1}^n g_i\|^2] + \frac{1}{\sqrt{8}}",
    ],
)
def test_the_normal_form_keeps_the_value(term):
    random_ones = [r"g_i \text{ is a random vector in } \mathbb{R}^d", r"X \text{ is a random variable}"]
    where = [SQUARE, r"x, y \in \mathbb{R}^d", r"\det(A) > 0", *random_ones * ("g_i" in term)]
    assertion = read(term + " = 0", where)
    with budget(None, 10**8):
        same = replace(assertion, claim=equal(assertion.claim.args[0], canonical(assertion.claim.args[0])))
    assert not is_random(same.claim)
    assert not fault(same, 30_000)
    assert fault(replace(same, claim=relation(same.claim.args[0], "<", same.claim.args[1])), 200_000)


@pytest.mark.parametrize("which", [1, 2, 3, 4, 6, "exp", "abs", "max"])
def test_the_means_of_a_normal_variable_agree_with_quadrature(which):
    law = read(r"Z \ge 0", [NORMAL]).conditions[0]
    function = {1: lambda z: z, "exp": math.exp, "abs": lambda z: abs(z - 1), "max": lambda z: max(z - 1, 0)}
    value = stats.norm(1, 2).expect(
        function.get(which, lambda z: (z - 1) ** which), lb=-30, ub=30, points=[1]
    )
    with budget(None, 10**8):
        claimed = step(distributions.normal_mean, (law, which))[0].conclusion.args[1].args[1]
    near = at_most(call("abs", minus(claimed, number(Fraction(f"{value:.9f}")))), number(Fraction(1, 10**5)))
    assert argued(Assertion(near)).proved


def test_a_mean_is_monotone_only_where_it_is_finite():
    positive = read("X > 0", [XY]).claim
    with budget(None, 10**8):
        _, premises = step(chance.averaged, (positive,))
    assert premises[0].surely
    assert is_call(premises[1].claim, "finite")


@pytest.mark.parametrize(
    ("term", "where"),
    [
        ("X^2", [r"\mathbb{E}[X] = 0"]),
        ("X Y", [r"\mathbb{E}[X] = 0", r"\mathbb{E}[Y] = 0"]),
        ("X", [r"\mathbb{E}[X - Y] = 0"]),
        ("X", [r"\mathbb{E}[c X] = 0"]),
        ("X", [r"\mathbb{E}[e^X] = 1"]),
        ("X", [r"\mathbb{E}[X \mid Y > 0] = 1"]),
        ("1/X", [r"0 < X \le 1"]),
        (r"\log X", [r"0 < X \le 1"]),
        ("e^{X^2}", [r"X \sim N(0,1)"]),
    ],
)
def test_a_mean_that_may_be_infinite_is_not_shown_to_be_finite(term, where):
    assertion = read(term + " = 7", [XY, *where])
    scope = arguing._scope(assertion)
    with budget(None, 10**8):
        arguing.search(replace(assertion, claim=read("0 > 1", []).claim), scope)
        assert not integrable(scope, assertion.claim.args[0])
        assert integrable(scope, call("indicator", assertion.claim))
