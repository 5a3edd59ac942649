"""A user's figures and tables as plain data, which can pass between processes and is fit to draw."""

from dataclasses import replace
from numbers import Integral, Real
from typing import Any, get_args, get_type_hints

import numpy as np

from verify.errors import VerifyError
from verify.verdicts import Display, Figure, Series, Table


def _series(series: Any, title: str) -> Series:
    if not isinstance(series, Series):
        raise VerifyError(f"{title}: a figure holds a list of Series, not a {type(series).__name__}")
    cannot = f"{title}: cannot draw {series.label!r}"
    if series.style not in (styles := get_args(get_type_hints(Series)["style"])):
        raise VerifyError(f"{cannot}: the style must be one of {', '.join(styles)}")
    try:
        x, y = (np.atleast_1d(np.asarray(values, dtype=float)) for values in (series.x, series.y))
        error = None if series.error is None else np.asarray(series.error, dtype=float)
    except (ValueError, TypeError) as fault:
        raise VerifyError(f"{cannot}: {fault}") from None
    if len(x) != len(y) and series.style != "vertical":
        raise VerifyError(f"{cannot}: x has {len(x)} entries and y has {len(y)}")
    return Series(str(series.label or ""), x, y, series.style, error)


def _cell(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)


def _words(item: Figure | Table, *fields: str) -> dict[str, Any]:
    return {field: str(getattr(item, field) or "") for field in fields}


def _plain(item: Any) -> Figure | Table:
    if isinstance(item, Figure):
        series = [_series(series, item.title) for series in item.series]
        return replace(item, series=series, **_words(item, "title", "caption", "x_label", "y_label"))
    if not isinstance(item, Table):
        raise VerifyError("an exhibit must return a Figure, a Table or a list of them")
    columns, rows = list(map(str, item.columns)), [list(map(_cell, row)) for row in item.rows]
    if any(len(row) > len(columns) for row in rows):
        raise VerifyError(f"{item.title}: a row has more entries than the table has columns")
    return replace(item, columns=columns, rows=rows, **_words(item, "title", "caption"))


def display(returned: Any) -> Display:
    return Display(
        [_plain(item) for item in (returned if isinstance(returned, list | tuple) else [returned])]
    )
