"""The ways in which a condition can be met by construction, by solving it for one of its symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.formula.definitions import as_definition
from verify.formula.linear import linear
from verify.formula.operations import MEANS, NAMED_LAWS, is_random, type_of
from verify.formula.tree import (
    LOEWNER,
    Node,
    call,
    divided,
    links,
    minus,
    negated,
    number,
    plus,
    relation,
    times,
)
from verify.models.meaning.calls import QUALITIES
from verify.models.meaning.forms import (
    NORMS,
    Clause,
    clauses,
    degree,
    is_array,
    is_binder,
    is_call,
    is_endless,
    is_infinite,
    is_symbol,
    rewritten,
    under,
)

HOLE, RAW = "?", "?raw "
"""The variable that stands for a rule's target, and the mark of a family before it is fitted as a whole."""
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MIRRORED |= dict(zip(LOEWNER, LOEWNER[2:] + LOEWNER[:2], strict=True))
ZERO, ONE = number(0), number(1)


@dataclass(frozen=True, eq=False)
class Rule:
    """
    `kind`      what holds of the target
    ----------  -------------------------------------------------------------------------------
    bound       It stands in the relation `sign` to the tree. With == that is a definition.
    root        The tree, of `degree` 1 or 2 in the hole, stands in that relation to 0.
    gauge       The first tree, homogeneous of `degree` in the hole, is so related to the second.
                The hole is the target less the third tree.
    mean        Its mean, given the later trees, is so related to the first.
    scale       As gauge, but the first tree is about all members of the family RAW + name.
    shift       As root, where the hole is added to all members of that family.
    formula     It is the function that the tree, an equation, defines.
    height      Its value at the second tree is so related to the first. So is its `slope`.
    otherwise   The call of that name holds, with the trees as later arguments.
    """

    kind: str
    target: Node
    trees: tuple[Node, ...] = ()
    sign: str = "=="
    degree: float = 1
    entries: tuple[Node, ...] = ()
    """The indices of the entry that is meant, if it is not the whole target."""
    binders: tuple[Node, ...] = ()
    guards: tuple[Node, ...] = ()
    narrows: bool = False
    """It supposes that something is positive, so it misses some instances."""
    folds: bool = False
    """It takes the worst case over a bound variable."""

    @property
    def defines(self) -> bool:
        whole = self.kind == "bound" or (
            self.kind == "root" and (self.entries or not self.target.declared.shape)
        )
        return self.kind == "formula" or bool(whole and self.sign == "==")


def pieces(node: Node, binders: tuple[Node, ...] = ()) -> Iterator[Clause]:
    """Simple truths that together say as much as a condition, and some that follow from it."""
    for outer, body in clauses(node, binders):
        if body.kind == "implies":
            yield from ((b, replace(body, args=(body.args[0], x))) for b, x in pieces(body.args[1], outer))
        elif body.kind != "relation":
            yield outer, body
        else:
            for link in links(body):
                yield from _link_pieces(link, outer)
            if (
                len(body.args) == 3
                and len({s[0] for s in body.signs}) == 1
                and body.signs[0][0] in "<>"
                and all(x.kind in ("variable", "number") for x in body.args[::2])
            ):
                yield (), relation(body.args[0], min(body.signs), body.args[2])


def _link_pieces(link: Node, binders: tuple[Node, ...]) -> Iterator[Clause]:
    (sign,), (small, large) = link.signs, link.args
    if sign[0] == ">":
        sign, small, large = _MIRRORED[sign], large, small
    if is_infinite(small) or is_infinite(large):
        return
    parts = []
    if sign[0] == "<":
        if is_call(small, "abs"):
            parts = [
                relation(small.args[0], sign, large),
                relation(small.args[0], _MIRRORED[sign], negated(large)),
            ]
        elif is_call(small, "max"):
            parts = [relation(arg, sign, large) for arg in small.args]
        elif is_call(large, "min"):
            parts = [relation(small, sign, arg) for arg in large.args]
        elif is_binder(small, "max", "sup") and is_call(small.args[1], "range"):
            parts = [under((small,), relation(small.args[2], sign, large))]
        elif is_binder(large, "min", "inf") and is_call(large.args[1], "range"):
            parts = [under((large,), relation(small, sign, large.args[2]))]
        if is_call(small, *NORMS) and large.kind == "variable":
            yield (), relation(large, _MIRRORED[sign], ZERO)
    if not parts:
        yield binders, link
    for part in parts:
        yield from pieces(part, binders)


def ways(binders: tuple[Node, ...], body: Node, fixed: set[str]) -> Iterator[Rule]:
    """Each rule that would meet one piece. The symbols in `fixed` have their values already."""
    guards: tuple[Node, ...] = ()
    while body.kind == "implies":
        guards, body = (*guards, body.args[0]), body.args[1]
    names = {outer.args[0].text for outer in binders}
    for rule in _unplaced(body, fixed | names):
        solved = {name for index in (*rule.target.args, *rule.entries) for name in index.free} & names
        if all(_is_solvable(index, names) for index in (*rule.target.args, *rule.entries)):
            kept = tuple(outer for outer in binders if outer.args[0].text in solved)
            others = tuple(outer for outer in binders if outer not in kept)
            if not any(x.free & (names - solved) for x in (*guards, *[outer.args[1] for outer in kept])) and (
                folded := _folded(rule, others)
            ):
                yield replace(folded, binders=kept + rule.binders, guards=guards)


def _is_solvable(index: Node, names: set[str]) -> bool:
    form, bound = linear(index) or {}, index.free & names
    return not bound or (len(bound) == 1 and form.get(min(bound)) == 1)


def _folded(rule: Rule, binders: tuple[Node, ...]) -> Rule | None:
    """With the worst case over the bound variables that the target's indices leave open."""
    used = {name for tree in rule.trees for name in tree.free}
    if rule.kind == "formula" or used.isdisjoint(outer.args[0].text for outer in binders):
        return rule
    if rule.kind == "height" and rule.sign != "==":
        return replace(rule, kind="level", trees=(under(binders, _excess(rule), "inf"),), folds=True)
    if rule.kind != "bound" or rule.sign[0] not in "<>" or any(is_endless(b.args[1]) for b in binders):
        return None
    return replace(
        rule, trees=(under(binders, rule.trees[0], "inf" if "<" in rule.sign else "sup"),), folds=True
    )


def _excess(rule: Rule) -> Node:
    value = Node("apply", args=(replace(rule.target, text=RAW + rule.target.text), rule.trees[1]))
    return minus(value, rule.trees[0]) if ">" in rule.sign else minus(rule.trees[0], value)


def _place(node: Node) -> tuple[Node, tuple[Node, ...]] | None:
    if is_call(node, "entry") and is_symbol(node.args[0]):
        return node.args[0], node.args[1:]
    return (node, ()) if is_symbol(node) else None


def _unplaced(body: Node, fixed: set[str]) -> Iterator[Rule]:
    if (
        body.kind == "call"
        and body.text in (*NAMED_LAWS, *QUALITIES, "member", "subset", "symmetric")
        and (place := _place(body.args[0]))
        and place[0].text not in fixed
    ):
        yield Rule(body.text, place[0], body.args[1:], entries=place[1])
    if body.kind != "relation" or body.signs[0] == "!=":
        return
    (sign,), (left, right) = body.signs, body.args
    if as_definition(body) and all(x.text in fixed for x in left.args[1:]):
        yield Rule("formula", left.args[0], (body,))
        return
    for side, way, other in ((left, sign, right), (right, _MIRRORED[sign], left)):
        if side.kind == "apply" and len(side.args) == 2:
            f, sloped = side.args[0], is_call(side.args[0], "gradient")
            if is_symbol(f := f.args[0] if sloped else f) and (way == "==" or not sloped):
                yield Rule("slope" if sloped else "height", f, (other, side.args[1]), way)
    for spot in dict.fromkeys(_places(body, fixed, frozenset())):
        hole = Node("variable", HOLE, declared=type_of(spot))
        a, b = (rewritten(x, lambda part: hole if part == spot else None) for x in body.args)  # noqa: B023
        target, entries = _place(spot) or (spot, ())
        for rule in _solved(target, *((a, sign, b) if HOLE in a.free else (b, _MIRRORED[sign], a))):
            if (target.declared.random or not any(map(is_random, rule.trees))) and (
                not entries or rule.kind in ("bound", "root")
            ):
                yield replace(rule, entries=entries)
    yield from _of_families(body, fixed)


def _places(node: Node, fixed: set[str], inner: frozenset[str]) -> Iterator[Node]:
    """The symbols and entries of a tree whose indices are not bound in it."""
    if (place := _place(node)) and place[0].text not in fixed and inner.isdisjoint(node.free):
        yield node
    else:
        for position, arg in enumerate(node.args):
            bound = {node.args[0].text} if node.kind == "binder" and position != 1 else set()
            yield from _places(arg, fixed, inner | bound)


def _solved(target: Node, side: Node, sign: str, other: Node, narrows: bool = False) -> Iterator[Rule]:
    """The hole is in `side`, and perhaps in `other` too."""
    alone = HOLE not in other.free
    if alone and side.kind == "variable":
        yield Rule("bound", target, (other,), sign, narrows=narrows)
        return
    if not is_array(target) or type_of(side).kind == "truth":
        return
    gap, averaged = minus(side, other), any(is_call(x, *MEANS) and HOLE in x.free for x in side.walk())
    hole = next(part for part in side.walk() if part.text == HOLE)
    order, scalar = degree(gap, HOLE), hole.declared.kind == "number"
    fits = type_of(side).kind == "number" and not (averaged and target.declared.random)
    if alone and is_call(side, "expectation") and side.args[0] == hole and sign not in LOEWNER:
        yield Rule("mean", target, (other, *side.args[1:]), sign)
    elif fits and scalar and order == 1 and side.kind != "sum":
        yield Rule("root", target, (gap,), sign, narrows=narrows)
    elif alone and (peeled := _peeled(side, sign, other)) and (scalar or order > 1 or not fits):
        yield from _solved(target, *peeled[:3], narrows or peeled[3])
    elif alone and (gauge := _gauge(side, hole)) and (other != ZERO or order > 1) and not (fits and scalar):
        if sign != ">" or other != ZERO:
            yield Rule("gauge", target, (gauge[0], other, *gauge[2:]), sign, gauge[1])
    elif order == 1 and sign == "==" and not scalar and not averaged and is_array(side):
        yield Rule("root", target, (gap,), sign)
    elif fits and (order == 1 or (order == 2 and scalar)):
        yield Rule("root", target, (gap,), sign, order, narrows=narrows or order == 2)


def _peeled(side: Node, sign: str, other: Node) -> tuple[Node, str, Node, bool] | None:
    """The same relation with one operation less around the hole, and whether that supposes a sign."""
    inside = [k for k, arg in enumerate(side.args) if HOLE in arg.free]
    if len(inside) != 1:
        return None
    k, mirrored = inside[0], _MIRRORED[sign]
    inner = side.args[k]
    if side.kind in ("sum", "product"):
        rest = replace(
            side, args=side.args[:k] + side.args[k + 1 :], signs=side.signs[:k] + side.signs[k + 1 :]
        )
        match side.signs[k]:
            case "+":
                return inner, sign, minus(other, rest) if rest.args else other, False
            case "-":
                return inner, mirrored, minus(rest, other) if rest.args else negated(other), False
            case "*" if type_of(rest).kind == "number" and rest.args:
                return inner, sign, divided(other, rest), sign != "==" and bool(rest.free)
            case "/" if other != ZERO and type_of(side).kind == "number" and rest.args:
                return inner, mirrored, divided(rest, other), sign != "=="
    if is_call(side, "log") and len(side.args) == 1:
        return inner, sign, call("exp", other), False
    if is_call(side, "sqrt"):
        return inner, sign, times(other, other), True
    if is_call(side, "abs") and sign != "<" and other != ZERO:
        return inner, sign, other, True
    if other != ZERO and (is_call(side, "exp") or (side.kind == "power" and k and side.args[0].text == "e")):
        return inner, sign, call("log", other), True
    if (
        side.kind == "power"
        and not k
        and side.args[1].kind == "number"
        and not is_call(inner, *NORMS)
        and (">" in sign or side.args[1].text != "2")
    ):
        return inner, sign, Node("power", args=(other, divided(ONE, side.args[1]))), True
    return None


def _gauge(side: Node, hole: Node) -> tuple[Node, float] | tuple[Node, float, Node] | None:
    if (order := homogeneity(side, HOLE)) and type_of(side).kind == "number":
        return side, order
    for part in side.walk():
        if part.kind == "sum" and hole in part.args and (centre := _peeled(part, "==", ZERO)):
            moved = rewritten(side, lambda x: hole if x == part else None)  # noqa: B023
            if (order := homogeneity(moved, HOLE)) and type_of(side).kind == "number":
                origin = call("zeros", *hole.declared.shape) if hole.declared.shape else ZERO
                return moved, order, (_peeled(part, "==", origin) or centre)[2]
    return None


def homogeneity(node: Node, name: str) -> float | None:
    """The k for which a positive factor s of the symbol becomes a factor s^k of the tree."""
    if name not in node.free:
        return 0
    if node.text == name:
        return 1
    orders = [order for arg in node.args if (order := homogeneity(arg, name)) is not None]
    if len(orders) < len(node.args):
        return None
    if node.kind == "product":
        return sum(k if sign == "*" else -k for sign, k in zip(node.signs, orders, strict=True))
    if node.kind == "power":
        return orders[0] * float(node.args[1].text) if node.args[1].kind == "number" else None
    if node.kind == "sum" or is_call(node, "max", "min"):
        return orders[0] if len(set(orders)) == 1 else None
    if is_binder(node, "sum", "max", "min", "sup", "inf"):
        return orders[2]
    if is_call(node, "inner", "matmul", "outer"):
        return sum(orders)
    keeping = (*NORMS, "normp", "weighted", "entry", "trace", "transpose", "eigmax", "eigmin", "expectation")
    factor = 1 if is_call(node, *keeping) else {"variance": 2, "sqrt": 0.5}.get(node.text)
    return orders[0] * factor if factor and not any(orders[1:]) else None


def _of_families(link: Node, fixed: set[str]) -> Iterator[Rule]:
    """For a relation about a sum over one index of a family or a matrix, which is the rule's binder."""
    (sign,), (left, right) = link.signs, link.args
    for side, way, other in ((left, sign, right), (right, _MIRRORED[sign], left)):
        for outer in (part for part in side.walk() if is_binder(part, "sum") and not is_random(link)):
            for part in dict.fromkeys(outer.args[2].walk()):
                target, entries = _place(part) or (part, ())
                name, spread = target.text, outer.args[0] in (*target.args, *entries)
                if not is_symbol(target) or not is_array(part) or not spread or name in other.free | fixed:
                    continue
                if (not target.args and len(entries) == 1) or not outer.args[1].free <= link.free:
                    continue
                raw, marked = replace(target, text=RAW + name), {part: part}
                marked[part] = replace(part, args=(raw, *entries)) if entries else raw
                tree, rule = (
                    rewritten(side, marked.get),
                    Rule("scale", target, (), way, entries=entries, binders=(outer,), folds=True),
                )
                order = homogeneity(tree, RAW + name) if name not in tree.free else None
                if order and other != ZERO and type_of(side).kind == "number":
                    yield replace(rule, trees=(tree, other), degree=order)
                elif (
                    name not in tree.free
                    and degree(side, name) == 1
                    and way == "=="
                    and type_of(side) == type_of(part)
                ):
                    moved = {part: plus(marked[part], Node("variable", HOLE, declared=type_of(part)))}
                    yield replace(rule, kind="shift", trees=(minus(rewritten(side, moved.get), other),))
