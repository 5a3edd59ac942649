"""Moves that work on the domain: its equations, constraints, integers and faces."""

from collections.abc import Iterator

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import exact
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Between, Branch, Cases, Contradict, Forget, Split
from verify.prover.kernel.terms import (
    ONE,
    ZERO,
    factors,
    lift,
    linear,
    subterms,
    summands,
    variable,
)
from verify.prover.search.calculus import at_roots
from verify.prover.search.plans import Move
from verify.prover.search.sampling import guess_sign, has_samples, plausible
from verify.prover.search.solving import simplest, solved


def _ties(goal: Goal) -> list[Fact]:
    return [fact for fact in goal.domain.facts if len(fact.term.variables) > 1]


def equations(goal: Goal) -> Iterator[Move]:
    for fact in goal.domain.facts:
        if Fact(-fact.term, False) in goal.domain.facts:
            bounds = [
                (x, b) for x in sorted(fact.term.variables) for b in goal.domain.bounds(x) if b.fact == fact
            ]
            bounds.sort(key=lambda pair: (pair[0] in goal.domain.integers, -len(pair[0])))
            for x, bound in bounds:
                yield Move(Split(x, bound.end))
        elif fact.strict and [power for _, power in factors(fact.term)[1]] == [2]:
            yield Move(Cases(Fact(factors(fact.term)[1][0][0], False)))


def unrelated(goal: Goal) -> Iterator[Move]:
    """Drop the facts that no chain of shared variables links to the term."""
    linked = set(goal.term.variables)
    for _ in goal.domain.facts:
        linked.update(*[f.term.variables for f in goal.domain.facts if f.term.variables & linked])
    idle = tuple(f for f in goal.domain.facts if not f.term.variables & linked)
    if idle or goal.domain.integers - linked:
        move = Forget(idle, goal.domain.integers - linked)
        if has_samples(goal):
            yield Move(move)


def emptiness(goal: Goal) -> Iterator[Move]:
    for fact in reversed(goal.domain.facts):
        if fact.term.op != "variable" and goal.term is not -fact.term:
            yield Move(Contradict(fact))


def loosenings(goal: Goal) -> Iterator[Move]:
    """Drop the constraints that are not needed, and turn the others into bounds on a variable."""
    domain = goal.domain
    hard = unsolved(domain)
    awkward = [f for f in domain.facts if f in hard or len(f.term.variables) > 1]
    loose = tuple(f for f in awkward if f in hard or not f.term.variables <= goal.term.variables)
    for facts in dict.fromkeys((tuple(awkward), loose)):
        if facts and plausible(*(rule := Forget(facts, kept=_hull(goal))).premises(goal)[0]):
            yield Move(rule, 0 if facts == loose else 1)
            return
    for fact in awkward:
        if any(node.op == "max" for node in subterms(fact.term)):
            yield Move(Branch(next(n for n in reversed(subterms(fact.term)) if n.op == "max"), True))
            return
        if fact not in hard:
            continue
        bounds = [(x, bound) for x in sorted(fact.term.variables) if (bound := solved(fact, x, domain))]
        for rank, (x, bound) in enumerate(sorted(bounds, key=lambda pair: pair[1].end.size)):
            new = Fact((variable(x) - bound.end) * bound.side, fact.strict)
            yield Move(Cases(new), min(rank, 1), (Move(Forget((fact,))), Move(Contradict(fact))))
        if not bounds:
            for base, _ in factors(fact.term)[1]:
                yield from at_roots(goal, base, 1)
                if base is not fact.term and guess_sign(base, domain) is None:
                    yield Move(Cases(Fact(base, False)), 1)


def contrapositions(goal: Goal) -> Iterator[Move]:
    """Assume that the claim fails, and refute a constraint that is harder to solve than the claim."""
    hard = unsolved(goal.domain)
    straight = [x for x in sorted(goal.term.variables) if linear(goal.term, x)]
    for fact in dict.fromkeys([*hard, *_ties(goal)]):
        bent = any(x in fact.term.variables and not linear(fact.term, x) for x in straight)
        if bent or (fact in hard and fact.term.size >= goal.term.size):
            denial = Fact(goal.term, goal.strict).opposite()
            if plausible(*Contradict(fact).premises(goal)[0].given(denial)):
                yield Move(Cases(denial), 1, (Move(Contradict(fact)),))


def integer_cases(goal: Goal) -> Iterator[Move]:
    names = goal.domain.integers
    if not names:
        return
    if plausible(*Forget((), names).premises(goal)[0]):
        yield Move(Forget((), names), 0)
    elif len(goal.term.variables) > 1 and all(p is ONE or p.name in names for p, _ in summands(goal.term)):
        # A claim about whole numbers that fails must fail by a whole step.
        yield Move(Cases(Fact(goal.term, goal.strict)), 0)
    for x in sorted(names):
        reach = goal.domain.range(variable(x))
        for side, end in ((1, reach.low), (-1, -reach.high)):
            if end.is_finite() and abs(end) < 1e30:
                yield Move(Split(x, lift(int(end.ceil().unique_fmpz()) * side)), 1)
                break
        else:
            yield Move(Split(x, ZERO), 1)


def faces(goal: Goal) -> Iterator[Move]:
    """Set apart a closed end, where a factor or a root may vanish."""
    for x in sorted(goal.term.variables):
        for bound in goal.domain.bounds(x):
            if not bound.fact.strict and (goal.strict or bound.end is ZERO):
                yield Move(Split(x, bound.end), 2)
                return


def hypotheses(goal: Goal) -> Iterator[Move]:
    """Subtract the multiple of a constraint that cancels one summand."""
    for fact in _ties(goal):
        for part, weight in summands(fact.term):
            for own, coefficient in summands(goal.term):
                ratio = own * coefficient / (part * weight)
                if part.variables and ratio.size <= own.size and evident(ratio, False, goal.domain):
                    middle = goal.term - ratio * fact.term
                    if (
                        plausible(middle, goal.strict, goal.domain)
                        and normal(middle, goal.domain).size < goal.term.size
                    ):
                        yield Move(Between(middle), 2)


def _hull(goal: Goal) -> tuple[Fact, ...]:
    """Constant bounds on the term's variables that the constraints imply."""
    facts = []
    for x in map(variable, sorted(goal.term.variables)):
        reach = goal.domain.range(x)
        for side, end in ((1, reach.low), (-1, -reach.high)):
            if end.is_finite() and (end == 0 or 1e-30 < abs(end) < 1e30):
                gap = x * side - simplest(
                    exact(end) - abs(exact(end)) / 10**40, exact(end) + abs(exact(end)) / 10**40
                )
                facts += [
                    Fact(gap, s) for s in (True, False) if gap.size < 9 and evident(gap, s, goal.domain)
                ][:1]
    return tuple(f for f in facts if max(w.height_bits() for _, w in summands(f.term)) < 64)


def unsolved(domain: Domain) -> list[Fact]:
    """The facts that are not a bound on any one variable."""
    linear = [bound.fact for x in domain.variables for bound in domain.bounds(x)]
    return [fact for fact in domain.facts if fact not in linear]
