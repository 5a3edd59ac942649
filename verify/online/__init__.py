"""Online combinatorial learning: decision sets with exact oracles, learners, and their simulation."""

from verify.online.files.losses import read_losses
from verify.online.files.networks import read_graph
from verify.online.learners.base import Learner
from verify.online.learners.component_hedge import ComponentHedge
from verify.online.learners.leaders import FTPL, FollowTheLeader, Hedge, NeuBartok
from verify.online.learners.noise import Noise
from verify.online.sets.base import DecisionSet, Explicit, Oracle
from verify.online.sets.graphs import Graph
from verify.online.sets.ksets import KSets, LowerBoundSet
from verify.online.sets.paths import Paths
from verify.online.sets.permutations import Permutations
from verify.online.sets.trees import SpanningTrees
from verify.online.simulation import Simulation, simulate

__all__ = [
    "FTPL",
    "ComponentHedge",
    "DecisionSet",
    "Explicit",
    "FollowTheLeader",
    "Graph",
    "Hedge",
    "KSets",
    "Learner",
    "LowerBoundSet",
    "NeuBartok",
    "Noise",
    "Oracle",
    "Paths",
    "Permutations",
    "Simulation",
    "SpanningTrees",
    "read_graph",
    "read_losses",
    "simulate",
]
