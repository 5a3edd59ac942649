"""`verify simulate`: run a learner on a user's decision set and losses."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.commands import _simulate_output as output
from verify.errors import VerifyError

if TYPE_CHECKING:
    from verify.online import DecisionSet
    from verify.online.files.losses import Losses

LEARNERS = {
    "ftpl": "FTPL",
    "ftl": "FollowTheLeader",
    "hedge": "Hedge",
    "neu-bartok": "NeuBartok",
    "component-hedge": "ComponentHedge",
    "scrible": "SCRiBLe",
    "fkm": "FKM",
}
BANDITS = ("scrible", "fkm")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--losses", type=Path, required=True, metavar="FILE", help="CSV or .npy, with a row for each round")
    kind = parser.add_mutually_exclusive_group(required=True).add_argument
    kind("--k-sets", type=int, metavar="K", help="choose K of the columns")
    kind("--permutations", type=int, metavar="K", help="rank K items; columns go position by position")
    kind("--vectors", type=Path, metavar="FILE", help="choose a row of this table of 0s and 1s")
    kind("--graph", type=Path, metavar="FILE", help="choose edges of this edge list, GraphML or TNTP file")
    add("--source", metavar="NODE", help="where paths start: a node's id or label")
    add("--target", metavar="NODE", help="where paths end")
    add("--spanning-trees", action="store_true", help="choose spanning trees of the graph, not paths")
    add("--undirected", action="store_true", help="cross edges either way (an edge list is directed)")
    add("--learner", type=str.lower, choices=LEARNERS, default="ftpl", help="default: ftpl")
    add("--noise", type=str.lower, help="for ftpl: a law such as laplace or gumbel (default: gaussian)")
    add("--eta", type=float, help="scale of the noise, or learning rate (default: the theorem's)")
    add("--replicas", type=int, default=100, metavar="N", help="independent runs (default: 100)")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--rescale", action="store_true", help="map the losses into [0, 1], keeping the best decision")
    add("--plot", type=Path, metavar="FILE", help="draw regret against the round (.png, .svg or .pdf)")
    add("--json", action="store_true", help="print the result as JSON")


def run(options: Namespace) -> int:
    import numpy as np

    from verify.online import Paths, simulate

    _check(options)
    decisions, losses = _problem(options)
    values, rescaled = losses.values, None
    if options.rescale:
        offset, scale = losses.unit_map(decisions)
        values, rescaled = np.subtract(values, offset, dtype=float), {"offset": offset, "scale": scale}
        values /= scale
    else:
        losses.require_unit_range()
    learner = _learner(options, decisions, len(values))
    with output.progress() as show:
        result = simulate(learner, values, replicas=options.replicas, seed=options.seed, progress=show)
    chosen = np.flatnonzero(result.best_decision > 0.5).tolist()
    summary = {
        "learner": options.learner,
        "eta": learner.eta,
        "rounds": len(values),
        "replicas": options.replicas,
        "seed": options.seed,
        "d": decisions.d,
        "k": decisions.k,
        "log_size": decisions.log_size,
        "mean_regret": result.mean_regret,
        "interval": result.interval,
        "bound": learner.bound(len(values)),
        "best_loss": result.best_loss,
        "best_decision": [losses.names[i] for i in chosen],
        "best_coordinates": chosen,
        "rescaled": rescaled,
        "left_out": losses.table.left_out,
    }
    if isinstance(decisions, Paths):
        summary["best_path"] = [decisions.graph.name(node) for node in decisions.route(result.best_decision)]
        summary["directed"] = decisions.graph.directed
    print(json.dumps(summary, indent=2) if options.json else output.text(summary))
    if options.plot:
        output.plot(result, summary, options.plot)
    return 0


def _check(options: Namespace) -> None:
    """Refuse options that contradict each other, or a picture that cannot be saved, before any work."""
    ends = [options.source is not None, options.target is not None]
    if not options.graph and (any(ends) or options.spanning_trees or options.undirected):
        raise VerifyError("--source, --target, --spanning-trees and --undirected need --graph")
    if options.graph and ends != [not options.spanning_trees] * 2:
        raise VerifyError("--graph needs either --source and --target, or --spanning-trees")
    if options.noise and options.learner != "ftpl":
        raise VerifyError("--noise is for --learner ftpl")
    if options.eta is not None and options.learner == "ftl":
        raise VerifyError("--learner ftl has no --eta")
    if plot := options.plot:
        from verify.plotting import check_destination

        for source in filter(None, [options.losses, options.graph, options.vectors]):
            if plot.exists() and plot.samefile(source):
                raise VerifyError(f"--plot {plot} would overwrite the input {source}")
        if plot.is_dir():
            raise VerifyError(f"--plot {plot} is a folder")
        check_destination(plot)


def _problem(options: Namespace) -> tuple[DecisionSet, Losses]:
    from verify.online import KSets, Paths, Permutations, SpanningTrees, read_graph, read_losses
    from verify.online.files.losses import read_vectors

    if options.graph:
        graph = read_graph(options.graph, undirected=options.undirected)
        trees = options.spanning_trees
        decisions = SpanningTrees(graph) if trees else Paths(graph, options.source, options.target)
        return decisions, read_losses(options.losses, graph)
    losses = read_losses(options.losses)
    if options.vectors:
        return read_vectors(options.vectors, losses), losses
    d = len(losses.names)
    if options.k_sets is not None:
        if not 1 <= options.k_sets <= d:
            raise VerifyError(f"--k-sets must be from 1 to {d}, the number of columns in {options.losses}")
        return KSets(d, options.k_sets), losses
    if (k := options.permutations) < 1 or d % k or k * k > d:
        raise VerifyError(
            f"--permutations {k} needs {k} times n columns, for n >= {k} items, but {options.losses} has {d}"
        )
    return Permutations(d // k, k), losses


def _learner(options: Namespace, decisions: DecisionSet, rounds: int) -> Any:
    package = import_module("verify.online.bandit" if options.learner in BANDITS else "verify.online")
    arguments = {} if options.learner == "ftl" else {"eta": options.eta, "horizon": rounds}
    if options.noise:
        arguments["noise"] = options.noise
    return getattr(package, LEARNERS[options.learner])(decisions, **arguments)
