"""The cases of a simulation over sizes and spaces. Each costs thousands of runs, so they are few."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

import numpy as np

from verify.claims.domain import CheckDomain, Inputs
from verify.claims.settings import by_effort, random_stream
from verify.optimise import roundings

Place = tuple[float, ...]
"""A number in [-1, 1] for each size and each space: -1 and 1 are the ends of its range."""
MIDDLES = (0.0, -0.25, 0.25)


def places(axes: int, scores: Mapping[Place, float]) -> Iterator[Place]:
    """The corners, places on the edges and inside, and then places near the best of `scores` so far."""
    rng, count = random_stream("corners"), by_effort(8, 24, 48) * axes
    corners = list(islice(product((-1.0, 1.0), repeat=axes), 4096))
    edges = [(*c[:axis], z, *c[axis + 1 :]) for z in MIDDLES for c in corners[:64] for axis in range(axes)]
    yield from (corners[index] for index in sorted(rng.permutation(len(corners))[: 2 * count]))
    yield from list(dict.fromkeys([(0.0,) * axes, *edges]))[: count // 2]
    for _ in range(count // 4):
        yield tuple(rng.uniform(-1, 1, axes) * rng.choice([0.4, 1], axes))
    for _ in range(count // 2 if scores else 0):
        step = rng.normal(size=axes) * 10 ** rng.uniform(-1.5, -0.3) * (rng.random(axes) < 0.7)
        yield tuple(np.clip(max(scores, key=scores.__getitem__) + step, -1, 1))


def inputs_at(domain: CheckDomain, listed: Inputs, place: Place) -> Inputs:
    """Plain numbers and arrays, with few digits. An array varies about its place, except at a corner."""
    rng = random_stream(f"corner {place}")
    fixed = dict(listed)
    for (name, sizes), z in zip(domain.sizes.items(), place, strict=False):
        fixed[name] = sizes.safe[round(len(sizes.safe) ** ((z + 1) / 2)) - 1]
    for (name, space), z in zip(domain.spaces.items(), place[len(domain.sizes) :], strict=True):
        shape = domain.shape(name, fixed)
        spread = (1 - abs(z)) * rng.uniform(-1, 1, shape) if shape else 0
        values = space.decode(np.asarray(z + spread))
        near = (v for v in roundings(values) if np.allclose(v, values, 5e-3, 0) and space.contains(v))
        fixed[name] = _plain(next(near, values))
    return fixed


def _plain(values: Any) -> Any:
    return values if np.ndim(values) else float(values)
