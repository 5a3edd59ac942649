"""Section 5: the three algorithms on the shortest-path problem of Figure 1."""

from typing import Any

import numpy as np

from verify import Statement, probability, random_stream
from verify.math import Comparison, exact
from verify.online import FollowTheLeader, simulate

from ._figure_1 import PLANTED, adversary, simple_paths
from ._section_5 import GAUSSIAN, KOOLEN, NEU_BARTOK, average_regrets, learner

claim = Statement(
    "Experiment (Section 5)",
    r"\Pr[\mathrm{Regret}_{\mathrm{Koolen}} < \mathrm{Regret}_{\mathrm{FTPL}}] \ge 1/2",
    assuming=[r"\text{either FTPL, on the graph of Figure 1, with $\eta$ tuned as in the paper}", "T = 100"],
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
    "remark", "We count 199 edges in the picture. We added the pair that fills its one gap, in column 7."
)


@graph.check()
def has_the_stated_size() -> Comparison:
    return exact([len(simple_paths().graph.nodes), simple_paths().d]) == [53, 201]


@claim.false_variant("They stay best if their loss is 1.25 for 0.75").check(loss=1.25)
@claim.step("The two planted paths, and no others, are best on average").check(loss=0.75)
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
