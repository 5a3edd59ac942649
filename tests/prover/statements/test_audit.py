"""False statements that once had a proof, and steps that the checker once accepted."""

import pytest

from tests.prover.statements.collection import argued, fault
from verify.formula.instances import Value, instance
from verify.formula.reading import read
from verify.formula.tree import INTEGER, Assertion, Node, Type, binder, call, number, variable
from verify.prover.kernel.statements import chance, combining, extrema, independence, logic, matrices
from verify.prover.kernel.statements.definedness import guarantees
from verify.prover.kernel.statements.normal import canonical
from verify.prover.kernel.statements.proofs import Proof, assumed, check, step
from verify.prover.kernel.statements.trees import ONE, ZERO, at_most, equal, every
from verify.prover.kernel.terms import Rejected
from verify.prover.work import budget

RANDOM = [r"X, Y \text{ are random variables}"]
FAMILY = [r"Z_i \text{ is a random variable}", r"Y \text{ is a random variable}"]
SCALED = r"\mathbb{E}[(\frac{\sum_{i=1}^n Z_i}{\sqrt{2 + 2 Y^2}})^2]"
X, Y = (variable(name, Type("number", random=True)) for name in "XY")


@pytest.mark.parametrize(
    ("claim", "where", "true"),
    [
        (SCALED + r" = \mathbb{E}[\frac{(\sum_{i=1}^n Z_i)^2}{1 + Y^2}]", FAMILY, False),
        (SCALED + r" = \frac12 \mathbb{E}[\frac{(\sum_{i=1}^n Z_i)^2}{1 + Y^2}]", FAMILY, True),
        (r"g(X) = \mathbb{E}[X Y]", [r"g(x) = \mathbb{E}[x Y]", *RANDOM], False),
        (r"g(2) = 2 \mathbb{E}[Y]", [r"g(x) = \mathbb{E}[x Y]", *RANDOM], True),
        (r"\mathbb{E}[F(X)] = 1", [r"F(x) = \mathbb{P}(X \le x)", *RANDOM], False),
        (r"\mathbb{E}[f(X)] = \mathbb{E}[Y]", [r"f(X) = \mathbb{E}[Y \mid X]", *RANDOM], True),
        (r"f(2) = \mathbb{E}[Y]", [r"f(X) = \mathbb{E}[Y \mid X]", *RANDOM], False),
        (r"m(Y) = \mathbb{E}[X \mid Y = Y]", [r"m(y) = \mathbb{E}[X \mid Y = y]", *RANDOM], False),
    ],
)
def test_only_the_true_one_is_proved(claim, where, true):
    assert argued(read(claim, where), 200_000).proved is true


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        (r"\mathbb{E}[g(X)] = \mathbb{E}[X]^2", [r"g(x) = \mathbb{E}[x X]"]),
        (r"\sum_{w \in \{X\}} \mathbb{E}[w X] = X \mathbb{E}[X]", []),
        (r"\sup_{w \in [0, X]} \mathbb{E}[w X] = X \mathbb{E}[X]", [r"X \ge 0"]),
        (r"\int_0^X \mathbb{E}[w X] dw = \frac{X^2}{2} \mathbb{E}[X]", [r"X \ge 0"]),
    ],
)
def test_a_witness_does_not_average_a_bound_variable(claim, where):
    assert not fault(read(claim, [*where, *RANDOM]), 100_000)


def test_an_instance_of_a_lemma_does_not_average_a_random_index():
    i, pick = variable("i", INTEGER), variable("J", Type("number", whole=True, random=True))
    means = Value(chance.mean(Node("indexed", "Z", (i,), declared=X.declared)), (i,))
    for index, allowed in ((variable("J", INTEGER), True), (pick, False)):
        lemma = Assertion(at_most(ZERO, call("abs", Node("indexed", "a", (index,)))))
        assert bool(instance(lemma, {"a": means, "J": Value(index)})) is allowed


@pytest.fixture
def metered():
    with budget(None, 10**9):
        yield


def premises(rule, *args):
    return [premise.claim for premise in step(rule, args)[1]]


def integral(body):
    return binder("integral", variable("x"), Node("interval", "", (ONE, ZERO), ("<=", "<=")), body)


def test_an_equal_mean_need_not_be_finite(metered):
    """E[E[X]] is finite and equals E[X], whatever X is."""
    once = chance.mean(X)
    with pytest.raises(Rejected):
        step(
            logic.rewritten,
            (chance.integrable(X), chance.integrable(once), (equal(chance.mean(once), once),)),
        )
    with pytest.raises(Rejected):
        step(assumed, (call("finite", variable("c")),))
    assert canonical(chance.integrable(once)) != canonical(chance.integrable(X))


def test_a_reversed_integral_is_not_over_nothing(metered):
    assert at_most(ONE, ZERO) in premises(logic.alike, integral(ONE), integral(ZERO))
    with pytest.raises(Rejected):
        step(independence.grouped, (call("independent", X, Y), integral(X), X))


def test_multiplying_out_does_not_show_that_a_logarithm_is_defined(metered):
    node = read(r"\max_{t \in [T]} (1 - p_t) \log(1 - p_t) \le 0", []).claim.args[0]
    inference, _ = step(extrema.normalised, (node,))
    (positive,) = set(guarantees(inference.conclusion)) - set(guarantees(node))
    assert positive in premises(extrema.normalised, node)


def test_a_proof_cannot_bring_in_a_dimension_below_one(metered):
    """The trace of the identity would be both -1 and an empty sum."""
    trace = call("trace", call("identity", number(-1)))
    fact, goal = step(matrices.by_indices, (trace,))[0].conclusion, at_most(ZERO, ZERO)
    both = every(goal, fact)
    parts = [Proof(f, assumed, (f,)) for f in premises(matrices.by_indices, trace)]
    (inside,) = parts
    bound, _, body = inside.claim.args
    ends = tuple(Proof(f, assumed, (f,)) for f in body.args)
    ranged = Proof(
        inside.claim, logic.generalised, (inside.claim, bound), (Proof(body, logic.joined, (body,), ends),)
    )
    shown = Proof(goal, combining.combined, (goal, ())), Proof(fact, matrices.by_indices, (trace,), (ranged,))
    with pytest.raises(Rejected):
        check(
            Assertion(goal),
            Proof(goal, logic.extracted, (both, goal), (Proof(both, logic.joined, (both,), shown),)),
        )
