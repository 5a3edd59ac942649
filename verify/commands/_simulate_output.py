"""What `verify simulate` shows: its progress, its summary and its picture."""

from __future__ import annotations

import sys
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.online import Simulation

QUIET_SECONDS = 2


def progress() -> Callable[[float], None]:
    """A counter on standard error, once a run has proved long: in place on a terminal, by lines elsewhere."""
    start = last = monotonic()

    def show(done: float) -> None:
        nonlocal last
        now, terminal = monotonic(), sys.stderr.isatty()
        if now - start > QUIET_SECONDS and (terminal or now - last > QUIET_SECONDS + (last - start) / 5):
            last = now
            left = f", about {(now - start) * (1 - done) / done:.0f} s left" if 0 < done < 1 else ""
            end = "\r" if terminal and done < 1 else "\n"
            print(f"simulating: {done:.0%}{left}".ljust(40 * terminal), end=end, file=sys.stderr, flush=True)

    return show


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
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes, rounds, mean = figure.subplots(), result.checkpoints, result.history.mean(axis=0)
    axes.plot(rounds, mean, marker="o" if len(rounds) < 20 else "", label=f"mean of {summary['replicas']}")
    if (margins := result.margins) is not None:
        axes.fill_between(rounds, mean - margins, mean + margins, alpha=0.25, label="95% interval")
    bound = "" if summary["bound"] is None else f"; the bound at the last round is {summary['bound']:.4g}"
    title = f"{summary['learner']}, η = {summary['eta']:.4g}{bound}"
    axes.set(xlabel="round", ylabel="regret against the best fixed decision so far", title=title)
    axes.legend()
    picture = BytesIO()  # so that a failure leaves an earlier picture whole
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    path.write_bytes(picture.getvalue())
