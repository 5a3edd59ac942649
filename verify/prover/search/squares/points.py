"""Many points of an algebraic domain at once, in floats, for choosing among guesses."""

from collections.abc import Mapping

import numpy as np

from verify.prover.kernel.domains import Domain, evident
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.terms import Term, subterms, variable
from verify.prover.search.squares.interior import Array
from verify.prover.search.squares.systems import equations_of, is_algebraic
from verify.prover.work import cached, spend

COUNT = 900
Cloud = Mapping[str, Array]


def evaluated(term: Term, cloud: Cloud) -> Array:
    """NaN where the term is undefined, or is not algebraic."""
    known: dict[Term, Array] = {}
    zero = np.zeros(len(next(iter(cloud.values()))))
    with np.errstate(all="ignore"):
        for node in subterms(term):
            spend((4 + len(zero) // 200) * (1 + len(node.args)))
            pairs = [(known[arg], float(w)) for arg, w in zip(node.args, node.weights, strict=False)]
            if node.op in ("sum", "product"):
                known[node] = zero + (node.op == "product")
                for x, w in pairs:
                    known[node] = known[node] + x * w if node.op == "sum" else known[node] * x**w
            else:
                known[node] = (
                    cloud[node.name]
                    if node.name
                    else zero + float(node.weights[0] if node.op == "number" else np.nan)
                )
    return known[term]


@cached
def cloud_of(domain: Domain, names: tuple[str, ...]) -> Cloud:
    """Points on every scale, many of them with coordinates that are nearly equal or nearly 0.

    Each is moved along its ray to meet an equation. There may be none.
    """
    rng, shape = np.random.default_rng(0), (len(names), COUNT)
    spreads = rng.choice([0.003, 0.03, 0.2, 0.6, 1.5, 4], COUNT)
    logs = rng.normal(size=shape) * spreads + rng.choice([0, 0, 1], COUNT) * rng.normal(size=COUNT)
    logs -= (rng.random(shape) < 0.4) * rng.choice([0, 0, 0, 0.7, 2, 5, 12], COUNT)
    signs = [1 if evident(variable(x), False, domain) else rng.choice([1, 1, -1], COUNT) for x in names]
    cloud = {x: np.exp(row) * side for x, row, side in zip(names, logs, signs, strict=True)}
    equations = equations_of(domain)
    for equation in equations[:1]:
        low, high = np.full(COUNT, -16.0), np.full(COUNT, 16.0)
        start = np.sign(evaluated(equation, {x: v * np.exp(low) for x, v in cloud.items()}))
        for _ in range(56):
            middle = (low + high) / 2
            same = np.sign(evaluated(equation, {x: v * np.exp(middle) for x, v in cloud.items()})) == start
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        cloud = {x: v * np.exp(low) for x, v in cloud.items()}
    inside = np.full(COUNT, True)
    for term, _ in domain.facts:
        if is_algebraic(term):
            inside &= evaluated(term, cloud) >= -1e-11 * (term in equations or -term in equations)
    return {x: v[inside] for x, v in cloud.items()}


def agree(goal: Goal, names: tuple[str, ...], image: tuple[str, ...]) -> bool:
    """Whether the term seems to keep its value when each name gives way to its image."""
    cloud = cloud_of(Domain(tuple(f for f in goal.domain.facts if len(f.term.variables) == 1)), names)
    cloud = {x: v[:60] for x, v in cloud.items()}
    before, after = (
        evaluated(goal.term, {x: cloud[y] for x, y in zip(names, row, strict=True)}) for row in (names, image)
    )
    finite = np.isfinite(before) & np.isfinite(after)
    return bool(finite.any() and np.isclose(before[finite], after[finite], rtol=1e-7, atol=0).mean() > 0.7)
