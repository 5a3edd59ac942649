"""Dikin ellipses with and without the factor 1/m."""

from typing import Any, Literal

import numpy as np

from verify import Figure, Series
from verify.papers.bandit_notes._bodies import PENTAGON
from verify.papers.bandit_notes.example_2_2 import example


def ellipses(centres: Any, weight: float) -> Any:
    """The Dikin ellipses of `weight` times the repaired barrier, as one line with gaps."""
    angles = np.append(np.linspace(0, 2 * np.pi, 120), np.nan)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    roots = [np.linalg.cholesky(weight * PENTAGON.barrier(x).hessian) for x in centres]
    return np.vstack([x + circle @ np.linalg.inv(root) for x, root in zip(centres, roots, strict=True)]).T


@example.exhibit
def dikin_ellipses() -> Figure:
    angles = np.linspace(0, 2 * np.pi, 37)
    outline = PENTAGON.oracle(np.column_stack([np.cos(angles), np.sin(angles)])).T
    centres = np.array([[-1.2, -0.7], [0.1, -0.8], [1.3, 0.25], [-0.4, 0.55], [0.6, 1.1]])
    right = np.array([[4.4], [0]])
    drawn: list[tuple[str, Any, Literal["faint", "line", "points"]]] = [
        ("the polygon", outline, "faint"),
        ("", outline + right, "faint"),
        ("printed barrier, with 1/m (left)", ellipses(centres, 1 / len(PENTAGON.b)), "line"),
        ("repaired barrier (right)", ellipses(centres, 1) + right, "line"),
        ("centres", np.hstack([centres.T, centres.T + right]), "points"),
    ]
    series = [Series(label, x, y, style) for label, (x, y), style in drawn]
    caption = r"The factor $1/m$ makes every ellipse $\sqrt{m}$ times as wide. SCRiBLe plays on these curves."
    return Figure("Dikin ellipses in a pentagon", series, diagram=True, caption=caption)
