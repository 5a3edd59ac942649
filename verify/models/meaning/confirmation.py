"""Judging one model in exact numbers: whether it meets the conditions, and what the claim is in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from verify.formula.operations import is_random
from verify.formula.tree import Assertion, Node, conjuncts, links
from verify.models.meaning.arithmetic import EXACT, Array, outcomes
from verify.models.meaning.continuation import Conditions, Continuation
from verify.models.meaning.evaluation import Model
from verify.models.meaning.forms import is_call
from verify.models.meaning.functions import Function, Polynomial, Reflected, Spline
from verify.models.meaning.reals import TOO_CLOSE, Real, Undefined, Unsettled, is_whole, unknowns
from verify.models.meaning.sets import Finite, Integers, Set, Such
from verify.models.meaning.unknowns import is_defined, proves


@dataclass(frozen=True)
class Failure:
    """A part of the claim that is false, or, with `undefined`, that has no value."""

    part: Node
    undefined: bool = False


def is_true(model: Model, node: Node) -> bool:
    """Almost surely. Raises Undefined, or Unsettled if neither answer can be certified."""
    truths = model.value(node, {})
    if any(truth is False for truth in truths.flat):
        return False
    if all(truth is True or (truth.unknowns and proves(model.prover, truth)) for truth in truths.flat):
        return True
    if model.chance.sources(truths) and EXACT.certain(
        EXACT.sign_is(model.chance.probability(EXACT.negate(truths)), ">")
    ):
        return False
    raise Unsettled("a relation could not be proved" if any(map(unknowns, truths.flat)) else TOO_CLOSE)


def claim_parts(claim: Node) -> list[Node]:
    return [
        link for part in conjuncts(claim) for link in (links(part) if part.kind == "relation" else [part])
    ]


def failure(model: Model, claim: Node) -> Failure | None:
    found: list[Failure] = []
    obstacle = None
    for part in claim_parts(claim):
        try:
            if not is_true(model, part):
                found.append(Failure(part))
        except Undefined as error:
            found.append(Failure(error.part or part, undefined=True))
        except Unsettled as error:
            obstacle = error
    if obstacle and not found:
        raise obstacle
    return min(found, key=lambda one: one.undefined, default=None)


def meets(model: Model, conditions: Iterable[Node]) -> bool:
    try:
        return all(is_true(model, condition) for condition in conditions)
    except Undefined:
        return False


def certify(
    model: Model, assertion: Assertion, conditions: Conditions, resting: Iterable[set[str]]
) -> set[str]:
    """The rest of what a witness needs, once the claim and the explicit conditions have been evaluated.

    `resting` proposes which families to freeze. The result is the proposal that served.
    """
    frozen: set[str] | None = set()
    if conditions.families:
        horizon = model.horizon or 0
        frozen = next(
            (names for names in resting if Continuation(model, conditions, horizon, names).holds()), None
        )
    if frozen is None:
        raise Unsettled("a finite sequence could not be continued for ever")
    if any(part in model.unattained for condition in assertion.conditions for part in condition.walk()):
        raise Unsettled("a minimum or maximum may not be attained")
    if not is_defined(model.prover, model.chance.continuous):
        raise Unsettled("a random variable may be undefined")
    parts = [part for node in (assertion.claim, *assertion.conditions) for part in node.walk()]
    differentiated = {part.args[0].text for part in parts if is_call(part, "gradient")}
    for name, symbol in assertion.symbols.items():
        if symbol.kind == "variable" and name not in model.sizes:
            model.member(symbol, ())
    for (name, _), value in list(model.members.items()):
        if name in assertion.symbols and not _has_type(model, assertion.symbols[name], value):
            raise Unsettled("a value does not have the type of its symbol")
        if (
            name in differentiated
            and isinstance(value, Spline | Reflected)
            and not EXACT.certain(value.has("differentiable"))
        ):
            raise Unsettled("a function has no gradient")
    return frozen


def arrays_in(value: Any) -> Iterable[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, Set | Function | tuple | list):
        for part in value if isinstance(value, tuple | list) else vars(value).values():
            yield from arrays_in(part)


def _has_type(model: Model, symbol: Node, value: Any) -> bool:
    type_ = symbol.declared
    for x in arrays_in(value):
        if x.shape[-1] != 1 or any(
            x.shape[axis] > 1 for axis in range(-x.ndim, -3) if axis not in outcomes(x)
        ):
            return False
        if not all(
            isinstance(one, fmpq | Real | bool) and all(z.law for z in unknowns(one)) for one in x.flat
        ):
            return False
        if model.chance.sources(x) and not type_.random:
            return False
    if isinstance(value, Function) and (type_.kind != "function" or type_.parts[-1].whole):
        return False
    if isinstance(value, Reflected):
        return _has_type(model, symbol, value.spline) and value.mirror.shape == (
            *model.shape(type_.parts[0], {}),
            1,
        )
    if isinstance(value, Spline):
        arrays = [value.slope, value.curvature, *arrays_in(value.knots)]
        plain = len(type_.parts) == 2 and type_.parts[1].kind == "number"
        return plain and all(x.shape[-3:-1] == model.shape(type_.parts[0], {}) for x in arrays)
    if isinstance(value, Polynomial):
        return value.shape == model.shape(type_.parts[-1], {})
    if isinstance(value, Set):
        element = value.place(EXACT.lift(np.full((*value.shape, 1), 0.5)))
        base = value.base if isinstance(value, Such) else value
        whole = not type_.parts[0].whole or isinstance(base, Integers)
        whole = whole or (isinstance(base, Finite) and all(is_whole(x.item()) for x in base.points))
        return (
            whole
            and value.shape == model.shape(type_.parts[0], {})
            and bool(EXACT.certain(value.contains(element)))
        )
    if isinstance(value, Function):
        definition = getattr(value, "definition", None)
        return definition is not None and (type_.random or not is_random(definition.args[1]))
    whole = not type_.whole or all(isinstance(one, fmpq) and one.q == 1 for one in value.flat)
    return whole and value.shape[-3:-1] == model.shape(type_, {})
