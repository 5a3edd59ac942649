"""A second opinion in mpmath, and random formulas to put to it."""

import functools
import json
import operator
import random
from fractions import Fraction
from pathlib import Path

import mpmath
from mpmath import mp, mpf

from verify.formula.text import parse

parsed = functools.cache(parse)
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATIONS |= {"==": operator.eq, "!=": operator.ne}
RENAMED = {"Phi": mpmath.ncdf, "abs": abs, "min": min, "max": max, "log2": lambda x: mpmath.log(x, 2)}
UNARY = ["exp", "log", "sqrt", "abs", "sin", "cos", "tan", "atan", "asin", "erf", "erfc", "Phi"]
UNARY += ["tanh", "cosh", "sinh", "asinh", "gamma", "loggamma", "digamma"]
TAME = ("log", "sqrt", "abs", "min", "max", "atan")
RANGES = [
    *([], ["{} > 0"], ["{} >= 0"], ["{} < 0"], ["{} >= 1"], ["{} <= 1"], ["{} > -1"], ["{} != 0"]),
    *(
        ["0 < {} < 1"],
        ["0 <= {} <= 1"],
        ["-1 <= {} <= 1"],
        ["0 < {} <= pi/2"],
        ["1/3 <= {} < 3"],
        ["{}^2 >= 1"],
    ),
]
TIES = ["x <= y", "x < y", "x + y <= 1", "x*y >= 1", "y <= x^2", "x + y == 1", "log(x) <= y", "abs(x) < y"]


def problems(name):
    return [json.loads(line) for line in Path(__file__).with_name(f"{name}.jsonl").read_text().splitlines()]


class NoValue(Exception):
    pass


class TooLarge(Exception):
    pass


def real(value):
    if isinstance(value, str):
        return evaluate(parse(value), {})
    return mpf(value.numerator) / value.denominator


def evaluate(node, point):
    if node.kind == "product" and node.signs == ("*", "*"):  # p*log(p) is 0 at p = 0
        for p, other in (node.args, node.args[::-1]):
            if (other.text, other.args) == ("log", (p,)) and evaluate(p, point) == 0:
                return mpf(0)
    args = [evaluate(arg, point) for arg in node.args]
    risky = (
        args[1:] if node.kind == "power" else args if node.kind == "call" and node.text not in TAME else ()
    )
    if any(abs(a) > 1e6 for a in risky):
        raise TooLarge
    try:
        result = _apply(node, args, point)
    except (ZeroDivisionError, ValueError):
        raise NoValue from None
    if isinstance(result, mpmath.mpc) or not mpmath.isfinite(result):
        raise NoValue
    return result


def _apply(node, args, point):
    match node.kind:
        case "number":
            return real(Fraction(node.text))
        case "variable":
            return point[node.text]
        case "constant":
            return +mp.pi if node.text == "pi" else +mp.e
        case "sum":
            return sum(a if s == "+" else -a for s, a in zip(node.signs, args, strict=True))
        case "product":
            return mpmath.fprod(a if s == "*" else 1 / a for s, a in zip(node.signs, args, strict=True))
        case "power":
            return args[0] ** args[1]
    return (RENAMED.get(node.text) or getattr(mpmath, node.text))(*args)


def truth(text, point, digits=120):
    """True or False; "undefined"; or None if the sides are too close to tell."""
    node = parsed(text)
    with mp.workdps(digits):
        try:
            values = {x: real(v) for x, v in point.items()}
            sides = [evaluate(arg, values) for arg in node.args]
        except NoValue:
            return "undefined"
        except TooLarge:
            return None
        verdicts = []
        for a, sign, b in zip(sides, node.signs, sides[1:], strict=False):
            close = abs(a - b) < (1 + abs(a)) * mpf(10) ** (-digits // 3)
            verdicts.append(None if close else RELATIONS[sign](a, b))
    return False if False in verdicts else None if None in verdicts else True


def expression(rng, names, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*names * 5, "1", "2", "3", "(1/2)"])
    a, b = (expression(rng, names, rng.randrange(depth) if i else depth - 1) for i in range(2))
    kind = rng.random()
    if kind < 0.45:
        return f"({a} {rng.choice('+-+-**/')} {b})"
    if kind < 0.6:
        return (
            f"({a})^{rng.choice(['2', '2', '3', '(-1)', '(-2)', '(1/2)', '(1/3)', '(3/2)', '(-1/2)', '0'])}"
        )
    if kind < 0.68:
        return rng.choice([f"min({a}, {b})", f"max({a}, {b})", f"({a})^({b})"])
    return f"{rng.choice(UNARY + UNARY[:4] * 4)}({a})"


def region(rng, names):
    where = [condition.format(x) for x in names for condition in rng.choice(RANGES)]
    return where + ([rng.choice(TIES)] if len(names) > 1 and rng.random() < 0.4 else [])


def points(rng, names, count):
    """Exact points: simple ones, ones very near those, and ones anywhere."""

    def coordinate():
        kind, simple = rng.random(), Fraction(rng.choice([0, 0, 1, 1, -1, 2, -2, 3, 0.5, -0.5]))
        if kind < 0.3:
            return simple
        if kind < 0.5:
            return simple + Fraction(rng.choice([-1, 1]), 2 ** rng.choice([4, 10, 25]))
        return Fraction(rng.randrange(-300, 1000), rng.choice([1024, 256, 16]))

    return [{x: coordinate() for x in names} for _ in range(count)]


def generators(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        yield rng, ["x"] if rng.random() < 0.5 else ["x", "y"]
