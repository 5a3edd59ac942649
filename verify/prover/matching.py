"""Which instances of a lemma may serve a claim. These are guesses: `instance` checks each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.formula.instances import Value, instance
from verify.formula.linear import in_scope
from verify.formula.operations import type_of
from verify.formula.tree import Assertion, Node, Type, conjuncts, substituted

MOST = 4  # instances of one lemma by matching
Values = dict[str, Value]


def instances(lemma: Assertion, target: Assertion) -> list[Node]:
    """Under the same names; where a side of the lemma looks like a part of the claim; and for all values."""
    found = [_completed(lemma, target, {}, by_name=True)]
    sides = [side for part in conjuncts(lemma.claim) for side in part.args if side.args and side.free]
    parts = list(
        dict.fromkeys(part for part, scope in in_scope(target.claim, {}) if part.free.isdisjoint(scope))
    )
    matches = (values for side in sides for part in parts if _match(side, part, values := Values(), {}))
    found += islice(
        filter(None, (_completed(lemma, target, values, by_name=True) for values in matches)), MOST
    )
    found.append(_completed(lemma, target, {}, by_name=False))
    return list(dict.fromkeys(node for node in found if node))


def _match(pattern: Node, node: Node, values: Values, bound: dict[str, Node]) -> bool:
    if pattern.kind == "variable" and pattern.text in bound:
        return node == bound[pattern.text]
    if pattern.kind in ("variable", "indexed"):
        if pattern.text in values and not pattern.args:
            return values[pattern.text].body == node
        if pattern.text in values or not all(index.text in bound for index in pattern.args):
            return pattern.text in values or (pattern.kind == node.kind and pattern.text == node.text)
        indices = tuple(bound[index.text] for index in pattern.args)
        values[pattern.text] = Value(node, indices)
        loose = node.free & {other.text for other in bound.values() if other not in indices}
        return not loose and _match_sizes(pattern.declared, type_of(node), values)
    if replace(pattern, args=()) != replace(node, args=()) or len(pattern.args) != len(node.args):
        return False
    if pattern.kind == "binder":
        inner = bound | {pattern.args[0].text: node.args[0]}
        return _match(pattern.args[1], node.args[1], values, bound) and _match(
            pattern.args[2], node.args[2], values, inner
        )
    return all(_match(a, b, values, bound) for a, b in zip(pattern.args, node.args, strict=True))


def _match_sizes(pattern: Type, found: Type, values: Values) -> bool:
    if pattern.kind != found.kind or len(pattern.parts) != len(found.parts):
        return False
    sizes = all(_match(a, b, values, {}) for a, b in zip(pattern.shape, found.shape, strict=True))
    return sizes and all(_match_sizes(a, b, values) for a, b in zip(pattern.parts, found.parts, strict=True))


def _completed(lemma: Assertion, target: Assertion, values: Values, by_name: bool) -> Node | None:
    """The instance in which other symbols keep their names, or are what the lemma defines them to be."""
    values = dict(values)
    namesakes = {name.rstrip("_") + "_" * len(node.args): node for name, node in target.symbols.items()}
    for name, symbol in lemma.symbols.items():
        other = namesakes.get(name.rstrip("_") + "_" * len(symbol.args))
        fixed = symbol.args or symbol.declared.random or symbol.declared.parts
        if other and name not in values and (by_name or fixed):
            indices = tuple(
                Node("variable", f"#{k}", declared=type_of(index)) for k, index in enumerate(other.args)
            )
            values[name] = Value(replace(other, args=indices, span=None), indices)
            _match_sizes(symbol.declared, other.declared, values)
    sizes = [size for node in target.symbols.values() for size in node.declared.shape]
    for size in (size for node in lemma.symbols.values() for size in node.declared.shape if sizes):
        values.setdefault(size.text, Value(sizes[0]))
    for name, value in _defined(lemma, values):
        values[name] = value
    return instance(lemma, values)


def _defined(lemma: Assertion, values: Values) -> Iterator[tuple[str, Value]]:
    for condition in lemma.conditions:
        node = condition
        while node.kind == "binder" and node.text == "forall":
            node = node.args[2]
        if node.signs != ("==",) or (symbol := node.args[0]).kind not in ("variable", "indexed"):
            continue
        own = {index.text for index in symbol.args}
        if (
            symbol.text not in values
            and node.args[1].free - own <= values.keys()
            and all(i.kind == "variable" for i in symbol.args)
        ):
            indices = tuple(replace(index, text=f"#{k}") for k, index in enumerate(symbol.args))
            body = substituted(
                node.args[1], {index.text: new for index, new in zip(symbol.args, indices, strict=True)}
            )
            equation = Assertion(replace(node, args=(body, body)))
            given = {name: values.get(name) or Value(part) for name, part in equation.symbols.items()}
            if put := instance(equation, given):
                yield symbol.text, Value((put.args[1] if put.kind == "implies" else put).args[0], indices)
