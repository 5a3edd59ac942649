"""A claim as a combination of facts. A linear program at sample parameters says which facts to use."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from verify.formula.tree import Node, number
from verify.prover.kernel.statements.normal import UNIT, Polynomial, added, rank, rational
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.reasoning.parameters import Floats
from verify.prover.reasoning.quotients import Field, Quotient, solved
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.tableau import Summand, Tableau
from verify.prover.work import spend

TOLERANCE = 1e-8
MOST_PROGRAMS = 5


def chained(
    scope: Scope, claim: Node, goal: Polynomial, sign: str, facts: Sequence[Fact], depth: int = 3
) -> Proof | None:
    """A short combination with constant multipliers, found without a solver."""
    for summands in _chains(goal, sign, list(facts), depth):
        return scope.combine(claim, *summands)
    return None


def _chains(goal: Polynomial, sign: str, facts: list[Fact], depth: int) -> Iterator[list[Summand]]:
    spend(5 + len(facts) // 4)
    if (value := rational(goal)) is not None:
        if (value == 0 and sign != ">") or (value > 0 and sign != "=="):
            yield [(number(value),)] if value else []
        return
    lead = min(goal, key=rank)
    for fact in facts if depth else ():
        if lead in fact.gap and (fact.sign == "==" or (sign != "==" and fact.gap[lead] * goal[lead] > 0)):
            ratio = goal[lead] / fact.gap[lead]
            rest = added([(goal, 1), (fact.gap, -ratio)])
            if depth > 1 or len(rest) <= 1:
                others = [other for other in facts if other is not fact]
                for summands in _chains(rest, ">=" if fact.sign == ">" else sign, others, depth - 1):
                    yield [(number(Fraction(int(ratio.p), int(ratio.q))), fact.proof), *summands]


def combination(table: Tableau, claim: Node, sign: str, effort: int) -> Proof | None:
    for columns, field, values, rest in solutions(table, sign):
        summands = table.summands(field, columns, values, effort)
        if summands is not None and (proof := table.finished(claim, sign, summands, field, rest, effort)):
            return proof
    return None


def solutions(
    table: Tableau, sign: str | None
) -> Iterator[tuple[list[int], Field, list[Quotient], Quotient]]:
    """Columns, their multipliers and the constant that is left. With no sign, that may be anything."""
    if (
        not prune(table, sign == "==")
        or (sign == ">" and _never_strict(table))
        or not len(numbers := table.numbers)
    ):
        return
    free = np.array([fact.sign == "==" for fact in table.columns], bool)
    strict = np.array([fact.sign == ">" for fact in table.columns], bool) if sign == ">" else None
    tried: list[list[int]] = []
    sample, covered = 0, np.zeros(len(numbers), bool)
    for attempt in range(MOST_PROGRAMS):
        sparse = not table.parameters or attempt % 2 == (sign is None)
        found = _program(numbers[sample], free, strict if not table.parameters else None, sign, sparse)
        if found is None:
            if sparse:
                return
            continue
        columns = [
            int(j) for j in np.flatnonzero(np.abs(found) > TOLERANCE * max(1, np.abs(found).max(initial=0)))
        ]
        good = _serves(numbers, columns, free, sign) if table.parameters else np.ones(1, bool)
        good[len(good) - len(good) // 8 :] = True  # at the wildest samples, rounding decides
        if good.all() and columns not in tried:
            field, rows = table.exactly(columns)
            values = solved(field, rows[:-1], found[columns])
            rest = rows[-1][-1]
            for value, coefficient in zip(values, rows[-1], strict=False):
                rest -= value * coefficient
            yield columns, field, values, rest
        if not table.parameters or not table.columns or (good.all() and columns in tried):
            return
        tried.append(columns)
        if not good.all() and (attempt or sign is None):
            covered[sample] = True
            sample = int(np.argmin(good | covered))


def prune(table: Tableau, equations_only: bool, exempt: frozenset[object] = frozenset()) -> bool:
    """Drop each column with a monomial that nothing can cancel. False if the goal has such a one."""
    columns = [j for j, fact in enumerate(table.columns) if fact.sign == "==" or not equations_only]
    while True:
        pulls = {m: [-_direction(coefficient)] for m, coefficient in table.goal.items()}
        for j in columns:
            spend(2 * len(table.forms[j]))
            for m, coefficient in table.forms[j].items():
                pulls.setdefault(m, []).append(_direction(coefficient) * (table.columns[j].sign != "=="))
        lonely = {m for m, ways in pulls.items() if len(ways) == 1 or abs(sum(ways)) == len(ways)}
        lonely -= {UNIT, *exempt}
        if not lonely.isdisjoint(table.goal):
            return False
        if not lonely:
            table.keep(columns)
            return True
        columns = [j for j in columns if lonely.isdisjoint(table.forms[j])]


def _never_strict(table: Tableau) -> bool:
    constants = any(UNIT in form for form in (table.goal, *table.forms))
    return not constants and all(fact.sign != ">" for fact in table.columns)


def _direction(coefficient: Polynomial) -> int:
    """Its sign, or 0 if that depends on the parameters."""
    value = coefficient.get(UNIT, 0) if len(coefficient) == 1 else 0
    return int(value > 0) - int(value < 0)


def _program(matrix: Floats, free: Floats, strict: Floats, sign: str | None, sparse: bool) -> Floats | None:
    """Multipliers that are as small as can be, or else leave as large a constant as can be."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    facts, goal = matrix[:, :-1], matrix[:, -1]
    if not facts.shape[1]:
        return np.zeros(0) if sign is None or goal[-1] > -TOLERANCE * 10 else None
    spend(1200 + 2 * int(np.count_nonzero(matrix)) + matrix.size // 10)
    scale = np.abs(facts).max(axis=0) + 1e-300
    both = np.hstack([facts / scale, -(facts / scale)[:, free]])
    low, high = goal.copy(), goal.copy()
    low[-1], high[-1] = (
        (-np.inf, np.inf) if sign is None else (goal[-1] if sign == "==" else -np.inf, goal[-1])
    )
    constraints = [LinearConstraint(both, low, high)]
    if strict is not None:
        margin = np.concatenate([strict, np.zeros(free.sum())]) - both[-1]
        constraints.append(LinearConstraint(margin[None], 1 / 1024 - goal[-1], np.inf))
    lengths = 1 + np.count_nonzero(both, axis=0) / 8 + np.arange(both.shape[1]) * 1e-4
    cost = lengths if sparse else both[-1] + 1e-6 * lengths
    result = milp(cost, constraints=constraints, bounds=Bounds(0, np.inf), options={"presolve": False})
    if result.x is None or not result.success:
        return None
    found = result.x[: len(free)].copy()
    found[free] -= result.x[len(free) :]
    return found / scale


def _serves(numbers: Floats, columns: list[int], free: Floats, sign: str | None) -> Floats:
    """At which samples these columns suffice."""
    spend(300 + len(numbers) * numbers.shape[1] * (len(columns) + 1) // 8)
    facts, goal = numbers[:, :, columns], numbers[:, :, -1]
    values = (np.linalg.pinv(facts[:, :-1], 1e-13) @ goal[:, :-1, None])[:, :, 0] if columns else facts[:, 0]
    left = goal - (facts @ values[:, :, None])[:, :, 0]
    size = 1e-7 * (np.abs(goal) + (np.abs(facts) @ np.abs(values)[:, :, None])[:, :, 0]).max(axis=1) + 1e-12
    good = (np.abs(left[:, :-1]).max(axis=1, initial=0) <= size) & (
        free[columns] | (values >= -size[:, None])
    ).all(axis=1)
    return good if sign is None else good & (left[:, -1] >= -size) & ((sign != "==") | (left[:, -1] <= size))
