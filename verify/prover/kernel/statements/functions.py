"""Convex, smooth, Lipschitz and monotone functions, at given points."""

from dataclasses import replace

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, minus, negated, plus, relation, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import provisos, requirements
from verify.prover.kernel.statements.normal import is_zero, normal
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    applied,
    at_most,
    dot,
    is_binder,
    is_call,
    is_number,
    length,
    put,
    squared,
)


def slope(f: Node, x: Node, smooth: bool = True) -> Node:
    """The gradient; or else a subgradient, which is minus a subgradient of -f if f is concave."""
    require(not any(part.whole for part in type_of(f).parts) and is_number(applied(f, x)))
    if smooth:
        return applied(call("gradient", f), x)
    require(f.kind in ("variable", "indexed"))
    declared = replace(type_of(call("gradient", f)), random=f.declared.random)
    return applied(replace(f, text="#" + f.text, declared=declared), x)


def _curvature(shape: Node) -> tuple[Node, Node]:
    """The function of a statement of convexity, and its modulus."""
    require(is_call(shape, "convex", "strongly_convex") and type_of(shape.args[0]).kind == "function")
    return shape.args[0], shape.args[1] if shape.text == "strongly_convex" else ZERO


def _excess(f: Node, x: Node, y: Node, smooth: bool = True) -> Node:
    """How far f at y lies above its tangent at x."""
    return minus(minus(applied(f, y), applied(f, x)), dot(slope(f, x, smooth), minus(y, x)))


def _bowl(modulus: Node, v: Node) -> Node:
    return ZERO if modulus == ZERO else times(divided(modulus, TWO), squared(v))


@rule("convexity")
def above_tangent(shape: Node, x: Node, y: Node, smooth: bool) -> Inference:
    f, mu = _curvature(shape)
    signs = [] if smooth or mu == ZERO else [at_most(ZERO, mu)]
    return Inference(at_most(_bowl(mu, minus(y, x)), _excess(f, x, y, smooth)), [shape, *signs])


@rule("concavity")
def below_tangent(f: Node, x: Node, y: Node, smooth: bool) -> Inference:
    return Inference(at_most(_excess(f, x, y, smooth), ZERO), [call("concave", f)])


@rule("convexity")
def below_chord(shape: Node, x: Node, y: Node, share: Node) -> Inference:
    (f, mu), rest = _curvature(shape), minus(ONE, share)
    slope(f, x)
    chord = plus(times(share, applied(f, x)), times(rest, applied(f, y)))
    value = plus(
        applied(f, plus(times(share, x), times(rest, y))), times(share, rest, _bowl(mu, minus(x, y)))
    )
    return Inference(at_most(value, chord), [shape, at_most(ZERO, share), at_most(share, ONE)])


@rule("a smooth function has a gradient")
def differentiable(f: Node, L: Node) -> Inference:
    return Inference(call("differentiable", f), [call("smooth", f, L)])


@rule("smoothness")
def near_tangent(f: Node, L: Node, x: Node, y: Node, above: bool) -> Inference:
    excess = _excess(f, x, y)
    return Inference(
        at_most(excess if above else negated(excess), _bowl(L, minus(y, x))), [call("smooth", f, L)]
    )


@rule("smoothness")
def gradients_near(f: Node, L: Node, x: Node, y: Node) -> Inference:
    bound = at_most(length(minus(slope(f, x), slope(f, y))), times(L, length(minus(x, y))))
    return Inference(bound, [call("smooth", f, L)])


@rule("convexity and smoothness")
def interpolation(shape: Node, L: Node, x: Node, y: Node) -> Inference:
    """f less its bowl is convex and (L - mu)-smooth. See Taylor, Hendrickx and Glineur (2017), Theorem 4."""
    f, mu = _curvature(shape)
    change, excess, room = minus(slope(f, y), slope(f, x)), _excess(f, x, y), L
    if mu != ZERO:
        change, excess = minus(change, times(mu, minus(y, x))), minus(excess, _bowl(mu, minus(y, x)))
        room = minus(L, mu)
    return Inference(at_most(squared(change), times(TWO, room, excess)), [shape, call("smooth", f, L)])


@rule("the Lipschitz bound")
def lipschitz(f: Node, G: Node, x: Node, y: Node) -> Inference:
    bound = at_most(length(minus(applied(f, x), applied(f, y))), times(G, length(minus(x, y))))
    return Inference(bound, [call("lipschitz", f, G)])


@rule("the Lipschitz bound")
def bounded_slope(f: Node, G: Node, x: Node, smooth: bool) -> Inference:
    convex = [] if smooth else [call("convex", f)]
    return Inference(at_most(length(slope(f, x, smooth)), G), [call("lipschitz", f, G), *convex])


@rule("monotonicity")
def monotone(shape: Node, x: Node, y: Node) -> Inference:
    require(is_call(shape, "increasing", "decreasing"))
    f, sign = shape.args[0], "<=" if shape.text == "increasing" else ">="
    return Inference(relation(applied(f, x), sign, applied(f, y)), [shape, at_most(x, y)])


Piece = tuple[str, Node, Node]


def _piece(kind: str, weight: Node, thing: Node, z: Node, x: Node, y: Node) -> tuple[Node, Node, list[Node]]:
    """One part of an objective: its value at z, a bound on its slope from x towards y, and the conditions."""
    step = minus(y, x)
    match kind:
        case "constant":
            return thing, ZERO, []
        case "linear":
            return dot(thing, z), dot(thing, step), []
        case "square":
            return squared(minus(z, thing)), times(TWO, dot(minus(x, thing), step)), []
        case "smooth":
            return applied(thing, z), dot(slope(thing, x), step), []
        case "norm":
            require(is_call(thing, "abs", "norm", "norm1", "norminf"))
            at = [call(thing.text, point) for point in (z, y, x)]
            return at[0], minus(at[1], at[2]), [at_most(ZERO, weight)]
    f, mu = _curvature(thing)
    slope(f, x)
    rise = minus(minus(applied(f, y), applied(f, x)), _bowl(mu, step))
    return applied(f, z), rise, [thing, at_most(ZERO, weight)]


@rule("optimality")
def optimal(fact: Node, y: Node, parts: tuple[Piece, ...]) -> Inference:
    """From a minimiser over a convex set, the objective does not fall towards any other point y."""
    x, best = fact.args
    require(is_call(fact, "member") and is_binder(best, "argmin", "argmax"))
    z, within, objective = best.args
    require(not z.declared.whole and all(z.text not in node.free for part in parts for node in part[1:]))
    values, slopes, premises = [negated(objective) if best.text == "argmin" else objective], [ZERO], [fact]
    for kind, weight, thing in parts:
        value, rise, conditions = _piece(kind, weight, thing, z, x, y)
        values.append(times(weight, value))
        slopes.append(times(weight, rise))
        premises += [*conditions, *requirements(weight), *requirements(thing)]
    require(is_zero(normal(plus(*values))))
    put(objective, z, x), put(objective, z, y)  # neither point is captured by a mean
    needs = provisos(plus(*values))
    require(all(z.text not in need.free for need in needs))
    region = [call("convex", within), call("member", y, within)]
    return Inference(at_most(ZERO, plus(*slopes)), [*premises, *needs, *region])


@rule("a convex set")
def evidently_convex(within: Node) -> Inference:
    plain = within.args[0] if is_call(within, "cube") else within
    require(plain.kind == "interval" or is_call(plain, "reals", "simplex"))
    return Inference(call("convex", within))
