"""Named laws, and Hoeffding's lemma. The parameters of a law must not be random."""

import math

from verify.formula.operations import is_random, type_of
from verify.formula.tree import Node, binder, call, divided, minus, negated, number, plus, relation, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.chance import integrable, mean, sure
from verify.prover.kernel.statements.independence import all_independent, at, valued
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.sums import finitely
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    dot,
    entrywise,
    equal,
    every,
    is_call,
    is_number,
    raised,
    rebound,
    squared,
)

HIGHEST_MOMENT = 16


def _parts(law: Node, *names: str) -> tuple[Node, ...]:
    require(is_call(law, *names) and not any(map(is_random, law.args[1:])))
    return law.args


def values(law: Node) -> Node:
    _, *parameters = _parts(law, "bernoulli", "rademacher", "categorical", "uniform")
    if law.text == "categorical":
        return call("range", ONE, *type_of(parameters[0]).shape)
    if law.text == "uniform":
        return parameters[0]
    return call("listed", ZERO if law.text == "bernoulli" else negated(ONE), ONE)


@rule("the values of a law")
def supported(law: Node) -> Inference:
    return Inference(call("member", law.args[0], values(law)), [law], almost=True)


@rule("the parameters of a law")
def proper(law: Node) -> Inference:
    x, *_, p = _parts(law, "bernoulli", "categorical", "normal")
    if law.text == "categorical":
        return Inference(call("member", p, call("simplex", *type_of(p).shape)), [law])
    require(is_number(x))
    return Inference(every(at_most(ZERO, p), *[at_most(p, ONE)] * (law.text == "bernoulli")), [law])


@rule("the law")
def enumerated(law: Node, z: Node, body: Node) -> Inference:
    over, (x, *parameters), premises = values(law), law.args, [law]
    require(z.text not in law.free)
    if law.text == "categorical":
        value = binder("sum", z, over, times(call("entry", parameters[0], z), body))
    elif law.text == "uniform":
        value = divided(binder("sum", z, over, body), binder("sum", z, over, ONE))
        premises += finitely(value.args[0])
    else:
        p, (low, high) = parameters[0] if parameters else divided(ONE, TWO), over.args
        value = plus(times(minus(ONE, p), at(z, body, low)), times(p, at(z, body, high)))
    return Inference(valued(at(z, body, x), value), premises)


def _interval(law: Node) -> tuple[Node, ...]:
    x, over = _parts(law, "uniform")
    require(over.kind == "interval")
    return x, *over.args


@rule("the uniform law")
def uniform_moment(law: Node, k: int) -> Inference:
    (x, a, b), n = _interval(law), number(k + 1)
    require(k in range(1, HIGHEST_MOMENT + 1))
    value = divided(minus(raised(b, n), raised(a, n)), times(n, minus(b, a)))
    return Inference(valued(raised(x, number(k)), value), [law])


@rule("the law")
def distribution(law: Node, sign: str, t: Node) -> Inference:
    require(sign in ("<", "<=", ">", ">=") and not is_random(t))
    if is_call(law, "uniform"):
        x, a, b = _interval(law)
        below = call("min", ONE, call("max", ZERO, divided(minus(t, a), minus(b, a))))
    else:
        x, centre, variance = _parts(law, "normal")
        below = call("Phi", divided(minus(t, centre), call("sqrt", variance)))
    event = call("indicator", relation(x, sign, t))
    return Inference(valued(event, below if "<" in sign else minus(ONE, below)), [law])


@rule("the normal law")
def normal_mean(law: Node, which: int | str) -> Inference:
    """Of a power of the centred variable, or of the function of it that is named."""
    x, centre, variance = _parts(law, "normal")
    z, half = minus(x, centre), call("sqrt", divided(variance, times(TWO, Node("constant", "pi"))))
    table: dict[int | str, tuple[Node, Node]] = {1: (x, centre)}
    if is_number(x):
        table["exp"] = call("exp", x), call("exp", plus(centre, divided(variance, TWO)))
        table["abs"], table["max"] = (call("abs", z), times(TWO, half)), (call("max", z, ZERO), half)
        for k in range(2, HIGHEST_MOMENT + 1):
            even = times(number(math.prod(range(1, k, 2))), raised(variance, number(k // 2)))
            table[k] = raised(z, number(k)), ZERO if k % 2 else even
    else:
        table[2], table["outer"] = (squared(z), call("trace", variance)), (call("outer", z, z), variance)
    return Inference(valued(*table[which]), [law])


@rule("a linear form of a normal variable")
def linear_form(law: Node, a: Node, b: Node) -> Inference:
    x, centre, variance = _parts(law, "normal")
    require(not is_random(a) and not is_random(b))
    spread = times(squared(a), variance) if is_number(x) else dot(a, call("matmul", variance, a))
    return Inference(call("normal", plus(dot(a, x), b), plus(dot(a, centre), b), spread), [law])


@rule("the entries of a normal vector")
def isotropic(law: Node, c: Node) -> Inference:
    x, centre, variance = _parts(law, "normal")
    require(not is_random(c))
    i, entries = entrywise("i", x, law, c)
    entry = call("entry", x, i)
    laws = binder("forall", i, entries, call("normal", entry, call("entry", centre, i), c))
    scalar = equal(variance, times(c, call("identity", *type_of(x).shape)))
    return Inference(every(laws, call("independent", binder("each", i, entries, entry))), [law, scalar])


@rule("a sum of independent normal variables")
def normal_sum(one: Node, other: Node) -> Inference:
    total = map(plus, _parts(one, "normal"), _parts(other, "normal"))
    return Inference(call("normal", *total), [one, other, call("independent", one.args[0], other.args[0])])


@rule("a sum of independent normal variables")
def normal_total(laws: Node) -> Inference:
    require(laws.kind == "binder" and laws.text == "forall")
    total = [rebound(laws, "sum", part) for part in _parts(laws.args[2], "normal")]
    return Inference(call("normal", *total), [laws, all_independent(total[0]), *finitely(laws)])


@rule("symmetry")
def reflected(law: Node) -> Inference:
    x, centre, _ = _parts(law, "normal")
    return Inference(call("identical", minus(times(TWO, centre), x), x), [law])


@rule("Hoeffding's lemma")
def hoeffding(x: Node, low: Node, high: Node, s: Node) -> Inference:
    require(not any(map(is_random, (low, high, s))))
    power = call("exp", times(s, x))
    exponent = plus(times(s, mean(x)), divided(squared(times(s, minus(high, low))), number(8)))
    bound = every(integrable(power), at_most(mean(power), call("exp", exponent)))
    return Inference(bound, [sure(every(at_most(low, x), at_most(x, high)))])
