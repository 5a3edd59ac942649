"""Quantified knowledge, at the terms present."""

import itertools
from collections.abc import Iterator

from verify.formula.operations import type_of
from verify.formula.tree import Node
from verify.prover.kernel.statements import logic
from verify.prover.kernel.statements.normal import order
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import equal, inside, is_call, zero_like
from verify.prover.kernel.statements.types import fits
from verify.prover.reasoning.scope import SIDE, Known, Scope
from verify.prover.reasoning.terms import Binding, Pool, distinct, is_computed, is_value, matched, subterms
from verify.prover.work import cached

MOST_INSTANCES = 40


@cached
def _triggers(known: Known) -> list[Node]:
    """The terms whose appearance makes an instance worth having."""
    terms = [t for t in subterms(known.leaf) if t.kind in ("indexed", "apply", "call", "binder")]
    terms = [t for t in terms if not t.free.isdisjoint(known.names) and type_of(t).kind != "truth"]
    anchored = [t for t in terms if t.free.difference(known.names) and not is_computed(t)]
    return anchored or terms


def bindings(scope: Scope, known: Known, pool: Pool) -> list[Binding]:
    partial: list[Binding] = []
    for trigger in _triggers(known):
        for term in pool:
            if (term.kind, term.text) == (trigger.kind, trigger.text):
                found = matched(trigger, term, known.names, {})
                if found and found not in partial:
                    partial.append(found)
    complete = [found for found in partial if len(found) == len(known.variables)]
    if complete and len(known.variables) == 1:
        return complete[:MOST_INSTANCES]
    if not partial and any(x.declared.whole for x in known.variables):
        return []
    choices = []
    for x, over in zip(known.variables, known.sets, strict=True):
        values = distinct(found[x.text] for found in partial if x.text in found)
        named = over.kind in ("variable", "indexed")
        choices.append(
            distinct([*values, *_candidates(scope, x, over, known, pool)]) if named or not values else values
        )
    mixed = (dict(zip(known.names, values, strict=True)) for values in itertools.product(*choices))
    return [*complete, *[b for b in itertools.islice(mixed, MOST_INSTANCES) if b not in complete]]


def _candidates(scope: Scope, x: Node, over: Node, known: Known, pool: Pool) -> list[Node]:
    """For a variable that no term pins down: the named things in its set."""
    named = [t for t in pool if t.kind in ("variable", "indexed") or is_call(t, "project")]
    named = [t for t in named if fits(type_of(t), x.declared) and t not in over.args]
    if not over.free.isdisjoint(known.names):
        return named[:6]
    others = [t for t in stated_members(scope, over) if t.kind not in ("variable", "indexed")]
    return [t for t in (*named, *others) if scope.prove(inside(t, over))][:6]


def stated_members(scope: Scope, within: Node) -> list[Node]:
    leaves = [known.leaf for known in scope.known if not known.variables]
    return [leaf.args[0] for leaf in leaves if is_call(leaf, "member") and leaf.args[1] == within]


def some_binding(scope: Scope, known: Known) -> Binding | None:
    """Any values at which a formula may be taken."""
    found = {}
    for x, over in zip(known.variables, known.sets, strict=True):
        named = stated_members(scope, over) if over.kind == "variable" else [zero_like(x)]
        if not (values := over.args[:1] if is_call(over, "range") else named):
            return None
        found[x.text] = values[0]
    return found


def _completed(known: Known, found: Binding | None) -> Binding | None:
    """With some value for each variable that the formula does not depend on."""
    idle = [
        (x, over)
        for x, over in zip(known.variables, known.sets, strict=True)
        if x.text not in known.leaf.free
    ]
    values = {x.text: over.args[0] if is_call(over, "range") else zero_like(x) for x, over in idle}
    return None if found is None else values | found


def lookup(scope: Scope, claim: Node) -> Proof | None:
    """The claim as an instance of something known."""
    for known in scope.known:
        leaf = known.leaf
        if (leaf.kind, leaf.text, leaf.signs) == (claim.kind, claim.text, claim.signs):
            found = _completed(known, matched(leaf, claim, known.names, {}))
            if (
                found is not None
                and len(found) == len(known.variables)
                and (proof := bridged(scope, scope.instance(known, found), claim))
            ):
                return proof
    return None


def properties(scope: Scope, subject: Node, *names: str) -> Iterator[Proof]:
    """What is known of a function or a variable: proofs of calls such as smooth(subject, L)."""
    for known in scope.known:
        if is_call(known.leaf, *names):
            found = _completed(known, matched(known.leaf.args[0], subject, known.names, {}))
            if (
                found is not None
                and len(found) == len(known.variables)
                and (proof := scope.instance(known, found))
            ):
                claim = Node("call", proof.claim.text, (subject, *proof.claim.args[1:]))
                if proof := bridged(scope, proof, claim):
                    scope.proved[claim] = proof
                    yield proof


def said(scope: Scope, subject: Node, *names: str) -> list[Proof]:
    """`properties`, remembered."""
    return scope.remembered(("said", subject, names), lambda: list(properties(scope, subject, *names))) or []


def bridged(scope: Scope, proof: Proof | None, claim: Node) -> Proof | None:
    """The claim from a formula that differs from it only in how some terms are written."""
    if proof is None or proof.claim == claim:
        return proof
    equations = [scope.prove(equal(*pair), SIDE) for pair in dict.fromkeys(_differences(proof.claim, claim))]
    stated = tuple(equation.claim for equation in equations if equation)
    return scope.derive(logic.rewritten, claim, proof.claim, stated, using=[proof, *equations])


def _differences(one: Node, other: Node) -> Iterator[tuple[Node, Node]]:
    if one == other:
        return
    if is_value(one) and is_value(other):
        larger, smaller = sorted([one, other], key=order, reverse=True)
        yield larger, smaller
    else:
        for a, b in zip(one.args, other.args, strict=False):
            yield from _differences(a, b)
