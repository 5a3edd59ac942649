"""A statement beyond numbers: the search for a witness and the search for a proof take turns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.instances import unstated
from verify.formula.latex.printing import latex
from verify.formula.operations import MEANS
from verify.formula.tree import TRUE, Assertion, Node
from verify.models import Findings, Search
from verify.prover.kernel.checker import check_claim
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.statements.definedness import conventions
from verify.prover.kernel.statements.proofs import granted
from verify.prover.kernel.terms import Rejected, Undefined
from verify.prover.reasoning import Argument, argue
from verify.prover.results import Result
from verify.prover.search.planner import Planner
from verify.prover.work import Exhausted, allowance, deadline, spend

# In steps. Most false statements fall to the first search, and most true ones to the first argument.
FIRST_SEARCH, FIRST_ARGUMENT, SECOND_SEARCH, SECOND_ARGUMENT = 20_000, 2_000_000, 1_500_000, 5_000_000
LAST_SEARCH = 10_000_000


def holds(assertion: Assertion) -> bool:
    """Whether a little work proves a statement about numbers. Its domain may be empty."""
    with suppress(Rejected, Undefined, VerifyError, RecursionError), allowance(300_000):
        problem = Problem.of(assertion)
        if proofs := Planner().prove_claim(problem, 6):
            check_claim(problem, proofs)
            return True
    return False


def weigh(
    assertion: Assertion, lemmas: Sequence[Node] = (), seed: int = 0, search: int = LAST_SEARCH
) -> Result:
    """`lemmas` are truths that a proof may use if it must. Works within the caller's budget."""
    turns = _Turns(assertion, seed)
    with suppress(Exhausted):
        for result in turns.answers(lemmas, search):
            return result
    return turns.undecided()


def follows(assertion: Assertion, facts: Sequence[Node]) -> Result:
    """A proof from facts that are not known to agree with each other. It never refutes."""
    with suppress(Exhausted):
        argument = _with_lemmas(assertion, facts, SECOND_ARGUMENT)
        if not argument.proved:
            return Result("undecided", reason=argument.reason)
        used = _used(argument, assertion, facts)
        if Search(replace(assertion, conditions=(*assertion.conditions, *used)), prover=holds).instance():
            return Result("proved", outline=list(argument.outline), used=used)
    return Result("undecided", reason="no instance of the conditions and those claims was found")


def taken_to_exist(assertion: Assertion, facts: Sequence[Node]) -> list[Node]:
    """A lemma supposes that what it mentions exists. These are the parts that were not shown to."""
    parts, given = unstated(assertion, facts), granted(assertion)
    if parts and all(part.text in MEANS for part in parts):
        needs = [need for fact in facts for need in conventions(fact) if need not in given]
        with suppress(Exhausted), allowance(SECOND_ARGUMENT):
            if all(
                argue(Assertion(need, tuple(given)), FIRST_ARGUMENT).proved for need in dict.fromkeys(needs)
            ):
                return []
    return parts


def _with_lemmas(assertion: Assertion, lemmas: Sequence[Node], steps: int) -> Argument:
    """A lemma about all real numbers fits everywhere and swamps the search, so those come second."""
    specific = [node for node in lemmas if node.text != "forall" or node.args[0].declared.whole]
    if 0 < len(specific) < len(lemmas) and (first := _with_lemmas(assertion, specific, steps // 3)).proved:
        return first
    return argue(replace(assertion, conditions=(*assertion.conditions, *lemmas)), steps)


def _used(argument: Argument, assertion: Assertion, facts: Sequence[Node]) -> tuple[Node, ...]:
    """A fact also serves by what the language grants for it, as that its gradient exists."""
    borrowed, used = set(argument.used).difference(granted(assertion)), []
    for node in sorted(facts, key=lambda node: node not in borrowed):
        if gives := borrowed.intersection([node, *granted(Assertion(TRUE, (node,)))]):
            borrowed -= gives
            used.append(node)
    return tuple(used)


class _Turns:
    def __init__(self, assertion: Assertion, seed: int) -> None:
        self.assertion = assertion
        self.search = Search(assertion, seed=seed, prover=holds)
        self.findings: Findings | None = None
        self.argument: Argument | None = None

    def answers(self, lemmas: Sequence[Node], search: int) -> Iterator[Result]:
        yield from self.attack(FIRST_SEARCH)
        yield from self.argue(FIRST_ARGUMENT)
        if lemmas:
            yield from self.argue(SECOND_ARGUMENT, lemmas)
        yield from self.attack(min(SECOND_SEARCH, search))
        if self.argument and self.argument.exhausted:
            yield from self.argue(SECOND_ARGUMENT)
        yield from self.attack(search)

    def attack(self, steps: int) -> list[Result]:
        self.findings = found = self.search.run(steps, deadline())
        if witness := found.witness:
            lines = list(witness.lines)
            if witness.sides:
                lines.append("the left side is {}, and the right side is {}".format(*witness.sides))
            if witness.link and witness.link != self.assertion.claim:
                lines.append(f"the false link is ${latex(witness.link)}$")
            return [Result("refuted", witness.values, witness.sides, lines)]
        if (gap := found.undefined) and steps > FIRST_SEARCH:
            part = latex(gap.part) if gap.part else "the claim"
            reason = f"${part}$ is undefined at {'; '.join(gap.lines)}"
            return [Result("undecided", reason=reason, undefined_at=gap.values)]
        spend(steps)
        return []

    def argue(self, steps: int, lemmas: Sequence[Node] = ()) -> list[Result]:
        argument = _with_lemmas(self.assertion, lemmas, steps)
        self.argument = self.argument if lemmas and not argument.proved else argument
        if not argument.proved or not self.search.instance(deadline=deadline()):
            return []
        used, lines = _used(argument, self.assertion, lemmas), list(argument.outline)
        return [Result("proved", outline=lines, explain=lambda: lines, used=used)]

    def undecided(self) -> Result:
        argument, found = self.argument, self.findings
        reason = argument.reason if argument else "the work ran out before a proof was found"
        if argument and argument.proved:
            reason = (
                "it follows from its conditions, but no instance of them was found, and there may be none"
            )
        if found and found.checked:
            return Result("undecided", reason=reason, searched=found.summary)
        return Result("undecided", reason=f"{reason.rstrip('.')}. {found.summary}" if found else reason)
