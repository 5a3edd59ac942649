"""Figures as PNG files. Labels are drawn as plain text."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from verify.errors import VerifyError
from verify.verdicts import Figure, Series

# Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C6D31"]
STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "dashed": {"linestyle": "--"},
    "points": {"linestyle": "", "marker": "o", "markersize": 4.5},
    "marked": {"marker": "o", "markersize": 4},
    "faint": {"color": "#b5b5b5", "linewidth": 1, "zorder": 1},
}


def _plot(axes: Any, series: Series, colour: str) -> None:
    x, y = np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float)
    if series.style == "area":
        axes.fill(x, y, color=colour, alpha=0.2, label=series.label)
        return
    style = {"color": colour} | STYLES[series.style]
    axes.plot(x, y, label=series.label, **style)
    if series.error is not None:
        axes.errorbar(
            x, y, np.asarray(series.error, dtype=float), fmt="none", color=style["color"], linewidth=0.8
        )


def _plain_ticks(axis: Any) -> None:
    """Over a few decades, 2 and 50 read better than powers of ten."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log" and high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())


def draw(figure: Figure, path: Path) -> None:
    with matplotlib.rc_context({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False}):
        canvas = matplotlib.figure.Figure(figsize=(7.2, 4.2), layout="constrained")
        axes = canvas.subplots()
        coloured = 0
        for series in figure.series:
            try:
                _plot(axes, series, COLOURS[coloured % len(COLOURS)])
            except (ValueError, TypeError, KeyError) as error:
                raise VerifyError(f"{figure.title}: cannot draw {series.label!r}: {error}") from None
            coloured += series.style != "faint"
        axes.set_title(textwrap.fill(figure.title, 85), parse_math=False)
        axes.set_xlabel(figure.x_label, parse_math=False)
        axes.set_ylabel(figure.y_label, parse_math=False)
        axes.set(xscale="log" if figure.log_x else "linear", yscale="log" if figure.log_y else "linear")
        if figure.diagram:
            axes.set_aspect("equal")
            axes.set_axis_off()
        else:
            axes.grid(alpha=0.25)
            _plain_ticks(axes.xaxis)
            _plain_ticks(axes.yaxis)
        labels = [series.label for series in figure.series if series.label]
        if labels:
            columns = max(1, min(4, 95 // (max(map(len, labels)) + 8)))
            for entry in canvas.legend(loc="outside lower center", ncols=columns, frameon=False).get_texts():
                entry.set_parse_math(False)
        canvas.savefig(path, dpi=110, metadata={"Software": None})
