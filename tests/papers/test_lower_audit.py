"""Plant faults under the lower bound's verifiers, and see that the checks named refute what was true."""

import inspect
import textwrap

import pytest

from tests.papers.loading import statement
from verify.logconcave import laws, quadrature, selection, single, sums
from verify.logconcave.piecewise import piecewise
from verify.papers.cohen_hazan import _adversaries as adversaries
from verify.verdicts import Verdict

# The function, a piece of its source, what replaces it, and checks that must each notice.
FAULTS = {
    "a lead off by one round in the sum": (
        quadrature.grid_sum,
        "(first + offsets)",
        "(first + offsets + 1)",
        ["lemma_6.round_by_round"],
    ),
    "a lead off by one round in the last round": (
        adversaries.lead,
        "(t - 1)",
        "t",
        ["lemma_7.order_statistics_match_play", "lemma_6.symmetry"],
    ),
    "the last round dropped": (
        selection.selection_total,
        "step, rounds)\n",
        "step, rounds - 1)\n",
        ["lemma_6.round_by_round"],
    ),
    "the sign of the gap": (
        selection._probabilities,
        "z + gaps[which]",
        "z - gaps[which]",
        ["lemma_7.exchange", "lemma_6.nonincreasing", "lemma_6.round_by_round"],
    ),
    "the sign of the argument in the inversion": (
        sums._invert,
        "- z * s",
        "- z.conj() * s",
        ["lemma_8.even_rounds", "lemma_8.by_quadrature"],
    ),
    "a sign lost in the transform of a difference": (
        sums._cumulant,
        "log_mgf(-each)",
        "log_mgf(each)",
        ["logconcave_tails.is_symmetric"],
    ),
    "eta lost from the first regret": (
        adversaries.regret_1,
        "epsilon / eta",
        "epsilon",
        ["lemma_6.round_by_round", "lemma_6.regret_is_bounded", "theorem_4.first_adversary"],
    ),
    "eta lost from the second regret": (
        adversaries.regret_2,
        "(4 * eta)",
        "4",
        ["lemma_8.by_quadrature", "logconcave_tails.regret_is_bounded"],
    ),
    "the odd round forgotten": (
        adversaries.alternating_regret,
        "T % 2",
        "0",
        ["lemma_8.by_quadrature"],
    ),
    "a coordinate counted as its own rival": (
        selection._exceeds,
        "_binomial(size - 1,",
        "_binomial(size,",
        ["lemma_6.complementary"],
    ),
    "a difference left unnormalised": (
        sums._convolve,
        "s * math.sqrt(2)",
        "s",
        ["lemma_8.even_rounds", "theorem_4.difference_is_bounded"],
    ),
    "total variation doubled": (
        single.shift_distance,
        "Approximation(value,",
        "Approximation(2 * value,",
        [
            "lipschitz_constants.closed_forms",
            "lipschitz_constants.printed_constants",
            "lemma_7.distance_by_quadrature",
        ],
    ),
    "a window off the mode": (
        laws.Law.heaviest_window,
        "-length / 2",
        "0.0",
        ["lemma_7.distance_by_quadrature", "lemma_7.at_most_total_variation"],
    ),
    "a law left unscaled": (
        piecewise,
        "second / mass - mean**2",
        "1",
        ["logconcave_tails.from_the_moments_of_one_draw_2"],
    ),
    "an error in the ninth digit": (
        quadrature.integrals,
        "width * means",
        "width * means * (1 + 1e-9)",
        ["lemma_6.complementary", "lipschitz_constants.closed_forms"],
    ),
}


def forget():
    for cached in (selection._probability, selection._curve, sums._evaluate, sums._cumulant_table):
        cached.cache_clear()


@pytest.fixture
def plant(monkeypatch):
    def edit(function, old, new):
        """Swap the function's code, so that the fault also reaches those who imported it by name."""
        source = textwrap.dedent(inspect.getsource(function))
        assert source.count(old) == 1
        scope = dict(function.__globals__)
        exec(source.replace(old, new), scope)
        monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)
        forget()

    yield edit
    forget()


def verdict(address):
    module, name = address.split(".")
    result = statement(module.replace("_", "-")).run(name, effort="quick")
    (evidence,) = (check.evidence for _, check in result.all_checks() if check.evidence)
    return evidence.verdict, bool(result.failures)


@pytest.mark.parametrize("address", sorted({address for *_, checks in FAULTS.values() for address in checks}))
def test_the_checks_pass_without_a_fault(address):
    assert verdict(address) == (Verdict.CHECKED, False)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_noticed(fault, plant):
    function, old, new, checks = FAULTS[fault]
    plant(function, old, new)
    assert {address: verdict(address) for address in checks} == dict.fromkeys(checks, (Verdict.REFUTED, True))
