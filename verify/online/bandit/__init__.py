"""Bandit convex optimisation: convex bodies, and learners that see only the loss of the point they play."""

from typing import TYPE_CHECKING

from verify.online.bandit.bodies import Ball, Body, Box
from verify.online.bandit.kernels import DECREMENT
from verify.online.bandit.learners import FKM, GradientDescent, SCRiBLe
from verify.online.bandit.polytopes import FlowPolytope, Polytope

if TYPE_CHECKING:  # at run time it loads on request, so that a learner does not wait for Hypothesis
    from verify.online.bandit import strategies

__all__ = [
    "DECREMENT",
    "FKM",
    "Ball",
    "Body",
    "Box",
    "FlowPolytope",
    "GradientDescent",
    "Polytope",
    "SCRiBLe",
    "strategies",
]
