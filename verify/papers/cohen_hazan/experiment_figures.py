"""Figures 1 and 2, drawn again."""

from math import nan
from typing import Any

import numpy as np

from verify import Figure, Series, by_effort, random_stream

from . import _section_5 as runs
from ._figure_1 import EDGES, ONE_WAY, PLACES, PLANTED, TWO_WAY, simple_paths
from ._section_5 import FIGURE_2, GAUSSIAN, KOOLEN, NEU_BARTOK, PAPERS_THREE
from .experiment import claim

HORIZONS = [1, 2, 4, 6, 10, 16, 26, 40, 64, 100]


def through(label: str, points: list[Any], style: Any = "points") -> Series:
    x, y = np.array(points).T
    return Series(label, x, y, style)


@claim.exhibit
def figure_1() -> Figure:
    def lines(label: str, edges: list[tuple[str, ...]], style: str) -> Series:
        return through(
            label, [point for a, b in edges for point in (PLACES[a], PLACES[b], (nan, nan))], style
        )

    first, second = ([EDGES[i] for i in np.flatnonzero(path)] for path in PLANTED)
    series = [
        lines("an edge each way", TWO_WAY, "faint"),
        lines("first planted path", first, "dashed"),
        lines("second planted path", second, "dashed"),
        lines("other one-way edges", [edge for edge in ONE_WAY if edge not in first + second], "line"),
        through("vertices", list(PLACES.values())),
    ]
    X = simple_paths()
    caption = (
        f"From s on the left to t on the right there are {X.size / 1e9:.0f} billion simple paths, and the "
        f"longest has $k = {X.k}$ edges. A decision diagram of {len(X.diagram):,} nodes holds them all."
    )
    return Figure("Figure 1, as we read it", series, diagram=True, caption=caption)


def curves(title: str, names: list[str], clipped: bool) -> Figure:
    rng, count, series = random_stream(title), by_effort(6, 24, 400), []
    for name in names:
        players = {T: runs.learner(name, T, 0 if clipped else None, clipped=clipped) for T in HORIZONS}
        found = np.array([runs.average_regrets([players[T]], T, count, rng)[0] for T in HORIZONS])
        series.append(Series(name, HORIZONS, found.mean(1), "band", 2 * found.std(1, ddof=1) / count**0.5))
    for label, shown in [("the paper's FTPL", names[:2]), ("the paper's Koolen et al.", names[2:])]:
        if read := [(T, np.mean(row[name])) for T, row in FIGURE_2.items() for name in shown if name in row]:
            series.append(through(label, read))
    caption = (
        f"Means of {count} runs, with two standard errors. Points are read off the paper by eye; for "
        "its peak below $T = 5$ we read one range for all three algorithms."
    )
    return Figure(title, series, "rounds T", "regret / T", log_y=not clipped, caption=caption)


@claim.exhibit
def figure_2() -> list[Figure]:
    work = [
        Series(label, HORIZONS, [runs.counted_work(name, T, random_stream()) for T in HORIZONS], "marked")
        for label, name in [("either FTPL", GAUSSIAN), (KOOLEN, KOOLEN)]
    ]
    caption = (
        "For either FTPL, random numbers drawn and diagram nodes visited. For Koolen et al., exponentials "
        "and multiplications in the Newton steps of its projections."
    )
    return [
        Figure(
            "Figure 2, left: work in place of seconds", work, "rounds T", "steps", log_y=True, caption=caption
        ),
        curves("Figure 2, right: average regret with the exact oracle", PAPERS_THREE, clipped=False),
        curves("The hypothesis: clipped weights, at η = √(T/100)", [GAUSSIAN, NEU_BARTOK], clipped=True),
    ]
