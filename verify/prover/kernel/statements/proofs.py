"""Proofs, and their checker. It knows nothing of how a proof was found."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from verify.formula.operations import is_random, type_of
from verify.formula.tree import INTEGER, TRUE, Assertion, Node, conjuncts
from verify.prover.kernel.checker import Proofs, check_claim
from verify.prover.kernel.goals import require
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.statements.definedness import conventions, guarantees, requirements
from verify.prover.kernel.statements.trees import every
from verify.prover.kernel.statements.types import dimensions, sizes, symbols, well_typed
from verify.prover.kernel.terms import Rejected
from verify.prover.work import forget, spend


class Premise(NamedTuple):
    claim: Node
    assuming: Node = TRUE  # its conjuncts may be used in the proof of the claim
    fresh: Node | None = None  # a symbol about which nothing else may be assumed
    surely: bool = False  # needed at almost all outcomes, so it may not rest on a random assumption


class Inference(NamedTuple):
    """If the premises hold and the conclusion is defined, it is true. If `whole`, it is also defined."""

    conclusion: Node
    premises: Sequence[Premise | Node] = ()
    whole: bool = False
    scalar: tuple[Problem, Proofs] | None = None  # a lemma on numbers, which the scalar checker replays
    almost: bool = False  # it may fail on a set of probability 0 that depends on its symbols


class Rule(NamedTuple):
    name: str  # as an outline prints it
    infer: Callable[..., Inference]


@dataclass(frozen=True, eq=False)
class Proof:
    claim: Node
    rule: Rule
    args: tuple[Any, ...] = ()
    parts: tuple[Proof, ...] = ()


RULES: list[Rule] = []


def rule(name: str) -> Callable[[Callable[..., Inference]], Rule]:
    def register(infer: Callable[..., Inference]) -> Rule:
        RULES.append(Rule(name, infer))
        return RULES[-1]

    return register


@rule("an assumption")
def assumed(formula: Node) -> Inference:
    return Inference(formula, whole=True)


def step(used: Rule, args: tuple[Any, ...]) -> tuple[Inference, list[Premise]]:
    """A rule's conclusion and all that it needs, definedness included. The arguments are not trusted."""
    spend(40)
    try:
        require(all(map(well_typed, _trees(args))))
        inference = used.infer(*args)
        premises = [Premise(p) if isinstance(p, Node) else p for p in inference.premises]
        formulas = [inference.conclusion, *[f for p in premises for f in (p.claim, p.assuming)]]
        require(all(well_typed(f) and type_of(f).kind == "truth" for f in formulas))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise Rejected("the rule does not take such arguments") from error
    if not inference.whole:
        known = {f for p in premises if p.assuming == TRUE and not p.fresh for f in guarantees(p.claim)}
        premises += [Premise(f) for f in requirements(inference.conclusion) if f not in known]
    return inference, premises


def _trees(args: Any) -> list[Node]:
    if type(args) is tuple:
        return [node for arg in args for node in _trees(arg)]
    return [args] if isinstance(args, Node) else []


def goal_of(assertion: Assertion) -> Node:
    return every(*requirements(assertion.claim), assertion.claim)


def granted(assertion: Assertion) -> list[Node]:
    """What a proof may assume: the conditions, and what the language grants."""
    stated = [part for condition in assertion.conditions for part in conjuncts(condition)]
    return [*stated, *[f for formula in (assertion.claim, *stated) for f in conventions(formula)]]


def check(assertion: Assertion, proof: Proof) -> frozenset[Node]:
    """Raises Rejected unless the assertion is true. Returns what the proof uses of `granted`."""
    forget()
    given, names = set(granted(assertion)), set(assertion.symbols)
    require(not any(name.startswith("#") for name in names))
    spaces = sizes(every(assertion.claim, *assertion.conditions))  # any other dimension might be below 1
    done: dict[Proof, frozenset[Node] | None] = {}
    lemmas: dict[Problem, Proofs] = {}

    def visit(claim: Node, part: Proof) -> frozenset[Node]:
        """The assumptions that a proof leaves open."""
        require(type(part) is Proof and part.claim == claim)
        if part not in done:
            done[part] = None  # so that no proof rests on itself
            require(any(part.rule is known for known in RULES))
            inference, premises = step(part.rule, part.args)
            require(inference.conclusion == claim and len(premises) == len(part.parts))
            require(dimensions(claim) <= names and sizes(claim) <= spaces)
            # Null sets may be joined only countably often.
            varying = [s for s in symbols(claim) if s.text not in names] if inference.almost else []
            require(all(s.declared == INTEGER for s in varying))
            lemmas.update([inference.scalar] if inference.scalar else [])
            needed = {claim} if part.rule is assumed else set()
            for premise, below in zip(premises, part.parts, strict=True):
                rest = visit(premise.claim, below).difference(conjuncts(premise.assuming))
                if x := premise.fresh:
                    require(x.kind == "variable" and x.text not in names and not x.text.startswith("#"))
                    require(all(x.text not in formula.free for formula in (claim, *rest)))
                require(not premise.surely or all(f in given or not is_random(f) for f in rest))
                needed |= rest
            done[part] = frozenset(needed)
        if (result := done[part]) is None:
            raise Rejected("the proof is circular")
        return result

    used = visit(goal_of(assertion), proof)
    require(used <= given)
    for problem, proofs in lemmas.items():
        check_claim(problem, proofs)
    return used
