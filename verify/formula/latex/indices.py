"""Where a formula uses indices, and which of their letters are free."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from verify.formula.linear import Scope, in_scope, linear
from verify.formula.operations import type_of
from verify.formula.tree import (
    Node,
    conjuncts,
    links,
)

Axis = tuple[str, int]  # a family, and the position of one of its indices


class Use(NamedTuple):
    """An index of a family, or, with its `size`, of a vector or a matrix."""

    axis: Axis
    at: Node
    scope: Scope
    size: Node | None = None


def uses(formula: Node) -> Iterator[Use]:
    for node, scope in in_scope(formula, {}):
        if node.kind == "indexed":
            yield from (Use((node.text, at), index, scope) for at, index in enumerate(node.args))
        elif node.kind == "call" and node.text == "entry":
            pairs = zip(node.args[1:], type_of(node.args[0]).shape, strict=True)
            yield from (Use(("", 0), index, scope, size) for index, size in pairs)


def free_letters(node: Node, scope: Scope) -> set[str]:
    """The integers in a linear index or limit that are neither bound nor random."""
    plain = {part.text for part in node.walk() if part.kind == "variable" and not part.declared.random}
    return (plain & set(linear(node) or ())) - set(scope)


def subscripts(formula: Node) -> set[str]:
    return set().union(*[free_letters(use.at, use.scope) for use in uses(formula)])


def limits_of(formula: Node) -> set[str]:
    ranges = [
        (node, scope) for node, scope in in_scope(formula, {}) if node.kind == "call" and node.text == "range"
    ]
    return set().union(*[free_letters(end, scope) for node, scope in ranges for end in node.args])


@lru_cache(maxsize=1024)
def lower_bounds(condition: Node) -> list[tuple[str, int]]:
    """Each variable that it compares with a numeral, and the least integer that this allows."""
    found = []
    for link in (link for part in conjuncts(condition) if part.kind == "relation" for link in links(part)):
        small, large = link.args[::-1] if link.signs[0][0] == ">" else link.args
        value = linear(small) if large.kind == "variable" and link.signs[0] != "!=" else None
        if value is not None and value.keys() <= {""}:
            bound = value.get("", Fraction(0))
            found.append((large.text, bound // 1 + 1 if link.signs[0] in ("<", ">") else -(-bound // 1)))
    return found


def is_recursion(formula: Node, letter: str) -> bool:
    seen: dict[Axis, set[Node]] = {}
    for use in uses(formula):
        if letter in free_letters(use.at, use.scope) and use.size is None:
            seen.setdefault(use.axis, set()).add(use.at)
    return any(len(indices) > 1 for indices in seen.values())
