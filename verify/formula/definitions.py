"""Functions that a condition defines by a formula."""

from dataclasses import replace
from typing import NamedTuple

from verify.errors import VerifyError
from verify.formula.operations import averaged, is_random
from verify.formula.tree import Node, substituted

MAX_NODES = 20_000


class Definition(NamedTuple):
    name: str
    parameters: tuple[Node, ...]  # the indices of a family of functions, and then the arguments
    body: Node


def as_definition(equation: Node) -> Definition | None:
    """For f(x, y) = ..., where the arguments are different variables and the right side lacks f."""
    if equation.signs != ("==",) or equation.args[0].kind != "apply":
        return None
    (function, *args), body = equation.args[0].args, equation.args[1]
    if function.kind == "call" or function.text in body.free:
        return None
    parameters = (*function.args, *args)
    if any(p.kind != "variable" for p in parameters) or len(set(parameters)) < len(parameters):
        return None
    if any(is_random(p) and p.text in averaged(body) for p in parameters):
        return None  # f(X) = E[Y | X] speaks of this X alone
    return Definition(function.text, parameters, body)


def unfolded(node: Node, definition: Definition) -> Node | None:
    """The tree with the body in place of each application, unless the function is used in another way."""
    count = 0
    outside = definition.body.free - {p.text for p in definition.parameters}
    captured = averaged(definition.body)

    def unfold(part: Node) -> Node:
        nonlocal count
        if definition.name not in part.free:
            return part
        if part.text == definition.name or (part.kind == "binder" and part.args[0].text in outside):
            raise LookupError
        if part.kind != "apply" or part.args[0].text != definition.name:
            return replace(part, args=tuple(map(unfold, part.args)))
        arguments = map(unfold, (*part.args[0].args, *part.args[1:]))
        values = {p.text: v for p, v in zip(definition.parameters, arguments, strict=True)}
        if any(is_random(value) for name, value in values.items() if name in captured):
            raise LookupError
        result = substituted(definition.body, values)
        for count, _ in enumerate(result.walk(), count):  # noqa: B020
            if count > MAX_NODES:
                raise VerifyError(f"with its definitions put in, the formula has over {MAX_NODES:,} parts")
        return replace(result, span=part.span)

    try:
        return unfold(node)
    except LookupError:
        return None
