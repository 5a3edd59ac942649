"""What `verify simulate` shows: its progress, its summary and its picture."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from verify.online import Simulation

QUIET_SECONDS = 2


@contextmanager
def progress() -> Iterator[Callable[[float], object]]:
    """A bar on standard error, once a run has proved long. In a log it is redrawn seldom."""
    from tqdm import tqdm

    layout = "simulating: {percentage:.0f}%|{bar}| {remaining} left"
    pause = 0 if sys.stderr.isatty() else QUIET_SECONDS
    with tqdm(total=1.0, bar_format=layout, delay=QUIET_SECONDS, mininterval=pause, miniters=0) as bar:
        yield lambda done: bar.update(done - bar.n)


def text(summary: dict[str, Any]) -> str:
    interval, bound = summary["interval"], summary["bound"]
    spread = (
        f"95% interval {interval[0]:.6g} to {interval[1]:.6g}" if interval else "one replica: no interval"
    )
    lines = {
        "learner": "{learner}, eta = {eta:.6g}, {replicas} replicas, seed {seed}".format(**summary),
        "problem": "{rounds} rounds, d = {d}, k = {k}, log|X| = {log_size:.6g}".format(**summary),
        "mean regret": f"{summary['mean_regret']:.6g} ({spread})",
        "bound": "none: no theorem covers these settings" if bound is None else f"{bound:.6g}",
        "best loss": f"{summary['best_loss']:.6g}",
        "best decision": ", ".join(summary["best_decision"]),
    }
    if bound is not None and bound >= summary["k"] * summary["rounds"]:
        lines["bound"] += " (above any possible regret, as the rounds are few)"
    if "best_path" in summary:
        lines["best path"] = (" -> " if summary["directed"] else " -- ").join(summary["best_path"])
    if rescaled := summary["rescaled"]:
        low, scale = rescaled["offset"], rescaled["scale"]
        lines["rescaled"] = (
            f"{low:.6g} became 0 and {low + scale:.6g} became 1; "
            f"in the file's units the mean regret is {summary['mean_regret'] * scale:.6g}"
        )
    if summary["left_out"]:
        lines["not losses"] = ", ".join(summary["left_out"])
    # A name from a file must not move the cursor.
    clean = {key: "".join(c if c.isprintable() else " " for c in line) for key, line in lines.items()}
    return "\n".join(f"{key:<14} {line}" for key, line in clean.items())


def plot(result: Simulation, summary: dict[str, Any], path: Path) -> None:
    from verify.plotting import save
    from verify.verdicts import Figure, Series

    margins = result.margins
    label = "one replica" if margins is None else f"mean of {summary['replicas']}, with its 95% interval"
    style: Literal["marked", "band"] = "marked" if len(result.checkpoints) < 20 else "band"
    regret = Series(label, result.checkpoints, result.history.mean(axis=0), style, margins)
    bound = "" if summary["bound"] is None else f"; the bound at the last round is {summary['bound']:.4g}"
    title = f"{summary['learner']}, η = {summary['eta']:.4g}{bound}"
    save(Figure(title, [regret], "round", "regret against the best fixed decision so far"), path)
