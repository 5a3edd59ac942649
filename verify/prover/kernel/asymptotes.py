"""Refutation in the limit, for claims that fail whatever their constant is but at no one point for all."""

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.meaning import Reading
from verify.prover.kernel.problems import Problem, facts_of
from verify.prover.kernel.series import Expander
from verify.prover.kernel.terms import Rejected, Term


def fails_in_the_limit(problem: Problem, x: str, end: Term | None, side: int, parameters: Domain) -> bool:
    """Whether, for all parameters, each x close enough to the end is in the domain and breaks the claim."""
    reading = Reading()
    try:
        hypotheses = [fact for h in problem.hypotheses for fact in facts_of(reading.comparisons(h))]
        claims = facts_of(reading.comparisons(problem.claim))
    except Rejected:
        return False
    if reading.floors or problem.integers - {x} or (problem.integers and end is not None):
        return False

    def eventually(fact: Fact) -> bool:
        for length in (2, 5):
            expander = Expander(x, end, side, parameters, length)
            try:
                series = expander.expand(normal(fact.term, parameters) if length > 2 else fact.term)
            except Rejected:
                continue
            if series.terms or not series.rest:
                lead = Fact(series.terms[0][1], True) if series.terms else Fact(fact.term * 0, fact.strict)
                lead = fact if x not in fact.term.variables else lead
                return all(evident(*need, parameters) for need in (lead, *expander.needs))
        return False

    conditions = [condition.fact for condition in reading.conditions]
    return all(map(eventually, conditions + hypotheses)) and any(eventually(c.opposite()) for c in claims)
