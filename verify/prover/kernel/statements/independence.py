"""What a term depends on, and what follows if that is given, or independent of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.formula.operations import LAWS, MEANS, is_random, type_of
from verify.formula.tree import Node, binder, call, fresh, relation, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.chance import Given, integrable, mean
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.sums import finitely
from verify.prover.kernel.statements.trees import (
    body_at,
    dot,
    either,
    equal,
    every,
    implies,
    inside,
    is_binder,
    is_call,
    is_number,
    put,
    rebound,
)
from verify.prover.kernel.statements.types import fits


class Source(NamedTuple):
    """A member of a list of random variables, where it stands in a term."""

    position: int
    indices: tuple[Node, ...]  # one for each `each` around the member
    ranges: tuple[Node, ...]  # that the indices lie in their sets
    binders: tuple[tuple[Node, Node], ...] = ()  # the variables that are bound around it, and their sets


def member(term: Node, members: Sequence[Node]) -> Source | None:
    for position, pattern in enumerate(members):
        depth, body = 0, pattern
        while is_binder(body, "each"):
            depth, body = depth + 1, body.args[2]
        indices, ranges = term.args[len(term.args) - depth :], []
        for index in indices:
            if (
                is_random(index)
                or is_random(pattern.args[1])
                or not fits(type_of(index), pattern.args[0].declared)
            ):
                break
            ranges.append(inside(index, pattern.args[1]))
            pattern = body_at(pattern, index)
        if pattern == term and len(ranges) == depth:
            return Source(position, indices, tuple(ranges))
    return None


def sources(term: Node, members: Sequence[Node], taken: frozenset[str]) -> Iterator[Source]:
    """Rejects the term unless it is a function of the members. Bound variables avoid the names taken."""
    require(not is_binder(term, "each"))
    if not is_random(term):
        return
    if found := member(term, members):
        yield found
    elif term.kind == "binder":
        bound, over, _ = term.args
        require(not is_random(over) and term.text != "integral")  # whose ends may be reversed
        x = replace(bound, text=fresh(bound.text, taken.union(term.free, *[y.free for y in members])))
        for source in sources(body_at(term, x), members, taken | {x.text}):
            yield source._replace(binders=((x, over), *source.binders))
    else:
        require(not term.declared.random and not is_call(term, *LAWS))
        parts = term.args
        if is_call(term, *MEANS):  # it is a function of what is given
            parts = mean(term, term.args[1:]).args[1:]
        for part in parts:
            yield from sources(part, members, taken)


def _for_all(binders: Sequence[tuple[Node, Node]], formula: Node) -> Node:
    for x, over in reversed(binders):
        formula = binder("forall", x, over, formula)
    return formula


def _apart(law: Node, one: Node, others: Given) -> list[Node]:
    """What makes one term, and the others, functions of two disjoint groups of independent variables."""
    require(is_call(law, "independent"))
    taken = one.free.union(*[other.free for other in others])
    left = list(sources(one, law.args, taken))
    taken = taken.union(x.text for source in left for x, _ in source.binders)
    right = [source for other in others for source in sources(other, law.args, taken)]
    premises = [_for_all(s.binders, every(*s.ranges)) for s in (*left, *right)]
    for a, b in [(a, b) for a in left for b in right if a.position == b.position]:
        differ = either(*[relation(i, "!=", j) for i, j in zip(a.indices, b.indices, strict=True)])
        premises.append(_for_all([*a.binders, *b.binders], differ))
    return list(dict.fromkeys(premises))


@rule("independence")
def grouped(law: Node, u: Node, v: Node) -> Inference:
    return Inference(call("independent", u, v), [law, *_apart(law, u, (v,))])


def all_independent(node: Node) -> Node:
    """Said of the terms of a sum or product."""
    require(is_binder(node, "sum", "prod") and not is_random(node.args[1]))
    return call("independent", rebound(node, "each", node.args[2]))


@rule("independence")
def grouped_terms(law: Node, node: Node) -> Inference:
    """Each term has a group of its own. The first premise covers a set with one element."""
    bound, over, _ = node.args
    i = replace(bound, text=fresh(bound.text, law.free | node.free))
    j = replace(bound, text=fresh(bound.text, law.free | node.free | {i.text}))
    own = every(*_apart(law, body_at(node, i), ()))
    pairs = implies(relation(i, "!=", j), every(*_apart(law, body_at(node, i), (body_at(node, j),))))
    return Inference(
        all_independent(node), [law, _for_all([(i, over)], own), _for_all([(i, over), (j, over)], pairs)]
    )


def valued(x: Node, value: Node) -> Node:
    return every(integrable(x), equal(mean(x), value))


def product(u: Node, v: Node) -> Node:
    return times(u, v) if is_number(u) or is_number(v) else dot(u, v)


@rule("independence")
def factorised(u: Node, v: Node) -> Inference:
    premises = [call("independent", u, v), integrable(u), integrable(v)]
    return Inference(valued(product(u, v), product(mean(u), mean(v))), premises)


@rule("independence")
def factorised_product(node: Node) -> Inference:
    require(is_binder(node, "prod"))
    premises = [all_independent(node), *finitely(node), rebound(node, "forall", integrable(node.args[2]))]
    return Inference(valued(node, rebound(node, "prod", mean(node.args[2]))), premises)


@rule("independence")
def uninformed(law: Node, x: Node, given: Given) -> Inference:
    return Inference(
        equal(mean(x, given), mean(x)), [law, *_apart(law, x, given), integrable(x)], almost=True
    )


@rule("taking out what is known")
def taken_out(known: Node, x: Node, given: Given) -> Inference:
    require(not any(is_binder(y, "each") for y in given))
    list(sources(known, given, frozenset()))
    return Inference(equal(mean(product(known, x), given), product(known, mean(x, given))), almost=True)


@rule("equality in law")
def alike(law: Node, x: Node, y: Node) -> Inference:
    found = [source for term in (x, y) if (source := member(term, law.args))]
    require(is_call(law, "identical") and len(found) == 2)
    return Inference(
        call("identical", x, y), [law, *[formula for source in found for formula in source.ranges]]
    )


def at(z: Node, body: Node, x: Node) -> Node:
    """A function of z that is not random, at the random x."""
    require(
        z.kind == "variable" and not is_random(z) and not is_random(body) and fits(type_of(x), z.declared)
    )
    require(not is_binder(x, "each"))
    return put(body, z, x)


@rule("equality in law")
def same_mean(z: Node, body: Node, x: Node, y: Node) -> Inference:
    premises = [call("identical", x, y), integrable(at(z, body, y))]
    return Inference(valued(at(z, body, x), mean(at(z, body, y))), premises)
