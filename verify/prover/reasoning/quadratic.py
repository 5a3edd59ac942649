"""A claim as a combination of facts and squares. A semidefinite program says which facts to use.

The multipliers are then pinned down by linear equations that keep the program feasible, these are solved
exactly, and the quadratic form that is left is written as a sum of squares.
"""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from verify.formula.tree import Node, number, plus, times
from verify.prover.kernel.statements import combining
from verify.prover.kernel.statements.normal import Monomial, Polynomial, atom, normal, order, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, is_call, is_number, raised
from verify.prover.reasoning.linear import prune
from verify.prover.reasoning.parameters import Floats
from verify.prover.reasoning.quotients import Field, Quotient, solved
from verify.prover.reasoning.tableau import Summand, Tableau
from verify.prover.work import spend

LARGEST_FORM = 16
FEASIBLE, NUDGE = 2e-7, 1e-4
FITTED_SAMPLES = 12
Equation = dict[int, int]  # a combination of rows that is to vanish


def _pair(m: Monomial) -> tuple[Node, Node] | None:
    """The two things whose product a monomial is."""
    factors = [a for a, e in sorted(m, key=lambda pair: order(pair[0])) if e in (1, 2) for _ in range(int(e))]
    if sum(e for _, e in m) != len(factors):
        return None
    if len(factors) == 1 and is_call(factors[0], "inner"):
        return factors[0].args[0], factors[0].args[1]
    return (factors[0], factors[1]) if len(factors) == 2 else None


def _entries(rows: Sequence[Monomial]) -> dict[Monomial, tuple[Node, Node]]:
    """The rows that belong to the quadratic form: the products of things whose squares occur."""
    pairs = {m: pair for m in rows if (pair := _pair(m))}
    squared = {u for u, v in pairs.values() if u == v}
    entries = {m: pair for m, pair in pairs.items() if squared.issuperset(pair)}
    entries |= {frozenset([(a, 1)]): (a, ONE) for a in squared if is_number(a) and not is_call(a, "inner")}
    return entries | {frozenset(): (ONE, ONE)}


class Program:
    def __init__(self, table: Tableau) -> None:
        entries = {m: pair for m, pair in _entries(table.rows).items() if m in table.rows}
        self.basis = [*sorted({u for pair in entries.values() for u in pair} - {ONE}, key=order), ONE]
        self.places = {
            tuple(sorted(map(self.basis.index, pair))): table.rows.index(m) for m, pair in entries.items()
        }
        self.equations: list[Equation] = [{i: 1} for i, m in enumerate(table.rows) if m not in entries]
        self.free = np.array([fact.sign == "==" for fact in table.columns], bool)
        self.sample(table)

    def sample(self, table: Tableau) -> None:
        count = len(table.numbers)
        self.samples = table.numbers[sorted({0, count // 4, count // 2, 3 * count // 4})]

    def solve(
        self, matrix: Floats, columns: list[int], equations: list[Equation], thrift: Floats = None
    ) -> Floats | None:
        """Multipliers for which the equations hold and the form is positive semidefinite."""
        import clarabel
        from scipy.sparse import csc_matrix

        scale = np.abs(matrix).max(axis=0) + 1e-300
        data = (matrix / scale)[:, [*columns, -1]]
        count, side = len(columns), len(self.basis)
        spend(900 + (count + side * side) ** 2 // 3)
        linear = self.combined(data, equations)
        signs = np.eye(count + 1)[[*np.flatnonzero(~self.free[columns]), count]]
        form, lift = [], []
        for j in range(side):
            for i in range(j + 1):
                row = data[self.places[i, j]] if (i, j) in self.places else np.zeros(count + 1)
                form.append(row if i == j else row / np.sqrt(2))
                lift.append(-float(i == j))
        gram = np.array(form)
        left = np.vstack([np.c_[linear[:, :-1], np.zeros(len(linear))], -signs, np.c_[gram[:, :-1], lift]])
        right = np.concatenate([linear[:, -1], np.zeros(len(signs)), gram[:, -1]])
        cones = [
            clarabel.ZeroConeT(len(linear)),
            clarabel.NonnegativeConeT(len(signs)),
            clarabel.PSDTriangleConeT(side),
        ]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        settings.chordal_decomposition_enable = False
        cost = np.append(np.zeros(count) if thrift is None else NUDGE * thrift, 1)
        result = clarabel.DefaultSolver(
            csc_matrix((count + 1,) * 2), cost, csc_matrix(left), right, cones, settings
        ).solve()
        if "Solved" not in str(result.status) or result.x[-1] > (FEASIBLE if thrift is None else 10 * NUDGE):
            return None
        return np.array(result.x[:-1]) * scale[-1] / scale[columns]

    @staticmethod
    def combined(matrix: Floats, equations: list[Equation]) -> Floats:
        rows = [sum(c * matrix[i] for i, c in equation.items()) for equation in equations if equation]
        return np.array(rows).reshape(len(rows), matrix.shape[1])

    def feasible(self, columns: list[int], equations: list[Equation]) -> bool:
        return all(self.solve(matrix, columns, equations) is not None for matrix in self.samples)

    def support(self) -> list[int] | None:
        """Few columns that suffice at every sample."""
        everything = list(range(len(self.free)))
        if self.solve(self.samples[0], everything, self.equations) is None:
            return None
        weights = np.zeros(len(everything))
        for matrix in self.samples:
            if (found := self.solve(matrix, everything, self.equations, ~self.free)) is None:
                return None
            weights = np.maximum(
                weights, np.abs(found * np.abs(matrix).max(axis=0)[:-1]) / np.abs(matrix[:, -1]).max()
            )
            columns = [j for j in everything if weights[j] > 1e-3 * weights.max()]
            if self.feasible(columns, self.equations):
                break
        else:
            if not self.feasible(columns := everything, self.equations):
                return None
        for j in sorted(columns, key=lambda j: weights[j]):
            if self.feasible(fewer := [i for i in columns if i != j], self.equations):
                columns = fewer
        return columns

    def pinned(self, columns: list[int]) -> list[Equation]:
        """Equations that leave the multipliers as little freedom as possible."""
        equations = list(self.equations)

        def rank(chosen: list[Equation], width: list[int]) -> int:
            matrix = self.combined(self.samples[0][:, width], chosen)
            return int(np.linalg.matrix_rank(matrix, 1e-9)) if matrix.size else 0

        for more in self._candidates():
            if (before := rank(equations, columns)) == len(columns):
                break
            after = rank(equations + more, columns)
            if before < after == rank(equations + more, [*columns, -1]) and self.feasible(
                columns, equations + more
            ):
                equations += more
        return equations

    def loose(self, columns: list[int], equations: list[Equation]) -> int | None:
        """A column whose multiplier the equations leave open."""
        matrix = self.combined(self.samples[0][:, columns], equations)
        free = np.eye(len(columns)) - np.linalg.pinv(matrix, 1e-9) @ matrix
        return next((j for j, size in zip(columns, free.diagonal(), strict=True) if size > 1e-6), None)

    def _candidates(self) -> Iterator[list[Equation]]:
        """That the form vanishes on a simple vector, or that one of its entries does."""
        side = range(len(self.basis))

        def times_vector(vector: dict[int, int]) -> list[Equation]:
            pairs = [[((min(i, j), max(i, j)), c * (1 + (i == j))) for j, c in vector.items()] for i in side]
            return [{self.places[at]: c for at, c in row if at in self.places} for row in pairs]

        yield from (times_vector({i: 1}) for i in reversed(side))
        for i, j in itertools.combinations(side, 2):
            yield from (times_vector({i: 1, j: c}) for c in (1, -1))
        yield from ([{row: 1}] for (i, j), row in sorted(self.places.items()) if i != j)


def with_squares(table: Tableau, claim: Node, sign: str, effort: int) -> Proof | None:
    squares = _entries(table.rows)
    if len(squares) == 1 or not prune(table, False, frozenset(squares)) or not len(table.numbers):
        return None
    table.keep([j for j, fact in enumerate(table.columns) if not is_square(fact.proof)])
    program = Program(table)
    if not 1 < len(program.basis) <= LARGEST_FORM or (columns := program.support()) is None:
        return None
    equations = program.pinned(columns)
    fixed: list[Summand] = []
    while (j := program.loose(columns, equations)) is not None and (
        weight := _fitted(table, program, columns, equations, j)
    ):
        fact = table.columns[j]
        if not (
            summand := table.weighted(tree(weight), fact.proof, "==" if fact.sign == "==" else ">=", effort)
        ):
            return None
        fixed.append(summand)
        table.subtract(j, weight)
        program.sample(table)
        columns = [i for i in columns if i != j]
    guesses = program.solve(program.samples[0], columns, equations)
    if guesses is None:
        return None
    field, rows = table.exactly(columns)
    zero = field.constant(0)
    system = [
        [
            sum((field.constant(c) * rows[i][j] for i, c in equation.items()), zero)
            for j in range(len(columns) + 1)
        ]
        for equation in equations
    ]
    values = solved(field, system, [float(f"{guess:.3g}") for guess in guesses])
    form = [[zero] * len(program.basis) for _ in program.basis]
    for (i, j), row in program.places.items():
        entry = rows[row][-1] - sum((v * c for v, c in zip(values, rows[row], strict=False)), zero)
        form[i][j] = form[j][i] = entry if i == j else entry / field.constant(2)
    summands = table.summands(field, columns, values, effort)
    completed = None if summands is None else _completed(table, field, program.basis, form, effort)
    if summands is None or completed is None:
        return None
    return table.finished(claim, sign, fixed + summands + completed, field, form[-1][-1], effort)


def _fitted(
    table: Tableau, program: Program, columns: list[int], equations: list[Equation], j: int
) -> Polynomial | None:
    """A product of powers of the parameters that runs through the middle of a multiplier's range."""
    push, middles = np.array(columns) == j, []
    for matrix in table.numbers[:FITTED_SAMPLES] if table.parameters else ():
        ends = [program.solve(matrix, columns, equations, sign * push) for sign in (1.0, -1.0)]
        if ends[0] is None:
            return None
        middles.append(np.mean([end[push][0] for end in ends if end is not None]))
    positive = [fact.gap for fact in table.conditions if len(fact.gap) > 1]
    with np.errstate(all="ignore"):
        for extra in ([], *[[p] for p in positive], positive) if middles else ():
            factors = [*map(atom, sorted(table.parameters, key=order)), *extra]
            logs = [np.log(np.abs(table.samples.of(p)))[table.chosen][: len(middles)] for p in factors]
            design, target = np.array([*logs, np.ones(len(middles))]).T, np.log(np.abs(middles))
            if np.isfinite(design).all() and np.isfinite(target).all():
                powers = np.round(np.linalg.lstsq(design, target)[0][:-1])
                scales = np.exp(target - design[:, :-1] @ powers)
                if np.ptp(scales) < 0.05 * scales.min():
                    scale = Fraction(float(np.median(scales) * np.sign(middles[0]))).limit_denominator(16)
                    parts = [
                        raised(tree(p), number(int(n))) for p, n in zip(factors, powers, strict=True) if n
                    ]
                    return normal(times(number(scale), *parts))
    return None


def is_square(proof: Proof) -> bool:
    return proof.rule is combining.square


def _completed(
    table: Tableau, field: Field, basis: list[Node], form: list[list[Quotient]], effort: int
) -> list[Summand] | None:
    """Completes one square after another, until only the constant is left in the form."""
    summands = []
    while live := [i for i in range(len(basis) - 1) if not field.vanishes(form[i][i])]:
        # A pivot may vanish at the edge of the domain, so the best is one that leaves short denominators.
        i = min(live, key=lambda i: (max(len((v / form[i][i]).bottom) for v in form[i]), len(form[i][i].top)))
        pivot, row = form[i][i], list(form[i])
        parts = [
            (table.written(field, v / pivot), u)
            for v, u in zip(row, basis, strict=True)
            if not field.vanishes(v)
        ]
        vector = plus(*[u if c == ONE else c if u == ONE else times(c, u) for c, u in parts])
        square = table.scope.derive(combining.square, vector)
        summand = square and table.weighted(table.written(field, pivot), square, ">=", effort)
        if not summand:
            return None
        summands.append(summand)
        for j, k in itertools.product(range(len(basis)), repeat=2):
            form[j][k] -= row[j] * row[k] / pivot
    return summands
