"""The tree of a formula. It has one reading: whatever the notation left open, a reader has settled.

`kind`      `text`, `args` and `signs`
----------  --------------------------------------------------------------------------------------------
number      An exact decimal without a sign.
constant    pi, e or inf.
variable    A name. `declared` is its type.
indexed     A member of a family, such as x_t: the name, and the integer indices. `declared` is the
            member's type. An entry of a vector is not a member of a family, but a call of `entry`.
sum         Numbers, vectors or matrices of one shape, each with its sign, + or -.
product     Factors, each with its sign, * or /. At most one is not a number, so they commute.
power       A number to the power of a number.
call        A scalar function of `functions.py`, or an operation of `operations.py`.
apply       A symbol that is a function, or the `gradient` of one, and then its arguments.
binder      One of BINDERS: the bound variable, the set that it runs over, and the body.
interval    The set of reals between two ends. Each sign is < or <=.
relation    A chain. The signs are RELATIONS between numbers, == or != between other things, and LOEWNER
            between matrices, where they also say that both sides are symmetric.
all, any    Every argument holds; some argument holds. Without arguments, true and false.
not         The argument is false.
implies     If the first argument holds, so does the second.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, wraps
from typing import Literal, TypeVar
from zlib import crc32

R = TypeVar("R")

MAX_LENGTH = 10_000
MAX_DEPTH = 60
MAX_DIGITS = 1_000

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
LOEWNER = ("≺", "⪯", "≻", "⪰")
# `argmin` and `argmax` are the sets of all optimisers, `such` is the set of those for which the body
# holds, and `each` spreads a family over the arguments of `independent` or `identical`.
# An `integral` runs over an interval, and changes sign if the ends are in the wrong order.
BINDERS = (
    *("sum", "prod", "integral", "max", "min", "sup", "inf"),
    *("argmin", "argmax", "such", "forall", "exists", "each"),
)


@dataclass(frozen=True)
class Type:
    kind: Literal["number", "vector", "matrix", "truth", "set", "function"]
    shape: tuple[Node, ...] = ()  # a vector's dimension; a matrix's rows and columns
    parts: tuple[Type, ...] = ()  # a set's element; a function's arguments and then its value
    whole: bool = False  # a number that is an integer
    random: bool = False  # of a symbol only: a random variable or vector, or, for a truth, an event


NUMBER, INTEGER, TRUTH = Type("number"), Type("number", whole=True), Type("truth")


@dataclass(frozen=True, init=False)
class Node:
    """It is made, compared and hashed by hand, as the methods of a dataclass took a tenth of a search."""

    kind: str
    text: str = ""
    args: tuple[Node, ...] = ()
    signs: tuple[str, ...] = ()
    declared: Type = NUMBER
    span: tuple[int, int] | None = field(default=None, compare=False, repr=False)  # offsets in the source

    _hash = 0

    def __init__(
        self,
        kind: str,
        text: str = "",
        args: tuple[Node, ...] = (),
        signs: tuple[str, ...] = (),
        declared: Type = NUMBER,
        span: tuple[int, int] | None = None,
    ) -> None:
        own = self.__dict__
        own["kind"], own["text"], own["args"] = kind, text, args
        own["signs"], own["declared"], own["span"] = signs, declared, span

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self.text == other.text
            and self.kind == other.kind
            and self.signs == other.signs
            and self.args == other.args
            and (self.declared is other.declared or self.declared == other.declared)
        )

    def __hash__(self) -> int:
        if not self._hash:
            # The hash of a string differs between runs. So would the order in a set, and with it a search.
            label = "".join((self.kind, self.text, *self.signs)).encode(errors="replace")
            self.__dict__["_hash"] = hash((crc32(label), self.args))
        return self._hash

    def __reduce__(self) -> tuple[type[Node], tuple[object, ...]]:
        # What is cached stays behind.
        return Node, (self.kind, self.text, self.args, self.signs, self.declared, self.span)

    @cached_property
    def free(self) -> frozenset[str]:
        """The names of the symbols that are not bound here. Names in their types do not count."""
        if self.kind == "binder":
            bound, over, body = self.args
            return over.free | (body.free - {bound.text})
        own = frozenset([self.text] if self.kind in ("variable", "indexed") else [])
        return own.union(*[arg.free for arg in self.args])

    def variables(self) -> set[str]:
        return set(self.free)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.args[::-1]


def kept(function: Callable[[Node], R]) -> Callable[[Node], R]:
    """Keep the result on the node. It must depend on nothing else, and never be changed."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def looked_up(node: Node) -> R:
        own: dict[str, R] = node.__dict__
        if name not in own:
            own[name] = function(node)
        return own[name]

    return looked_up


TRUE, INFINITY = Node("all"), Node("constant", "inf")


@dataclass(frozen=True)
class Assertion:
    """For all values of the free symbols that meet every condition, the claim is defined and true.

    Nothing is left to convention. A subscript that was free in a condition has its `forall`, a size has
    its `>= 1`, and what a declaration says beyond a type is a condition. A symbol that is a set is nonempty,
    and a family has a member at every integer. A truth with a random symbol holds almost surely.
    """

    claim: Node
    conditions: tuple[Node, ...] = ()

    @cached_property
    def symbols(self) -> dict[str, Node]:
        """One occurrence of each free symbol, dimensions included, in the order of the names."""
        found: dict[str, Node] = {}
        for formula in (self.claim, *self.conditions):
            found = _symbols(formula) | found
        return dict(sorted(found.items()))


@kept
def _symbols(formula: Node) -> dict[str, Node]:
    _gather(formula, frozenset(), found := dict[str, Node]())
    return found


def _gather(node: Node, bound: frozenset[str], found: dict[str, Node]) -> None:
    if node.kind in ("variable", "indexed"):
        if node.text not in bound:
            found.setdefault(node.text, node)
        pending = [node.declared]
        while pending:
            pending += (type_ := pending.pop()).parts
            for size in type_.shape:
                _gather(size, bound, found)
    inner = bound | {node.args[0].text} if node.kind == "binder" else bound
    for position, arg in enumerate(node.args):
        _gather(arg, bound if position == 1 else inner, found)


def number(value: Fraction | int) -> Node:
    top = Node("number", str(abs(value.numerator)))
    if value.denominator > 1:
        top = Node("product", args=(top, Node("number", str(value.denominator))), signs=("*", "/"))
    return top if value >= 0 else negated(top)


def variable(name: str, declared: Type = NUMBER) -> Node:
    return Node("variable", name, declared=declared)


def call(name: str, *args: Node) -> Node:
    return Node("call", name, args)


def binder(name: str, bound: Node, over: Node, body: Node) -> Node:
    return Node("binder", name, (bound, over, body))


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node("relation", args=(left, right), signs=(sign,))


def negated(node: Node) -> Node:
    return Node("sum", args=(node,), signs=("-",))


def plus(*terms: Node) -> Node:
    return Node("sum", args=terms, signs=("+",) * len(terms))


def minus(left: Node, right: Node) -> Node:
    return Node("sum", args=(left, right), signs=("+", "-"))


def times(*factors: Node) -> Node:
    return Node("product", args=factors, signs=("*",) * len(factors))


def divided(top: Node, bottom: Node) -> Node:
    return Node("product", args=(top, bottom), signs=("*", "/"))


def conjuncts(node: Node) -> list[Node]:
    return [part for arg in node.args for part in conjuncts(arg)] if node.kind == "all" else [node]


def links(chain: Node) -> list[Node]:
    """Each neighbouring pair of a chain, as a relation of its own."""
    return list(map(relation, chain.args, chain.signs, chain.args[1:]))


def fresh(name: str, taken: frozenset[str] | set[str]) -> str:
    while name in taken:
        name += "'"
    return name


def substituted(node: Node, trees: Mapping[str, Node]) -> Node:
    """Free variables replaced all at once. A bound variable is renamed where it would capture one.

    The dimensions in the types of symbols stay as they are.
    """
    if node.free.isdisjoint(trees):
        return node
    if node.kind == "variable":
        return trees[node.text]
    if node.kind != "binder":
        return replace(node, args=tuple(substituted(arg, trees) for arg in node.args))
    bound, over, body = node.args
    inner = {name: tree for name, tree in trees.items() if name != bound.text and name in body.free}
    incoming = frozenset[str]().union(*[tree.free for tree in inner.values()])
    if bound.text in incoming:
        inner[bound.text] = bound = replace(bound, text=fresh(bound.text, incoming | body.free))
    return replace(node, args=(bound, substituted(over, trees), substituted(body, inner)))
