"""The learners beside the per-round loop that a researcher would write with NumPy and SciPy."""

import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from verify.online import FTPL, Graph, KSets, Paths, Permutations, SpanningTrees, read_losses, simulate
from verify.papers.cohen_hazan import _section_5
from verify.papers.cohen_hazan._figure_1 import EDGES, PLACES, adversary, simple_paths

REPLICAS = 100


# Each peer oracle returns the chosen coordinates.
def partition(X):
    return lambda weights: np.argpartition(weights, X.k)[: X.k]


def assignment(X):
    def oracle(weights):
        positions, items = linear_sum_assignment(weights.reshape(X.k, X.n))
        return positions * X.n + items

    return oracle


def kruskal(X):
    n = X.k + 1
    numbers = csr_array((np.arange(1, X.d + 1), (X.graph.tails, X.graph.heads)), shape=(n, n))
    edge_at, order = numbers.toarray() - 1, numbers.data - 1

    def oracle(weights):
        # SciPy drops edges of weight 0, so the weights are shifted.
        matrix = csr_array((weights[order] - weights.min() + 1, numbers.indices, numbers.indptr), (n, n))
        return edge_at[minimum_spanning_tree(matrix, overwrite=True).nonzero()]

    return oracle


def graphillion_paths():
    from graphillion import DiGraphSet

    # From left to right. In its own default order it runs for far longer.
    universe = sorted(EDGES, key=lambda edge: sorted(PLACES[node] for node in edge))
    DiGraphSet.set_universe(universe, traversal="as-is")
    return DiGraphSet.directed_st_paths("s", "t")


def min_iter(X):
    paths, number = graphillion_paths(), {edge: i for i, edge in enumerate(EDGES)}
    assert paths.len() == X.size
    return lambda weights: [number[e] for e in next(paths.min_iter(dict(zip(EDGES, weights, strict=True))))]


def loop(oracle, losses, eta):
    rng, total, suffered = np.random.default_rng(0), np.zeros(losses.shape[1]), 0.0
    for loss in losses:
        suffered += loss[oracle(total + eta * rng.standard_normal(len(loss)))].sum()
        total += loss
    return suffered


def stepped(learner, losses):
    suffered = 0.0
    for loss in losses:
        suffered += learner.predict() @ loss
        learner.update(loss)
    return suffered


def grid_trees(side):
    return SpanningTrees(Graph(nx.grid_2d_graph(side, side).edges, directed=False))


def compare(name, X, peer, target, rounds, peer_rounds):
    rng = np.random.default_rng(1)
    losses, oracle, learner = rng.random((rounds, X.d)), peer(X), FTPL(X, horizon=rounds)
    simulate(learner, losses[:2])
    theirs = seconds(lambda: loop(oracle, losses[:peer_rounds], learner.eta)) / peer_rounds
    many = seconds(lambda: simulate(learner, losses, replicas=REPLICAS)) / rounds / REPLICAS
    one = seconds(lambda: simulate(learner, losses, replicas=1)) / rounds
    by_hand = seconds(lambda: stepped(learner, losses[:peer_rounds])) / peer_rounds
    gap = max(abs(X.oracle(w) @ w - w[oracle(w)].sum()) for w in rng.normal(size=(10, X.d)))
    ratio = theirs / many
    verdict = "" if target is None else f"{target:,}x, {'met' if ratio >= target else 'MISSED'}"
    times = [f"{1e6 * time:,.{2 if time < 1e-4 else 0}f}" for time in (theirs, many)]
    others = [f"{theirs / time:,.1f}x" for time in (one, by_hand)]
    return [name, *times, f"{ratio:,.1f}x", verdict, *others, f"{gap:.0e}"]


def speed():
    cases = [
        ("5-sets, d = 20", KSets(20, 5), partition, 20, 20_000, 5000),
        ("50-sets, d = 200", KSets(200, 50), partition, None, 3000, 3000),
        ("50-sets, d = 1,000", KSets(1000, 50), partition, 4, 1000, 1000),
        ("500-sets, d = 10,000", KSets(10_000, 500), partition, None, 100, 100),
        ("trees of an 8x8 grid", grid_trees(8), kruskal, 20, 1000, 300),
        ("trees of a 25x25 grid", grid_trees(25), kruskal, None, 100, 100),
        ("5-of-30 permutations", Permutations(30, 5), assignment, 3, 4000, 4000),
        ("15-of-100 permutations", Permutations(100, 15), assignment, None, 400, 400),
    ]
    if find_spec("graphillion"):
        cases.append(("paths of Figure 1", simple_paths(), min_iter, 1000, 400, 10))
    columns = ["Decision set", "Loop", "Ours", "Ratio", "Target", "One replica", "By hand", "Oracle gap"]
    print_table(columns, [compare(*case) for case in cases])
    if not find_spec("graphillion"):
        print("Graphillion is not installed, so Figure 1 was not compared.\n")


def diagrams():
    graphs = [("Figure 1", Graph(EDGES), "s", "t")]
    for side in (8, 10):
        grid = Graph(nx.grid_2d_graph(side, side).edges, directed=False)
        graphs.append((f"{side}x{side} grid", grid, (0, 0), (side - 1, side - 1)))
    rows = []
    for name, *problem in graphs:
        X = Paths(*problem)
        ours = seconds(lambda problem=problem: Paths(*problem).diagram, repeats=2)
        theirs = f"{seconds(lambda X=X: peer_diagram(X), repeats=1):.2f}" if find_spec("graphillion") else ""
        rows.append([name, f"{X.size:.3g}", f"{len(X.diagram):,}", f"{ours:.2f}", theirs])
    print("Building the diagram of all simple paths, in seconds. Only ours has to find its order of edges:\n")
    print_table(["Graph", "Paths", "Nodes", "Ours", "Graphillion"], rows)


def peer_diagram(X):
    from graphillion import GraphSet

    if X.graph.directed:
        return graphillion_paths()
    # A grid's edges come row by row, a good order.
    GraphSet.set_universe(list(zip(X.graph.tails.tolist(), X.graph.heads.tolist(), strict=True)), "as-is")
    return GraphSet.paths(X.source, X.target)


def experiment():
    rng, rows = np.random.default_rng(0), []
    for name in _section_5.PAPERS_THREE:
        runs = [(_section_5.learner(name, T), adversary(T, rng)) for T in (1, 10, 25, 50, 100)]
        times = [seconds(lambda run=run: simulate(*run, replicas=1), repeats=5) for run in runs]
        rows.append([name, *(f"{1e3 * time:.2f}" for time in times), f"{np.log(times[-1]):.1f}"])
    print("One run of Section 5's experiment, in milliseconds. At T = 100 the paper's Figure 2 shows")
    print("log(seconds) of about -4.0, -3.3 and 1.7.\n")
    print_table(["Algorithm", "T = 1", "10", "25", "50", "100", "log(seconds) at 100"], rows)


def memory():
    rows = []
    for rounds in (10**5, 10**6):
        code = (
            "import numpy as np; from verify.online import FTPL, KSets, simulate\n"
            f"losses = np.random.default_rng(0).random(({rounds}, 10))\n"
            f"simulate(FTPL(KSets(10, 3), horizon={rounds}), losses, replicas={REPLICAS})"
        )
        peak = peak_megabytes(code)
        rows.append(
            [f"{rounds:,}", f"{rounds * 80 / 2**20:.0f}", f"{peak:.0f}", "met" if peak < 1000 else "MISSED"]
        )
    print(f"Peak memory of {REPLICAS} replicas on 3-sets with d = 10, in MB:\n")
    print_table(["Rounds", "The losses themselves", "Whole process", "Under 1 GB"], rows)


def reading():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for rounds in (10**4, 10**5):
            path = Path(folder, "losses.csv")
            np.savetxt(path, np.random.default_rng(0).random((rounds, 20)), "%.6f", ",")
            readers = (read_losses, lambda path: np.loadtxt(path, delimiter=","))
            rows.append([f"{rounds:,}", *(f"{seconds(lambda r=r, p=path: r(p), 2):.3f}" for r in readers)])
    print("Reading a CSV file of 20 columns, in seconds:\n")
    print_table(["Rounds", "Ours, with its checks", "numpy.loadtxt"], rows)


def main():
    print("## Learners\n")
    print(
        f"Gaussian FTPL on uniform random losses, in microseconds a round: `simulate` with {REPLICAS} "
        f"replicas on {os.cpu_count()} cores, beside a per-round loop on `argpartition`, "
        "`minimum_spanning_tree`, `linear_sum_assignment` or Graphillion's `min_iter`. The next columns give "
        "the same ratio for one replica and for `predict` and `update`. The gap is the largest difference "
        "between the two oracles' least weights.\n"
    )
    for section in (speed, diagrams, experiment, memory, reading):
        section()


if __name__ == "__main__":
    main()
