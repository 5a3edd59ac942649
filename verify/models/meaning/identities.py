"""Showing that a computed number is exactly 0, by multiplying out its last steps."""

import heapq
import itertools
from types import SimpleNamespace
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

_ALGEBRAIC = ("add", "mul", "inverse", "sqrt")
_MOST_TERMS = 3000
tally = SimpleNamespace(steps=0.0, floats=0)
"""The work on exact numbers, and the floats that were added, for which no model has been charged yet."""


def vanishes(x: Any) -> bool:
    """Whether x is 0 whatever the earlier results are. False says nothing."""
    if isinstance(x, fmpq):
        return bool(x == 0)
    for count in (12, 40, 120, 400):
        steps, atoms, complete = _last_steps(x, count)
        tally.steps += 40 + 12 * len(steps)
        if _numerator_is_zero(x, steps, atoms):
            return True
        if complete:
            break
    return False


def _last_steps(x: Any, count: int) -> tuple[list[Any], list[Any], bool]:
    """The last algebraic steps in the order of computing, what they start from, and if none is left."""
    steps, atoms, seen, ties = list[Any](), list[Any](), {x}, itertools.count(1)
    queue, complete = [(-x.height, 0, x)], True
    while queue:
        part = heapq.heappop(queue)[2]
        if part.op in _ALGEBRAIC and len(steps) < count:
            steps.append(part)
            for arg in part.args:
                if not isinstance(arg, fmpq) and arg not in seen:
                    seen.add(arg)
                    heapq.heappush(queue, (-arg.height, next(ties), arg))
        else:
            atoms.append(part)
            complete = complete and part.op not in _ALGEBRAIC
    return steps[::-1], atoms, complete


def _numerator_is_zero(x: Any, steps: list[Any], atoms: list[Any]) -> bool:
    roots = [step for step in steps if step.op == "sqrt"]
    ring = fmpq_mpoly_ctx.get(("x", max(1, len(roots) + len(atoms))), "lex")
    one = ring.constant(1)
    ratios = {part: (letter, one) for part, letter in zip(roots + atoms, ring.gens(), strict=False)}

    def ratio(part: Any) -> tuple[Any, Any]:
        return (one * part, one) if isinstance(part, fmpq) else ratios[part]

    for step in steps:
        if step.op == "inverse":
            ratios[step] = ratio(step.args[0])[::-1]
            if ratios[step][1].is_zero():
                return False
        elif step.op != "sqrt":
            (a, b), (c, d) = map(ratio, step.args)
            if (len(a) + len(b)) * (len(c) + len(d)) > 20 * _MOST_TERMS:
                return False
            top, bottom = a * d + c * b if step.op == "add" else a * c, b * d
            tally.steps += (len(top) + len(bottom)) * (1 + ring.nvars() / 20)
            common = top.gcd(bottom)
            ratios[step] = top / common, bottom / common
            if len(top) + len(bottom) > _MOST_TERMS or top.total_degree() + bottom.total_degree() > 100:
                return False
    top = ratio(x)[0]
    for position in reversed(range(len(roots))):
        if len(top) > _MOST_TERMS:
            return False
        top = _without_squares(top, position, *ratio(roots[position].args[0]))
    return bool(top.is_zero())


def _without_squares(polynomial: Any, position: int, top: Any, bottom: Any) -> Any:
    """With top/bottom for the square of one letter, and multiplied by a power of bottom."""
    letter, pairs = polynomial.context().gens()[position], int(polynomial.degrees()[position]) // 2
    if pairs < 1 or len(top) ** pairs > _MOST_TERMS:
        return polynomial
    tally.steps += pairs * (20 + len(polynomial) * len(top) / 5)
    result = polynomial * 0
    for power in range(2 * pairs + 2):
        coefficient = polynomial.subs({position: 0})
        polynomial = (polynomial - coefficient) / letter
        result += coefficient * letter ** (power % 2) * top ** (power // 2) * bottom ** (pairs - power // 2)
    return result
