"""Evidence from the prover: one formula, or the obligations of an argument for every length."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from verify import prover
from verify.claims.settings import by_effort
from verify.errors import VerifyError
from verify.verdicts import Case, Evidence, Verdict

NEXT = "_next"
ROUNDS = {"t", "T"}
COUNTERS = {"i", "j", "k", "m", "n", "N"}


def _budget() -> dict[str, Any]:
    """Steps and not seconds, so that a busy machine changes no verdict."""
    return {"timeout": None, "steps": prover.DEFAULT_STEPS * by_effort(1, 1, 10)}


@dataclass(frozen=True)
class Goal:
    claim: Any
    where: Sequence[Any] = ()
    integer: Sequence[str] = ()

    def decide(self) -> Evidence:
        answer = prover.prove(self.claim, self.where, integer=self.integer, **_budget())
        verdict = Verdict(answer.verdict)
        if verdict is Verdict.REFUTED:
            left, right = answer.sides or ("", "")
            point = {name: str(value) for name, value in (answer.witness or {}).items()}
            summary = "An exact witness was confirmed by enclosure or exact arithmetic."
            return Evidence(verdict, summary, witness=Case(point, left, "", right))
        if verdict is Verdict.PROVED:
            return Evidence(
                verdict, "The checker replayed a proof for the whole domain.", details=answer.outline
            )
        return Evidence(verdict, f"The prover stopped: {answer.reason}")

    def __str__(self) -> str:
        return str(self.claim) + (" where " + ", ".join(map(str, self.where)) if self.where else "")


def best_constant(goal: Goal, constant: str) -> Evidence:
    answer = prover.sharpen(goal.claim, constant, goal.where, integer=goal.integer, **_budget())
    certified = answer.holds_at is not None and answer.fails_at is not None
    return Evidence(Verdict.PROVED if certified else Verdict.UNDECIDED, str(answer))


def _by_induction(first: Goal, step: Goal, reachable: Goal, reading: str) -> Evidence:
    """Only a false first case refutes: a step may fail from a state that no sequence reaches."""
    base = first.decide()
    if base.verdict is Verdict.REFUTED and (found := reachable.decide()).verdict is Verdict.REFUTED:
        return Evidence(found.verdict, f"The first case is false: {first}.{reading}", witness=found.witness)
    details = [f"First case: {first}", f"Step: {step}"]
    for name, evidence in [("first case", base), ("step", step.decide())]:
        if evidence.verdict is not Verdict.PROVED:
            reason = (
                "has a counterexample, which need not refute the claim." if evidence.witness else "is open. "
            )
            summary = f"The {name} {reason}{'' if evidence.witness else evidence.summary}"
            return Evidence(Verdict.UNDECIDED, summary, tightest=evidence.witness, details=details)
    summary = f"Proved for every length: the first case and the step.{reading}"
    return Evidence(Verdict.PROVED, summary, details=details)


def _reading(constants: set[str], assumed: Sequence[str] = ()) -> str:
    """What the verdict takes for granted, and an author may not have meant."""
    parts = {"Held constant": sorted(constants), "Assumed at every index": assumed}
    return "".join(f" {heading}: {', '.join(items)}." for heading, items in parts.items() if items)


def _names(texts: Iterable[str]) -> set[str]:
    return set().union(*map(prover.variables, texts))


def induction(goal: Goal, index: str, start: int, initial: Sequence[str], step: Sequence[str]) -> Evidence:
    named = prover.variables(goal.claim)
    state = {name.removesuffix(NEXT) for name in _names(step) if name.endswith(NEXT)}
    mentioned = _names([goal.claim, *goal.where, *initial, *step])
    # A counter that is taken for a constant would turn the claim into another.
    counters = (named - state - {index}) & (ROUNDS - _names(goal.where))
    if not index:
        index = "t"
        counters = counters - {index} if index in mentioned else (named - state) & (ROUNDS | COUNTERS)
    if counters:
        name = min(counters)
        advice = f"If it is a constant, name the index and bound {name} in where"
        raise VerifyError(f'if {name} is the index, pass index="{name}". {advice}')
    constants = named - state - {index}
    if not isinstance(start, Integral):
        raise VerifyError(f"start must be an integer, not {start!r}")
    if not state or index in state:
        raise VerifyError(f"the step must relate a variable such as a to a{NEXT}; the index moves by itself")
    if stray := state - mentioned - {"e", "E"}:
        raise VerifyError(f"the step gives {min(stray)}{NEXT}, but nothing mentions {min(stray)}")
    if any(name.endswith(NEXT) for name in _names([goal.claim, *goal.where, *initial])):
        raise VerifyError(f"only the step may mention {NEXT}")
    advance = {name: name + NEXT for name in state} | {index: f"{index} + 1"}
    # A condition on some other variable speaks of this round's value, so it cannot be carried to the next.
    lasting = [text for text in goal.where if prover.variables(text) <= named | set(advance)]
    ahead = [prover.substitute(text, advance) for text in lasting if prover.variables(text) & set(advance)]
    whole = [*goal.integer, *(name + NEXT for name in state & set(goal.integer))]

    def at_start(texts: Sequence[str]) -> Goal:
        claim, *where = (prover.substitute(text, {index: f"({start})"}) for text in [goal.claim, *texts])
        return _goal(claim, where, whole)

    hypotheses = [f"{index} >= {start}", *goal.where, *ahead, goal.claim, *step]
    return _by_induction(
        first=at_start([*goal.where, *initial]),
        step=_goal(prover.substitute(goal.claim, advance), hypotheses, [*whole, index]),
        reachable=at_start([*goal.where, *initial, *step, *ahead]),
        reading=_reading(constants, [text for text in goal.where if prover.variables(text) & state]),
    )


def summation(
    term: str, relation: str, total: str, sums: Mapping[str, str], where: Sequence[str]
) -> Evidence:
    if relation not in ("<=", "<", "==", ">", ">="):
        raise VerifyError(f"{relation!r} is not one of <=, <, ==, >, >=")
    if any(prover.variables(text) & set(sums) for text in [*where, *sums.values()]):
        raise VerifyError("conditions and increments cannot mention the running sums; use induction()")
    constants = prover.variables(total) - set(sums)
    if counters := _names([term, total]) & ROUNDS - set(sums) - (_names(where) & {"T"}):
        name = min(counters)
        raise VerifyError(f'if {name} counts the rounds, add "{name}": "1" to sums. If not, rename it')
    if varying := constants & {increment.strip() for increment in sums.values()}:
        raise VerifyError(f"{min(varying)} changes each round, so the total cannot name it; use induction()")
    grown = {name: f"{name} + ({increment})" for name, increment in sums.items()}
    first = Goal(prover.substitute(f"{term} {relation} {total}", dict(sums)), where)
    gain = f"({prover.substitute(total, grown)}) - ({total})"
    signs = [fact for name, increment in sums.items() for fact in _sign(name, increment, where)]
    step = Goal(f"{prover.substitute(term, grown)} {relation} {gain}", [*where, *signs])
    return _by_induction(first, step, first, _reading(constants))


def _sign(name: str, increment: str, where: Sequence[str]) -> list[str]:
    """The strongest simple bound that a sum inherits from each of its increments."""
    for bound in (">= 1", "> 0", ">= 0", "< 0", "<= 0"):
        if Goal(f"{increment} {bound}", where).decide().verdict is Verdict.PROVED:
            return [f"{name} {bound}"]
    return []


def _goal(claim: str, where: Sequence[str], integer: Sequence[str]) -> Goal:
    present = _names([claim, *where])
    return Goal(claim, where, [name for name in dict.fromkeys(integer) if name in present])
