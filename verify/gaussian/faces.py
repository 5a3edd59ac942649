"""The faces of a 0/1 polytope, in exact integer arithmetic, and the unit normals between them.

A face is a bit mask of its vertices, in 64-bit words. The kernels stay in one file with their helpers,
because Numba's cache does not see a change in another file. Qhull is not used: it triangulates, which takes
factorial time on a set as degenerate as the cube, and it cannot be stopped at a limit.
"""

import math

import numpy as np
from numpy.typing import NDArray

from verify.compiled import compiler
from verify.gaussian.arrays import Floats

Masks = NDArray[np.int64]
Int32s = NDArray[np.int32]

# Every face lattice in 17 dimensions is past the limit on incidences. Up to here, minors also fit 32 bits.
MAX_DIMENSION = 16


compiled = compiler(fastmath={"contract"})


@compiled
def _ones(word: int) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@compiled
def _eliminate(out: Int32s, row: Int32s, pivot: Int32s, point: int) -> None:
    """The least combination of `row` and `pivot` that vanishes at `point`, where `pivot` is positive."""
    up, down = np.int64(pivot[point]), np.int64(row[point])
    divisor = 0
    for i in range(len(row)):
        divisor = math.gcd(divisor, up * row[i] - down * pivot[i])
        if divisor == 1:
            break
    for i in range(len(row)):
        value = up * row[i] - down * pivot[i]
        out[i] = value // divisor if divisor > 1 else value


@compiled
def find_facets(free: Int32s, slack: Int32s, masks: Masks, steps: int) -> tuple[int, int]:
    """Fill `masks` with the facets by double description. Return their number and the dimension.

    An affine function is held as its values at the points. `free` starts as the constant and the coordinates,
    and spans the functions that vanish on the points so far. `slack` has a row for each facet. The number
    is -1 if `masks` has too few rows or `steps` run out.
    """
    room, words = masks.shape
    size = slack.shape[1]
    common = np.empty(words, np.int64)
    count = rank = 0
    for point in range(size):
        word, bit = point >> 6, 1 << (point & 63)
        known = count
        source = 0
        while source < len(free) and free[source, point] == 0:
            source += 1
        if source < len(free):  # The point leaves the affine hull: a pyramid, whose base is the new facet.
            rank += 1
            if rank > MAX_DIMENSION + 1 or count == room:
                return -1, rank - 1
            for w in range(words):
                masks[count, w] = -1 if w < word else bit - 1 if w == word else 0
            for i in range(size):
                slack[count, i] = free[source, i] if free[source, point] > 0 else -free[source, i]
            for row in range(source, len(free)):
                _eliminate(free[row], free[row], slack[count], point)
            for row in range(count):
                _eliminate(slack[row], slack[row], slack[count], point)
            count += 1
        heights = np.empty(known, np.int32)
        for row in range(known):
            heights[row] = slack[row, point]
        for seen in range(known):  # Each ridge between a facet that the point sees and a hidden one
            if heights[seen] >= 0:
                continue
            steps -= known * words
            for hidden in range(known):
                if heights[hidden] <= 0:
                    continue
                shared = 0
                for w in range(words):
                    common[w] = masks[seen, w] & masks[hidden, w]
                    shared += _ones(common[w])
                if shared < rank - 2:
                    continue
                holders = 0
                for other in range(known):
                    w = 0
                    while w < words and common[w] & ~masks[other, w] == 0:
                        w += 1
                    holders += w == words
                    steps -= 1 + w
                    if holders > 2:
                        break
                if steps < 0 or count == room:
                    return -1, rank - 1
                if holders == 2:
                    _eliminate(slack[count], slack[seen], slack[hidden], point)
                    steps -= 4 * size
                    for w in range(words):
                        masks[count, w] = common[w]
                    count += 1
        for row in range(count - 1, -1, -1):
            if slack[row, point] == 0:
                masks[row, word] |= bit
            elif slack[row, point] < 0:
                count -= 1
                for i in range(size):
                    slack[row, i] = slack[count, i]
                for w in range(words):
                    masks[row, w] = masks[count, w]
    return count, rank - 1


@compiled
def find_faces(masks: Masks, facets: int, dimension: int, start: Int32s, below: Int32s, table: Int32s) -> int:
    """Extend `masks`, which holds the polytope and then its facets, to all faces by falling dimension.

    The facets of face G are `below[start[G]:start[G + 1]]`. They are its largest intersections with the other
    facets of any one face above it. `table` is a zeroed hash table. Return the number of faces, or -1 if the
    arrays are too short.
    """
    room, words = masks.shape
    above = np.empty(room, np.int32)
    depth = np.empty(room, np.int32)
    largest = np.empty((facets + 1, words), np.int64)
    for face in range(1, facets + 1):
        below[face - 1], above[face], depth[face] = face, 0, 1
    start[0], start[1] = 0, facets
    count, links, face = facets + 1, facets, 1
    while face < count:
        found = 0
        for link in range(start[above[face]], start[above[face] + 1]):
            sibling = below[link]
            shared = 0
            for w in range(words):
                largest[found, w] = masks[face, w] & masks[sibling, w]
                shared += _ones(largest[found, w])
            if sibling == face or shared < max(dimension - depth[face], 1):
                continue
            kept, extra = 0, 1
            for old in range(found + 1):  # Add the last row, and keep only rows that no other row contains.
                extra = missing = 0
                for w in range(words):
                    extra |= largest[found, w] & ~largest[old, w]
                    missing |= largest[old, w] & ~largest[found, w]
                if old < found and extra == 0:
                    kept = found
                    break
                if old == found or missing != 0:
                    for w in range(words):
                        largest[kept, w] = largest[old, w]
                    kept += 1
            found = kept
        if count + found > room or links + found > len(below):
            return -1
        for new in range(found):
            code = 0
            for w in range(words):
                code = (code ^ largest[new, w]) * 0x2545F4914F6CDD1D
                code ^= code >> 32
            while True:
                code = (code + 1) & (len(table) - 1)
                if table[code] == 0:
                    table[code], above[count], depth[count] = count, face, depth[face] + 1
                    for w in range(words):
                        masks[count, w] = largest[new, w]
                    count += 1
                differ = 0
                for w in range(words):
                    differ |= masks[table[code], w] ^ largest[new, w]
                if differ == 0:
                    break
            below[links] = table[code]
            links += 1
        face += 1
        start[face] = links
    return count


@compiled
def find_normals(
    points: Floats, masks: Masks, start: Int32s, below: Int32s, corner: Int32s, normals: Floats
) -> None:
    """Fill `corner` with a vertex of each face, and `normals` with each link's unit vector from F into G.

    The first links down from a face are an orthonormal basis of its directions, which Gram-Schmidt uses.
    """
    dimension = points.shape[1]
    for face in range(len(corner) - 1, -1, -1):
        w = 0
        while masks[face, w] == 0:
            w += 1
        corner[face] = 64 * w + _ones(~masks[face, w] & (masks[face, w] - 1))
        for link in range(start[face], start[face + 1]):
            facet = below[link]
            w = 0
            while masks[face, w] == masks[facet, w]:
                w += 1
            outside = masks[face, w] ^ masks[facet, w]
            apex = 64 * w + _ones(~outside & (outside - 1))
            for i in range(dimension):
                normals[link, i] = points[apex, i] - points[corner[facet], i]
            for _ in range(2 if link == start[face] else 1):  # Twice keeps a basis orthogonal to rounding.
                step = facet
                while start[step] < start[step + 1]:
                    axis = start[step]
                    along = 0.0
                    for i in range(dimension):
                        along += normals[link, i] * normals[axis, i]
                    for i in range(dimension):
                        normals[link, i] -= along * normals[axis, i]
                    step = below[axis]
            square = 0.0
            for i in range(dimension):
                square += normals[link, i] ** 2
            scale = 1 / math.sqrt(square)
            for i in range(dimension):
                normals[link, i] *= scale
