"""A confirmed model in words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from flint import fmpq

from verify.formula.latex.printing import latex
from verify.formula.latex.spellings import GREEK
from verify.formula.tree import Assertion, Node
from verify.models.meaning import polynomials, reals
from verify.models.meaning.arithmetic import EXACT, Array, outcomes
from verify.models.meaning.confirmation import Failure, arrays_in, claim_parts
from verify.models.meaning.evaluation import Model
from verify.models.meaning.forms import is_call
from verify.models.meaning.functions import Function, Polynomial, Reflected, Spline
from verify.models.meaning.reals import Real, Undefined, Unsettled
from verify.models.meaning.scopes import Key
from verify.models.meaning.sets import Ball, Box, Finite, Set, Simplex
from verify.numbers.formatting import apart, exactly, significant

_LETTERS = {command: letter for letter, command in reversed(GREEK.items())} | {r"\ell": "ℓ"}
_SHOWN = 8  # members of a family that a definition gives


@dataclass(frozen=True)
class Witness:
    values: dict[str, Any]
    """By name. A rational is a Fraction, a family or a vector is a list, and anything else is text."""
    lines: list[str]
    link: Node | None = None
    """The part of the claim that is false."""
    sides: tuple[str, str] | None = None
    part: Node | None = None
    """The part of the claim that is undefined."""


def described(
    model: Model,
    assertion: Assertion,
    found: Failure,
    computed: set[Key],
    reach: int | None,
    frozen: set[str],
) -> Witness:
    writer = _Writer(model)
    values: dict[str, Any] = {name: Fraction(k) for name, k in model.sizes.items()}
    lines = [f"{_name(name)} = {k}" for name, k in model.sizes.items()]
    families: dict[str, dict[Any, Any]] = defaultdict(dict)
    for (name, at), x in model.members.items():
        if name in assertion.symbols:
            families[name][at] = x
    later: list[str] = []
    for name, members in sorted(families.items()):
        symbol, defined = assertion.symbols[name], [at for at in members if (name, at) in computed]
        data = {at: writer.data(members[at], symbol) for at in sorted(members)}
        values[name] = data[()] if () in data else list(data.values())
        dropped = set(sorted(defined)[_SHOWN:])
        if reach is not None:
            dropped |= {at for at in defined if at and max(at) > reach}
        texts = list(writer.lines(symbol, {at: x for at, x in data.items() if at not in dropped}, members))
        if reach is not None and name in frozen and texts:
            texts[-1] += ", and so on" if symbol.declared.random else ", and the same from there on"
        elif texts and (dropped or (reach is not None and symbol.args and max(map(max, data)) > reach)):
            texts[-1] += ", and on as the conditions say" if defined else ", and on in the same way"
        (later if len(defined) == len(members) else lines).extend(texts)
    lines += later + list(writer.sources())
    if found.undefined:
        return Witness(values, lines, part=found.part)
    return Witness(values, lines, found.part, writer.sides(found.part))


def _name(text: str, at: tuple[int, ...] = ()) -> str:
    """As it is printed, but with Greek letters for their commands."""
    indices = tuple(Node("number", str(i)) for i in at)
    name = latex(Node("indexed" if at else "variable", text, indices))
    name = re.sub(r"\\(?:math\w+|text\w*|operatorname)\{(\w+)\}", r"\1", name)
    return re.sub(r"\\[A-Za-z]+", lambda command: _LETTERS.get(command[0], command[0]), name)


def _text(data: Any) -> str:
    if isinstance(data, list):
        runs = [(text, len(list(run))) for text, run in groupby(map(_text, data))]
        return "(" + ", ".join(f"{t} [{k} times]" if k > 4 else ", ".join([t] * k) for t, k in runs) + ")"
    if isinstance(data, Fraction):
        return exactly(data) if len(exactly(data)) < 26 else f"{significant(data, 9)}..."
    return str(data)


def _sum(terms: list[tuple[Any, str]]) -> str:
    parts = []
    for weight, what in terms:
        if weight != 0:
            size = _text(weight).removeprefix("-")
            size = f"({size})" if what and "/" in size else size
            parts.append(
                ("- " if _text(weight)[0] == "-" else "+ ")
                + (what if what and size == "1" else f"{size} {what}".strip())
            )
    text = " ".join(parts) or "0"
    return "-" + text[2:] if text[0] == "-" else text.removeprefix("+ ")


class _Writer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.used: dict[Any, str] = {}

    def number(self, x: Any) -> Any:
        x = reals.simplest(x)
        if isinstance(x, fmpq):
            return Fraction(int(x.p), int(x.q))
        if not isinstance(x, Real):
            return "holds" if x else "fails"
        if not x.unknowns:
            return f"{significant(reals.ball(x), 9)}..."
        if not polynomials.is_affine(x, x.unknowns):
            return "as defined"
        terms = polynomials.expanded(x, x.unknowns)
        return _sum(
            [
                (self.number(w), "".join(self.used.setdefault(z, f"ξ{len(self.used) + 1}") for z in m))
                for m, w in terms.items()
            ]
        )

    def entries(self, x: Array, rank: int) -> Any:
        rows = [[self.number(one) for one in row] for row in x.reshape(x.shape[-3:-1])]
        return rows if rank == 2 else [row[0] for row in rows] if rank else rows[0][0]

    def data(self, x: Any, symbol: Node) -> Any:
        if isinstance(x, Function):
            return self.function(x, symbol)
        if isinstance(x, Set):
            return self.set(x, len(symbol.declared.parts[0].shape))
        rank, axes = len(symbol.declared.shape), outcomes(x)[::-1]
        if not axes:
            return self.entries(x, rank)
        if x.size > 2000:
            return "as defined"
        names = [self.used.setdefault(axis, f"ω{len(self.used) + 1}") for axis in axes]

        def nested(y: Array, rest: tuple[int, ...]) -> Any:
            if not rest:
                return self.entries(y, rank)
            return [nested(part, rest[1:]) for part in np.split(y, y.shape[rest[0]], rest[0])]

        return f"{_text(nested(x, axes))} by {', then '.join(names)}"

    def lines(self, symbol: Node, data: dict[Any, Any], members: dict[Any, Any]) -> Iterator[str]:
        name, keys = symbol.text, list(data)
        argument = "(x)" if symbol.declared.kind == "function" else ""
        in_row = len(keys) > 3 and all(b == (a[0] + 1,) for a, b in pairwise(keys))
        if in_row and not argument and not symbol.declared.random:
            yield f"({_name(name, keys[0])}, ..., {_name(name, keys[-1])}) = {_text(list(data.values()))}"
        elif keys:
            yield "; ".join(f"{_name(name, at)}{argument} = {_text(x)}" for at, x in data.items())

    def sources(self) -> Iterator[str]:
        laws = defaultdict(list)
        for source, name in self.used.items():
            if isinstance(source, int):
                chances = [self.number(p) for p in self.model.chance.weights[source].flat]
                laws[f"outcomes with probabilities {_text(chances)}"].append(name)
            else:
                laws["the law " + ("N(0, 1)" if source.law == "normal" else "Uniform[0, 1]")].append(name)
        parts = [f"{', '.join(names)} {'have' if names[1:] else 'has'} {law}" for law, names in laws.items()]
        if parts:
            yield "; ".join(parts) + ("; they are independent" if len(self.used) > 1 else "")

    def function(self, f: Function, symbol: Node) -> str:
        if any(map(self.model.chance.sources, arrays_in(f))):
            return "as the conditions say"
        if isinstance(f, Polynomial):
            names = [f"x_{k + 1}" for k in range(f.linear.shape[-2])] if f.linear.shape[-2] > 1 else ["x"]
            rows = []
            for k, (offset, row) in enumerate(zip(f.offset.flat, f.linear[..., 0], strict=True)):
                factors = [
                    _sum(list(zip(map(self.number, x[k].flat), names, strict=True))) for x in f.factors or ()
                ]
                product = [(1, "".join(f"({x})" for x in factors))] if factors and "0" not in factors else []
                rows.append(
                    _sum(
                        [*product, *zip(map(self.number, row), names, strict=True), (self.number(offset), "")]
                    )
                )
            listed = ", where x lists the entries of the arguments" if len(symbol.declared.parts) > 2 else ""
            return (_text(rows) if rows[1:] else rows[0]) + listed
        if isinstance(f, Reflected):
            mirror = _text(self.entries(f.mirror, 1))
            inner = re.sub(r"\bx_", "y_", self.function(f.spline, symbol))
            return f"{inner}, where y is the mirror image of x in the plane orthogonal to {mirror}"
        if not isinstance(f, Spline):
            return "as defined"
        terms, size = [], f.slope.shape[-3]
        for k in range(size):
            x = f"x_{k + 1}" if size > 1 else "x"
            terms += [
                (self.number(f.curvature.flat[k] * reals.HALF), f"{x}^2"),
                (self.number(f.slope.flat[k]), x),
            ]
            for place, bend, kink in f.knots:
                past = f"max({_sum([(1, x), (self.number(-place.flat[k]), '')])}, 0)"
                terms += [
                    (self.number(bend.flat[k] * reals.HALF), f"{past}^2"),
                    (0 if kink is None else self.number(kink.flat[k]), past),
                ]
        return _sum([*terms, (self.number(f.offset.item()), "")])

    def set(self, over: Set, rank: int) -> str:
        if any(map(self.model.chance.sources, arrays_in(over))):
            return "as the conditions say"
        if isinstance(over, Finite):
            present = [x for x, there in over.items() if there is None or EXACT.certain(there)]
            return "{" + ", ".join(dict.fromkeys(_text(self.entries(x, rank)) for x in present)) + "}"
        if isinstance(over, Ball):
            radius, centre = self.entries(over.radius, 0), self.entries(over.centre, rank)
            return f"the ball of radius {_text(radius)} around {_text(centre)}"
        if isinstance(over, Box) and over.low is not None and over.high is not None and over.is_closed:
            ends = [(end + EXACT.filled(0, over.shape)).flat for end in (over.low, over.high)]
            return " × ".join(
                f"[{_text(self.number(a))}, {_text(self.number(b))}]" for a, b in zip(*ends, strict=True)
            )
        return "the simplex" if isinstance(over, Simplex) else "the set that the conditions name"

    def sides(self, link: Node) -> tuple[str, str] | None:
        if link.kind == "relation":
            with suppress(Unsettled, Undefined):
                a, b = (self.model.value(side, {}) for side in link.args)
                if isinstance(a, np.ndarray) and a.size == b.size == 1 and not isinstance(a.item(), bool):
                    pair = [reals.simplest(x.item()) for x in (a, b)]
                    return apart(*[reals.ball(x) if isinstance(x, Real) else self.number(x) for x in pair])
                if isinstance(a, np.ndarray) and not outcomes(a) and not outcomes(b) and a.size + b.size < 40:
                    rank = 1 + (a.shape[-2] > 1)
                    return _text(self.entries(a, rank)), _text(self.entries(b, rank))
        return None


def of_original(witness: Witness, variant: Assertion, original: Assertion) -> Witness:
    """A witness of a variant, in which one symbol may stand for a whole family."""
    lines, link = list(witness.lines), witness.link
    pooled = any(is_call(part, "copies") for part in variant.claim.walk())
    for name, symbol in variant.symbols.items():
        if original.symbols[name].args and not symbol.args:
            relation = "independent copies of" if pooled else "equal to"
            lines.append(f"{_name(name, (1,))}, {_name(name, (2,))}, ... are all {relation} {_name(name)}")
    if link:
        link = claim_parts(original.claim)[claim_parts(variant.claim).index(link)]
    return replace(witness, lines=lines, link=link)
