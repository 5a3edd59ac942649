"""Other assertions, each of whose witnesses gives a witness of the original one."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from verify.formula.linear import linear
from verify.formula.operations import MEANS, is_random, type_of, whole_space
from verify.formula.tree import (
    INFINITY,
    Assertion,
    Node,
    call,
    conjuncts,
    minus,
    negated,
    number,
    plus,
    relation,
    times,
)
from verify.models.meaning.forms import (
    clauses,
    is_binder,
    is_call,
    is_endless,
    is_symbol,
    rewritten,
    terms,
    under,
)

# Definitions written out. Each says that these terms and c times the last add up to at least 0 for all u, v.
# It follows from the quality, with the constant that the last entry makes of c.
_BREGMAN, _SQUARE = {"f(v)": 1, "f(u)": -1, "g(u)*u-v": 1}, "|u-v|^2"
_DEFINITIONS: list[tuple[dict[str, int], str, str, str]] = [
    (_BREGMAN, _SQUARE, "strongly_convex", "-2c"),
    ({key: -sign for key, sign in _BREGMAN.items()}, _SQUARE, "bent_at_most", "2c"),
    ({"g(u)-g(v)*u-v": 1}, _SQUARE, "strongly_convex", "-c"),
    ({"g(u)-g(v)*u-v": -1}, _SQUARE, "bent_at_most", "c"),
    ({"f(u)-f(v)*u-v": 1}, _SQUARE, "monotone", "-c"),
    ({"|g(u)-g(v)|": -1}, "|u-v|", "smooth", "c"),
    ({"|g(u)-g(v)|^2": -1}, _SQUARE, "smooth", "root"),
    ({"|f(u)-f(v)|": -1}, "|u-v|", "lipschitz", "c"),
    ({"f(u)": -1, "f(v)": 1}, "|u-v|", "lipschitz", "c"),
    ({"|g(u)|": -1}, "1", "lipschitz", "c"),
    ({"|g(u)|^2": -1}, "1", "lipschitz", "root"),
    ({"f((1-w*v)+(u*w))": -1, "f(u)*w": 1, "1-w*f(v)": 1}, "", "convex", ""),
]


def variants(assertion: Assertion) -> list[Assertion]:
    """The first says the same as the assertion. The others have stronger conditions."""
    same, stronger = (
        replace(assertion, conditions=tuple(x for c in assertion.conditions for x in _named(c, equivalent)))
        for equivalent in (True, False)
    )
    series = [x.args[2] for x in assertion.claim.walk() if is_binder(x, "sum") and is_endless(x.args[1])]
    if any(part.kind == "indexed" for body in series for part in body.walk()):
        return [same, steadied(same)]
    return list(dict.fromkeys([same, stronger, *filter(None, [_pooled(stronger)])]))


def _named(condition: Node, equivalent: bool) -> list[Node]:
    """With qualities in place of their definitions."""
    found, changed = [], False
    for binders, body in clauses(condition):
        indices = tuple(outer for outer in binders if is_call(outer.args[1], "range"))
        points = {outer.args[0].text: outer for outer in binders if outer not in indices}
        sets = [outer.args[1] for outer in points.values()]
        whole = all(
            x.args[1] == whole_space(x.args[0].declared) or _is_share(x.args[1]) for x in points.values()
        )
        apart = len(points) + len(indices) == len({x.args[0].text for x in binders}) == len(binders)
        truths = None
        if points and apart and not any(x.args[1].free & points.keys() for x in binders):
            truths = _quality(body, points) if whole or not equivalent else None
            truths = truths or (None if equivalent else _bounded(body, points))
        changed = changed or bool(truths)
        defined = [call("subset", over, over) for over in sets if over.free and not whole]
        found += [under(indices, x) for x in truths + defined] if truths else [under(binders, body)]
    return found if changed else [condition]


def _is_share(over: Node) -> bool:
    return over.kind == "interval" and over.args == (number(0), number(1))


def _ordered(body: Node) -> tuple[Node, Node] | None:
    """The smaller and the larger side of an inequality that is not strict."""
    if body.kind != "relation" or body.signs not in (("<=",), (">=",)):
        return None
    return (body.args[0], body.args[1]) if body.signs == ("<=",) else (body.args[1], body.args[0])


def _quality(body: Node, points: dict[str, Node]) -> list[Node] | None:
    applied = [part.args[0] for part in body.walk() if part.kind == "apply" and part.free & points.keys()]
    functions = {f.args[0] if is_call(f, "gradient") else f for f in applied}
    if len(functions) != 1 or len(points) > 3 or is_random(body):
        return None
    (f,) = functions
    if not is_symbol(f) or f.free & points.keys() or len(f.declared.parts) != 2:
        return None
    extra = [call("differentiable", f)] if applied != [f] * len(applied) else []
    if body.kind == "implies":
        ends, values = map(_ordered, body.args)
        if ends and values and all(x.kind == "variable" for x in ends):
            images = tuple(Node("apply", args=(f, x)) for x in ends)
            if values in (images, images[::-1]):
                return [call("increasing" if values == images else "decreasing", f)]
    if not (sides := _ordered(body)):
        return None
    for order in permutations(points):
        letters = dict(zip(order, "uvw", strict=False))
        if len(order) == 3 and not _is_share(points[order[2]].args[1]):
            continue
        weights: dict[str, list[Node]] = {}
        for weight, atom in terms(minus(sides[1], sides[0]), set(points)):
            if linear(weight) == {}:
                continue
            key, sign = _spelled(atom, letters)
            weights.setdefault(key, []).append(weight if sign > 0 else negated(weight))
        for fixed, last, quality, constant in _DEFINITIONS:
            if quality == "monotone" and f.declared.parts[1].kind != "vector":
                continue
            if {key: linear(plus(*w)) for key, w in weights.items() if key != last} == {
                k: {"": Fraction(s)} for k, s in fixed.items()
            }:
                c = plus(*weights.get(last, [number(0)]))
                factor = {"c": 1, "-c": -1, "2c": 2, "-2c": -2}.get(constant)
                args = [times(number(factor), c)] if factor else [call("sqrt", c)] if constant else []
                return [call(quality, f, *args), *extra]
    return None


def _spelled(node: Node, letters: dict[str, str]) -> tuple[str, int]:
    """One spelling for all orders of a product or a difference, and the sign that the node has in it."""
    if node.kind in ("variable", "number"):
        return (letters.get(node.text, "?") if node.kind == "variable" else node.text), 1
    parts = [_spelled(arg, letters) for arg in node.args[node.kind == "apply" :]]
    keys, sign = [key for key, _ in parts], (-1) ** sum(s < 0 for _, s in parts)
    plain = all(s > 0 for _, s in parts)
    if is_call(node, "inner") or (node.kind == "product" and "/" not in node.signs):
        return "*".join(sorted(keys)), sign
    if is_call(node, "norm", "abs"):
        return f"|{keys[0]}|", 1
    if node.kind == "power" and node.args[1] == number(2):
        return (f"{keys[0]}^2" if is_call(node.args[0], "norm", "abs") else f"|{keys[0]}|^2"), 1
    if node.kind == "apply" and plain:
        return f"{'g' if is_call(node.args[0], 'gradient') else 'f'}({keys[0]})", 1
    if (
        node.signs == ("+", "-")
        and plain
        and all(arg.kind in ("variable", "number", "apply") for arg in node.args)
    ):
        return "-".join(sorted(keys)), 1 if keys[0] <= keys[1] else -1
    if node.signs == ("+", "+") and plain:
        return "+".join(f"({key})" for key in sorted(keys)), 1
    return "?", 1


def _exponent(node: Node) -> Node | None:
    if is_call(node, "exp") or (node.kind == "power" and node.args[0] == Node("constant", "e")):
        return node.args[-1]
    return None


def _bounded(body: Node, points: dict[str, Node]) -> list[Node] | None:
    """By Hoeffding's lemma, E[exp(sY)] <= exp(c s^2) for all s if Y has mean 0 and Y^2 <= 2c."""
    if len(points) != 1 or not (sides := _ordered(body)):
        return None
    (name, outer), (mean, bound) = next(iter(points.items())), sides
    logarithm = is_call(mean, "log") and len(mean.args) == 1
    mean, limit = (mean.args[0], bound) if logarithm else (mean, _exponent(bound))
    if not is_call(mean, "expectation") or len(mean.args) > 1 or not limit or is_random(limit):
        return None
    if not (inner := _exponent(mean.args[0])) or type_of(outer.args[0]).kind != "number":
        return None
    rates, rooms = terms(inner, {name}), terms(limit, {name})
    square = Node("power", args=(outer.args[0], number(2)))
    if any(atom != outer.args[0] for _, atom in rates) or any(atom != square for _, atom in rooms):
        return None
    y, radius = (
        rates[0][0] if len(rates) == 1 else plus(*[w for w, _ in rates]),
        call("sqrt", times(number(2), plus(*[w for w, _ in rooms]))),
    )
    return [relation(call("abs", y), "<=", radius), relation(call("expectation", y), "==", number(0))]


def _pooled(assertion: Assertion) -> Assertion | None:
    """Where an independent family is only summed, its members can be copies of one variable, however many.

    `copies(x, n)` is then the sum of n independent copies of x, and the same copies serve in each such sum.
    """
    families = [x for x in assertion.symbols.values() if x.declared.random]
    if len(families) != 1 or len(families[0].args) != 1 or families[0].declared.kind != "number":
        return None
    name, counts = families[0].text, set[Node]()
    one = replace(families[0], kind="variable", args=())

    def is_single(node: Node) -> bool:
        """It involves one member, so it says the same of the one variable."""
        members = {part for part in node.walk() if part.text == name and is_symbol(part)}
        bound = {part.args[0].text for part in node.walk() if part.kind == "binder"}
        return len(members) == 1 and not any(x.args[0].free & bound or is_random(x.args[0]) for x in members)

    def alone(node: Node) -> Node:
        return rewritten(node, lambda part: one if part.text == name and is_symbol(part) else None)

    def change(node: Node) -> Node | None:
        if is_call(node, *MEANS) and len(node.args) == 1 and is_single(node):
            return alone(node)
        if is_binder(node, "sum") and is_call(over := node.args[1], "range") and over.args[0] == number(1):
            bound, body = node.args[0], node.args[2]
            own = replace(families[0], args=(bound,))
            if (
                is_random(body)
                and is_single(body)
                and own in body.walk()
                and bound.text not in alone(body).free
            ):
                counts.add(over.args[1])
                return call("copies", alone(body), over.args[1])
        return None

    def pooled() -> Iterator[Node]:
        for part in (x for condition in assertion.conditions for x in conjuncts(condition)):
            each = part.args[0] if is_call(part, "independent", "identical") and len(part.args) == 1 else None
            if each and is_binder(each, "each") and each.args[2] == replace(families[0], args=each.args[:1]):
                continue
            for binders, body in clauses(part):
                spread = any(is_call(x, "independent", "identical") for x in body.walk())
                body = alone(body) if is_single(body) and not spread else body
                yield (
                    under(binders, body)
                    if any(x.args[0].text in body.free or not _is_plain_range(x.args[1]) for x in binders)
                    else body
                )

    result = Assertion(rewritten(assertion.claim, change), tuple(pooled()))
    parts = [part for node in (result.claim, *result.conditions) for part in node.walk()]
    if len(counts) != 1 or any(part.kind == "indexed" and part.text == name for part in parts):
        return None
    bound = {part.args[0].text for part in parts if part.kind == "binder"}
    return (
        None if counts.pop().free & bound or any(is_call(x, "normal", "uniform") for x in parts) else result
    )


def steadied(assertion: Assertion) -> Assertion:
    """With each sequence constant, but those that an equation ties to their index, and independent ones."""
    pieces = [piece for condition in assertion.conditions for piece in clauses(condition)]
    names = {name for name, symbol in assertion.symbols.items() if symbol.args}

    def steady(node: Node) -> Node:
        return rewritten(
            node,
            lambda x: (
                replace(x, kind="variable", args=()) if x.kind == "indexed" and x.text in names else None
            ),
        )

    for _, body in [*pieces, ((), assertion.claim)]:
        names -= {
            x.text
            for x in body.walk()
            if x.kind == "indexed" and not all(is_symbol(i) or linear(i) is not None for i in x.args)
        }
        if any(is_call(part, "independent") for part in body.walk()):
            names -= {part.text for part in body.walk() if part.declared.random}
    for binders, body in pieces * 3:
        first = body.args[0] if body.signs == ("==",) else body
        counted = {outer.args[0].text for outer in binders} & steady(body).free
        if (
            first.kind == "indexed"
            and counted & first.free
            and steady(first).text not in steady(body.args[1]).free
        ):
            names.discard(first.text)
    conditions = []
    for binders, body in pieces:
        body = steady(body)
        for outer in reversed(binders):
            if outer.args[0].text in body.free or not _is_plain_range(outer.args[1]):
                body = under((steady(outer),), body)
        conditions.append(body)
    return Assertion(steady(assertion.claim), tuple(dict.fromkeys(conditions)))


def _is_plain_range(over: Node) -> bool:
    return is_call(over, "range") and all(end == INFINITY or linear(end) is not None for end in over.args)
