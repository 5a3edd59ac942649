"""Bandit convex optimisation: convex bodies, and learners that see only the loss of the point they play."""

from verify.online.bandit.bodies import Ball, Body, Box
from verify.online.bandit.kernels import DECREMENT
from verify.online.bandit.learners import FKM, GradientDescent, SCRiBLe
from verify.online.bandit.polytopes import FlowPolytope, Polytope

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
]
