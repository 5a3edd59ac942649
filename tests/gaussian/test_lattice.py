import numpy as np
import pytest
from scipy.spatial import ConvexHull

from tests.gaussian.sets import cube, random_set
from verify import VerifyError, potential
from verify.gaussian import lattice
from verify.gaussian.lattice import Lattice, LatticeCache


def face_dimensions(built):
    dimensions = np.zeros(len(built.corner), int)
    for face in reversed(range(len(dimensions))):
        if built.start[face] < built.start[face + 1]:
            dimensions[face] = dimensions[built.below[built.start[face]]] + 1
    return dimensions


@pytest.mark.parametrize("d", [1, 2, 6, 7])
def test_the_cube_has_three_to_the_d_faces_with_known_angles(d):
    built = Lattice(cube(d).astype(bool), finer=False)
    assert len(built.corner) == 3**d
    assert built.angles[0] == pytest.approx(0.5 ** (d - face_dimensions(built)), abs=1e-14)


@pytest.mark.parametrize(("d", "size"), [(3, 6), (4, 9), (5, 12), (6, 20), (7, 70)])
def test_facets_agree_with_qhull_and_faces_with_euler(d, size):
    X = random_set(np.random.default_rng(size), d, size)
    on_plane = np.abs(ConvexHull(X).equations @ np.c_[X, np.ones(size)].T) < 1e-9
    counts = np.bincount(face_dimensions(Lattice(X.astype(bool), finer=False)))
    assert (counts[0], counts[d - 1]) == (size, len(np.unique(on_plane, axis=0)))
    assert counts[::2].sum() - counts[1::2].sum() == 1


@pytest.mark.parametrize(("d", "size", "limit"), [(10, 60, "400,000 faces"), (14, 60, "25,000 facets")])
def test_a_large_lattice_is_refused(d, size, limit):
    with pytest.raises(VerifyError, match=limit):
        potential(random_set(np.random.default_rng(0), d, size), np.zeros(d))


def test_the_search_for_facets_stops_at_its_budget(monkeypatch):
    monkeypatch.setattr(lattice, "MAX_HULL_STEPS", 100)
    with pytest.raises(VerifyError, match="100 steps"):
        Lattice(cube(5).astype(bool), finer=False)


def test_the_cache_drops_the_lattice_unused_longest():
    sets = [np.roll(np.eye(3, 4, dtype=bool), shift, axis=1) for shift in range(3)]
    cache = LatticeCache(limit=2 * Lattice(sets[0], finer=False).nbytes)
    first, second = cache.get(sets[0], False), cache.get(sets[1], False)
    assert cache.get(sets[0], False) is first
    cache.get(sets[2], False)
    assert cache.nbytes <= cache.limit
    assert cache.get(sets[0], False) is first
    assert cache.get(sets[1], False) is not second
