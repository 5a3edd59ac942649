"""The rules of proof.

A rule maps a goal to premises that together imply it, or raises Rejected. Its fields come from the search
and are not trusted. Premises about where terms are defined come last.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from verify.prover.kernel.algebra import EMPTY, angles_expanded, domain_of, normal
from verify.prover.kernel.domains import Bound, Domain, Fact, evident
from verify.prover.kernel.functions import derivative, exp, log, put
from verify.prover.kernel.goals import Goal, conditions, defined, require
from verify.prover.kernel.series import Expander, limit
from verify.prover.kernel.subdivision import subdivide
from verify.prover.kernel.terms import ZERO, Rejected, Term, factors, variable
from verify.prover.work import PRECISION, cached


class Rule:
    def premises(self, goal: Goal) -> list[Goal]:
        raise Rejected


@dataclass(frozen=True)
class Evident(Rule):
    def premises(self, goal: Goal) -> list[Goal]:
        require(goal.domain == EMPTY or evident(*goal))
        return []


@dataclass(frozen=True)
class Subdivide(Rule):
    most: int
    bits: int = PRECISION

    def premises(self, goal: Goal) -> list[Goal]:
        require(subdivide(Fact(goal.term, goal.strict), goal.domain, self.most, self.bits).stuck is None)
        return []


@dataclass(frozen=True)
class Sweep(Rule):
    """Subdivision of a bounded box in several variables, many pieces at a time."""

    most: int

    def premises(self, goal: Goal) -> list[Goal]:
        from verify.prover.kernel.boxes import sweep  # NumPy is slow to import

        require(goal.term.variables and sweep(goal.term, goal.domain, self.most))
        return []


@dataclass(frozen=True)
class Expand(Rule):
    """Near the open end of x's range (infinite if None), the leading term outweighs all the others."""

    x: str
    end: Bound | None
    side: int
    length: int

    def premises(self, goal: Goal) -> list[Goal]:
        return list(self._needs(goal))

    @cached
    def _needs(self, goal: Goal) -> list[Goal]:
        x, domain = variable(self.x), goal.domain
        _require_end(goal, self.x, self.end, self.side)
        require(self.end is None or self.end.fact.strict)
        t = domain.range((x - self.end.end) * self.side if self.end else -self.side / x)
        require(t.high < 1 and (self.end or domain.range(-x * self.side).positive()))
        expander = Expander(self.x, self.end and self.end.end, self.side, domain, self.length, t.high)
        require(expander.positive(expander.expand(goal.term)))
        return [Goal(*fact, domain) for fact in dict.fromkeys(expander.needs)]


@dataclass(frozen=True)
class Simplify(Rule):
    angles: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        return [
            goal._replace(term=normal(angles_expanded(goal.term) if self.angles else goal.term, goal.domain))
        ]


@dataclass(frozen=True)
class Factor(Rule):
    """A product has the sign of its factors. Sign 0 stands for an even power of a factor of either sign."""

    signs: tuple[int, ...]

    def premises(self, goal: Goal) -> list[Goal]:
        scale, parts = factors(goal.term)
        require(len(parts) == len(self.signs))
        premises = []
        for (base, power), side in zip(parts, self.signs, strict=True):
            even, strict = power.q != 1 or power.p % 2 == 0, goal.strict and power > 0
            require(side in (1, -1) or (even and not strict))
            scale *= 1 if even else side
            if strict or not even:
                premises.append(Goal(base * side, strict, goal.domain))
        require(scale > 0)
        return premises


@dataclass(frozen=True)
class Divide(Rule):
    divisor: Term

    def premises(self, goal: Goal) -> list[Goal]:
        positive = Goal(self.divisor, True, goal.domain)
        return [goal._replace(term=goal.term / self.divisor), positive, *defined(goal, self.divisor)]


@dataclass(frozen=True)
class Between(Rule):
    """term >= middle >= 0."""

    middle: Term

    def premises(self, goal: Goal) -> list[Goal]:
        gap = Goal(goal.term - self.middle, False, goal.domain)
        return [goal._replace(term=self.middle), gap, *defined(goal, self.middle)]


@dataclass(frozen=True)
class Compare(Rule):
    """Write the term as larger - smaller, and compare their logarithms (power 0) or their powers."""

    larger: Term
    power: int

    def premises(self, goal: Goal) -> list[Goal]:
        a, b = self.larger, self.larger - goal.term
        require(self.power >= 0)
        if self.power:
            gap, signs = a**self.power - b**self.power, [Goal(a, False, goal.domain)]
        else:
            gap, signs = log(a) - log(b), [Goal(a, True, goal.domain), Goal(b, True, goal.domain)]
        return [goal._replace(term=gap), *signs, *defined(goal, a)]


@dataclass(frozen=True)
class Exponentiate(Rule):
    """Write the term as larger - smaller, and compare their exponentials."""

    larger: Term

    def premises(self, goal: Goal) -> list[Goal]:
        gap = exp(self.larger) - exp(self.larger - goal.term)
        return [goal._replace(term=gap), *defined(goal, self.larger)]


@dataclass(frozen=True)
class Cases(Rule):
    fact: Fact

    def premises(self, goal: Goal) -> list[Goal]:
        return [goal.given(self.fact), goal.given(self.fact.opposite()), *defined(goal, self.fact.term)]


@dataclass(frozen=True)
class Split(Rule):
    """x is above, below or at a point."""

    x: str
    point: Term

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.x not in self.point.variables)
        gap, at = variable(self.x) - self.point, goal.replaced({variable(self.x): self.point})
        barred = [-bound.side for bound in goal.domain.bounds(self.x) if bound.end is self.point]
        sides = [
            goal._replace(domain=EMPTY) if s in barred else goal.given(Fact(gap * s, True)) for s in (1, -1)
        ]
        return [*sides, at, *defined(goal, self.point)]


@dataclass(frozen=True)
class Branch(Rule):
    """A maximum is one of its arguments. Unless `informed`, the premises do not record which is larger."""

    node: Term
    informed: bool

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.node.op == "max")
        a, b = self.node.args
        cases = ((a, Fact(a - b, False)), (b, Fact(b - a, True)))
        premises = [goal.replaced({self.node: arg}, *[fact] * self.informed) for arg, fact in cases]
        return [*premises, *defined(goal, self.node)]


@dataclass(frozen=True)
class Contradict(Rule):
    """The other facts rule this one out, so the domain is empty."""

    fact: Fact

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.fact in goal.domain.facts)
        return Forget((self.fact,)).premises(Goal(*self.fact.opposite(), goal.domain))


@dataclass(frozen=True)
class Forget(Rule):
    """Widen the domain: drop some facts and integer variables, but keep some of their consequences."""

    facts: tuple[Fact, ...]
    integers: frozenset[str] = frozenset()
    kept: tuple[Fact, ...] = ()

    def premises(self, goal: Goal) -> list[Goal]:
        require(all(evident(*fact, goal.domain) and not conditions(fact.term) for fact in self.kept))
        kept = [*self.kept, *[fact for fact in goal.domain.facts if fact not in self.facts]]
        return [goal._replace(domain=domain_of(kept, goal.domain.integers - self.integers))]


@dataclass(frozen=True)
class Substitute(Rule):
    """A change of variable: the old x is `forward` of the new, and the new is `backward` of the old."""

    x: str
    forward: Term
    backward: Term

    def premises(self, goal: Goal) -> list[Goal]:
        x, domain = variable(self.x), goal.domain
        require(normal(put(self.forward, self.x, self.backward) - x, domain) is ZERO)
        signs = [Fact(x, strict) for strict in (True, False) if evident(self.backward, strict, domain)]
        pulled = [
            Goal(put(f.term, self.x, self.backward), f.strict, domain) for f in conditions(self.forward)
        ]
        return [goal.replaced({x: self.forward}, *signs), *pulled, *defined(goal, self.backward)]


@dataclass(frozen=True)
class Generalise(Rule):
    """Treat a subterm as a new variable, of which only some facts are known."""

    subterm: Term
    x: str
    facts: tuple[Fact, ...]

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.x not in {*goal.term.variables, *goal.domain.variables, *goal.domain.integers})
        require(self.x not in self.subterm.variables and not any(conditions(f.term) for f in self.facts))
        known = [Goal(put(f.term, self.x, self.subterm), f.strict, goal.domain) for f in self.facts]
        return [
            goal.replaced({self.subterm: variable(self.x)}, *self.facts),
            *known,
            *defined(goal, self.subterm),
        ]


@dataclass(frozen=True)
class Monotone(Rule):
    """The term grows as x moves away from one end (infinite if None), and its limit there is >= 0.

    For a strict goal either the slope is strict, if `steep`, or the limit is.
    """

    x: str
    end: Bound | None
    side: int
    steep: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        _require_end(goal, self.x, self.end, self.side)
        # Moving towards the end keeps every bound on the far side.
        far = [bound for bound in goal.domain.bounds(self.x) if bound.side != self.side]
        path, smooth = _path(goal, self.x, [*far, *filter(None, [self.end and _opened(self.end, self.x)])])
        slope = Goal(derivative(goal.term, self.x) * self.side, goal.strict and self.steep, path)
        return [
            slope,
            *_at_end(goal, self.x, self.end, self.side, far, goal.strict and not self.steep),
            *smooth,
        ]


@dataclass(frozen=True)
class Concave(Rule):
    """A term that is concave in x is no lower than at both ends of a finite range."""

    x: str
    low: Bound
    high: Bound
    steep: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        ends = []
        for end, side, other in ((self.low, 1, self.high), (self.high, -1, self.low)):
            _require_end(goal, self.x, end, side)
            ends += _at_end(goal, self.x, end, side, [other], goal.strict and not self.steep)
        path, smooth = _path(goal, self.x, [_opened(self.low, self.x), _opened(self.high, self.x)])
        return [
            Goal(-derivative(derivative(goal.term, self.x), self.x), goal.strict and self.steep, path),
            *ends,
            *smooth,
        ]


def _require_end(goal: Goal, x: str, end: Bound | None, side: int) -> None:
    require(side in (1, -1) and (end is None or (end in goal.domain.bounds(x) and end.side == side)))


def _opened(bound: Bound, x: str) -> Bound:
    return bound._replace(fact=Fact((variable(x) - bound.end) * bound.side, True))


def _without(goal: Goal, x: str, facts: Iterable[Fact]) -> Domain:
    others = [fact for fact in goal.domain.facts if x not in fact.term.variables]
    return domain_of([*others, *facts], goal.domain.integers - {x})


def _path(goal: Goal, x: str, bounds: list[Bound]) -> tuple[Domain, list[Goal]]:
    """The points passed as x alone moves within the bounds, and premises that make the term smooth there."""
    path = _without(goal, x, [bound.fact for bound in bounds])
    return path, [Goal(*fact, path) for fact in conditions(goal.term, x)]


def _at_end(goal: Goal, x: str, end: Bound | None, side: int, far: list[Bound], strict: bool) -> list[Goal]:
    """Premises for the limit at an end, and for the end itself if the domain includes it."""
    domain = _without(goal, x, [Fact((bound.end - end.end) * side, True) for bound in far] if end else [])
    face = [goal.replaced({variable(x): end.end})] if end and not end.fact.strict else []
    if domain == EMPTY:
        return face
    height, infinite, needs = limit(goal.term, x, end and end.end, side, domain)
    return [
        Goal(height, strict or infinite, domain),
        *face,
        *[Goal(*f, domain) for f in dict.fromkeys(needs)],
    ]
