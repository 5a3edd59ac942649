"""The atoms that multipliers may depend on: their sample values, and claims about them alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq

from verify.formula.functions import FUNCTIONS
from verify.formula.operations import type_of
from verify.formula.tree import INTEGER, NUMBER, Assertion, Node, relation, variable
from verify.numbers.scalar import on_floats
from verify.prover.kernel.statements import combining
from verify.prover.kernel.statements.normal import (
    Monomial,
    Polynomial,
    added,
    is_linear_sum,
    normal,
    order,
    radicand,
    tree,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import TWO, ZERO, equal, is_binder, is_call, raised
from verify.prover.reasoning.scope import SIDE, Fact, Scope
from verify.prover.reasoning.terms import atoms_of, bases_of, is_computed
from verify.prover.work import spend

Floats = Any
SAMPLES, TRIES = 64, 8
MOST_VARIABLES, MOST_CONDITIONS = 10, 16
# The scalar prover's steps and depth: in haste, for a side condition, and for the heart of a step.
HASTY, BRIEF, AMPLE = (20_000, 4), (60_000, 4), (1_200_000, 14)
_PLAIN = ("number", "constant", "sum", "product", "power", "relation", "all", "any")


class Samples:
    """Values of some atoms at which the facts hold. Floats only guide the search."""

    def __init__(self, atoms: Iterable[Node], facts: Sequence[Fact]) -> None:
        self.values: dict[Node, Floats] = {}
        self._random = np.random.default_rng(0)
        pending = [(fact, set(bases_of(fact.gap))) for fact in facts]
        alive = np.ones(SAMPLES, bool)
        with np.errstate(all="ignore"):
            for a in sorted(atoms, key=lambda a: (not type_of(a).whole, a.text != "norm", order(a))):
                ready = [fact for fact, needs in pending if a in needs and needs <= {a, *self.values}]
                alive &= self._draw(a, ready)
        self.values = {a: value[alive] for a, value in self.values.items()}
        self.count = int(alive.sum())

    def _draw(self, a: Node, facts: list[Fact]) -> Floats:
        spend(150 + 150 * len(facts))
        low, high = np.full(SAMPLES, -np.inf), np.full(SAMPLES, np.inf)
        for fact in facts:
            self.values[a] = np.array([[1.0], [2.0], [4.0]])
            one, two, four = self.of(fact.gap) + np.zeros((3, SAMPLES))
            slope = two - one
            straight = np.abs(four - two - 2 * slope) < 1e-9 * np.abs(slope)
            root = 1 - one / slope
            low = np.where(straight & ((slope > 0) | (fact.sign == "==")), np.maximum(low, root), low)
            high = np.where(straight & ((slope < 0) | (fact.sign == "==")), np.minimum(high, root), high)
        shape = TRIES, SAMPLES
        size, share = np.exp(self._random.normal(0, 1.1, shape)), self._random.beta(0.7, 0.7, shape)
        free = size * self._random.choice([-1, 1], shape)
        if whole := type_of(a).whole:
            low, high, size = np.ceil(low - 1e-9), np.floor(high + 1e-9), 3 * size - 0.5
        draws = np.where(
            np.isinf(high), low + size, np.where(np.isinf(low), high - size, low + share * (high - low))
        )
        draws = np.where(np.isinf(low) & np.isinf(high), free, draws)
        self.values[a] = draws = np.round(draws) if whole else draws
        good = np.isfinite(draws)
        for fact in facts:
            gap = self.of(fact.gap)
            good &= np.abs(gap) < 1e-9 if fact.sign == "==" else gap > (0 if fact.sign == ">" else -1e-12)
        self.values[a] = draws[good.argmax(axis=0), np.arange(SAMPLES)]
        return good.any(axis=0)

    def of(self, p: Polynomial) -> Floats:
        return sum((float(c) * self.product(m) for m, c in p.items()), 0.0)

    def product(self, m: Monomial) -> Floats:
        spend(3 + 4 * len(m))
        value = 1.0
        for a, e in sorted(m, key=lambda pair: order(pair[0])):
            value = value * self._atom(a) ** float(e)
        return value

    def _atom(self, a: Node) -> Floats:
        if not is_computed(a):
            return self.values[a]
        args = [np.asarray(self.of(normal(arg)), float) for arg in a.args]
        if a.kind == "call":
            return on_floats(a.text, *np.broadcast_arrays(*args))
        return np.pi if a.kind == "constant" else args[0] if a.kind == "sum" else args[0] ** args[1]


def _is_explicit(node: Node) -> bool:
    """Whether the body of a binder is a formula in its variable."""
    x = node.args[0].text
    return all(
        t.kind in _PLAIN or t.kind == "variable" or is_call(t, *FUNCTIONS)
        for t in node.args[2].walk()
        if x in t.free
    )


def _abstracted(node: Node, names: dict[Node, Node]) -> Node:
    """The formula with a variable for each term that the scalar prover does not know."""
    if (is_binder(node, "integral") or (is_binder(node, "sum") and not is_linear_sum(node))) and _is_explicit(
        node
    ):
        x, over, body = node.args
        inner = names | {x: variable(f"x{len(list(node.walk()))}", x.declared)}
        args = (
            inner[x],
            replace(over, args=tuple(_abstracted(end, inner) for end in over.args)),
            _abstracted(body, inner),
        )
        names |= {term: name for term, name in inner.items() if term != x}
        return replace(node, args=args)
    if node.kind in _PLAIN or is_call(node, *FUNCTIONS):
        return replace(node, args=tuple(_abstracted(arg, names) for arg in node.args))
    return names.setdefault(node, variable(f"v{len(names)}", INTEGER if type_of(node).whole else NUMBER))


def by_lemma(
    scope: Scope, claim: Node, conditions: Sequence[Node], effort: int, using: Iterable[Proof | None] = ()
) -> Proof | None:
    """The claim by the scalar prover, from conditions that the scope can prove."""
    if found := _lemma(scope, claim, conditions, effort):
        return scope.derive(combining.scalar, *found, using=using)
    return None


def _lemma(scope: Scope, claim: Node, conditions: Sequence[Node], effort: int) -> tuple[Any, ...] | None:
    names: dict[Node, Node] = {}
    lemma = Assertion(_abstracted(claim, names), tuple(_abstracted(c, names) for c in conditions))
    if len(names) > MOST_VARIABLES:
        return None
    proofs = scope.inquiry.lemma(
        lemma, *(HASTY if not scope.inquiry.thorough else BRIEF if effort <= SIDE else AMPLE)
    )
    return None if proofs is None else (lemma, tuple((x, term) for term, x in names.items()), proofs)


def squares_of_norms(scope: Scope, atoms: Iterable[Node]) -> Iterator[Fact]:
    """The normal form takes these for granted, but a norm that is taken as a number needs them spelt out."""
    for a in sorted(atoms, key=order):
        if (root := radicand(a)) and (proof := scope.combine(equal(raised(a, TWO), tree(root[1])))):
            yield Fact(proof, added([({frozenset([(a, 2)]): fmpq(1)}, 1), (root[1], -1)]), "==")


def _is_plain_to_see(fact: Node) -> bool:
    """The sign of a power, a root or an exponential of numbers, which the scalar prover finds by itself."""
    terms = [side for side in fact.args if side != ZERO]
    computed = len(terms) == 1 and (terms[0].kind == "power" or is_call(terms[0], "sqrt", "exp"))
    return computed and not is_call(terms[0].args[0], "norm") and fact.signs[0] in (">", ">=")


def by_numbers(scope: Scope, claim: Node, facts: Sequence[Fact], effort: int) -> Proof | None:
    """A claim about atoms, from the facts about the same atoms, or else from their neighbours too."""
    reach = {b for term in _leaves(claim) for b in bases_of(normal(term))}
    facts = [fact for fact in facts if not _is_plain_to_see(fact.proof.claim)]
    present = reach.union(*[atoms_of(fact.gap) for fact in facts if len(fact.gap) > 1])
    norms = [
        a for a in present if is_call(a, "norm") and present.issuperset(atoms_of(normal(raised(a, TWO))))
    ]
    needs = [(fact, set(bases_of(fact.gap))) for fact in (*facts, *squares_of_norms(scope, norms))]
    tiers = [[fact for fact, own in needs if own <= reach]]
    for _ in range(2):
        reach = reach.union(*[own for _, own in needs if own & reach])
        tiers.append([fact for fact, own in needs if own <= reach])
    tiers = [
        sorted(tier, key=lambda fact: len(fact.gap))[:MOST_CONDITIONS]
        for tier in tiers
        if len(tier) <= 2 * MOST_CONDITIONS
    ]
    tiers = [tier for i, tier in enumerate(tiers) if tier not in tiers[:i]]
    for level in dict.fromkeys([SIDE, max(effort, SIDE)]):
        for tier in tiers:
            conditions = [relation(tree(fact.gap), fact.sign, ZERO) for fact in tier]
            if found := _lemma(scope, claim, conditions, level):
                using = [scope.restate(fact.proof, c) for fact, c in zip(tier, conditions, strict=True)]
                return scope.derive(combining.scalar, *found, using=using)
    return None


def _leaves(claim: Node) -> list[Node]:
    names: dict[Node, Node] = {}
    _abstracted(claim, names)
    return list(names)


def is_light(a: Node) -> bool:
    """Whether an atom is the kind of number that serves as a coefficient."""
    if is_computed(a):
        return all(is_light(b) for arg in a.args for b in atoms_of(normal(arg)))
    return a.kind in ("variable", "indexed") or is_call(
        a, "entry", "norm", "size", "norm1", "norminf", "weighted", "eigmax", "eigmin", "spectral"
    )
