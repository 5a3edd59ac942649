"""Cancel the negative summands of a goal one by one, each with a multiple of a hypothesis."""

from collections.abc import Iterator

from verify.prover.kernel.domains import evident
from verify.prover.kernel.goals import Goal, conditions
from verify.prover.kernel.polynomials import expanded
from verify.prover.kernel.rules import Between
from verify.prover.kernel.terms import Term, add, factors, summands
from verify.prover.search.plans import Move, chain
from verify.prover.search.sampling import plausible

MOST_STEPS, MOST_TRIALS, MOST_SUMMANDS = 6, 40, 8


def cancellations(goal: Goal) -> Iterator[Move]:
    domain = goal.domain
    facts = [expanded(fact.term) for fact in domain.facts if len(summands(expanded(fact.term))) > 1]
    if not any(len(fact.variables) > 1 for fact in facts) or len(summands(goal.term)) > MOST_SUMMANDS:
        return
    seen = {goal.term}

    def successors(term: Term) -> Iterator[Term]:
        for own, coefficient in summands(term):
            if evident(own * coefficient, False, domain):
                continue
            for fact in facts:
                for part, weight in summands(fact):
                    ratio = own * coefficient / (part * weight)
                    if not _shares(own, part) or not evident(ratio, False, domain):
                        continue
                    if all(evident(*need, domain) for need in conditions(ratio)):
                        yield term - add((ratio * p, w) for p, w in summands(fact))

    def path(term: Term, steps: int) -> list[Term] | None:
        options = [t for t in dict.fromkeys(successors(term)) if t not in seen] if steps else []
        options = sorted(
            (t for t in options if plausible(t, goal.strict, domain)),
            key=lambda t: (len(summands(t)), t.size),
        )
        for option in options:
            if evident(option, goal.strict, domain):
                return [option]
        for option in options:
            if len(seen) < MOST_TRIALS and option not in seen:
                seen.add(option)
                if (rest := path(option, steps - 1)) is not None:
                    return [option, *rest]
        return None

    if middles := path(goal.term, MOST_STEPS):
        yield chain(*map(Between, middles))


def _shares(summand: Term, part: Term) -> bool:
    """Whether the part is a number, or has a factor in common with the summand."""
    return not part.variables or not dict(factors(summand)[1]).keys().isdisjoint(dict(factors(part)[1]))
