"""What is known at one place in a proof, and the means to take a step there."""

from __future__ import annotations

import itertools
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from verify.errors import VerifyError
from verify.formula.operations import is_random, type_of
from verify.formula.tree import TRUE, Assertion, Node, binder, conjuncts, fresh, substituted
from verify.models import looks_false
from verify.prover.kernel.checker import Proofs
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.statements import combining, logic
from verify.prover.kernel.statements.definedness import guarantees
from verify.prover.kernel.statements.normal import Polynomial, normal
from verify.prover.kernel.statements.proofs import Proof, Rule, assumed, step
from verify.prover.kernel.statements.trees import ONE, inside, is_binder, is_infinite, is_number
from verify.prover.kernel.terms import Rejected, Undefined
from verify.prover.reasoning.terms import Binding
from verify.prover.search.planner import Planner
from verify.prover.work import allowance, spend

if TYPE_CHECKING:
    from verify.prover.reasoning.family import Family

# How hard a claim is tried: from plain assumptions; with instances and signs; by one combination of all the
# facts that apply. Each further unit allows one more tactic, such as an induction or a split into cases.
EVIDENT, SIDE, DIRECT = 0, 1, 2
T = TypeVar("T")
DEEPEST_SIDE = 12
GLANCE = 8_000  # steps


class Fact(NamedTuple):
    """A comparison of numbers as `gap >= 0`, `gap > 0` or `gap == 0`."""

    proof: Proof
    gap: Polynomial
    sign: str


def sign_of(comparison: Node) -> str:
    return {"<": ">", "<=": ">="}.get(comparison.signs[0], comparison.signs[0])


def is_comparison(formula: Node) -> bool:
    if formula.kind != "relation" or formula.signs not in (("<",), ("<=",), (">",), (">=",), ("==",)):
        return False
    return is_number(formula.args[0]) and not any(map(is_infinite, formula.args))


def fact_of(proof: Proof | None) -> Fact | None:
    if proof is None or not is_comparison(proof.claim):
        return None
    try:
        return Fact(proof, normal(combining.gap(proof.claim)), sign_of(proof.claim))
    except Rejected:
        return None


@dataclass(frozen=True, eq=False)
class Known:
    """A part of a proved formula, below its quantifiers and conditions.

    The path leads from the source to the leaf: a variable to give a value to, the number of a piece, or None
    for a condition to meet.
    """

    source: Proof
    leaf: Node
    path: tuple[str | int | None, ...] = ()
    variables: tuple[Node, ...] = ()
    sets: tuple[Node, ...] = ()

    @cached_property
    def names(self) -> dict[str, Node]:
        return {x.text: x for x in self.variables}

    @cached_property
    def symbols(self) -> frozenset[str]:
        return self.leaf.free.difference(self.names)


def _leaves(known: Known) -> Iterator[Known]:
    leaf, path = known.leaf, known.path
    if is_binder(leaf, "forall"):
        x, over, body = leaf.args
        if x.text not in known.names:
            yield from _leaves(
                Known(known.source, body, (*path, x.text), (*known.variables, x), (*known.sets, over))
            )
    elif leaf.kind == "implies":
        yield from _leaves(replace(known, leaf=leaf.args[1], path=(*path, None)))
    else:
        pieces = logic.pieces(leaf)
        if pieces is None or leaf.kind == "call":
            yield known
        for number, piece in enumerate(pieces or ()):
            yield from _leaves(replace(known, leaf=piece, path=(*path, number)))


@dataclass
class Inquiry:
    """What all the scopes of one search share."""

    solve: Callable[[Scope, Node, int], Proof | None]
    families: Sequence[Family]
    lowest: dict[str, int]  # how far back a recursion is unfolded: 0 for x_t, and -1 for x_{t-1}
    planner: Planner = field(default_factory=Planner)
    lemmas: dict[Assertion, tuple[int, Proofs | None]] = field(default_factory=dict)
    stuck: list[tuple[Scope, Node]] = field(default_factory=list)
    thorough: bool = True
    nesting: int = 0  # of side conditions
    conditions: tuple[Node, ...] = ()
    glances: dict[Assertion, bool | None] = field(default_factory=dict)
    busy: set[str] = field(default_factory=set)  # the tactics under way that must not call on themselves

    def lemma(self, lemma: Assertion, steps: int, depth: int) -> Proofs | None:
        """Ask the scalar prover, unless it has already had as many steps."""
        tried, proofs = self.lemmas.get(lemma, (0, None))
        if proofs is None and tried < steps:
            with suppress(Rejected, Undefined, VerifyError), allowance(steps):
                spend(300)
                proofs = self.planner.prove_claim(Problem.of(lemma), depth)
            self.lemmas[lemma] = steps, proofs
        return proofs

    @contextmanager
    def during(self, tactic: str) -> Iterator[None]:
        self.busy.add(tactic)
        try:
            yield
        finally:
            self.busy.discard(tactic)


class Scope:
    def __init__(self, inquiry: Inquiry, names: frozenset[str], parent: Scope | None = None) -> None:
        self.inquiry, self.names, self.parent = inquiry, names, parent
        self.assumption = TRUE
        self.depth: int = parent.depth + 1 if parent else 0
        self.proved: ChainMap[Node, Proof] = parent.proved.new_child() if parent else ChainMap()
        self.known: list[Known] = list(parent.known) if parent else []
        self.plain: list[Fact] = list(parent.plain) if parent else []  # comparisons with no quantifier
        self.failed: dict[Node, int] = {}
        self.memory: dict[Any, Any] = {}  # results that hold as long as nothing is learnt
        self._children: dict[tuple[Node, Node | None], Scope] = {}

    def assume(self, formula: Node) -> None:
        for part in conjuncts(formula):
            self.learn(Proof(part, assumed, (part,)))

    def learn(self, proof: Proof, implicit: bool = True) -> None:
        """Keep a formula for later steps, and with it what its being defined implies."""
        self.proved[proof.claim] = proof
        self.failed, self.memory, self._children = {}, {}, {}
        for known in _leaves(Known(proof, proof.claim)):
            spend(10)
            if all(isinstance(turn, int) for turn in known.path) and (ground := self.instance(known, {})):
                known = Known(ground, ground.claim)
                self.proved[ground.claim] = ground
                self._keep(ground)
            self.known.append(known)
        for part in guarantees(proof.claim) if implicit else ():
            if part not in self.proved:
                self.learn(Proof(part, logic.extracted, (proof.claim, part), (proof,)), False)

    def _keep(self, proof: Proof) -> None:
        if fact := fact_of(proof):
            self.plain.append(fact)
            if fact.sign == ">" and all(type_of(side).whole for side in proof.claim.args):
                low, high = proof.claim.args[:: 1 if proof.claim.signs == ("<",) else -1]
                if whole := fact_of(self.derive(logic.discrete, low, high, effort=EVIDENT)):
                    self.plain.append(whole)

    def assuming(self, formula: Node, new: Node | None = None) -> Scope:
        if formula == TRUE and new is None:
            return self
        if (formula, new) not in self._children:
            child = Scope(self.inquiry, self.names | formula.free | (new.free if new else set()), self)
            child.assumption = formula
            child.assume(formula)
            self._children[formula, new] = child
        return self._children[formula, new]

    @property
    def sure(self) -> Scope:
        """The scope without the assumptions that hold only at some outcomes."""
        if self.parent is None:
            return self
        outer = self.parent.sure
        kept = [part for part in conjuncts(self.assumption) if not is_random(part)]
        if outer is self.parent and len(kept) == len(conjuncts(self.assumption)):
            return self
        return outer.assuming(Node("all", args=tuple(kept)))

    def variable(self, like: Node, *formulas: Node) -> Node:
        """A new variable of the same type, and of the same name if that is free."""
        taken = self.names.union(*[formula.free for formula in formulas])
        choices = itertools.chain(
            [like.text] * (like.text[0] != "#"), "tsijkm" if like.declared.whole else "zvw"
        )
        return replace(like, text=next((x for x in choices if x not in taken), fresh("j", taken)), span=None)

    def within(self, node: Node) -> tuple[Scope, Node, Node]:
        """For a binder: the scope of a general element of its set, that element, and the body there."""
        bound, over, body = node.args
        x = self.variable(bound, node)
        return self.assuming(inside(x, over), x), x, substituted(body, {bound.text: x})

    def generalise(self, x: Node, over: Node, proof: Proof | None) -> Proof | None:
        """From a proof in the scope that `within` gives, the same for every element."""
        return proof and self.derive(
            logic.generalised, binder("forall", x, over, proof.claim), x, using=[proof]
        )

    @property
    def assumptions(self) -> list[Node]:
        """What is assumed here beyond the conditions."""
        return [*self.parent.assumptions, *conjuncts(self.assumption)] if self.parent else []

    def looks_false(self, claim: Node) -> bool | None:
        """Whether a glance at random instances finds a counterexample. None if it finds no instance."""
        assertion = Assertion(claim, (*self.inquiry.conditions, *self.assumptions))
        if assertion not in self.inquiry.glances:
            spend(2 * GLANCE)
            false = looks_false(assertion, GLANCE)
            # A glance sees only some points of a whole space, so it may be wrong about all of them.
            endless = any(
                is_binder(t, "forall", "min", "max", "sup", "inf") and not t.args[0].declared.whole
                for f in (*assertion.conditions, *[claim] * (not is_binder(claim, "forall")))
                for t in f.walk()
            )
            self.inquiry.glances[assertion] = None if false and endless else false
        return self.inquiry.glances[assertion]

    def prove(self, claim: Node, effort: int = SIDE) -> Proof | None:
        spend(3)
        if proof := self.proved.get(claim):
            return proof
        before = self.failed.get(claim, -1)
        if before >= effort:
            return None
        if effort == SIDE and self.inquiry.nesting >= DEEPEST_SIDE:  # one side condition may lead to the next
            return self.prove(claim, EVIDENT)
        self.inquiry.nesting += effort == SIDE
        self.failed[claim] = effort  # also while it is tried, so that no attempt goes in a circle
        try:
            proof = self.inquiry.solve(self, claim, effort)
        except Rejected:
            return None
        except BaseException:
            self.failed[claim] = before
            raise
        finally:
            self.inquiry.nesting -= effort == SIDE
        if proof:
            self.proved[claim] = proof
        return proof

    def derive(
        self, rule: Rule, *args: Any, using: Iterable[Proof | None] = (), effort: int = SIDE
    ) -> Proof | None:
        """Apply a rule. Premises that `using` does not supply are sought with the given effort."""
        try:
            inference, premises = step(rule, args)
        except Rejected:
            return None
        supplied, parts = {proof.claim: proof for proof in using if proof}, []
        for position, premise in enumerate(premises):
            scope = self.sure if premise.surely else self
            part = supplied.get(premise.claim) if scope is self else None
            if part is None:
                hardest = effort if position < len(inference.premises) else SIDE
                part = scope.assuming(premise.assuming, premise.fresh).prove(premise.claim, hardest)
            if part is None:
                return None
            parts.append(part)
        return Proof(inference.conclusion, rule, args, tuple(parts))

    def combine(self, claim: Node, *summands: tuple[Any, ...]) -> Proof | None:
        """Each summand is a weight and then the proofs whose gaps it multiplies."""
        if any(proof is None for summand in summands for proof in summand[1:]):
            return None
        terms = tuple((weight, tuple(proof.claim for proof in proofs)) for weight, *proofs in summands)
        return self.derive(combining.combined, claim, terms, using=[p for s in summands for p in s[1:]])

    def restate(self, proof: Proof | None, claim: Node) -> Proof | None:
        """A comparison that has the same gap."""
        return proof if proof is None or proof.claim == claim else self.combine(claim, (ONE, proof))

    def instance(self, known: Known, binding: Binding) -> Proof | None:
        slot = known, tuple(binding.get(x.text) for x in known.variables)
        return self.remembered(slot, lambda: self._follow(known, binding))

    def _follow(self, known: Known, binding: Binding) -> Proof | None:
        proof: Proof | None = known.source
        for turn in known.path:
            if proof is None:
                return None
            formula = proof.claim
            if turn is None:
                proof = self.derive(logic.detached, formula, using=[proof])
            elif isinstance(turn, str):
                effort = EVIDENT if type_of(binding[turn]).whole and formula.args[1].text == "range" else SIDE
                proof = self.derive(logic.instance, formula, binding[turn], using=[proof], effort=effort)
            else:
                pieces = logic.pieces(formula) or []
                part = pieces[turn] if turn < len(pieces) else None
                proof = Proof(part, logic.extracted, (formula, part), (proof,)) if part else None
        return proof

    def remembered(self, slot: Hashable, compute: Callable[[], T]) -> T | None:
        """`compute()`, once. While it runs, the answer is None."""
        memory = self.memory
        if slot not in memory:
            memory[slot] = None
            try:
                with suppress(Rejected):
                    memory[slot] = compute()
            except BaseException:
                del memory[slot]
                raise
        return cast("T | None", memory[slot])

    def once(self, rule: Rule, *args: Any) -> Proof | None:
        """`derive`, remembered."""
        return self.remembered((rule, args), lambda: self.derive(rule, *args))
