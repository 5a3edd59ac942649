"""The terms that a problem mentions, and matching a pattern against them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from verify.formula.functions import FUNCTIONS
from verify.formula.operations import type_of
from verify.formula.tree import Node, call, minus, number, substituted
from verify.prover.kernel.statements.normal import (
    UNIT,
    Polynomial,
    added,
    atom,
    canonical,
    normal,
    order,
    tree,
)
from verify.prover.kernel.statements.trees import ONE, is_binder, is_call, is_infinite
from verify.prover.kernel.statements.types import fits
from verify.prover.kernel.terms import Rejected
from verify.prover.work import cached, spend

EULER = Node("constant", "e")
Binding = dict[str, Node]


@cached
def subterms(node: Node) -> tuple[Node, ...]:
    """Those that mention no variable which is bound around them, inner ones first."""
    spend(4)
    if node.kind == "binder":
        bound, over, body = node.args
        inner = [*subterms(over), *[term for term in subterms(body) if bound.text not in term.free]]
    else:
        inner = [term for arg in node.args for term in subterms(arg)]
    return (*dict.fromkeys(inner), node)


def is_value(node: Node) -> bool:
    return type_of(node).kind in ("number", "vector", "matrix") and not is_infinite(node)


def is_sure(formula: Node) -> bool:
    """Whether it says that an event has probability 1."""
    left = formula.args[0] if formula.signs == ("==",) else formula
    return (
        is_call(left, "probability")
        and len(left.args) == 1
        and left is not formula
        and formula.args[1] == ONE
    )


def is_ranged(term: Node) -> bool:
    """A sum or product over a finite range."""
    over = term.args[1] if is_binder(term, "sum", "prod") else term
    return over is not term and is_call(over, "range") and all(type_of(end).whole for end in over.args)


@cached
def key(node: Node) -> Node:
    """The same for terms that have one normal form."""
    try:
        return canonical(node)
    except Rejected:
        return node


class Pool:
    """Terms in the order of their appearance, one for each normal form and outer operation."""

    def __init__(self, *formulas: Node) -> None:
        self._seen: set[Node] = set()
        self.wanted: set[Node] = set()  # the atoms of the claim in normal form
        self._terms: dict[tuple[str, str, Node], Node] = {}
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Node) -> None:
        for term in subterms(formula):
            if term not in self._seen:
                self._seen.add(term)
                if term.kind in ("variable", "indexed", "apply", "call", "binder", "power"):
                    self._terms.setdefault((term.kind, term.text, key(term)), term)

    def __iter__(self) -> Iterator[Node]:
        spend(len(self._terms) // 2)
        return iter(list(self._terms.values()))

    def __len__(self) -> int:
        return len(self._terms)

    def __contains__(self, term: Node) -> bool:
        return term in self._seen

    def calls(self, *names: str) -> list[Node]:
        return [term for term in self if is_call(term, *names)]

    def binders(self, *names: str) -> list[Node]:
        return [term for term in self if is_binder(term, *names)]


def distinct(terms: Iterable[Node]) -> list[Node]:
    found: dict[Node, Node] = {}
    for term in terms:
        found.setdefault(key(term), term)
    return list(found.values())


def atoms_of(p: Polynomial) -> list[Node]:
    return sorted({a for m in p for a, _ in m}, key=order)


def is_computed(a: Node) -> bool:
    """Whether an atom is a function of numbers."""
    return a.kind in ("sum", "power", "constant") or (a.kind == "call" and a.text in FUNCTIONS)


@cached
def bases(a: Node) -> tuple[Node, ...]:
    """The atoms that an atom is computed from, or else the atom itself."""
    if not is_computed(a):
        return (a,)
    return tuple(dict.fromkeys(b for arg in a.args for inner in atoms_of(normal(arg)) for b in bases(inner)))


def bases_of(p: Polynomial) -> list[Node]:
    return list(dict.fromkeys(b for a in atoms_of(p) for b in bases(a)))


def as_call(term: Node) -> Node:
    return call("exp", term.args[1]) if term.kind == "power" and term.args[0] == EULER else term


def offset(index: Node) -> int:
    """The 1 of t + 1."""
    return int(normal(index).get(UNIT, 0))


def moved(index: Node, by: int) -> Node:
    return key(minus(index, number(-by)))


def matched(pattern: Node, term: Node, variables: Mapping[str, Node], found: Binding) -> Binding | None:
    """Extends `found` so that the pattern becomes the term. An index such as t + 1 is solved for."""
    spend(3)
    unknown = [name for name in sorted(pattern.free) if name in variables and name not in found]
    if not unknown:
        known = substituted(pattern, found)
        return found if known == term or key(known) == key(term) else None
    if pattern.kind == "variable":
        fitting = fits(type_of(term), pattern.declared)
        return found | {pattern.text: key(term) if pattern.declared.whole else term} if fitting else None
    if len(unknown) == 1 and pattern.kind == "sum" and type_of(pattern).whole and type_of(term).whole:
        x = variables[unknown[0]]
        rest = added([(normal(pattern), 1), (atom(x), -1)])
        if all(x.text not in a.free for a in atoms_of(rest)):
            return found | {x.text: key(minus(term, substituted(tree(rest), found)))}
    if (pattern.kind, pattern.text, pattern.signs) != (term.kind, term.text, term.signs):
        return None
    if len(pattern.args) != len(term.args):
        return None
    if pattern.kind == "binder":
        bound = term.args[0]
        if bound.declared != pattern.args[0].declared or bound.text in pattern.free:
            return None
        body = substituted(pattern.args[2], {pattern.args[0].text: bound})
        pattern = replace(pattern, args=(bound, pattern.args[1], body))
    result: Binding | None = found
    for part, other in zip(pattern.args, term.args, strict=True):
        if result is not None:
            result = matched(part, other, variables, result)
    if result and pattern.kind == "binder" and any(term.args[0].text in result[x].free for x in unknown):
        return None
    return result
