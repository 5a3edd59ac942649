"""From an assertion to a proof that the kernel has replayed, or to the step at which the search stopped."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.tree import Assertion, Node, conjuncts
from verify.prover.kernel.statements.definedness import conventions
from verify.prover.kernel.statements.proofs import Proof, check, goal_of, granted
from verify.prover.kernel.terms import Rejected, Undefined
from verify.prover.reasoning.families import FAMILIES
from verify.prover.reasoning.outlining import outline
from verify.prover.reasoning.proving import solve
from verify.prover.reasoning.scope import DIRECT, Inquiry, Scope
from verify.prover.reasoning.terms import key, offset
from verify.prover.work import Exhausted, allowance, forget, unmetered

MOST_TACTICS = 3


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


def argue(assertion: Assertion, steps: int, thorough: bool = True) -> Argument:
    """Works within the caller's budget too. If not `thorough`, it leaves out the dear methods."""
    inquiry = Inquiry(solve, FAMILIES, {}, thorough=thorough)
    proof, finished = None, False
    try:
        forget()
        with allowance(steps):
            with suppress(Rejected, RecursionError):
                proof = _search(assertion, inquiry)
            finished = True
        if proof:
            needed = check(assertion, proof)
            with unmetered():
                return Argument(True, outline(proof), _sources(assertion, needed))
    except Exhausted:
        finished = False
    except (Rejected, Undefined, VerifyError, RecursionError):
        return Argument(reason="the checker did not accept the proof that was found")
    cause = "no method applies" if finished else "the work ran out"
    stuck = inquiry.stuck[-1][1] if inquiry.stuck else assertion.claim
    return Argument(
        stuck=stuck, reason=f"{cause}: found no proof of ${latex(stuck)}$", exhausted=not finished
    )


def _search(assertion: Assertion, inquiry: Inquiry) -> Proof | None:
    for term in assertion.claim.walk():
        if term.kind == "indexed" and key(term.args[0]).free:
            inquiry.lowest[term.text] = min(inquiry.lowest.get(term.text, 0), offset(term.args[0]))
    scope, goal = Scope(inquiry, frozenset(assertion.symbols)), goal_of(assertion)
    for formula in granted(assertion):
        scope.assume(formula)
    for effort in range(DIRECT, DIRECT + MOST_TACTICS + inquiry.thorough):
        if proof := scope.prove(goal, effort):
            return proof
        for family in inquiry.families if effort == DIRECT else ():
            for lemma in filter(None, family.invariants(scope, assertion.claim)):
                scope.learn(lemma)
    return None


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
