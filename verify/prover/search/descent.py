"""Local minimisation over a chart's rational coordinates."""

from collections.abc import Callable, Sequence

from flint import arb, arb_mat, fmpq

from verify.prover.kernel.balls import Singular, exact, value
from verify.prover.kernel.terms import Rejected, Term
from verify.prover.search.sampling import Chart, Coordinates
from verify.prover.work import precision

MAX_BITS = 1100


class Descent:
    """Lowers a height from a starting point, and stops once it is negative."""

    def __init__(self, height: Callable[[Coordinates], arb | None], atlas: Chart, start: Coordinates) -> None:
        self.height, self.atlas, self.point = height, atlas, start
        first = height(start)
        self.best = arb.pos_inf() if first is None else first

    def attempt(self, trial: Sequence[fmpq]) -> arb | None:
        trial = tuple(axis.clamp(r) for axis, r in zip(self.atlas.axes, trial, strict=True))
        if max((r.height_bits() for r in trial), default=0) > MAX_BITS:
            return None
        found = self.best if trial == self.point else self.height(trial)
        if found is not None and found < self.best:
            self.point, self.best = trial, found
        return found

    def strides(self) -> list[fmpq]:
        """For each axis, a fraction of the distance to the nearest anchor."""
        strides = []
        for axis, r in zip(self.atlas.axes, self.point, strict=True):
            gap = min((abs(r - a) for a in axis.anchors if a != r), default=fmpq(1))
            strides.append(max(gap / 4, fmpq(int(axis.integer and axis.scale.rational == 1))))
        return strides

    def rescale(self) -> "Descent":
        """Find the right order of magnitude on each axis."""
        for i in range(len(self.point)):
            for factor in (fmpq(base) ** side for base in (1000, 4) for side in (1, -1)):
                for _ in range(6):
                    before = self.point
                    self.attempt(_moved(before, i, before[i] * (factor - 1)))
                    if self.point == before or self.best < 0:
                        break
        return self

    def walk(self, rounds: int, strides: list[fmpq] | None = None) -> "Descent":
        """Parabolic steps along each axis, then onward along the round's net move."""
        strides = strides or self.strides()
        for _ in range(rounds if self.best.is_finite() else 0):
            start, before = self.point, self.best
            strides = [
                stride * self._along(i, stride) if stride else stride for i, stride in enumerate(strides)
            ]
            reached = start
            for _ in range(5 if len(start) > 1 else 0):
                if self.point != reached and not self.best < 0:
                    reached = self.point
                    self.attempt([2 * r - s for r, s in zip(reached, start, strict=True)])
            if self.best <= 0 or 0 < before - self.best < self.best * 1e-6:
                break
        return self

    def _along(self, i: int, stride: fmpq) -> fmpq:
        """One step on one axis. Returns the factor by which to change the stride."""
        origin, middle = self.point, self.best
        up, down = (self.attempt(_moved(origin, i, stride * side)) for side in (1, -1))
        shift = fmpq(int(self.point != origin))
        if up is not None and down is not None and up + down > 2 * middle:
            vertex = float(((down - up) / (2 * (up + down - 2 * middle))).mid())
            if abs(vertex) < 8:
                shift = fmpq(round(vertex * 1024), 1024)
                self.attempt(_moved(origin, i, stride * shift))
        if self.point != origin and abs(shift) >= 1:
            return fmpq(4)
        return fmpq(1, 16 if abs(shift) < fmpq(1, 16) else 2)

    def polish(self, term: Term) -> "Descent":
        """Newton's method, which follows a curved valley to a smooth minimum however shallow."""
        for _ in range(12):
            axes = zip(self.atlas.axes, self.point, strict=True)
            free = [
                i for i, (axis, r) in enumerate(axes) if r not in (axis.low, axis.high) and not axis.integer
            ]
            before = self.point
            try:
                step = self._newton(term, free) if free and self.best > 0 else {}
            except (Rejected, ZeroDivisionError):
                break
            for damping in (1, 4, 16) if step else ():
                if self.point == before:
                    self.attempt([r - step.get(i, fmpq(0)) / damping for i, r in enumerate(before)])
            if self.point == before:
                break
        return self

    def _newton(self, term: Term, free: list[int]) -> dict[int, fmpq]:
        h = [stride / 2**90 for stride in self.strides()]

        def at(*moves: tuple[int, int]) -> arb:
            point = self.point
            for i, side in moves:
                point = _moved(point, i, h[i] * side)
            if (known := self.atlas.place(point)) is None:
                raise Singular
            return value(term, known)

        with precision(500):
            centre, up = at(), {i: at((i, 1)) for i in free}
            slope = arb_mat([[((up[i] - at((i, -1))) / 2).mid()] for i in free])
            mixed = {
                (i, j): at((i, 1), (j, 1)) - up[i] - up[j] + centre for i in free for j in free if i <= j
            }
            # The diagonal is raised a little, as a symmetry makes the Hessian singular.
            rows = [[(mixed[min(i, j), max(i, j)] * (1 + 1e-9 * (i == j))).mid() for j in free] for i in free]
            step = arb_mat(rows).solve(slope)
        with precision(50):
            return {i: exact(step[k, 0] * h[i]) for k, i in enumerate(free)}


def _moved(point: Coordinates, i: int, step: fmpq) -> Coordinates:
    return (*point[:i], point[i] + step, *point[i + 1 :])
