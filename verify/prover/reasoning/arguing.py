"""From an assertion to a proof that the kernel has replayed, or to the step at which the search stopped."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from verify.errors import VerifyError
from verify.formula.operations import type_of
from verify.formula.tree import Assertion, Node, conjuncts
from verify.prover.kernel.statements.definedness import conventions, has_value, requirements
from verify.prover.kernel.statements.logic import joined, pieces
from verify.prover.kernel.statements.proofs import Proof, check, goal_of, granted
from verify.prover.kernel.terms import Rejected, Undefined
from verify.prover.reasoning.families import FAMILIES
from verify.prover.reasoning.narrowing import by_cores
from verify.prover.reasoning.outlining import outline
from verify.prover.reasoning.proving import solve
from verify.prover.reasoning.scope import DIRECT, Inquiry, Scope
from verify.prover.reasoning.showing import shown
from verify.prover.reasoning.terms import key, offset
from verify.prover.work import Exhausted, allowance, forget, out_of_time, unmetered

MOST_TACTICS = 3
# A guess that goes wrong on an odd formula means only that no proof was found.
MISFIRES: tuple[type[Exception], ...] = (
    Rejected,
    Undefined,
    VerifyError,
    RecursionError,
    ArithmeticError,
    LookupError,
    ValueError,
)


@dataclass(frozen=True)
class Argument:
    """`proved` says that the claim follows from the conditions, which may have no instance."""

    proved: bool = False
    outline: Sequence[str] = ()
    used: tuple[Node, ...] = ()  # the conditions on which the proof rests
    stuck: Node | None = None  # a step that would have served, and that the search could not make
    plausible: bool | None = None  # whether that step held on random instances, if any were found
    reason: str = ""
    exhausted: bool = False  # more steps might help


def argue(assertion: Assertion, steps: int, thorough: bool = True, narrowing: int = 0) -> Argument:
    """Works within the caller's budget too. If not `thorough`, it leaves out the dear methods.

    If it finds nothing, it spends `narrowing` more steps on the parts in which the two sides differ.
    """
    scope = _scope(assertion, thorough)
    proof, finished = None, False
    try:
        forget()
        with allowance(steps):
            with suppress(*MISFIRES):
                proof = search(assertion, scope)
            finished = True
        if narrowing and not proof:
            with allowance(narrowing), suppress(*MISFIRES):
                proof = _narrowed(assertion, scope)
        if proof:
            needed = check(assertion, proof)
            with unmetered():
                lines = ["The checker replayed a proof, which could not be written out."]
                with suppress(*MISFIRES):
                    lines = outline(proof, assertion)
                return Argument(True, lines, _sources(assertion, needed))
    except Exhausted:
        finished = False
    except (Rejected, Undefined, VerifyError, RecursionError):
        return Argument(reason="the checker did not accept the proof that was found")
    with unmetered(), suppress(*MISFIRES):
        return _obstacle(assertion, scope, finished)
    return Argument(reason="the formula is beyond the prover")


def _obstacle(assertion: Assertion, root: Scope, finished: bool) -> Argument:
    """The first thing to be shown that was not, or the step within it at which the search stopped."""
    inquiry, cause = root.inquiry, "no method applies" if finished else "the work ran out"
    wanted = [link for part in conjuncts(assertion.claim) for link in pieces(part) or [part]]
    needs = [f for f in requirements(assertion.claim) if f not in root.proved and f in root.failed]
    scope, stuck = root, next((f for f in (*needs, *wanted) if f not in root.proved), assertion.claim)
    if stuck not in needs and inquiry.thorough and not out_of_time() and not root.looks_false(stuck):
        steps = [
            (s, f)
            for s, f in inquiry.stuck
            if s.parent is root and s.names > root.names and f not in s.proved
        ]
        scope, stuck = max(steps, key=lambda step: len(step[0].assumptions), default=(scope, stuck))
    false = scope.looks_false(stuck) if inquiry.thorough and not out_of_time() else None
    reason = f"{cause}: found no proof of ${shown(stuck)}$"
    if stuck == has_value(stuck.args[0] if stuck.args else stuck):
        reason = f"{cause}: could not show that ${shown(stuck.args[0])}$ is defined"
    elif stuck in needs:
        reason += ", without which the claim is undefined"
    elif scope.assumptions:
        given = [
            f for f in scope.assumptions if not all(type_of(a).whole for a in f.args)
        ] or scope.assumptions
        reason += " from " + " and ".join(f"${shown(f)}$" for f in given)
    if false is not None:
        reason += f". That {'fails on a random instance' if false else 'held on every random instance tried'}"
    return Argument(False, (), (), stuck, None if false is None else not false, reason, not finished)


def _scope(assertion: Assertion, thorough: bool = True) -> Scope:
    inquiry = Inquiry(solve, FAMILIES, {}, thorough=thorough, conditions=assertion.conditions)
    return Scope(inquiry, frozenset(assertion.symbols))


def search(assertion: Assertion, scope: Scope | None = None) -> Proof | None:
    """A proof that has not been checked."""
    scope = scope or _scope(assertion)
    inquiry, goal = scope.inquiry, goal_of(assertion)
    for term in assertion.claim.walk():
        if term.kind == "indexed" and key(term.args[0]).free:
            inquiry.lowest[term.text] = min(inquiry.lowest.get(term.text, 0), offset(term.args[0]))
    for formula in granted(assertion):
        with suppress(Rejected):  # a condition that is beyond the prover is left out
            scope.assume(formula)
    for family in inquiry.families:
        _learn(scope, family.evident(scope))
    for effort in range(DIRECT, DIRECT + MOST_TACTICS + inquiry.thorough):
        if proof := scope.prove(goal, effort):
            return proof
        for family in inquiry.families if effort == DIRECT else ():
            _learn(scope, family.invariants(scope, assertion.claim))
    return None


def _narrowed(assertion: Assertion, scope: Scope) -> Proof | None:
    if not (proof := by_cores(scope, assertion.claim)) or proof.claim == goal_of(assertion):
        return proof
    return scope.derive(joined, goal_of(assertion), using=[proof], effort=DIRECT)


def _learn(scope: Scope, lemmas: Iterable[Proof | None]) -> None:
    with suppress(Rejected):
        for lemma in filter(None, lemmas):
            scope.learn(lemma)


def _sources(assertion: Assertion, needed: frozenset[Node]) -> tuple[Node, ...]:
    """The conditions that say, or take for granted, what a proof needs."""
    needed = needed.difference(conventions(assertion.claim))
    stated = {part for condition in assertion.conditions for part in conjuncts(condition)}
    return tuple(
        condition
        for condition in assertion.conditions
        if any(
            part in needed or (needed - stated).intersection(conventions(part))
            for part in conjuncts(condition)
        )
    )
