"""Each rule against the evaluator: on random finite models, its premises must give its conclusion."""

import random
from collections import defaultdict
from functools import cache

import pytest

from tests.prover.statements.collection import (
    as_statement,
    assertion_of,
    fault,
    other_arguments,
    proof_of,
    steps_of,
)
from verify.formula.reading import read
from verify.formula.tree import INTEGER, Node, relation, times, variable
from verify.models import Search
from verify.prover.kernel.statements import combining, functions, logic, sums, vectors
from verify.prover.kernel.statements.proofs import Inference, Rule
from verify.prover.kernel.statements.trees import ZERO, rebound

SPACE = r"x, y \in \mathbb{R}^d"
F = r"f : \mathbb{R} \to \mathbb{R}"
LEMMAS = "sums-01 a-10 a-19 a-35 a-40 a-45 a-57 b-22 b-36 b-37 b-40 b-42 b-46 b-47 b-54 b-57 b-59 vectors-10"
EXTRA = [
    (r"\sum_{i=1}^n \sum_{j=1}^m a_{i,j} = \sum_{j=1}^m \sum_{i=1}^n a_{i,j}", []),
    (r"a_1 \le \sum_{i=1}^n a_i", [r"a_i \ge 0"]),
    (r"f(a) + f(b) \le 2 f\left(\frac{a + b}{2}\right)", [F, r"f \text{ is concave}"]),
    (r"f(a) - f(b) \le G |a - b|", [F, r"f \text{ is } G\text{-Lipschitz}"]),
    (r"|f'(a)| \le G", [F, r"f \text{ is } G\text{-Lipschitz}"]),
    (r"\mathrm{KL}(p \| q) \ge 0", [r"p, q \in \Delta_d", "p_i > 0", "q_i > 0"]),
    (r"x \in L", [r"K, L \subseteq \mathbb{R}^d", r"K \subseteq L", r"x \in K"]),
    (r"m + 1 \le n", [r"m, n \in \mathbb{Z}", "m < n"]),
    (r"a = b", [r"a \le b", r"b \le a"]),
    (r"\prod_{i=1}^n a_i = \prod_{i=1}^n b_i", [r"a_i + c_i = b_i + c_i"]),
    (r"a > 1 \implies b > 1", [r"a > 0 \implies b > a"]),
    (r"\exists c \in \mathbb{R}: c \ge a", []),
    (r"a > 0 \text{ or } a \le 0", []),
]
RULES = [
    v
    for module in (combining, logic, sums, vectors, functions)
    for v in vars(module).values()
    if type(v) is Rule
]
RULES.remove(combining.scalar)  # the scalar prover has tests of its own
RULES.remove(sums.geometric)  # no finite model has a series, so it is tested by its false neighbours


@cache
def uses():
    found = defaultdict(list)
    for assertion in [*map(assertion_of, LEMMAS.split()), *[read(*pair) for pair in EXTRA]]:
        for part in steps_of(proof) if (proof := proof_of(assertion)) else ():
            found[part.rule].append(part.args)
    total, triangle = read(r"\sum_{t=2}^T t a_t = \sum_{t=1}^T \sum_{s=1}^{t + 0} a_s b_t", []).claim.args
    m, i = variable("m", INTEGER), triangle.args[0]
    found[sums.telescoped].append((total,))
    found[sums.split].append((total, m))
    found[sums.shifted] += [(total, m, False), (total, m, True)]
    found[sums.swapped_triangle].append((triangle, ZERO))
    factors = Node("relation", args=(ZERO, total.args[2], times(i, total.args[2])), signs=("<", "<="))
    found[sums.factorwise].append((rebound(total, "forall", factors),))
    found[logic.absurd].append((read("a < b", []).claim,))
    found[vectors.same_entries].append(read("x = y", [SPACE]).claim.args)
    shape = read(r"f(a) \ge 0", [F, r"f \text{ is } 1\text{-strongly convex}"]).conditions[0]
    found[functions.below_chord].append((shape, *map(variable, "abs")))
    return found


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.infer.__name__)
def test_a_rule_holds_on_finite_models(rule):
    chance, tried = random.Random(0), []
    for args in chance.sample(uses()[rule], min(2, len(uses()[rule]))):
        others = list(other_arguments(args))
        tried += filter(
            None, (as_statement(rule, a) for a in [args, *chance.sample(others, min(2, len(others)))])
        )
    assert not any(fault(statement, 8_000) for statement in tried)
    assert rule is logic.absurd or any(Search(statement).instance(100_000) for statement in tried)


def test_a_rule_without_its_premise_is_caught():
    careless = Rule("", lambda node: Inference(sums.last.infer(node).conclusion))
    assert fault(as_statement(careless, (read(r"\sum_{t=2}^T a_t = 0", []).claim.args[0],)), 8_000)


def test_a_rule_with_a_wrong_sign_is_caught():
    def backwards(*args):
        right = functions.above_tangent.infer(*args)
        return right._replace(conclusion=relation(right.conclusion.args[0], ">=", right.conclusion.args[1]))

    assert fault(as_statement(Rule("", backwards), uses()[functions.above_tangent][0]), 8_000)
