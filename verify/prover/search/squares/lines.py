"""The tangent-line method: bound each summand by a multiple of its share in a constraint."""

from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.functions import derivative, log, put, replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import ONE, ZERO, Term, add, factors, summands, total, variable
from verify.prover.printing import shown
from verify.prover.search.constraints import loosenings
from verify.prover.search.plans import Move
from verify.prover.search.sampling import plausible
from verify.prover.search.solving import roots


def tangent_lines(goal: Goal) -> Iterator[Move]:
    """For a sum of functions of one variable each, with equality where all the variables are equal."""
    names = sorted(goal.term.variables)
    ties = [fact.term for fact in goal.domain.facts if fact.term.variables == goal.term.variables]
    first = variable(names[0])
    own = Domain(tuple(fact for fact in goal.domain.facts if fact.term.variables == first.variables))
    for tie in ties:
        pieces, shares = _separated(goal.term), _separated(_as_sum(tie))
        diagonal = replace(tie, {variable(x): first for x in names})
        for point in roots(diagonal, names[0], own) if pieces and shares.keys() == pieces.keys() else ():
            slopes = [put(derivative(side[names[0]], names[0]), names[0], point) for side in (pieces, shares)]
            price = normal(slopes[0] / slopes[1], goal.domain)
            gaps = [pieces[x] - price * shares[x] for x in names]
            gaps = [gap - put(gap, x, point) for x, gap in zip(names, gaps, strict=True)]
            rest = normal(goal.term - total(gaps), goal.domain)
            follow = [_alone(Goal(gap, False, goal.domain)) for gap in gaps]
            if all(follow) and plausible(rest, goal.strict, goal.domain):
                parts = [(fmpq(1), tuple(int(x == y) for y in names), ONE) for x in names]
                name = f"bound each summand by its tangent at {shown(point)}"
                rule = Squares((), tuple(gaps), tuple(parts), (), goal.term - total(gaps), name)
                yield Move(rule, 0, (None, *follow))
                return


def _alone(goal: Goal) -> Move | None:
    """The step that forgets the other variables, if the goal seems to hold without them."""
    return next(loosenings(goal), None) if plausible(*goal) else None


def _as_sum(tie: Term) -> Term:
    """A constraint on a product, in logarithms."""
    parts = [part for part, _ in summands(tie) if part is not ONE]
    if len(parts) == 1 and parts[0].op == "product":
        return add((log(base), power) for base, power in factors(parts[0])[1])
    return tie


def _separated(term: Term) -> dict[str, Term]:
    """The summands in each variable; nothing if a summand has several."""
    pieces: dict[str, Term] = {}
    for part, weight in summands(term):
        if len(part.variables) > 1:
            return {}
        for x in part.variables:
            pieces[x] = pieces.get(x, ZERO) + part * weight
    return pieces
