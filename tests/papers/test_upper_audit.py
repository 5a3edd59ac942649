"""Faults planted in the Gaussian engine, each of which the verifiers of the upper bound must notice."""

from dataclasses import replace

import numpy as np
import pytest

from verify.gaussian import k_sets, lattice, regret, smoothed
from verify.papers.cohen_hazan import _k_sets, _regret, _smoothed, lemma_2, lemma_3, lemma_9, lemma_10
from verify.papers.cohen_hazan.potential import equations
from verify.papers.cohen_hazan.rate_conjecture import conjecture
from verify.papers.cohen_hazan.theorem_1 import theorem


def moments_of_the_wrong_sign(original):
    def leaders(self, gaps):
        probabilities, errors, moments, moment_errors = original(self, gaps)
        return probabilities, errors, -moments, moment_errors

    return leaders


def one_coordinate_of_the_moments_doubled(original):
    def leaders(self, gaps):
        probabilities, errors, moments, moment_errors = original(self, gaps)
        return probabilities, errors, moments * (1 + (np.arange(moments.shape[-1]) == 0)), moment_errors

    return leaders


def losses_of_the_wrong_sign(original):
    return lambda self, gaps: original(self, -gaps)


def hessian_without_eta(original):
    def evaluate(rows, thetas, eta, finer):
        found = original(rows, thetas, eta, finer)
        return replace(found, hessian=found.hessian * eta)

    return evaluate


def gaps_without_eta(original):
    return lambda X, thetas, eta: original(X, thetas, 1.0)


def one_edge_dropped(original):
    def faces(vertices):
        masks, start, below, dimension = original(vertices)
        if dimension < 2:
            return masks, start, below, dimension
        facets = np.split(below, start[1:-1])
        edge = np.flatnonzero(np.diff(start))[-1]
        del facets[edge]
        facets = [faces[faces != edge] for faces in facets]
        start, below = np.cumsum([0, *map(len, facets)], dtype=np.int32), np.concatenate(facets)
        return np.delete(masks, edge, axis=0), start, below - (below > edge), dimension

    return faces


def angles_off_by_a_millionth(original):
    return lambda self, directions: original(self, directions) * (1 + 1e-6)


def one_coordinate_too_few(original):
    def integrands(thresholds, means, leads):
        return original(thresholds, means, leads & (leads.cumsum() > 1))

    return integrands


def integral_without_half_its_nodes(original):
    return lambda total, *rest: original(lambda nodes: total(nodes) / 2, *rest)


def play_one_round_ahead(original):
    return lambda rows, thetas, *rest: original(rows, np.roll(thetas, -1, axis=0), *rest)


FAULTS = {
    moments_of_the_wrong_sign: (
        (lattice.Lattice, "leaders"),
        [(lemma_2.lemma, "moments_have_signs"), (equations, "is_concave"), (equations, "equation_4")],
    ),
    losses_of_the_wrong_sign: (
        (lattice.Lattice, "leaders"),
        [
            (equations, "gradient_is_the_mean_play"),
            (equations, "oracle_agrees"),
            (theorem, "tuned_3"),
        ],
    ),
    hessian_without_eta: (
        (smoothed, "_evaluate"),
        [
            (lemma_2.lemma, "width_bounds_trace"),
            (lemma_10.lemma, "column_is_bounded"),
            (equations, "equation_2"),
            (conjecture, "curvature_is_bounded"),
        ],
    ),
    gaps_without_eta: (
        (smoothed, "_gaps"),
        [(equations, "equation_4"), (conjecture, "along_the_loss"), (lemma_3.lemma, "lattice_meets_formula")],
    ),
    one_edge_dropped: (
        (lattice, "_faces"),
        [
            (lemma_3.lemma, "lattice_meets_formula"),
            (equations, "gradient_is_the_mean_play"),
            (equations, "starts_at_the_expected_maximum"),
        ],
    ),
    one_coordinate_of_the_moments_doubled: (
        (lattice.Lattice, "leaders"),
        [(lemma_10.lemma, "split_by_sign")],
    ),
    angles_off_by_a_millionth: ((lattice.Lattice, "_angles"), [(lemma_2.lemma, "ratio_is_constant")]),
    one_coordinate_too_few: ((k_sets, "_integrands"), [(lemma_3.lemma, "lattice_meets_formula")]),
    integral_without_half_its_nodes: (
        (k_sets, "_integrate"),
        [(lemma_9.lemma, "sharp_in_the_limit"), (equations, "starts_at_the_expected_maximum")],
    ),
    play_one_round_ahead: (
        (regret, "_mean_plays"),
        [(equations, "telescopes"), (theorem, "worst_sequence_is_replayed")],
    ),
}
CHECKS = list(dict.fromkeys(check for _, checks in FAULTS.values() for check in checks))


def forget():
    for module in _smoothed, _k_sets, _regret:
        module.evaluated.cache_clear()


@pytest.fixture
def plant(monkeypatch):
    def replace_with(fault, owner, name):
        forget()
        monkeypatch.setattr(smoothed, "lattices", lattice.LatticeCache(lattice.CACHE_BYTES))
        monkeypatch.setattr(owner, name, fault(getattr(owner, name)))

    yield replace_with
    forget()


@pytest.mark.parametrize(("statement", "check"), CHECKS, ids=[name for _, name in CHECKS])
def test_the_check_passes_on_the_sound_engine(statement, check):
    assert not statement.run(check, effort="quick").failures


@pytest.mark.parametrize(
    ("fault", "statement", "check"),
    [
        pytest.param(fault, statement, check, id=f"{fault.__name__}-{check}")
        for fault, (_, checks) in FAULTS.items()
        for statement, check in checks
    ],
)
def test_the_fault_is_refuted(plant, fault, statement, check):
    plant(fault, *FAULTS[fault][0])
    result = statement.run(check, effort="quick")
    assert result.failures
    assert any(claim.witness for claim in result.walk())
