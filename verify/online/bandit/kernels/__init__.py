"""Everything compiled. Any change in this folder renews the cache of all of it."""

from verify.online.bandit.kernels.held import contents, hold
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
    "contents",
    "descend",
    "hold",
    "project",
    "recentre",
]
