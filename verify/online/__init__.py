"""Online combinatorial learning: decision sets with exact oracles, learners, and their simulation."""

from verify.online.component_hedge import ComponentHedge
from verify.online.files.losses import read_losses
from verify.online.files.networks import read_graph
from verify.online.graphs import Graph
from verify.online.ksets import KSets, LowerBoundSet
from verify.online.leaders import FTPL, FollowTheLeader, Hedge, NeuBartok
from verify.online.learner import Learner
from verify.online.noise import Noise
from verify.online.paths import Paths
from verify.online.permutations import Permutations
from verify.online.sets import DecisionSet, Explicit, Oracle
from verify.online.simulation import Simulation, simulate
from verify.online.trees import SpanningTrees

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
