"""Small acyclic graphs, and flows on them."""

from typing import Any

import numpy as np
from scipy.optimize import linprog

from verify.math import Real, estimate, exact
from verify.online import Graph, Paths


def dag(edges: str) -> Paths:
    """The paths from s to t. Each word is an edge between two letters."""
    return Paths(Graph(map(tuple, edges.split())), "s", "t")


DIAMOND, CROSSED = "sa at sb bt", "sa at sb bt ab"
GRID = "sa ab cd de fg gt sc cf ad dg be et"
GRAPHS = [DIAMOND, CROSSED, GRID, "sa ab ab ab bt at", "sa sb sc ab ac at bc bt ct st"]


def outflows(edges: str) -> Any:
    """A row for each node, s first and t last: 1 on the edges that leave it, and -1 on those that enter."""
    nodes = ["s", *sorted(set(edges) - set("st ")), "t"]
    return np.array(
        [[(node == tail) - (node == head) for tail, head in map(tuple, edges.split())] for node in nodes]
    )


def supply(edges: str) -> Any:
    return np.array([1, *[0] * (len(outflows(edges)) - 2), -1])


def cheapest_flow(edges: str, w: Any, least: int, supplied: bool = True) -> Real:
    """The constraint matrix is totally unimodular, so the simplex method's vertex is a whole one."""
    nodes = slice(None) if supplied else slice(1, -1)
    flow = linprog(w, None, None, outflows(edges)[nodes], supply(edges)[nodes], (least, 1), "highs-ds").x
    return estimate(flow, np.abs(flow - flow.round())) @ exact(w)
