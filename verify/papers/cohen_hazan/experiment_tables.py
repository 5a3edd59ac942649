"""Our runs beside Figure 2."""

import numpy as np

from verify import Table, by_effort, random_stream

from . import _section_5 as runs
from ._section_5 import FIGURE_2, GAUSSIAN, KOOLEN, NEU_BARTOK, PAPERS_THREE, tuning
from .experiment import claim

SLOWER = np.exp(1.7 + 4.0)  # Koolen et al.'s seconds over Gaussian FTPL's, from the logarithms in Figure 2


def measured(name: str, T: int, clipped: bool) -> tuple[float, str]:
    """The mean average regret, and words on whether it agrees with the figure."""
    count, player = by_effort(10, 60, 1000), runs.learner(name, T, 0 if clipped else None, clipped=clipped)
    (regrets,) = runs.average_regrets([player], T, count, random_stream(f"{T} rounds"))
    mean, margin, read = regrets.mean(), 2 * regrets.std(ddof=1) / np.sqrt(count), FIGURE_2[T][name]
    low, high = read if len(read) == 2 else (0.9 * read[0], 1.1 * read[0])
    return (
        mean,
        f"{mean:.2f} ± {margin:.2f}, {'agrees' if low - margin <= mean <= high + margin else 'differs'}",
    )


@claim.exhibit
def comparison_with_the_paper() -> list[Table]:
    rows, mean = [], {}
    for T, readings in FIGURE_2.items():
        for name, read in readings.items():
            mean[name, T], words = measured(name, T, clipped=False)
            clipped = "" if name == KOOLEN else measured(name, T, clipped=True)[1]
            rows.append([T, name, " to ".join(map(str, read)), words, clipped])
    gaussian, neu, koolen = (mean[name, 100] for name in PAPERS_THREE)
    read_gaussian, read_neu, read_koolen = (np.mean(FIGURE_2[100][name]) for name in PAPERS_THREE)
    work = runs.counted_work(KOOLEN, 100, random_stream()) / runs.counted_work(GAUSSIAN, 100, random_stream())
    conclusions = [
        ("Both FTPL have more regret than Koolen et al.", "regret, lesser FTPL / Koolen", "above 1",
         min(read_gaussian, read_neu) / read_koolen, ratio := min(gaussian, neu) / koolen, ratio > 1),
        ("The two FTPL have about the same regret", "regret, Neu / Gaussian", "0.9 to 1.1",
         read_neu / read_gaussian, ratio := neu / gaussian, 0.9 <= ratio <= 1.1),
        ("FTPL is faster", "work, Koolen / Gaussian", "above 1", SLOWER, work, work > 1),
        ("By as much as Figure 2 shows", "work, Koolen / Gaussian", "above 100", SLOWER, work, work > 100),
    ]  # fmt: skip
    return [
        Table(
            "Average regret beside Figure 2",
            ["T", "Algorithm", "Paper, by eye", "Exact oracle, tuned", r"Clipped, $\eta = \sqrt{T/100}$"],
            rows,
            f"Means of {by_effort(10, 60, 1000)} runs, with two standard errors. To agree is to overlap the "
            "paper's range, or to come within a tenth of its value.",
        ),
        Table(
            "Which conclusions reproduce at T = 100, with the exact oracle",
            ["Conclusion", "Ratio", "Our reading", "Paper", "Ours", "Reproduces"],
            [
                [*words, f"{a:.3g}", f"{b:.3g}", "yes" if holds else "no"]
                for *words, a, b, holds in conclusions
            ],
            "The paper's work is in seconds, if its logarithms are natural. Ours is a count, in which an "
            "exponential weighs no more than an addition. The size of the last ratio says as much about the "
            "implementations as about the algorithms: our projection uses the graph's narrow band.",
        ),
    ]


@claim.exhibit
def choice_of_eta() -> Table:
    found = {name: tuning(name) for name in PAPERS_THREE}
    found |= {f"{name}, clipped": tuning(name, clipped=True) for name in (GAUSSIAN, NEU_BARTOK)}
    rows = [[name, int(row.argmin()), *(f"{regret:.2f}" for regret in row)] for name, row in found.items()]
    columns = ["Algorithm", "Best n", *map(str, runs.EXPONENTS)]
    caption = r"$\eta = e^n \sqrt{T/100}$, or its reciprocal for Koolen et al. Nothing else is tuned."
    return Table("Average regret at T = 100 for each n", columns, rows, caption)
