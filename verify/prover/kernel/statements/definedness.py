"""The formulas that say where a tree has a value."""

from collections.abc import Callable, Iterable

from verify.formula.conventions import vanishing
from verify.formula.operations import MEANS, is_random, type_of
from verify.formula.tree import Node, call, relation
from verify.prover.kernel.statements.normal import canonical, is_linear_sum, normal, rational
from verify.prover.kernel.statements.trees import (
    FALSE,
    ONE,
    ZERO,
    at_most,
    either,
    equal,
    every,
    implies,
    inside,
    is_binder,
    is_call,
    is_finite_mean,
    is_infinite,
    oriented,
    rebound,
)
from verify.prover.work import cached, spend

Formulas = tuple[Node, ...]
_TOTAL = frozenset(
    """exp expm1 abs min max floor ceil erf erfc Phi sin cos atan sinh cosh tanh sech asinh indicator
    zeros ones inner norm norm1 norminf matmul outer
    identity diag transpose trace det frobenius spectral""".split()  # noqa: SIM905
)


def has_value(node: Node) -> Node:
    """Says only that the node is defined. The rules that know when it is conclude this."""
    return equal(node, node)


def _own(node: Node) -> list[Node]:
    """What is necessary and sufficient for a node to be defined, once its parts are."""
    args = node.args
    match node.kind, node.text:
        case "product", _:
            divisors = [arg for sign, arg in zip(node.signs, args, strict=True) if sign == "/"]
            return [relation(d, "!=", ZERO) for d in divisors if not (d.kind == "number" and normal(d))]
        case "power", _ if _is_arithmetic(args[1]) and (r := rational(normal(args[1]))) is not None:
            if r.denominator == 1:
                return [relation(args[0], "!=", ZERO)] * (r < 0)
            return [relation(args[0], ">" if r < 0 else ">=", ZERO)]
        case "power", _:
            return [has_value(node)] * (args[0].kind != "constant")
        case "call", "sqrt" | "log" | "log2" | "log10" if len(args) == 1:
            return [relation(args[0], ">=" if node.text == "sqrt" else ">", ZERO)]
        case "call", "entry":
            sizes = type_of(args[0]).shape
            return [inside(i, call("range", ONE, size)) for i, size in zip(args[1:], sizes, strict=True)]
        case "call", "weighted":
            return [relation(call("inner", args[0], call("matmul", args[1], args[0])), ">=", ZERO)]
        case "call", "gradient":
            return [call("differentiable", args[0])]
        case "call", name if name in MEANS:
            events = [given for given in args[1:] if type_of(given).kind == "truth"]
            if events and len(args) > 2:
                return [has_value(node)]
            return [relation(call("probability", event), ">", ZERO) for event in events]
        case "call", name if name not in _TOTAL and type_of(node).kind in ("number", "vector", "matrix"):
            return [has_value(node)]
        case "binder", "sum" | "prod" if _is_finite_range(args[1]):
            return []
        case "binder", "max" | "min" if _is_finite_range(args[1]):
            return [at_most(*args[1].args)]
        case "binder", "sum" | "prod" | "integral" | "max" | "min" | "sup" | "inf":
            return [has_value(node)]
    return []


def _is_arithmetic(node: Node) -> bool:
    return all(part.kind in ("number", "sum", "product") for part in node.walk())


def _is_finite_range(over: Node) -> bool:
    return is_call(over, "range") and not any(map(is_infinite, over.args))


def _lifted(node: Node, find: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """What `find` gives for the parts of a node, for every value of what the node binds."""
    spend(6)
    args = node.args
    if node.kind == "binder":
        return [*find(args[1]), *[rebound(node, "forall", formula) for formula in find(args[2])]]
    if node.kind == "implies":
        return [*find(args[0]), *[implies(args[0], formula) for formula in find(args[1])]]
    ends = node.kind == "interval" or is_call(node, "range")
    found = [formula for arg in args if not (ends and is_infinite(arg)) for formula in find(arg)]
    return [surely(f) if is_call(node, *MEANS) and is_random(f) else f for f in found]


def surely(formula: Node) -> Node:
    return equal(call("probability", formula), ONE)


def _once(formulas: Iterable[Node]) -> Formulas:
    return tuple(dict.fromkeys(formulas))


@cached
def requirements(node: Node) -> Formulas:
    """If these hold, the node is defined."""
    found = _once([FALSE] if is_infinite(node) else [*_lifted(node, requirements), *_own(node)])
    if zeros := [every(equal(p, ZERO), *requirements(rest)) for p, rest in vanishing(node) if p != ONE]:
        return (either(every(*found), *zeros),)
    return found


@cached
def guarantees(node: Node, factor: bool = False) -> Formulas:
    """If the node is defined, these hold. Parts that need no value for that are left out."""
    lazy = node.kind in ("any", "not", "implies") or is_call(node, "indicator", "probability")
    lazy |= is_call(node, *MEANS) and any(type_of(given).kind == "truth" for given in node.args[1:])
    if lazy or (factor and is_call(node, "log", "log2", "log10")) or is_binder(node, "exists", "such"):
        return ()
    if is_binder(node, "integral"):
        return (has_value(node),)
    return _once([*_lifted(node, lambda arg: guarantees(arg, node.kind == "product")), *_own(node)])


@cached
def provisos(node: Node) -> Formulas:
    """What the normal form needs besides. An empty sum is defined even if a factor taken out of it is not."""
    found = _lifted(node, provisos)
    if found and node.kind == "binder":
        found += oriented(node)
    if is_linear_sum(node):
        index, over, body = node.args
        outside = [formula for formula in requirements(canonical(body)) if index.text not in formula.free]
        if not is_call(over, "range"):
            found += [call("finite", over), *outside]
        elif outside:
            found.append(either(at_most(*over.args), every(*outside)))
    return _once(found)


@cached
def conventions(node: Node) -> Formulas:
    """The language grants that stated means, suprema and gradients exist if their parts do."""
    if is_finite_mean(node):  # here that is the very question
        return ()
    own = _own(node) if is_binder(node, "sup", "inf") or is_call(node, "gradient") else []
    own += [call("finite", node)] * is_call(node, "expectation", "variance")
    if own and (parts := _lifted(node, requirements)):
        own = [implies(every(*parts), formula) for formula in own]
    return _once([*_lifted(node, conventions), *own])
