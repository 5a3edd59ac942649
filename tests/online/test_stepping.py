"""A learner that is stepped by hand can be saved in the middle of a game."""

import pickle
from copy import deepcopy

import numpy as np
import pytest

from verify.online import FTPL, KSets, NeuBartok
from verify.online.bandit import FKM, Ball, Box, GradientDescent, SCRiBLe
from verify.online.bandit.learners import Bandit

LOSSES = np.random.default_rng(0).random((20, 4)) / 4


def plays(learner, losses):
    played = []
    for loss in losses:
        played.append(learner.predict().tolist())
        learner.update(loss @ played[-1] if isinstance(learner, Bandit) else loss)
    return played


@pytest.mark.parametrize("copy", [deepcopy, lambda learner: pickle.loads(pickle.dumps(learner))])
@pytest.mark.parametrize(
    "make",
    [
        lambda: FTPL(KSets(4, 2), 0.1),
        lambda: NeuBartok(KSets(4, 2), 0.1),
        lambda: FKM(Ball(4), horizon=20),
        lambda: SCRiBLe(Box([0] * 4, [1] * 4), horizon=20),
        lambda: GradientDescent(Ball(4), 0.5),
    ],
)
def test_a_copy_goes_on_as_the_original_does(make, copy):
    whole, learner = plays(make(), LOSSES), make()
    plays(learner, LOSSES[:2])
    assert plays(copy(learner), LOSSES[2:]) == plays(learner, LOSSES[2:]) == whole[2:]
