"""Plant a fault in a learner, and see that a verifier of the bandit notes notices."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from verify.online.bandit import kernels, learners
from verify.papers import bandit_notes
from verify.verdicts import Verdict


def after_exploring(change):
    """Alter the state between the play and the update."""

    def plant(monkeypatch):
        advance = kernels.advance

        def faulty(held, *rest):
            failure = advance(held, *rest)
            shape, state, *_ = kernels.contents(held)
            change(state, shape)
            return failure

        monkeypatch.setattr(kernels, "advance", faulty)

    return plant


def with_step(factor):
    def plant(monkeypatch):
        hold = kernels.hold
        monkeypatch.setattr(kernels, "hold", lambda a: hold((*a[:3], factor * a[3], *a[4:]) if a[5:] else a))

    return plant


@after_exploring
def without_n(state, shape):
    state.directions[:] /= state.directions.shape[1]


@after_exploring
def exploring_too_far(state, shape):
    state.plays[:] += 0.1 * (state.plays - shape.points(state.points))


@after_exploring
def exploring_too_near(state, shape):
    state.plays[:] -= 0.01 * (state.plays - shape.points(state.points))


@after_exploring
def playing_the_flow(state, shape):
    state.plays[:] = shape.points(state.points)


def unshrunken(monkeypatch):
    monkeypatch.setattr(learners.FKM, "shape", lambda self: self.body.shape(rounded=False))


def lopsided_sphere(monkeypatch):
    normal = learners.Streams.normal

    def stretched(self, *shape):
        return normal(self, *shape) * np.linspace(2, 1, shape[-1])

    monkeypatch.setattr(learners.Streams, "normal", stretched)


def biased_walk(monkeypatch):
    normal = learners.Streams.normal
    monkeypatch.setattr(learners.Streams, "normal", lambda self, *shape: normal(self, *shape) + 0.3)


@pytest.mark.parametrize(
    ("plant", "module", "check"),
    [
        (without_n, "algorithm_2", "sampled_mean"),
        (without_n, "algorithm_2", "plays_and_estimates"),
        (without_n, "theorem_2_4", "summed_over_a_run"),
        (without_n, "algorithm_1", "mean_of_the_estimate"),
        (lopsided_sphere, "algorithm_1", "mean_of_the_estimate"),
        (lopsided_sphere, "algorithm_2", "sampled_mean"),
        (exploring_too_near, "algorithm_1", "on_the_ball"),
        (exploring_too_far, "algorithm_2", "every_play_is_feasible"),
        (exploring_too_near, "algorithm_2", "plays_and_estimates"),
        (unshrunken, "algorithm_1", "every_play_is_feasible"),
        (with_step(1.01), "algorithm_1", "on_the_ball"),
        (with_step(1.01), "algorithm_2", "argmin_of_the_estimates"),
        (with_step(0.8), "algorithm_2", "beside_the_enumeration"),
        (with_step(0.5), "theorem_1_1", "runs_of_fkm"),
        (with_step(0.1), "theorem_2_4", "runs_of_scrible"),
        (with_step(0), "theorem_1_1", "distance_from_a_point"),
        (with_step(0), "theorem_2_4", "on_a_polytope"),
        (playing_the_flow, "example_2_5", "every_play_is_a_path"),
        (biased_walk, "example_2_5", "mean_of_the_played_paths"),
    ],
)
def test_a_planted_fault_is_refuted(monkeypatch, plant, module, check):
    for path in sorted(Path(bandit_notes.__file__).parent.glob(f"{module}*.py")):
        import_module(f"{bandit_notes.__name__}.{path.stem}")
    (statement,) = import_module(f"{bandit_notes.__name__}.{module}").__statements__
    plant(monkeypatch)
    result = statement.run(check, effort="quick")
    (found,) = [c.evidence for claim in result.walk() for c in claim.checks if c.name == check]
    assert found.verdict is Verdict.REFUTED, found.summary
    assert result.failures
