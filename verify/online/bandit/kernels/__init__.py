"""Everything compiled. Any change in this folder renews the cache of all of it.

A kernel that Python calls in every round takes its records as plain tuples: Numba needs several
microseconds to find the type of a named one.
"""

from verify.online.bandit.kernels.newton import DECREMENT, Newton, recentre
from verify.online.bandit.kernels.projection import ActiveSet, BodyShape, descend, project
from verify.online.bandit.kernels.rounds import Network, ReplicaState, advance

__all__ = [
    "DECREMENT",
    "ActiveSet",
    "BodyShape",
    "Network",
    "Newton",
    "ReplicaState",
    "advance",
    "descend",
    "project",
    "recentre",
]
