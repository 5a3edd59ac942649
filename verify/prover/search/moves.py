"""The steps worth trying on a goal, cheapest first."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator

from verify.prover.kernel.algebra import angles_expanded, normal
from verify.prover.kernel.balls import Singular, value
from verify.prover.kernel.domains import Fact, evident, sign
from verify.prover.kernel.functions import replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import (
    Between,
    Branch,
    Cases,
    Compare,
    Factor,
    Forget,
    Simplify,
    Split,
    Subdivide,
    Sweep,
)
from verify.prover.kernel.terms import (
    ONE,
    ZERO,
    Rejected,
    Term,
    add,
    factors,
    subterms,
    summands,
    total,
    variable,
)
from verify.prover.search.calculus import FUNCTIONS, at_roots, calculus, eliminations, plain_slopes, tangents
from verify.prover.search.constraints import (
    contrapositions,
    emptiness,
    equations,
    faces,
    hypotheses,
    integer_cases,
    loosenings,
    unrelated,
    unsolved,
)
from verify.prover.search.curves import curve_moves
from verify.prover.search.ladders import ladders, mixed_derivatives
from verify.prover.search.likenesses import logarithms, pairings, peelings
from verify.prover.search.parts import comparisons_of_parts, has_high_power, separations
from verify.prover.search.plans import Move
from verify.prover.search.products import cancellations
from verify.prover.search.sampling import guess_sign, has_samples, plausible, values
from verify.prover.search.solving import collected, roots
from verify.prover.search.squares import algebraic_moves
from verify.prover.search.variables import abstractions, powers, renamings, straightenings, symmetries

Tactic = Callable[[Goal], Iterable[Move]]
DETOUR = 2
FIRST_SWEEP = 4000


def moves(goal: Goal) -> Iterator[Move]:
    if forced := next(itertools.chain(_safely(equations, goal), _safely(unrelated, goal)), None):
        yield forced
        return
    if not has_samples(goal):
        yield from _safely(emptiness, goal)
    # After a step that loses nothing and nearly always helps, the others mostly reach the same goals later.
    best = list(_safely(logarithms, goal)) if len(goal.term.variables) > 1 else []
    if best:
        yield from (*best, Move(None, DETOUR))
    yield from (move._replace(cost=move.cost + DETOUR * len(best)) for move in _ordinary(goal))


def _ordinary(goal: Goal) -> Iterator[Move]:
    if len(goal.term.variables) > 1:
        yield from _safely(peelings, goal)
        yield from _safely(pairings, goal)
    if has_high_power(goal.term):
        yield from _safely(comparisons_of_parts, goal)
    if goal.term.variables and len(goal.term.variables.union(goal.domain.variables)) > 2:
        yield from _safely(_sweeps, goal)
    simple = normal(goal.term, goal.domain)
    if simple is not goal.term:
        several = len(goal.term.variables) > 1
        if several and not evident(simple, goal.strict, goal.domain):
            yield from _safely(mixed_derivatives, goal)
        # Exponents that are multiplied out hide what a logarithm of both sides would show.
        swollen = simple.size > 2 * goal.term.size and any(n.op == "exp" for n in subterms(goal.term))
        if evident(simple, goal.strict, goal.domain) or (several and not swollen):
            yield Move(Simplify())
            if simple.size <= goal.term.size:
                return
        # The form in which a claim was written often encloses better than its normal form.
        yield from _safely(_as_written, goal)
        yield Move(Simplify(), int(swollen and simple.size > 4 * goal.term.size and several))
        return
    if len(summands(simple)) == 1 and [p for _, p in factors(simple)[1]] not in ([], [1]):
        yield from _safely(_signs, goal)
        return
    if any(node.op in ("max", "pow") and node.variables for node in subterms(simple)):
        tiers: list[list[Tactic]] = [[_numerically, _pieces], [loosenings, integer_cases]]
    else:
        tiers = [
            [
                _angles,
                cancellations,
                loosenings,
                _numerically,
                _squares,
                eliminations,
                _symmetry,
                abstractions,
            ],
            [
                integer_cases,
                contrapositions,
                _ladders,
                separations,
                _comparisons,
                calculus,
                straightenings,
                _orderings,
                faces,
                _boxes,
                _renamings,
                powers,
                comparisons_of_parts,
            ],
            [tangents, hypotheses, algebraic_moves],
        ]
    later: list[Move] = []
    for cost, tactics in enumerate(tiers):
        yield Move(None, cost)
        yield from [move for move in later if move.cost == cost]
        for tactic in tactics:
            for move in _safely(tactic, goal):
                if move.cost <= cost:
                    yield move._replace(cost=cost)
                else:
                    later.append(move)
    yield from sorted((move for move in later if move.cost >= len(tiers)), key=lambda move: move.cost)


def _safely(tactic: Tactic, goal: Goal) -> Iterator[Move]:
    try:
        yield from tactic(goal)
    except Rejected:
        return


def _as_written(goal: Goal) -> Iterator[Move]:
    if any(node.op == "max" for node in subterms(goal.term)):
        yield from _numerically(goal) if len(goal.term.variables) == 1 else ()
        yield from _pieces(goal)
    elif all(node.op != "pow" for node in subterms(goal.term)):
        yield from _numerically(goal)
        if len(goal.term.variables) > 1:
            yield from abstractions(goal)
            yield from (move._replace(cost=max(move.cost, 1)) for move in _comparisons(goal))
            yield from (move._replace(cost=2) for move in tangents(goal))


def _signs(goal: Goal) -> Iterator[Move]:
    signs = []
    scale, parts = factors(goal.term)
    for base, power in parts:
        if (power.q != 1 or power.p % 2 == 0) and not (goal.strict and power > 0):
            signs.append(0)
            continue
        side = sign(base, goal.domain, False) or guess_sign(base, goal.domain)
        if side is None:
            yield from at_roots(goal, base, 0)
            yield Move(Cases(Fact(base, False)), 0)
            return
        signs.append(side or 1)
        scale *= signs[-1] if power.q == 1 and power.p % 2 else 1
    if scale < 0:  # a factor that is zero throughout can take either sign
        index = next((i for i, (base, _) in enumerate(parts) if guess_sign(base, goal.domain) == 0), 0)
        signs[index] *= -1
    yield Move(Factor(tuple(signs)))


def _pieces(goal: Goal) -> Iterator[Move]:
    """Take apart the outermost maximum, or set apart the points where a power's base is 0."""
    nodes = [node for node in subterms(goal.term) if node.op in ("max", "pow") and node.variables]
    for node in nodes:
        if node.op == "pow":
            if plausible(*(positive := Fact(node.args[0], True)), goal.domain):
                yield Move(Cases(positive), 1)
            for x in sorted(node.args[0].variables):
                yield from (Move(Split(x, root)) for root in roots(node.args[0], x, goal.domain))
            for x in sorted(node.args[1].variables):
                yield from (Move(Split(x, root), 1) for root in roots(node.args[1], x, goal.domain))
            return
    options = []
    for node in reversed(nodes):
        sides = [replace(goal.term, {node: arg}) for arg in node.args]
        holds = [plausible(side, goal.strict, goal.domain) for side in sides]
        rising = [plausible(goal.term - side, False, goal.domain) for side in sides]
        if all(holds):
            yield Move(Branch(node, False))
        for side, true, below in zip(sides, holds, rising, strict=True):
            if true and below:
                yield Move(Between(side), 0, (None, Move(Branch(node, True))))
        gap = node.args[0] - node.args[1]
        options.append((_difficulty(gap), Move(Branch(node, True))))
        if all(rising):
            # It is enough that one argument works: assume that the simpler one does not.
            easy, hard = sorted(sides, key=_difficulty)
            first, second = (
                Move(Between(side), 0, (None, Move(Branch(node, True)))) for side in (easy, hard)
            )
            options.append((_difficulty(easy) + 1, Move(Cases(Fact(easy, goal.strict)), 0, (first, second))))
    options.sort(key=lambda option: option[0])
    yield from (move._replace(cost=min(rank, 2)) for rank, (_, move) in enumerate(options))


def _difficulty(term: Term) -> int:
    nodes = [node for node in subterms(term) if node.variables]
    return (
        len(term.variables)
        + 4 * sum(n.op in FUNCTIONS for n in nodes)
        + 20 * sum(n.op == "max" for n in nodes)
    )


def _angles(goal: Goal) -> Iterator[Move]:
    waves = {node.args[0] for node in subterms(goal.term) if node.op in ("sin", "cos")}
    if len(waves) > 1 and angles_expanded(goal.term) is not goal.term:
        yield Move(Simplify(angles=True), 0 if guess_sign(goal.term, goal.domain) == 0 else 1)


def _numerically(goal: Goal) -> Iterator[Move]:
    names = goal.term.variables.union(goal.domain.variables)
    if len(names) == 1 and goal.term.variables and guess_sign(goal.term, goal.domain) != 0:
        relaxed = Forget((), names).premises(goal)[0]
        if relaxed == goal:
            with contextlib.suppress(Rejected):
                yield from plain_slopes(goal, *names)
            yield from curve_moves(goal, *names)
        elif plausible(*relaxed):
            yield Move(Forget((), names))
    elif names and _compact(goal):
        yield from [Move(Sweep(FIRST_SWEEP))] * (len(names) > 2)
        yield Move(Subdivide(150))


def _compact(goal: Goal) -> bool:
    """Whether the box is bounded and the term seems to stay clear of 0 on it, corners included."""
    xs = [variable(x) for x in sorted(goal.term.variables)]
    reaches = [goal.domain.range(x) for x in xs]
    if not all(reach.low.is_finite() and reach.high.is_finite() for reach in reaches):
        return False
    marks = [(reach.low, reach.high, (reach.low + reach.high) / 2) for reach in reaches]
    for corner in itertools.islice(itertools.product(*marks), 27):
        try:
            if value(goal.term, dict(zip(xs, corner, strict=True))).contains(0):
                return False
        except Singular:
            return False
    return all(ball > 0 for ball in values(goal.term, goal.domain))


def _sweeps(goal: Goal) -> Iterator[Move]:
    """Before any algebra, since a formula as it was written tends to enclose best."""
    ties = [fact.term for fact in goal.domain.facts if len(fact.term.variables) > 1]
    if goal.term.size + sum(tie.size for tie in ties if tie.size > 10) > 25 and _compact(goal):
        yield Move(Sweep(FIRST_SWEEP))
        yield Move(Sweep(1_000_000), 1)


def _ladders(goal: Goal) -> Iterator[Move]:
    if len(goal.term.variables) > 1:
        yield from mixed_derivatives(goal)
        yield from ladders(goal)


def _boxes(goal: Goal) -> Iterator[Move]:
    if len(goal.term.variables) > 1 and _compact(goal):
        yield Move(Sweep(30_000), 1)
        yield Move(Subdivide(1500), 2)
        yield Move(Subdivide(20_000), 4)
    elif len(goal.term.variables) > 1 and all(ball > 1e-4 for ball in values(goal.term, goal.domain)):
        yield Move(Subdivide(600), 2)


def _symmetry(goal: Goal) -> Iterable[Move]:
    penalty = int(bool(unsolved(goal.domain)))
    return [
        move._replace(cost=move.cost + penalty) for move in symmetries(goal) if len(goal.term.variables) > 1
    ]


def _squares(goal: Goal) -> Iterator[Move]:
    """Complete the square in a variable, or in a function of it."""
    for x in sorted(goal.term.variables) if len(goal.term.variables) > 1 else ():
        groups = collected(goal.term, x)
        c = groups.pop(ONE, ZERO)
        for kernel in groups if len(groups) == 2 else ():
            if kernel**2 in groups:
                a, b = groups[kernel**2], groups[kernel]
                if plausible(a, True, goal.domain) and plausible(4 * a * c - b**2, goal.strict, goal.domain):
                    yield Move(Between(c - b**2 / (4 * a)), int(not evident(a, True, goal.domain)))
                    return


def _comparisons(goal: Goal) -> Iterator[Move]:
    """Take logarithms to bring down exponents, or powers to clear a root."""
    pairs = summands(goal.term)
    if len(pairs) < 2:
        return
    groups: dict[Term, list[Term]] = {}
    for part, weight in pairs:
        for base, power in factors(part)[1]:
            if (base.variables or not goal.term.variables) and (
                base.op == "exp" or (power.q != 1 and base.op != "variable")
            ):
                groups.setdefault(base if base.op == "exp" else base ** (power - power.floor()), []).append(
                    part * weight
                )
    for key in sorted(groups, key=lambda key: -key.size)[:3]:
        part = total(groups[key])
        side, power = guess_sign(part, goal.domain), 0 if key.op == "exp" else int(key.weights[0].q)
        other = guess_sign(goal.term - part, goal.domain)
        if side is None:
            yield from at_roots(goal, part, 1)
        elif side > 0 and other is None:
            yield Move(Cases(Fact(part - goal.term, True)), 2)
        elif side * (other or 0) < 0:
            yield Move(Compare(part if side > 0 else goal.term - part, power if power <= 6 else 0), 1)
    larger = add((part, weight) for part, weight in pairs if weight > 0)
    if groups and larger is not ZERO and larger is not goal.term:
        yield Move(Compare(larger, 0), 1 if len(pairs) <= 3 else 2)


def _renamings(goal: Goal) -> Iterator[Move]:
    def measure(term: Term) -> tuple[int, int, int]:
        nodes = [node for node in subterms(term) if node.variables]
        inner = [node.args[0] for node in nodes if node.op in FUNCTIONS]
        inner += [
            b for node in nodes if node.op == "product" for b, p in factors(node)[1] if p.q != 1 and b.args
        ]
        return len(term.variables), len(set(inner)), sum(u.size for u in set(inner))

    for _, move in renamings(goal):
        try:
            assert move.rule
            after = move.rule.premises(goal)[0]
            core = max(
                factors(normal(after.term, after.domain))[1] or [(ZERO, 1)], key=lambda pair: pair[0].size
            )[0]
        except Rejected:
            continue
        if measure(core) < measure(goal.term):
            yield move._replace(cost=1 if measure(core)[:2] < measure(goal.term)[:2] else 2)


def _orderings(goal: Goal) -> Iterator[Move]:
    """Fix the sign of a variable, or the order of two that play the same part."""
    names = [variable(x) for x in sorted(goal.term.variables)]
    for x, y in itertools.combinations(names, 2):
        if replace(goal.term, {x: y, y: x}) is goal.term and guess_sign(x - y, goal.domain) is None:
            yield Move(Cases(Fact(x - y, False)), 1)
            break
    yield from (Move(Split(x.name, ZERO), 2) for x in names if guess_sign(x, goal.domain) is None)
