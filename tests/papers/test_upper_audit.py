"""Faults planted in the Gaussian engine, each of which the verifiers of the upper bound must notice."""

from dataclasses import replace

import numpy as np
import pytest

from tests.papers.loading import statement
from verify.claims.engines import gaussian as adapters
from verify.gaussian import k_sets, lattice, regret, smoothed
from verify.papers.cohen_hazan import _sets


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
        [("lemma-2", "moments_have_signs"), ("potential", "is_concave"), ("potential", "equation_4")],
    ),
    losses_of_the_wrong_sign: (
        (lattice.Lattice, "leaders"),
        [
            ("potential", "gradient_is_the_mean_play"),
            ("potential", "oracle_agrees"),
            ("theorem-1", "regret_is_bounded"),
        ],
    ),
    hessian_without_eta: (
        (smoothed, "_evaluate"),
        [
            ("lemma-2", "width_bounds_trace"),
            ("lemma-10", "column_is_bounded"),
            ("potential", "equation_2"),
            ("rate-conjecture", "sparse_curvature"),
        ],
    ),
    gaps_without_eta: (
        (smoothed, "_gaps"),
        [
            ("potential", "equation_4"),
            ("rate-conjecture", "along_the_loss"),
            ("lemma-3", "lattice_meets_formula"),
        ],
    ),
    one_edge_dropped: (
        (lattice, "_faces"),
        [
            ("lemma-3", "lattice_meets_formula"),
            ("potential", "gradient_is_the_mean_play"),
            ("potential", "starts_at_the_expected_maximum"),
        ],
    ),
    one_coordinate_of_the_moments_doubled: (
        (lattice.Lattice, "leaders"),
        [("lemma-10", "split_by_sign")],
    ),
    angles_off_by_a_millionth: ((lattice.Lattice, "_angles"), [("lemma-2", "ratio_is_constant")]),
    one_coordinate_too_few: ((k_sets, "_integrands"), [("lemma-3", "lattice_meets_formula")]),
    integral_without_half_its_nodes: (
        (k_sets, "_integrate"),
        [("lemma-9", "sharp_in_the_limit"), ("potential", "starts_at_the_expected_maximum")],
    ),
    play_one_round_ahead: (
        (regret, "_mean_plays"),
        [("potential", "telescopes"), ("potential", "worst_sequence_is_replayed")],
    ),
}
CHECKS = list(dict.fromkeys(check for _, checks in FAULTS.values() for check in checks))


def forget():
    for cached in _sets.listed, adapters._k_sets, adapters._adversary:
        cached.cache_clear()


@pytest.fixture
def plant(monkeypatch):
    def replace_with(fault, owner, name):
        forget()
        monkeypatch.setattr(smoothed, "lattices", lattice.LatticeCache(lattice.CACHE_BYTES))
        monkeypatch.setattr(owner, name, fault(getattr(owner, name)))

    yield replace_with
    forget()


@pytest.mark.parametrize(("id", "check"), CHECKS, ids=[name for _, name in CHECKS])
def test_the_check_passes_on_the_sound_engine(id, check):
    assert not statement(id).run(check, effort="quick").failures


@pytest.mark.parametrize(
    ("fault", "id", "check"),
    [
        pytest.param(fault, id, check, id=f"{fault.__name__}-{check}")
        for fault, (_, checks) in FAULTS.items()
        for id, check in checks
    ],
)
def test_the_fault_is_refuted(plant, fault, id, check):
    plant(fault, *FAULTS[fault][0])
    result = statement(id).run(check, effort="quick")
    assert result.failures
    assert any(claim.witness for claim in result.walk())
