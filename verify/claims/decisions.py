"""Decision sets as inputs of checks."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st

from verify.claims.spaces import Every
from verify.errors import VerifyError

if TYPE_CHECKING:
    from verify.online import Explicit


def _explicit(rows: Any) -> "Explicit":
    # Most papers have no decision sets, and should not wait for Numba to load.
    from verify.online import Explicit

    return Explicit(rows)


def _corners(dim: int) -> Any:
    return np.arange(2**dim)[:, None] >> np.arange(dim) & 1


@cache
def _every_set(dim: int) -> list["Explicit"]:
    """A set is a mask over the cube's corners. Keep the least under reordering of the coordinates."""
    corners = _corners(dim)
    members = _corners(2**dim)[1:]
    images = [members @ 2 ** (corners @ 2 ** np.array(order)) for order in permutations(range(dim))]
    return [_explicit(corners[row == 1]) for row in members[np.min(images, axis=0) == images[0]]]


def every_decision_set(max_dim: int = 4, *, min_dim: int = 1) -> Every:
    """Each nonempty subset of {0,1}^d once, up to the order of coordinates. There are 3,983 at d = 4."""
    if not 1 <= min_dim <= max_dim <= 4:
        raise VerifyError(
            "decision sets can be listed for 1 <= d <= 4; search larger ones with decision_sets()"
        )

    def produce() -> Iterator["Explicit"]:
        return (X for dim in range(min_dim, max_dim + 1) for X in _every_set(dim))

    return Every(
        produce, f"every decision set with {min_dim} <= d <= {max_dim}, up to the order of coordinates"
    )


def decision_sets(max_dim: int = 6, *, min_dim: int = 1, max_size: int = 12) -> st.SearchStrategy["Explicit"]:
    """Nonempty subsets of {0,1}^d with at most `max_size` vectors."""

    def of_dimension(dim: int) -> st.SearchStrategy["Explicit"]:
        rows = st.lists(st.tuples(*[st.booleans()] * dim), min_size=1, max_size=max_size)
        return rows.map(lambda drawn: _explicit(np.unique(np.array(drawn, dtype=int), axis=0)))

    strategy = st.integers(min_dim, max_dim).flatmap(of_dimension)
    strategy.__name__ = f"decision sets of up to {max_size} vectors with {min_dim} <= d <= {max_dim}"  # type: ignore[attr-defined]
    return strategy
