"""The graph of Figure 1, as we read it off the published picture, and Section 5's adversary.

The picture shows 199 edges and the text says 201. We added the pair g4-g5, the one gap in its column.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from verify.online import Graph, Paths

# Letters name the columns from left to right. After each name comes its place in the picture.
_PLACES = """
    a1:199:280 a2:199:204 a3:199:129 a4:199:52 b1:320:323 b2:320:233 b3:320:142 b4:320:52 c1:454:486
    c2:454:365 c3:454:197 c4:454:52 d1:586:524 d2:586:447 d3:586:269 d4:586:198 d5:586:51 e1:725:525
    e2:725:449 e3:725:269 e4:725:199 e5:725:122 e6:725:52 f1:870:525 f2:870:449 f3:870:380 f4:870:324
    f5:870:269 f6:870:199 f7:870:122 f8:870:52 g1:1019:527 g2:1019:450 g3:1019:382 g4:1019:326 g5:1019:270
    g6:1019:200 g7:1019:123 g8:1019:53 h1:1202:527 h2:1202:453 h3:1202:380 h4:1202:326 h5:1202:269
    h6:1202:200 h7:1202:125 h8:1120:53 i1:1371:527 i2:1371:452 i3:1371:269 i4:1371:201 s:85:192 t:1493:452
"""
_ONE_WAY = "s-a1 s-a2 s-a3 s-a4 i1-t i2-t i3-t"
_TWO_WAY = """
    a1-a2 a2-a3 a3-a4 b1-b2 b2-b3 b3-b4 c1-c2 c2-c3 c3-c4 d1-d2 d2-d3 d3-d4 d4-d5 e1-e2 e2-e3 e3-e4 e4-e5
    e5-e6 f1-f2 f2-f3 f3-f4 f4-f5 f5-f6 f6-f7 f7-f8 g1-g2 g2-g3 g3-g4 g4-g5 g5-g6 g6-g7 g7-g8 h1-h2 h2-h3
    h3-h4 h4-h5 h5-h6 h6-h7 i1-i2 i2-i3 i3-i4 a1-b1 a2-b2 a3-b3 a4-b4 b1-c1 b1-c2 b2-c3 b3-c3 b3-c4 b4-c4
    c1-d1 c2-d2 c2-d3 c3-d3 c3-d4 c4-d5 d1-e1 d2-e2 d3-e2 d3-e3 d4-e4 d4-e5 d5-e5 d5-e6 e1-f1 e2-f2 e2-f3
    e3-f4 e3-f5 e4-f6 e5-f7 e6-f8 f1-g1 f2-g2 f3-g3 f4-g4 f5-g5 f6-g6 f7-g7 f8-g8 g1-h1 g2-h2 g3-h3 g4-h4
    g5-h5 g6-h6 g7-h7 g8-h8 h7-h8 h1-i1 h2-i2 h3-i2 h4-i3 h5-i3 h6-i4 h7-i4
"""
_PLANTED = ("s a1 b1 c1 d1 e1 f1 g1 h1 i1 t", "s a2 b2 c3 d3 e3 f4 g4 h4 i3 t")

PLACES = {name: (int(x), int(y)) for name, x, y in (place.split(":") for place in _PLACES.split())}
ONE_WAY = [tuple(edge.split("-")) for edge in _ONE_WAY.split()]
TWO_WAY = [tuple(edge.split("-")) for edge in _TWO_WAY.split()]
EDGES = ONE_WAY + TWO_WAY + [edge[::-1] for edge in TWO_WAY]
PLANTED = np.array([[edge in set(pairwise(path.split())) for edge in EDGES] for path in _PLANTED])


@cache
def simple_paths() -> Paths:
    return Paths(Graph(EDGES), "s", "t")


def adversary(T: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """A fair coin on each edge, except that the planted paths take turns to cost 0.75 an edge, else 0."""
    coins = rng.integers(2, size=(T, len(EDGES)))
    return np.where(PLANTED.any(axis=0), 0.75 * PLANTED[np.arange(T) % 2], coins)
