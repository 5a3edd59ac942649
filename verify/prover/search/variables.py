"""Changes of variable: scaling one away, straightening a constraint, or naming a subterm."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import Singular, exact, value
from verify.prover.kernel.domains import Fact, evident, sign
from verify.prover.kernel.functions import derivative, put, replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Generalise, Rule, Split, Substitute
from verify.prover.kernel.terms import ONE, ZERO, Rejected, Term, factors, subterms, variable
from verify.prover.search.plans import Move, chain
from verify.prover.search.sampling import guess_sign, samples
from verify.prover.search.solving import roots, simplest

NEW = "#new"


def symmetries(goal: Goal) -> Iterator[Move]:
    """If scaling or shifting the variables together only rescales the term, one of them can go."""
    names = sorted(goal.term.variables)
    for scaling in (True, False):
        for weights in _invariances(goal, names, scaling):
            moved = [x for x in names if weights[x]]
            if len(moved) < 2:
                continue
            pivots = [x for x in moved if not scaling or sign(variable(x), goal.domain, False) > 0]
            if not pivots:
                yield Move(Split(moved[0], ZERO), 1)
                continue
            # The best pivot is bounded by the others, or appears in the fewest facts.
            pivots.sort(key=lambda x: (-abs(weights[x]), -sum(b.side < 0 for b in goal.domain.bounds(x))))
            pivot = variable(pivots[0])
            if scaling and not evident(pivot, True, goal.domain):
                yield Move(Split(pivot.name, ZERO))
                continue
            rules: list[Rule] = []
            for x in moved:
                ratio, v = weights[x] / weights[pivot.name], variable(x)
                if v is not pivot and scaling:
                    rules.append(Substitute(x, v * pivot**ratio, v / pivot**ratio))
                elif v is not pivot:
                    rules.append(Substitute(x, v + pivot * ratio, v - pivot * ratio))
            yield chain(*rules)
            return


def _invariances(goal: Goal, names: list[str], scaling: bool) -> list[dict[str, fmpq]]:
    """Weights w for which the sum of w[x] * (x or 1) * d/dx maps the term to a multiple of itself."""
    columns = [goal.term, *[derivative(goal.term, x) * (variable(x) if scaling else ONE) for x in names]]
    rows = []
    points = samples(goal.domain, goal.term.variables.union(goal.domain.variables))
    for known in itertools.islice(points, 2 * len(names) + 6):
        try:
            rows.append([value(column, known) for column in columns])
        except Singular:
            continue
    rows = [row for row in rows if abs(row[0]) > 1e-20]
    if len(rows) < len(columns) + 1:
        return []
    rows = [[(entry / row[0]).mid() for entry in row] for row in rows]
    pivots: dict[int, list] = {}  # type: ignore[type-arg]
    found = []
    for j in range(len(columns)):
        best = max(rows, key=lambda row: abs(row[j]).mid())
        if abs(best[j]) > 1e-25:
            rows.remove(best)
            best = [(entry / best[j]).mid() for entry in best]
            for row in (*rows, *pivots.values()):
                row[:] = [(entry - row[j] * own).mid() for entry, own in zip(row, best, strict=True)]
            pivots[j] = best
        else:
            slack = fmpq(1, 10**12)
            weights = {
                i: simplest(-exact(row[j]) - slack, -exact(row[j]) + slack) for i, row in pivots.items()
            }
            if all(w.height_bits() < 8 for w in weights.values()):
                found.append({x: (weights | {j: fmpq(1)}).get(i + 1, fmpq(0)) for i, x in enumerate(names)})
    return found


def straightenings(goal: Goal) -> Iterator[Move]:
    """Measure a variable from its bounds, if they depend on other variables."""
    for x in goal.domain.variables:
        bounds, v = goal.domain.bounds(x), variable(x)
        complete = len(bounds) == sum(x in f.term.variables for f in goal.domain.facts)
        if not complete or not any(b.end.variables for b in bounds):
            continue
        if len(bounds) == 1:
            end, side, _ = bounds[0]
            yield Move(Substitute(x, end + v * side, (v - end) * side), 1)
        elif len(bounds) == 2 and bounds[0].side != bounds[1].side:
            low, high = (b.end for b in sorted(bounds, key=lambda b: -b.side))
            if evident(high - low, True, goal.domain):
                yield Move(Substitute(x, low + (high - low) * v, (v - low) / (high - low)), 1)
            else:
                yield Move(Split(x, low), 1)


def renamings(goal: Goal) -> Iterator[tuple[Term, Move]]:
    """Make the argument of a function, or the function itself, a variable in place of one inside it."""
    targets = []
    for node in subterms(goal.term):
        if node.op == "product":
            targets += [b ** fmpq(1, p.q) for b, p in factors(node)[1] if p.q != 1 and b.op == "sum"]
        elif node.args and node.op not in ("sum", "max", "pow"):
            targets += [node.args[0], node]
    for target in list(dict.fromkeys(t for t in targets if t.variables and t.args))[:10]:
        for x in sorted(target.variables):
            for root in roots(target - variable(NEW), x, goal.domain):
                forward = put(root, NEW, variable(x))
                try:
                    if normal(put(forward, x, target) - variable(x), goal.domain) is ZERO:
                        yield target, Move(Substitute(x, forward, target))
                        break
                except Rejected:
                    continue


def generalised(goal: Goal, subterm: Term) -> Generalise:
    """Forget all about a subterm but its range, as far as that is marked by 0, 1 and -1."""
    taken = goal.term.variables.union(goal.domain.variables, goal.domain.integers)
    name = next(f"u{k}" for k in range(1, len(taken) + 2) if f"u{k}" not in taken)
    facts = []
    for side in (1, -1):
        for mark in (1, 0, -1):
            gap = subterm * side - mark
            if evident(gap, False, goal.domain) or (mark == 0 and guess_sign(gap, goal.domain) == 1):
                facts.append(Fact(variable(name) * side - mark, evident(gap, True, goal.domain)))
                break
    return Generalise(subterm, name, tuple(facts))


def abstractions(goal: Goal) -> Iterator[Move]:
    """Name a subterm if some variables occur only inside it."""
    for node in reversed(subterms(goal.term)[:-1]):
        if node.args and node.variables:
            left = replace(goal.term, {node: variable(NEW)}).variables
            if len(left) < len(goal.term.variables):
                yield Move(generalised(goal, node), 0 if len(left) == 1 else 1)


def powers(goal: Goal) -> Iterator[Move]:
    """If a variable occurs only through one power of it, make that power the variable."""
    for x in map(variable, sorted(goal.term.variables)):
        unit = fmpq(0)
        for node in subterms(goal.term):
            for index, arg in enumerate(node.args):
                if arg is x:
                    unit = unit.gcd(node.weights[index] if node.op == "product" else fmpq(1))
        if unit in (0, 1) or unit.height_bits() > 4:
            continue
        side = sign(x, goal.domain, False)
        if side:
            yield Move(Substitute(x.name, x ** (1 / unit) * side, (x * side) ** unit), 1)
        else:
            yield Move(Split(x.name, ZERO), 1)
        return
