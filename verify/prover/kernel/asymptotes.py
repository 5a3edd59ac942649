"""Refutation in the limit, for claims that fail whatever their constant is but at no one point for all."""

from verify.formula.tree import Node, conjuncts
from verify.prover.kernel.algebra import normal
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.logic import spread
from verify.prover.kernel.meaning import Translator
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.series import Expander
from verify.prover.kernel.terms import BOUND, Rejected, Term
from verify.prover.kernel.validity import require_real


def fails_in_the_limit(problem: Problem, x: str, end: Term | None, side: int, parameters: Domain) -> bool:
    """Whether, for all parameters, each x close enough to the end is in the domain and breaks the claim."""
    translator = Translator(problem.fixed)
    given, claimed = (conjuncts(spread(f)) for f in (Node("all", args=problem.hypotheses), problem.claim))
    if any(link.kind == "any" or "indicator" in [n.text for n in link.walk()] for link in given + claimed):
        return False
    try:  # every p*log(p) is read with p > 0, which then is one of the conditions
        hypotheses, claims = (
            [f for p in links for f in translator.comparison(p).facts()] for links in (given, claimed)
        )
        if end is not None:
            require_real(end)
    except Rejected:
        return False
    if (
        side not in (1, -1)
        or x in parameters.variables
        or not set(problem.variables) <= {x, *parameters.variables}
    ):
        return False
    if (
        translator.auxiliaries
        or any(c.given for c in translator.conditions if BOUND.name in c.fact.term.variables)
        or problem.integers - {x}
        or (problem.integers and end is not None)
    ):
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

    conditions = [condition.fact for condition in translator.conditions]
    return all(map(eventually, conditions + hypotheses)) and any(eventually(c.opposite()) for c in claims)
