"""A picture of a claim: its sides and their difference, along each variable."""

import itertools
import math
from pathlib import Path

from flint import arb, fmpq

from verify.errors import VerifyError
from verify.formula.tree import Assertion
from verify.formula.writing import written
from verify.plotting import save
from verify.prover.explaining import shortened
from verify.prover.kernel.balls import exact, value
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.logic import spread
from verify.prover.kernel.meaning import Point, Translator
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.terms import Rejected, Term, lift, variable
from verify.prover.results import Result, located
from verify.prover.search.sampling import chart
from verify.prover.search.witnesses import points_inside
from verify.prover.work import allowance, budget, precision
from verify.verdicts import Figure, Series

POINTS = 240
MOST_PANELS = 4


def plot(assertion: Assertion, result: Result, path: Path) -> None:
    """Draw slices through the witness, or through an ordinary point if there is none."""
    with budget(None, 10**9):
        problem = Problem.of(assertion)
        if not problem.variables:
            raise VerifyError("there is nothing to plot, as the claim has no variables")
        domain = problem.domains[0] if len(problem.domains) == 1 else Domain()
        centre = dict(result.point) or _ordinary(problem, problem.domains[0])
        if any(not abs(value(v, {})) < 1e99 for v in centre.values()):
            raise VerifyError(
                "there is nothing to plot, as the point is too far out for floating-point numbers"
            )
        names = (sorted(problem.claim.free) or problem.variables)[:MOST_PANELS]
        columns = [_slice(problem, domain, x, centre, result, x == names[0]) for x in names]
    save(list(zip(*columns, strict=True)), path, f"{shortened(written(problem.claim), 70)}: {result.verdict}")


def _slice(
    problem: Problem, domain: Domain, x: str, centre: Point, result: Result, labelled: bool
) -> tuple[Figure, Figure]:
    """Both sides along x, and their difference."""
    rows, logarithmic = [], False
    with allowance(3_000_000):
        places, logarithmic = _places(domain, x, centre[x], x in problem.integers)
        for place in (p for p in places if abs(p) < 1e100):
            rows.append((float(place), *_heights(problem, {**centre, x: lift(exact(place))})))
    xs, left, right, gaps = zip(*rows or [(math.nan,) * 4], strict=True)
    dots, at, gap = (
        x in problem.integers or len(set(xs)) == 1,
        float(value(centre[x], {})),
        _heights(problem, centre)[2],
    )
    marks = [Series("witness" if result.witness else "undefined here", [at], [], "vertical")] * bool(
        result.point
    )
    sides = [
        Series("left side", xs, left, "points" if dots else "line"),
        Series("right side", xs, right, "points" if dots else "dashed"),
    ]
    zero = Series("", [xs[0], xs[-1]], [0, 0], "faint")
    difference = [zero, Series("", xs, gaps, "points" if dots else "line"), *marks]
    difference += [Series("", [at], [gap], "points")] * bool(result.witness)
    tiny = result.witness and 0 < abs(gap) < max((abs(h) for h in gaps if h == h), default=0) / 30
    others = {y: v for y, v in centre.items() if y != x}
    return Figure("", sides + marks, log_x=logarithmic), Figure(
        "",
        difference,
        x + f" ({shortened(located(others), 36)})" * bool(others),
        "left − right" * labelled,
        log_x=logarithmic,
        linear_within=10 ** math.ceil(math.log10(abs(gap))) if tiny else 0,
    )


def _ordinary(problem: Problem, domain: Domain) -> Point:
    atlas = chart(domain, frozenset(problem.variables))
    tenths = (
        tuple((10 * r).round() / fmpq(10) for r in c) for c in itertools.islice(atlas.scatter(0, 0), 50)
    )
    inner = (atlas.point(c) for c in tenths if atlas.place(c) is not None)
    for point in itertools.chain(inner, points_inside(atlas)):
        return {x: point[x] for x in problem.variables}
    raise VerifyError("there is nothing to plot, as no point of the domain was found")


def _places(domain: Domain, x: str, centre: Term, whole: bool) -> tuple[list[arb], bool]:
    """Values of x around the centre, and whether they are spread on a logarithmic scale."""
    reach, middle = domain.range(variable(x)), value(centre, {}).mid()
    logarithmic = bool(middle > 1000 or (reach.low >= 0 and 0 < middle < 0.001))
    if logarithmic:
        low, high = (max(reach.low, (middle.min(1) / 10).mid()), min(reach.high, (middle.max(1) * 10).mid()))
        places = [low * (high / low) ** (arb(k) / POINTS) for k in range(POINTS + 1)]
    else:
        span = 2 * abs(middle) + (6 if whole else 3)
        low, high = (
            end if end.is_finite() else middle + span * s for end, s in ((reach.low, -1), (reach.high, 1))
        )
        places = [low + (high - low) * k / POINTS for k in range(POINTS + 1)]
    return [place.mid().floor() if whole else place.mid() for place in places], logarithmic


def _heights(problem: Problem, point: Point) -> tuple[float, float, float]:
    """The sides of the first comparison, or of the one that fails, and their difference."""
    try:
        if problem.contains(point):
            failure = problem.failure(point)
            first = next(node for node in spread(problem.claim).walk() if node.kind == "relation")
            left, _, right = (failure and failure.comparison) or Translator(
                point, on_the_spot=True
            ).comparison(first)
            with precision(1200):
                a, b = value(left, {}), value(right, {})
                return (float(a), float(b), float(a - b)) if abs(a) + abs(b) < 1e300 else (math.nan,) * 3
    except Rejected:
        pass
    return math.nan, math.nan, math.nan
