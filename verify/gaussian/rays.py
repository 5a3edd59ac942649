"""The Gaussian measure of every normal cone, integrated along a ray from the origin.

With p_F the measure for face F, and a = <n_FG, mu> for each face G just above it,

    d/dt p_F(t mu) = sum over G of a phi(a t) p_G(t mu).

Every term is a bump centred at t = 0, and p_F(t mu) is analytic for |arg t| < pi/4 whatever mu is. So Gauss
collocation on panels that double in length converges at one rate for all sets and points, and with 16
nodes its error is below rounding. Rounding is followed by integrating the same system in absolute values.
"""

import math

import numpy as np
from numpy.polynomial import legendre

from verify.gaussian.arrays import EPSILON, Floats
from verify.gaussian.faces import Int32s, compiled

NODES = 16
REACH = 9.5  # The normal law has mass 1e-21 beyond this.
FIRST_PANEL = 3.0  # Its length, in standard deviations
_PEAK = 1 / math.sqrt(2 * math.pi)


def _collocation() -> tuple[Floats, Floats, Floats]:
    """Gauss nodes and weights on [0, 1], and the integral of each Lagrange polynomial up to each node."""
    nodes, weights = legendre.leggauss(NODES)  # type: ignore[no-untyped-call, unused-ignore]
    lagrange = np.linalg.inv(legendre.legvander(nodes, NODES - 1))
    partial = legendre.legval(nodes, legendre.legint(lagrange, lbnd=-1))
    return (nodes + 1) / 2, weights / 2, np.ascontiguousarray(partial / 2)


_NODES, _WEIGHTS, _PARTIAL = _collocation()


_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_ROUNDER = 1.5 * 2**52 + 1023  # Adding it leaves the nearest integer, as a biased exponent, in the low bits.


@compiled
def _exp(x: float) -> float:
    """exp on [-700, 0], in a form that the compiler vectorises, which it cannot do with the C library's."""
    rounded = np.float64(x * (1 / math.log(2)) + _ROUNDER)
    rest = x - (rounded - _ROUNDER) * math.log(2)
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    return float(series * np.int64(rounded.view(np.int64) << 52).view(np.float64))


@compiled
def sweep(
    start: Int32s, below: Int32s, slopes: Floats, blur: float, times: Floats, measure: Floats, error: Floats
) -> None:
    """Carry each face's `measure` and its `error` through `times`. Each slope is known to within `blur`."""
    # The compiler unrolls a loop of known length instead of vectorising it, so the length is a variable.
    nodes = NODES if len(times) else 0
    rates, drifts = np.zeros((len(measure), nodes)), np.zeros((len(measure), nodes))
    moving = np.zeros(len(measure), np.bool_)
    exponent, value, doubt = np.empty(nodes), np.empty(nodes), np.empty(nodes)
    for panel in range(len(times) - 1):
        length = times[panel + 1] - times[panel]
        nearest = min(times[panel], times[panel + 1])
        fuzz = _PEAK * abs(length) * blur
        for j in range(nodes):
            exponent[j] = -0.5 * (times[panel] + length * _NODES[j]) ** 2
        for face in range(len(measure)):
            level, spread = measure[face], error[face]
            if not moving[face] and level == 0 and spread == 0:
                continue
            for j in range(nodes):
                value[j], doubt[j] = level, spread
            if moving[face]:
                moving[face] = False
                change = 0.0
                for i in range(nodes):
                    rate = rates[face, i]
                    for j in range(nodes):
                        value[j] += rate * _PARTIAL[i, j]
                    change += rate * _WEIGHTS[i]
                    spread += drifts[face, i] * _WEIGHTS[i]
                    doubt[i] = spread
                    rates[face, i] = drifts[face, i] = 0.0
                measure[face], error[face] = level + change, spread + EPSILON * abs(level + change)
            for link in range(start[face], start[face + 1]):
                slope = slopes[link]
                if abs(slope) * nearest > REACH:
                    continue
                facet, gain = below[link], _PEAK * length * slope
                moving[facet] = True
                for j in range(nodes):
                    bump = _exp(exponent[j] * slope * slope)
                    rates[facet, j] += bump * gain * value[j]
                    drifts[facet, j] += bump * (abs(gain) * doubt[j] + fuzz * abs(value[j]))


@compiled
def leaders(
    start: Int32s,
    below: Int32s,
    normals: Floats,
    corner: Int32s,
    angles: Floats,
    rounding: float,
    points: Floats,
    growth: float,
    out: Floats,
) -> None:
    """From the measures at the origin (`angles`, with their errors), find those of the vertices at `points`.

    `out[point, vertex]` starts at zero. It gets the probability, its error, the moment's error, the moment.
    """
    faces, dimension = len(corner), points.shape[1]
    slopes, measure, error = np.empty(len(below)), np.empty(faces), np.empty(faces)
    for point in range(len(points)):
        norm = 0.0
        for i in range(dimension):
            norm += points[point, i] ** 2
        norm = math.sqrt(norm)
        for link in range(len(below)):
            slope = 0.0
            for i in range(dimension):
                slope += normals[link, i] * points[point, i]
            slopes[link] = slope
        for face in range(faces):
            measure[face], error[face] = angles[0, face], angles[1, face]
        if norm > 0:
            panels = 1 + max(0, math.ceil(math.log(2 * norm / (growth * FIRST_PANEL)) / math.log(growth)))
            times = np.zeros(panels + 1)
            for panel in range(panels):
                times[panels - panel] = growth ** -float(panel)
            sweep(start, below, slopes, rounding * norm, times, measure, error)
        for face in range(faces - 1, -1, -1):
            if start[face] == start[face + 1]:
                out[point, corner[face], 0] = min(max(measure[face], 0.0), 1.0)
                out[point, corner[face], 1] = error[face]
            elif start[below[start[face]]] < start[below[start[face]] + 1]:
                break  # Past the vertices and the edges
            for link in range(start[face], start[face + 1]):
                vertex = corner[below[link]]
                density = _PEAK * math.exp(-0.5 * slopes[link] ** 2)
                fuzz = rounding * (1 + norm * abs(slopes[link]))
                out[point, vertex, 2] += density * (error[face] + fuzz * abs(measure[face]))
                for i in range(dimension):
                    out[point, vertex, 3 + i] += density * measure[face] * normals[link, i]
