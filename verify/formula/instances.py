"""An instance of a statement: what it says once its symbols are given values. Verdicts rest on this file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from verify.formula.operations import LAWS, MEANS, averaged, is_random, type_of, whole_space
from verify.formula.tree import (
    INFINITY,
    Assertion,
    Node,
    Type,
    binder,
    call,
    conjuncts,
    fresh,
    number,
    relation,
    substituted,
)


class Value(NamedTuple):
    """What stands for a symbol. For a family, the `body` is in terms of the variables of `indices`."""

    body: Node
    indices: tuple[Node, ...] = ()


def instance(lemma: Assertion, values: Mapping[str, Value]) -> Node | None:
    """A truth that follows from the lemma. A symbol without a value is quantified, if it can be."""
    sizes = {size.text for node in lemma.symbols.values() for size in _sizes(node.declared)}
    taken = set[str]().union(
        *[value.body.free - {i.text for i in value.indices} for value in values.values()]
    )
    taken |= {
        size.text for value in values.values() for node in value.body.walk() for size in _sizes(node.declared)
    }
    if not sizes <= values.keys() or any(values[name].body.kind != "variable" for name in sizes):
        return None
    dimensions = {name: values[name].body for name in sizes}
    known, quantified = dict(values), []
    for name, symbol in lemma.symbols.items():
        wanted = _resized(symbol.declared, dimensions)
        if name in values:
            if not _fits(values[name], wanted, len(symbol.args)):
                return None
        elif symbol.args or wanted.random or wanted.kind not in ("number", "vector", "matrix"):
            return None
        else:
            quantified.append(Node("variable", fresh(name, taken), declared=wanted))
            taken.add(quantified[-1].text)
            known[name] = Value(quantified[-1])

    captured: list[str] = []

    def put(node: Node, known: Mapping[str, Value]) -> Node:
        if node.kind == "binder":
            bound, over, body = node.args
            used = taken.union(*[value.body.free for value in known.values() if not value.indices])
            new = Node("variable", fresh(bound.text, used), declared=_resized(bound.declared, dimensions))
            return binder(node.text, new, put(over, known), put(body, {**known, bound.text: Value(new)}))
        args = tuple(put(arg, known) for arg in node.args)
        if node.kind not in ("variable", "indexed"):
            return replace(node, args=args, span=None)
        value = known[node.text]
        indices = {index.text: arg for index, arg in zip(value.indices, args, strict=True)}
        captured.extend(
            name for name, arg in indices.items() if is_random(arg) and name in averaged(value.body)
        )
        return substituted(value.body, indices)

    claim = put(lemma.claim, known)
    # The lemma promises that its sides have values, which a term such as 1/x need not.
    sides = [side for part in conjuncts(claim) if part.kind == "relation" for side in part.args]
    conditions = [put(condition, known) for condition in lemma.conditions]
    if captured:
        return None
    if any(value.body.kind not in ("variable", "indexed") for value in values.values()):
        if any(part.kind != "relation" for part in conjuncts(claim)):
            return None
        conditions += [relation(side, "==", side) for side in sides]
    # A lemma that looks at one outcome only is true of constants, and so of each outcome.
    averages = any(
        part.kind == "call" and part.text in (*MEANS, *LAWS)
        for formula in (claim, *conditions)
        for part in formula.walk()
    )
    node = supposing([*map(surely, conditions)] if averages else conditions, claim)
    for bound in reversed(quantified):
        node = binder("forall", bound, whole_space(bound.declared), node)
    return node


def supposing(conditions: list[Node], claim: Node) -> Node:
    return Node("implies", args=(Node("all", args=tuple(conditions)), claim)) if conditions else claim


def surely(condition: Node) -> Node:
    """A condition holds almost surely, whereas the premise of an implication is read at one outcome."""
    if not is_random(condition) or (condition.kind == "call" and condition.text in LAWS):
        return condition
    if condition.kind == "all":
        return replace(condition, args=tuple(map(surely, condition.args)))
    if condition.kind == "binder" and condition.text == "forall" and not is_random(condition.args[1]):
        return replace(condition, args=(*condition.args[:2], surely(condition.args[2])))
    return relation(call("probability", condition), "==", number(1))


def unstated(assertion: Assertion, facts: Iterable[Node]) -> list[Node]:
    """The suprema, means and gradients that the facts take to exist, and of which the assertion is silent."""
    stated = {part for formula in (assertion.claim, *assertion.conditions) for part in formula.walk()}
    stated |= {call("gradient", part.args[0]) for part in stated if part.text in ("smooth", "differentiable")}
    return [
        part
        for part in dict.fromkeys(part for fact in facts for part in fact.walk())
        if part not in stated
        and (
            (part.kind == "call" and part.text in ("expectation", "variance", "gradient"))
            or (part.kind == "binder" and part.text in ("sup", "inf") and not _is_finite(part.args[1]))
        )
    ]


def _is_finite(over: Node) -> bool:
    return over.kind == "call" and over.text == "range" and INFINITY not in over.walk()


def _sizes(type_: Type) -> list[Node]:
    own = [part for size in type_.shape for part in size.walk() if part.kind == "variable"]
    return own + [size for part in type_.parts for size in _sizes(part)]


def _resized(type_: Type, dimensions: Mapping[str, Node]) -> Type:
    shape = tuple(substituted(size, dimensions) for size in type_.shape)
    return replace(type_, shape=shape, parts=tuple(_resized(part, dimensions) for part in type_.parts))


def _fits(value: Value, wanted: Type, indices: int) -> bool:
    have = type_of(value.body)
    if len(value.indices) != indices or (is_random(value.body) and not wanted.random):
        return False
    if wanted.kind in ("set", "function") and value.body.kind not in ("variable", "indexed"):
        return False  # only a symbol is known to be nonempty, or to be defined everywhere
    return (have.kind, have.shape, have.parts) == (
        wanted.kind,
        wanted.shape,
        wanted.parts,
    ) and have.whole >= wanted.whole
