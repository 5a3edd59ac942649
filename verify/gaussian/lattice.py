"""All that the potential needs from a decision set alone, built once and kept in a bounded cache."""

import math
from collections import OrderedDict
from threading import Lock

import numpy as np

from verify.errors import VerifyError
from verify.gaussian.arrays import EPSILON, Booleans, Floats
from verify.gaussian.faces import MAX_DIMENSION, Int32s, Masks, find_faces, find_facets, find_normals
from verify.gaussian.rays import FIRST_PANEL, REACH, leaders, sweep

MAX_VERTICES = 2_048
MAX_FACETS = 25_000
MAX_HULL_STEPS = 1_500_000_000
MAX_FACES = 400_000
MAX_INCIDENCES = 2_000_000
CACHE_BYTES = 128 * 2**20

# Candidates for the ray from infinity: one group for the usual computation, another for the finer one.
_DIRECTIONS = np.random.default_rng(0).standard_normal((2, 4, MAX_DIMENSION))


def _too_large(limit: str) -> VerifyError:
    return VerifyError(
        f"the face lattice of X is too large: the limit is {limit}. "
        "For experts and k-sets, verify.gaussian.k_set_potential needs no lattice"
    )


def _faces(vertices: Booleans) -> tuple[Masks, Int32s, Int32s, int]:
    """The vertex masks of all faces, the links from each to its facets, and the dimension."""
    size = len(vertices)
    if size > MAX_VERTICES:
        raise _too_large(f"{MAX_VERTICES:,} rows that can lead, and X has {size:,}")
    subsets = 2 ** min(size, 32)
    masks = np.empty((min(subsets + size, MAX_FACES), -(-size // 64)), np.int64)
    masks[0] = -1
    masks[0, -1] = ~(-1 << size % 64) or -1
    functions = np.ones((vertices.shape[1] + 1, size), np.int32)
    functions[1:] = vertices.T
    slack = np.empty((min(subsets, MAX_FACETS), size), np.int32)
    facets, dimension = find_facets(functions, slack, masks[1 : len(slack) + 1], MAX_HULL_STEPS)
    del slack
    if dimension > MAX_DIMENSION:
        raise _too_large(f"{MAX_DIMENSION} dimensions for the convex hull")
    if facets < 0:
        raise _too_large(f"{MAX_FACETS:,} facets and {MAX_HULL_STEPS:,} steps to find them")
    start = np.empty(len(masks) + 1, np.int32)
    below = np.empty(min(size * subsets, MAX_INCIDENCES), np.int32)
    table = np.zeros(2 << len(masks).bit_length(), np.int32)
    count = find_faces(masks, facets if dimension else 0, dimension, start, below, table)
    if count < 0:
        raise _too_large(f"{MAX_FACES:,} faces and {MAX_INCIDENCES:,} incidences between them")
    return masks[:count], start[: count + 1].copy(), below[: start[count]].copy(), dimension


class Lattice:
    """The face lattice of distinct 0/1 `vertices`, in orthonormal coordinates of their affine hull."""

    def __init__(self, vertices: Booleans, finer: bool) -> None:
        masks, self.start, self.below, dimension = _faces(vertices)
        self.growth = math.sqrt(2) if finer else 2.0
        offsets = np.subtract(vertices, vertices[0], dtype=float)
        left, singular, right = np.linalg.svd(offsets, full_matrices=False)
        self.basis = right[:dimension].copy()
        self.point_from_gaps = left[:, :dimension] / singular[:dimension]
        self.condition = float(singular[0] / singular[dimension - 1]) if dimension else 1.0
        self.rounding = EPSILON * (1 + self.condition / 8)  # Allowed for every slope along a unit vector
        self.corner = np.empty(len(masks), np.int32)
        self.normals = np.empty((len(self.below), dimension))
        find_normals(offsets @ self.basis.T, masks, self.start, self.below, self.corner, self.normals)
        self.angles = self._angles(_DIRECTIONS[int(finer), :, :dimension])
        self.nbytes = 2_000 + sum(part.nbytes for part in vars(self).values() if isinstance(part, np.ndarray))

    def _angles(self, directions: Floats) -> Floats:
        """Each cone's measure at the origin, and its error, from a ray on which it ends as 0 or 1."""
        angles = np.zeros((2, len(self.corner)))
        angles[0] = 1
        if len(self.below):
            directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
            # The flattest slope sets the length of the ray, so take the direction where it is steepest.
            flattest = [np.abs(self.normals @ direction).min() for direction in directions]
            slopes = self.normals @ directions[np.argmax(flattest)]
            angles[0, self.below[slopes < 0]] = 0
            first = FIRST_PANEL * self.growth / 2
            panels = math.ceil(math.log(REACH / max(flattest) / first, self.growth))
            times = first * self.growth ** np.arange(panels, -2.0, -1)
            times[-1] = 0
            sweep(self.start, self.below, slopes, self.rounding, times, angles[0], angles[1])
        return angles

    def leaders(self, gaps: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Probabilities, their errors, moments and their errors, from each vertex's loss over eta."""
        points = (gaps - gaps[:, :1]) @ self.point_from_gaps
        out = np.zeros((*gaps.shape, 3 + len(self.basis)))
        links = self.start, self.below, self.normals
        leaders(*links, self.corner, self.angles, self.rounding, points, self.growth, out)
        # Rounding the point itself moves the noise's mean. That error is shared out by probability.
        moved = 4 * EPSILON * self.condition * np.abs(points).sum(axis=1, keepdims=True) * out[..., 0]
        return out[..., 0], out[..., 1] + moved, out[..., 3:] @ self.basis, out[..., 2] + moved


class LatticeCache:
    """The lattices used last, up to `limit` bytes. The newest stays even if it alone is larger."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.nbytes = 0
        self._kept: OrderedDict[tuple[bytes, tuple[int, ...], bool], Lattice] = OrderedDict()
        self._lock = Lock()

    def get(self, vertices: Booleans, finer: bool) -> Lattice:
        key = np.packbits(vertices).tobytes(), vertices.shape, finer
        with self._lock:
            if key not in self._kept:
                self._shrink(keep=0)
                self._kept[key] = Lattice(vertices, finer)
                self.nbytes += self._kept[key].nbytes
                self._shrink(keep=1)
            self._kept.move_to_end(key)
            return self._kept[key]

    def _shrink(self, keep: int) -> None:
        while self.nbytes > self.limit and len(self._kept) > keep:
            self.nbytes -= self._kept.popitem(last=False)[1].nbytes


lattices = LatticeCache(CACHE_BYTES)
