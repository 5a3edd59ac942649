"""Section 5: the three algorithms on the shortest-path problem of Figure 1."""

from math import nan
from typing import Any

import numpy as np

from verify import Figure, Series, Statement, Table, by_effort, probability, random_stream
from verify.math import Comparison, exact
from verify.online import FollowTheLeader, simulate
from verify.papers.cohen_hazan._figure_1 import (
    EDGES,
    ONE_WAY,
    PLACES,
    PLANTED,
    TWO_WAY,
    adversary,
    simple_paths,
)
from verify.papers.cohen_hazan._normal import normal_integral
from verify.papers.cohen_hazan._section_5 import (
    ALGORITHMS,
    CLIPPED,
    EXPONENTS,
    GAUSSIAN,
    KOOLEN,
    NEU_BARTOK,
    PAPERS_THREE,
    average_regrets,
    clipped_oracle,
    counted_work,
    learner,
    tuning,
)

# Figure 2, read by eye. A single value stands for the range within a tenth of it.
FIGURE_2: dict[int, dict[str, tuple[float, ...]]] = {
    100: {GAUSSIAN: (1.75,), NEU_BARTOK: (1.8,), KOOLEN: (0.6, 1.3)},
    25: {GAUSSIAN: (2.0,), NEU_BARTOK: (2.0,)},
    2: dict.fromkeys(PAPERS_THREE, (3.0, 3.7)),
}
LOG_SECONDS = {GAUSSIAN: -4.0, KOOLEN: 1.7}

claim = Statement(
    "Experiment (Section 5)",
    r"\Pr[\mathrm{Regret}_{\mathrm{Koolen}} < \mathrm{Regret}_{\mathrm{FTPL}}] \ge 1/2",
    assuming=[
        r"\text{either FTPL, on the graph of Figure 1}",
        "T = 100",
        r"\eta \text{ tuned as in the paper}",
    ],
    id="experiment",
)
claim.note(
    "remark",
    "The formula is our reading of the conclusion that both FTPL algorithms have more regret than Koolen et "
    "al.'s. The tables say which other conclusions reproduce. We take average regret to be regret over $T$.",
)
claim.note(
    "gap",
    "The paper does not say how it finds a shortest path when perturbed weights make negative cycles, or "
    "what Koolen et al.'s algorithm does with cycles. We minimise exactly over simple paths, and project "
    "onto unit flows and drop their cycles. Our numbers may differ from Figure 2 for that reason, so a "
    "difference is no erratum.",
)
claim.note(
    "not checked",
    "Seconds depend on the machine and the implementation, so this report counts work, and the benchmark "
    "report has our seconds. The count cannot tell the two FTPL algorithms apart, as each calls the oracle "
    "once a round. That a longest path is NP-hard to find or approximate is quoted from elsewhere.",
)


@claim.false_variant("FTPL has the smaller regret").sample(less=GAUSSIAN, more=KOOLEN, factor=1)
@claim.variant(
    "With an exact oracle the two FTPL algorithms differ by more than a tenth",
    r"\Pr[\mathrm{Regret}_{\mathrm{Neu}} > 1.1\,\mathrm{Regret}_{\mathrm{Gaussian}}] \ge 1/2",
).sample(less=GAUSSIAN, more=NEU_BARTOK, factor=1.1)
@claim.sample(less=KOOLEN, more=[GAUSSIAN, NEU_BARTOK], factor=1)
def usually_less_regret(less: str, more: str, factor: float) -> Comparison:
    def outcomes(rng: np.random.Generator, runs: int) -> Any:
        small, large = average_regrets([learner(less, 100), learner(more, 100)], 100, runs, rng)
        return factor * small < large

    return probability(outcomes, samples=80) >= exact("1/2")


graph = claim.step(
    "Our copy of the graph has the stated size, once we add two edges", r"|V| = 53, \quad |E| = 201"
)
graph.note(
    "remark",
    "We count 199 edges in the picture. We added the pair that fills the one gap in its seventh column.",
)


@graph.check()
def has_the_stated_size() -> Comparison:
    return exact([len(simple_paths().graph.nodes), simple_paths().d]) == [53, 201]


planted = claim.step(
    "The two planted paths, and no others, are best on average",
    r"\langle x, \bar\theta \rangle \ge 10 \cdot \tfrac38 + \tfrac1{16}\,|x \setminus \text{planted edges}|",
)


@claim.false_variant("They stay best if their loss is 1.25 for 0.75").check(loss=1.25)
@planted.check(loss=0.75)
def planted_paths_are_best(loss: float) -> Comparison:
    # Other edges cost 1/2 on average; here they get 1/16 off. All these sums are exact in floats.
    mean = np.where(PLANTED.any(axis=0), exact(loss).value / 2, 7 / 16)
    return exact(PLANTED @ mean) == exact(simple_paths().oracle(mean) @ mean)


@claim.step("Switching between them is costly", r"\mathrm{Regret}_{\mathrm{FTL}} = 3.75\,T").check(
    T=[2, 10, 100]
)
def following_the_better_planted_path(T: int) -> Comparison:
    played = simulate(FollowTheLeader(PLANTED), adversary(T, random_stream()), replicas=1)
    return exact(played.mean_regret) == exact("15/4") * T


def negative_half() -> str:
    return f"{normal_integral(1, high=0)} == 1/2"


claim.variant(
    r"In round 1 a pair of opposite edges is a negative cycle half of the time, whatever $\eta$ is",
    r"\Pr[Z < 0] = 1/2",
    assuming=r"\text{the cycle costs } \eta\gamma_{uv} + \eta\gamma_{vu} = \eta\sqrt2\,Z,\ Z \sim N(0, 1)",
).prove(negative_half)


@claim.control(draw=range(4))
def clipping_is_an_oracle(draw: int) -> Comparison:
    """Dijkstra's algorithm on weights clipped at 0 finds the perturbed leader"""
    weights = np.round(64 * random_stream(str(draw)).normal(size=len(EDGES)))
    return exact(clipped_oracle(weights) @ weights) <= exact(simple_paths().oracle(weights) @ weights)


@claim.exhibit
def figure_1() -> Figure:
    def lines(label: str, edges: list[tuple[str, ...]], style: Any) -> Series:
        x, y = np.array([point for a, b in edges for point in (PLACES[a], PLACES[b], (nan, nan))]).T
        return Series(label, x, y, style)

    first, second = ([EDGES[i] for i in np.flatnonzero(path)] for path in PLANTED)
    series = [
        lines("an edge each way", TWO_WAY, "faint"),
        lines("first planted path", first, "dashed"),
        lines("second planted path", second, "dashed"),
        lines("other one-way edges", [edge for edge in ONE_WAY if edge not in first + second], "line"),
        _points("vertices", list(PLACES.values())),
    ]
    X = simple_paths()
    caption = (
        f"From s on the left to t on the right there are {X.size:,} simple paths, and the longest has "
        f"$k = {X.k}$ edges. A decision diagram of {len(X.diagram):,} nodes holds them all."
    )
    return Figure("Figure 1, as we read it", series, diagram=True, caption=caption)


@claim.exhibit
def figure_2() -> list[Figure | Table]:
    rng, runs = random_stream(), by_effort(2, 6, 100)
    horizons = np.arange(1, 101)
    curves = np.stack(
        [average_regrets([learner(name, T) for name in PAPERS_THREE], T, runs, rng) for T in range(1, 101)], 2
    )
    regret = [
        Series(name, horizons, curve.mean(axis=0)) for name, curve in zip(PAPERS_THREE, curves, strict=True)
    ]
    for label, names in [
        ("the paper's FTPL", [GAUSSIAN, NEU_BARTOK]),
        ("the paper's Koolen et al.", [KOOLEN]),
    ]:
        read = [(T, np.mean(row[name])) for T, row in FIGURE_2.items() for name in names if name in row]
        regret.append(_points(label, read))
    work = {name: [counted_work(name, T, rng) for T in range(1, 101)] for name in (GAUSSIAN, KOOLEN)}
    counted = [Series("either FTPL", horizons, work[GAUSSIAN]), Series(KOOLEN, horizons, work[KOOLEN])]
    return [
        Figure(
            "Figure 2, left: counted work in place of seconds",
            counted,
            "rounds T",
            "steps of the innermost loops",
            log_y=True,
            caption="For either FTPL, random numbers drawn and diagram nodes visited. For Koolen et al., "
            "exponentials and multiplications in the Newton steps of its projections.",
        ),
        Figure(
            "Figure 2, right: average regret in our runs",
            regret,
            "rounds T",
            "regret / T",
            log_y=True,
            caption=f"Lines are means of {runs} runs. Points are read off the paper's figure by eye; at "
            "$T = 2$ we read one range for all three algorithms.",
        ),
        *comparison_with_the_paper({name: counts[-1] for name, counts in work.items()}),
    ]


def comparison_with_the_paper(work: dict[str, int]) -> list[Table]:
    rng, runs, rows, mean = random_stream("tables"), by_effort(10, 60, 1000), [], {}
    for T, readings in FIGURE_2.items():
        names = [*readings, CLIPPED]
        measured = average_regrets([learner(name, T) for name in names], T, runs, rng)
        for name, regrets in zip(names, measured, strict=True):
            mean[name, T], margin = regrets.mean(), 2 * regrets.std(ddof=1) / np.sqrt(runs)
            read = readings.get(name, readings[GAUSSIAN])
            low, high = read if len(read) == 2 else (0.9 * read[0], 1.1 * read[0])
            agrees = _yes(low - margin <= mean[name, T] <= high + margin)
            rows.append([T, name, " to ".join(map(str, read)), f"{mean[name, T]:.2f} ± {margin:.2f}", agrees])
    gaussian, neu, koolen = (mean[name, 100] for name in PAPERS_THREE)
    slower = np.exp(LOG_SECONDS[KOOLEN] - LOG_SECONDS[GAUSSIAN])
    read_gaussian, read_neu, read_koolen = (np.mean(FIGURE_2[100][name]) for name in PAPERS_THREE)
    conclusions = [
        ("Both FTPL have more regret than Koolen et al.", "regret, lesser FTPL / Koolen", "above 1",
         min(read_gaussian, read_neu) / read_koolen, ratio := min(gaussian, neu) / koolen, ratio > 1),
        ("The two FTPL have about the same regret", "regret, Neu / Gaussian", "0.9 to 1.1",
         read_neu / read_gaussian, ratio := neu / gaussian, 0.9 <= ratio <= 1.1),
        ("FTPL is faster", "work, Koolen / Gaussian", "above 1",
         slower, ratio := work[KOOLEN] / work[GAUSSIAN], ratio > 1),
        ("It is faster by about as much as Figure 2 shows", "work, Koolen / Gaussian", "above 100",
         slower, ratio, ratio > 100),
    ]  # fmt: skip
    return [
        Table(
            "Average regret beside Figure 2",
            ["T", "Algorithm", "Paper, by eye", "Ours", "Agrees"],
            rows,
            f"Means of {runs} runs, with two standard errors. To agree is to overlap the paper's range, or "
            "to come within a tenth of its value. The clipped rows raise negative weights to 0, as "
            "Dijkstra's algorithm needs. That is not Algorithm 1, and we do not know that the paper did it.",
        ),
        Table(
            "Which conclusions reproduce at T = 100",
            ["Conclusion", "Ratio", "Our reading", "Paper", "Ours", "Reproduces"],
            [
                [*words, f"{paper:.3g}", f"{ours:.3g}", _yes(holds)]
                for *words, paper, ours, holds in conclusions
            ],
            "The paper's work is in seconds, if its logarithms are natural. Ours is a count, in which an "
            "exponential weighs no more than an addition. The size of the last ratio says as much about the "
            "implementations as about the algorithms: our projection uses the graph's narrow band.",
        ),
    ]


@claim.exhibit
def choice_of_eta() -> Table:
    rows = [
        [name, int(tuning(name).argmin()), *(f"{regret:.2f}" for regret in tuning(name))]
        for name in ALGORITHMS
    ]
    caption = r"$\eta = e^n \sqrt{T/100}$, or its reciprocal for Koolen et al. Nothing else is tuned."
    return Table(
        "Average regret at T = 100 for each n", ["Algorithm", "Best n", *map(str, EXPONENTS)], rows, caption
    )


def _points(label: str, points: list[Any]) -> Series:
    x, y = np.array(points).T
    return Series(label, x, y, "points")


def _yes(holds: object) -> str:
    return "yes" if holds else "no"
