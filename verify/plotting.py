"""The one plotter. Labels are drawn as plain text. It loads matplotlib, which is slow: import it late."""

import textwrap
from collections.abc import Sequence
from io import BytesIO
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
    "band": {},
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
    if series.style == "vertical":
        for number, place in enumerate(x):
            axes.axvline(place, color="#CC0000", linewidth=1, label="" if number else series.label)
        return
    style = {"color": colour} | STYLES[series.style]
    axes.plot(x, y, label=series.label, **style)
    if series.error is not None and series.style == "band":
        margin = np.asarray(series.error, dtype=float)
        axes.fill_between(x, y - margin, y + margin, color=colour, alpha=0.2, linewidth=0)
    elif series.error is not None:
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


def _panel(axes: Any, figure: Figure, width: int) -> None:
    coloured = 0
    for series in figure.series:
        _plot(axes, series, COLOURS[coloured % len(COLOURS)])
        coloured += series.style != "faint"
    axes.set_title(textwrap.fill(figure.title, width), parse_math=False)
    axes.set_xlabel(figure.x_label, parse_math=False)
    axes.set_ylabel(figure.y_label, parse_math=False)
    axes.set(xscale="log" if figure.log_x else "linear", yscale="log" if figure.log_y else "linear")
    if figure.linear_within:
        axes.set_yscale("symlog", linthresh=figure.linear_within)
    if figure.diagram:
        axes.set_aspect("equal")
        axes.set_axis_off()
    else:
        axes.grid(alpha=0.25)
        _plain_ticks(axes.xaxis)
        _plain_ticks(axes.yaxis)


def _legend(canvas: Any) -> None:
    """One for all panels, in which a label stands once."""
    lines = {
        label: line
        for axes in canvas.axes
        for line, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if lines:
        columns = max(1, min(4, 95 // (max(map(len, lines)) + 8)))
        legend = canvas.legend(
            lines.values(), lines, loc="outside lower center", ncols=columns, frameon=False
        )
        for entry in legend.get_texts():
            entry.set_parse_math(False)


def picture(panels: Figure | Sequence[Sequence[Figure]], kind: str = "png", title: str = "") -> bytes:
    """One figure, or rows of them under a title. The panels of a column share their x axis."""
    rows = [[panels]] if isinstance(panels, Figure) else panels
    columns = len(rows[0])
    with matplotlib.rc_context({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False}):
        size = max(7.2, 3.6 * columns), max(4.2, 2.9 * len(rows))
        canvas = matplotlib.figure.Figure(figsize=size, layout="constrained")
        grid = canvas.subplots(len(rows), columns, sharex="col", squeeze=False)
        if title:
            canvas.suptitle(title, parse_math=False)
        try:
            for axes, figure in zip(grid.flat, (figure for row in rows for figure in row), strict=True):
                _panel(axes, figure, 85 // min(columns, 2))
            _legend(canvas)
            canvas.savefig(data := BytesIO(), format=kind, dpi=110)
        except Exception as error:  # matplotlib refuses bad data with errors of many kinds
            raise VerifyError(f"cannot draw {title or rows[0][0].title!r}: {error}") from None
    return data.getvalue()


def check_destination(path: Path) -> None:
    """To be called before the work whose result is to be drawn."""
    if path.suffix[1:].lower() not in ("png", "pdf", "svg"):
        raise VerifyError(f"the plot's file name must end in .png, .pdf or .svg, unlike {path.name}")
    if not path.parent.is_dir():
        raise VerifyError(f"there is no folder {path.parent}")


def save(panels: Figure | Sequence[Sequence[Figure]], path: Path, title: str = "") -> None:
    """A failure to draw leaves an earlier picture whole."""
    path.write_bytes(picture(panels, path.suffix[1:].lower(), title))
