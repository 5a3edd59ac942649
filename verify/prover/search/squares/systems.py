"""A goal as homogeneous polynomials in coordinates of its own, and the way back to a step of proof."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from verify.prover.kernel.domains import Domain, Fact, evident, sign
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.quotients import MAX_TERMS, Quotients, raised, remainder, times
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import ONE, ZERO, Term, add, multiply, subterms
from verify.prover.search.plans import Move
from verify.prover.search.sampling import guess_sign
from verify.prover.work import cached, spend

MAX_COORDINATES = 10
Exponents = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Constraint:
    """A polynomial that is >= 0 (> 0 if strict), and a term that has its value on the domain."""

    polynomial: Polynomial
    term: Term
    strict: bool

    @property
    def degree(self) -> int:
        return int(self.polynomial.total_degree())


class Summand(NamedTuple):
    """coefficient * the product of the weights * root^2."""

    coefficient: fmpq
    weights: tuple[Constraint, ...]
    root: Polynomial


@dataclass(frozen=True, eq=False)
class System:
    """On the domain, `target` is the goal's term times the multipliers. Each coordinate has a `meaning`."""

    target: Polynomial
    strict: bool
    meanings: tuple[Term, ...]
    constraints: tuple[Constraint, ...]
    equations: tuple[Polynomial, ...]
    multipliers: tuple[Term, ...]
    given_equations: tuple[Term, ...]
    squared: bool = False  # whether the coordinates stand for squares

    @property
    def degree(self) -> int:
        return max(int(self.target.total_degree()), 0)

    @cached_property
    def one(self) -> Polynomial:
        return self.target.context().constant(1)

    @cached_property
    def coordinates(self) -> tuple[Polynomial, ...]:
        return tuple(self.target.context().gens())

    @cached_property
    def signs(self) -> dict[int, Constraint]:
        """The coordinates that are >= 0."""
        ranked = sorted(self.constraints, key=lambda c: c.strict)
        return {i: c for c in ranked for i, u in enumerate(self.coordinates) if c.polynomial == u}

    @cached_property
    def others(self) -> list[Constraint]:
        """The constraints that the signs of the coordinates do not imply."""
        return [c for c in self.constraints if not self.plain(c.polynomial)]

    def plain(self, polynomial: Polynomial) -> bool:
        """Whether each monomial is >= 0."""
        spend(2 + len(polynomial))
        free = [i for i in range(len(self.meanings)) if i not in self.signs]
        return all(c > 0 for c in polynomial.coeffs()) and not any(
            powers[i] % 2 for i in free for powers in polynomial.monoms()
        )

    def product(self, weights: Sequence[Constraint]) -> Polynomial:
        return math.prod([weight.polynomial for weight in weights], start=self.one)

    def positives(self, degree: int) -> list[tuple[Constraint, ...]]:
        """Some products of strict constraints that have this degree."""
        strict = [c for c in self.constraints if c.strict and c.degree]
        lines = [c for c in self.signs.values() if c.strict]
        found = list(itertools.islice(itertools.combinations_with_replacement(lines, degree), 40))
        for first, second in itertools.product(strict, repeat=2):
            count, left = divmod(degree - first.degree, second.degree)
            found += [(first, *[second] * count)] if count >= 0 and not left else []
        return list({frozenset((c, row.count(c)) for c in row): row for row in found}.values())

    def mapped(self, change: Callable[[Polynomial], Polynomial], meanings: Sequence[Term]) -> System:
        return replace(
            self,
            target=change(self.target),
            meanings=tuple(meanings),
            constraints=tuple(replace(c, polynomial=change(c.polynomial)) for c in self.constraints),
            equations=tuple(map(change, self.equations)),
        )

    def given(self, constraint: Constraint) -> System:
        return _straightened(replace(self, constraints=(constraint, *self.constraints)))

    def term(self, polynomial: Polynomial) -> Term:
        return as_term(polynomial, self.meanings)

    def step(self, summands: list[Summand], multiplier: list[Summand] | None = None) -> Move | None:
        """The step that writes the target, times the multiplier's sum, as the sum of the summands."""
        rule = self._rule(summands, self.strict)
        if rule is None:
            return None
        rule = replace(rule, multipliers=self.multipliers, equations=self.given_equations)
        if multiplier is None:
            return Move(rule)
        if (positive := self._rule(multiplier, True)) is None:
            return None
        whole = add(
            (multiply([*[(w.term, fmpq(1)) for w in s.weights]]) * self.term(s.root) ** 2, s.coefficient)
            for s in multiplier
        )
        return Move(replace(rule, multipliers=(whole, *self.multipliers)), 0, (None, Move(positive)))

    def _rule(self, summands: list[Summand], strict: bool) -> Squares | None:
        rest = ZERO
        if strict:
            sure = (s for s in summands if s.root.is_constant() and all(w.strict for w in s.weights))
            if (first := next(sure, None)) is None:
                return None
            scale = first.coefficient * first.root.leading_coefficient() ** 2
            rest = multiply((w.term, fmpq(1)) for w in first.weights) * scale
            summands = [s for s in summands if s is not first]
        facts = tuple(dict.fromkeys(w.term for s in summands for w in s.weights if w.term is not ONE))
        parts = [
            (s.coefficient, tuple(map([w.term for w in s.weights].count, facts)), self.term(s.root))
            for s in summands
        ]
        return Squares(facts=facts, parts=tuple(parts), rest=rest)


def as_term(polynomial: Polynomial, meanings: Sequence[Term]) -> Term:
    spend(10 * len(polynomial))
    return add((_monomial(tuple(meanings), exponents(powers)), c) for powers, c in polynomial.terms())


@cached
def _monomial(meanings: tuple[Term, ...], powers: Exponents) -> Term:
    return multiply((meaning, fmpq(n)) for meaning, n in zip(meanings, powers, strict=False) if n)


def exponents(powers: Sequence[int]) -> Exponents:
    return tuple(map(int, powers))


def is_algebraic(term: Term) -> bool:
    return all(node.op in ("number", "variable", "sum", "product") for node in subterms(term))


def equations_of(domain: Domain) -> list[Term]:
    """One side of each equation, the simplest first."""
    found: list[Term] = []
    for term, strict in domain.facts:
        if not strict and Fact(-term, False) in domain.facts and -term not in found:
            found.append(term)
    return found


def generators_of(algebra: Quotients) -> list[Term]:
    """What the generators stand for."""
    meanings = [*algebra.roots, *algebra.atoms]
    for index, (base, order) in reversed(list(enumerate(algebra.roots.items()))):
        meanings[index] = base ** fmpq(1, order) * as_term(algebra.quotient(base)[1], meanings)
    return meanings


@cached
def system_of(goal: Goal) -> System:
    """Raises Rejected if the goal is too large."""
    domain = goal.domain
    zeros = [zero for zero in equations_of(domain) if is_algebraic(zero)]
    facts = [f for f in domain.facts if is_algebraic(f.term) and f.term not in zeros and -f.term not in zeros]
    algebra = Quotients([goal.term, *zeros, *[fact.term for fact in facts]])
    meanings = generators_of(algebra)
    require(0 < len(meanings) < MAX_COORDINATES)
    zeros.sort(key=lambda zero: algebra.quotient(zero)[0].total_degree())
    target, multipliers = _cleared(algebra, goal, meanings)
    equations = [algebra.quotient(zero)[0] for zero in zeros]
    # A root that has cancelled is left out. Outer roots come first, and may need the inner ones.
    polynomials = [target, *equations, *[algebra.quotient(fact.term)[0] for fact in facts]]
    relations = algebra.relations()
    for index, u in enumerate(meanings):
        if any(p.degrees()[index] > 0 for p in polynomials):
            facts += [Fact(u, evident(u, True, domain))] * evident(u, False, domain)
            polynomials += relations[index : index + 1]
    equations[:0] = [relation for relation in relations if relation in polynomials]
    constraints = [
        Constraint(algebra.quotient(term)[0], term, strict)
        for term, strict in dict.fromkeys(facts)
        if algebra.quotient(term)[1].is_one()
    ]
    system = System(
        target, goal.strict, tuple(meanings), tuple(constraints), tuple(equations), multipliers, tuple(zeros)
    )
    return _straightened(_eliminated(_homogeneous(_deflated(system))))


def _cleared(algebra: Quotients, goal: Goal, meanings: list[Term]) -> tuple[Polynomial, tuple[Term, ...]]:
    """The term without its denominators and its positive factors, and what it was multiplied by."""
    top, bottom = algebra.quotient(goal.term)
    top = algebra.reduced(top)
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    spend(100 + 20 * (len(top) + len(bottom)))
    content, pieces = bottom.factor()
    top, multipliers = top / content, list[Term]()
    for piece, count in pieces:
        term = as_term(piece, meanings)
        side = sign(term, goal.domain, False) or guess_sign(term, goal.domain)
        if side:
            top, multipliers = top * side**count, multipliers + [term * side] * count
        else:
            top, multipliers = times(top, piece ** (count % 2)), multipliers + [term**2] * -(-count // 2)
    for piece, count in top.factor()[1] if len(top) < 2000 else ():
        if len(piece) < 30 and (side := sign(term := as_term(piece, meanings), goal.domain)):
            top, multipliers = top / (piece * side) ** count, [*multipliers, (term * side) ** -count]
    return top, tuple(multipliers)


def _deflated(system: System) -> System:
    """If only even powers occur, take the squares as coordinates."""
    ties = tuple(c for c in system.constraints if c.polynomial not in system.coordinates)
    polynomials = [system.target, *system.equations, *[c.polynomial for c in ties]]
    used = {i for p in polynomials for i, degree in enumerate(p.degrees()) if degree > 0}
    if not used or any(n % 2 for p in polynomials for powers in p.monoms() for n in powers):
        return system
    squares = [meaning**2 for meaning in system.meanings]
    signs = [
        Constraint(system.coordinates[i], squares[i], i in system.signs and system.signs[i].strict)
        for i in sorted(used)
    ]
    halved = replace(system, constraints=ties).mapped(lambda p: p.deflate([2] * len(squares)), squares)
    return replace(halved, constraints=(*halved.constraints, *signs), squared=True)


def _homogeneous(system: System) -> System:
    """With one more coordinate, which stands for 1, if that is needed."""
    polynomials = [system.target, *system.equations, *[c.polynomial for c in system.constraints]]
    extra = any(len({sum(powers) for powers in p.monoms()}) > 1 for p in polynomials)
    used = [i for i in range(len(system.meanings)) if any(p.degrees()[i] > 0 for p in polynomials)] or [0]
    context = fmpq_mpoly_ctx.get(("u", len(used) + extra), "deglex")

    def change(p: Polynomial) -> Polynomial:
        spend(5 * len(p))
        degree = p.total_degree()
        return context.from_dict(
            {(*[m[i] for i in used], *[degree - sum(m)] * extra): c for m, c in p.terms()}
        )

    system = system.mapped(change, [*[system.meanings[i] for i in used], *[ONE] * extra])
    unit = [Constraint(context.gens()[-1], ONE, True)] * extra
    return replace(system, constraints=(*system.constraints, *unit))


def _eliminated(system: System) -> System:
    """Use each equation that gives a power of a coordinate, if only powers of that power occur."""
    for equation in system.equations:
        for index in reversed(range(len(system.meanings))) if len(system.meanings) > 1 else ():
            if simpler := _without(system, equation, index):
                return _eliminated(simpler)
    return system


def _without(system: System, equation: Polynomial, index: int) -> System | None:
    context = fmpq_mpoly_ctx.get(("u", len(system.meanings) - 1), "deglex")
    meanings = [*system.meanings[:index], *system.meanings[index + 1 :]]
    unit = system.meanings[index] is ONE

    def layers(p: Polynomial) -> dict[int, Polynomial]:
        """The coefficient of each power of the coordinate, counted from the lowest if it stands for 1."""
        spend(5 * len(p))
        rows: dict[int, dict[Exponents, fmpq]] = {}
        for m, c in p.terms():
            rows.setdefault(int(m[index]), {})[(*m[:index], *m[index + 1 :])] = c
        return {k - min(rows) * unit: context.from_dict(row) for k, row in rows.items()}

    parts = layers(equation)
    if len(parts) != 2 or 0 not in parts:
        return None
    step = max(parts)
    scale = parts[step].leading_coefficient()
    bottom, top = parts[step] / scale, -parts[0] / scale  # coordinate^step = top/bottom
    if not (
        bottom.is_one()
        or (unit and all(c > 0 for c in bottom.coeffs()) and len(system.signs) > len(meanings))
    ):
        return None
    own = system.signs.get(index)
    constraints = [c for c in system.constraints if step == 1 or c.polynomial != system.coordinates[index]]
    others = [h for h in system.equations if h is not equation]
    if any(
        k % step for p in (system.target, *others, *[c.polynomial for c in constraints]) for k in layers(p)
    ):
        return None

    def change(p: Polynomial) -> tuple[Polynomial, int]:
        rows = layers(p)
        most = max(rows, default=0) // step
        pieces = [
            times(times(c, raised(top, k // step)), raised(bottom, most - k // step)) for k, c in rows.items()
        ]
        return sum(pieces, top * 0), most

    below = as_term(bottom, meanings)
    moved = [
        Constraint(p, c.term * below**k, c.strict) for c in constraints for p, k in [change(c.polynomial)]
    ]
    moved += [Constraint(top, own.term**step * below, own.strict)] if own else []
    target, count = change(system.target)
    return replace(
        system,
        target=target,
        meanings=tuple(meanings),
        constraints=tuple(c for c in moved if c.degree > 0),
        equations=tuple(h for h, _ in map(change, others) if not h.is_zero()),
        multipliers=(*system.multipliers, *[below] * count * (below is not ONE)),
    )


def _straightened(system: System) -> System:
    """Take linear constraints as the coordinates, so that as many as possible of the others follow."""
    size = len(system.meanings)

    def row(p: Polynomial) -> list[fmpq]:
        return [p[u.monomial(0)] for u in system.coordinates]

    lines = [(row(c.polynomial), c.term) for c in system.constraints if c.degree == 1]
    if not any(c.degree == 1 for c in system.others):
        return _tidied(system)
    spare = [(row(u), meaning) for u, meaning in zip(system.coordinates, system.meanings, strict=True)]
    table = fmpq_mat([line for line, _ in lines])
    rank, best = table.rank(), None
    for chosen in itertools.islice(itertools.combinations(lines, rank), 500):
        spend(30 + 2 * size * len(lines))
        basis = list(chosen)
        if fmpq_mat([line for line, _ in basis]).rank() < rank:
            continue
        for extra in reversed(spare) if rank < size else ():
            basis += [extra] * (fmpq_mat([line for line, _ in (*basis, extra)]).rank() > len(basis))
        inverse = fmpq_mat([line for line, _ in basis]).inv()
        left = sum(min(line) < 0 for line in (table * inverse).tolist())
        if best is None or left < best[0]:
            best = left, inverse, [term for _, term in basis]
        if not left:
            break
    require(best and math.comb(system.degree + size - 1, size - 1) <= MAX_TERMS)
    assert best
    images = [sum(c * u for c, u in zip(line, system.coordinates, strict=True)) for line in best[1].tolist()]
    spend(len(system.target) * math.comb(system.degree + size - 1, size - 1) // 400)
    return _tidied(system.mapped(lambda p: p.compose(*images), best[2]))


def _tidied(system: System) -> System:
    """Without repeated constraints, and with each equation divided by those before it."""
    equations: list[Polynomial] = []
    for equation in system.equations:
        equations += [h for h in [remainder(equation, equations)] if not h.is_zero()]
    constraints: list[Constraint] = []
    for c in sorted(system.constraints, key=lambda c: not c.strict):
        constraints += [c] * all(c.polynomial != other.polynomial for other in constraints)
    return replace(system, constraints=tuple(constraints), equations=tuple(equations))
