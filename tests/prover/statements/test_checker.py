"""The checker rejects what is not a proof."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from tests.prover.statements.collection import (
    assertion_of,
    other_arguments,
    proof_of,
    steps_of,
)
from tests.test_architecture import imports
from verify.formula.reading import read
from verify.formula.tree import INTEGER, Assertion, Node, binder, call, relation, variable
from verify.prover.kernel.statements import chance, combining, logic, sums
from verify.prover.kernel.statements.definedness import surely
from verify.prover.kernel.statements.proofs import Inference, Proof, Rule, assumed, check, step
from verify.prover.kernel.statements.trees import ONE, ZERO, at_most
from verify.prover.kernel.terms import Rejected
from verify.prover.work import budget

NAMES = ["sums-18", "recursions-06", "vectors-13", "functions-15", "a-10"]


@pytest.fixture(autouse=True)
def within_a_budget(request):
    if "proofs" in request.fixturenames:
        request.getfixturevalue("proofs")
    with budget(None, 10**9):
        yield


@pytest.fixture(scope="module")
def proofs():
    return {name: (assertion_of(name), proof_of(assertion_of(name))) for name in NAMES}


def accepted(assertion, proof):
    try:
        check(assertion, proof)
    except Rejected:
        return False
    return True


def swapped(proof, old, new):
    return (
        new if proof is old else replace(proof, parts=tuple(swapped(part, old, new) for part in proof.parts))
    )


def given(formula):
    return Proof(formula, assumed, (formula,))


def formula(text, *where):
    return read(text, where).claim


@pytest.mark.parametrize("name", NAMES)
def test_a_broken_step_is_rejected(proofs, name):
    assertion, proof = proofs[name]
    assert accepted(assertion, proof)
    assert not accepted(assertion, given(proof.claim))
    parts = [part for part in steps_of(proof) if part.parts]
    for part in random.Random(0).sample(parts, min(8, len(parts))):
        broken = [replace(part, parts=part.parts[1:])]
        broken.append(
            replace(part, rule=Rule("trust me", lambda *_, c=part.claim: Inference(c, whole=True)), parts=())
        )
        if part.rule is combining.combined:
            broken += [replace(part, args=args) for args in list(other_arguments(part.args))[:3]]
        for new in broken:
            assert not accepted(assertion, swapped(proof, part, new))


@pytest.mark.parametrize("name", NAMES)
def test_a_proof_serves_no_other_claim(proofs, name):
    assertion, proof = proofs[name]
    used = check(assertion, proof)
    assert not any(
        accepted(replace(assertion, claim=new), proof) for (new,) in other_arguments((assertion.claim,))
    )
    for needed in used.intersection(assertion.conditions):
        assert not accepted(replace(assertion, conditions=tuple(set(assertion.conditions) - {needed})), proof)


def test_a_variable_with_an_assumption_is_not_general():
    x = variable("x")
    sign = relation(x, ">=", ZERO)
    general = binder("forall", x, call("reals"), sign)
    proof = Proof(general, logic.generalised, (general, x), (given(sign),))
    assert not accepted(Assertion(general, (sign,)), proof)


def test_a_proof_cannot_rest_on_itself():
    claim = formula("a < b")
    proof = Proof(claim, logic.extracted, (Node("all", args=(claim,)), claim))
    whole = Proof(Node("all", args=(claim,)), logic.joined, (Node("all", args=(claim,)),), (proof,))
    object.__setattr__(proof, "parts", (whole,))
    assert not accepted(Assertion(claim), proof)


def test_null_sets_cannot_be_joined_over_the_reals():
    X, x = formula(r"X \ge 0", r"X \text{ is a random variable}").args[0], variable("x")
    differs = relation(X, "!=", x)
    every, source = (binder("forall", x, call("reals"), f) for f in (differs, surely(differs)))
    one = Proof(surely(differs), logic.instance, (source, x), (given(source),))
    proof = Proof(every, logic.generalised, (every, x), (Proof(differs, chance.happens, (differs,), (one,)),))
    assert not accepted(Assertion(every, (source,)), proof)


SUM = formula(r"\sum_{t=1}^T a_t = 0").args[0]
ENTRY = formula(r"x_1 \ge 0", r"x \in \mathbb{R}^d").args[0]
MEMBERS = read(r"z > 0", [r"a_t \ge 0"]).conditions[0]


@pytest.mark.parametrize(
    ("rule", "args"),
    [
        (sums.shifted, (SUM, variable("t", INTEGER))),  # the index would be captured
        (sums.shifted, (SUM, variable("c"))),
        (sums.split, (SUM, variable("c"))),
        (sums.split, (SUM, binder("inf", variable("c"), call("reals"), variable("c")))),
        (sums.counted, (SUM,)),
        (
            sums.last,
            (replace(SUM, args=(SUM.args[0], call("range", ONE, Node("constant", "inf")), SUM.args[2])),),
        ),
        (logic.instance, (MEMBERS, variable("c"))),
        (logic.discrete, (variable("c"), ONE)),
        (combining.square, (binder("sum", variable("d", INTEGER), call("range", ONE, ONE), ENTRY),)),
        (combining.combined, (formula("a < a"), ())),
        (combining.combined, (formula("a = 0"), ((ONE, (formula(r"a \ge 0"),)),))),
        (combining.combined, (formula(r"c a \ge 0"), ((variable("c"), (formula(r"a \ge 0"),)),))),
        (combining.combined, (formula(r"\sqrt{a^2} = a"), ())),
        (combining.combined, (formula(r"\sqrt{a b} = \sqrt{a} \sqrt{b}"), ())),
        (
            combining.combined,
            (formula(r"\sum_{t=1}^T a_t b_t = \left(\sum_{t=1}^T a_t\right) \sum_{t=1}^T b_t"), ()),
        ),
        (
            combining.combined,
            (formula(r"\mathbb{E}[X Y] = Y \mathbb{E}[X]", r"X, Y \text{ are random variables}"), ()),
        ),
        (combining.combined, (at_most(ZERO, call("nothing")), ())),
        (combining.combined, ("a < b", None)),
    ],
)
def test_a_rule_refuses(rule, args):
    with pytest.raises(Rejected):
        step(rule, args)


def test_a_mean_does_not_capture_a_random_term():
    X = formula(r"X \ge 0", r"X \text{ is a random variable}").args[0]
    c = variable("c")
    fixed = binder("forall", c, call("reals"), relation(call("expectation", c), "==", c))
    assert step(logic.instance, (fixed, ONE))
    with pytest.raises(Rejected):
        step(logic.instance, (fixed, X))


def test_a_cancelled_divisor_is_still_a_premise():
    _, premises = step(combining.combined, (formula(r"\frac{a}{a} = 1"), ()))
    assert [premise.claim for premise in premises] == [relation(variable("a"), "!=", ZERO)]


def test_the_manual_lists_all_that_the_checker_imports():
    root = Path(__file__).parents[3]
    seen, pending = set(), [root / "verify/prover/kernel/statements/__init__.py"]
    while pending:
        if (path := pending.pop()) not in seen:
            seen.add(path)
            modules = [f"{m}.{name}" for m, name in imports(path)] + [m for m, _ in imports(path)]
            pending += [p for m in modules if (p := root / (m.replace(".", "/") + ".py")).exists()]
    manual = (root / "docs/proofs.md").read_text(encoding="utf-8")
    assert not [
        p for p in seen if "statements" in p.parts or "kernel" not in p.parts if f"{p.name}`" not in manual
    ]
    assert not [p for p in seen if {"reasoning", "search", "models"} & set(p.relative_to(root).parts)]
