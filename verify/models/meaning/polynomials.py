"""Numbers that were computed from unknowns: computed again, or multiplied out."""

from typing import Any

from verify.models.meaning import reals
from verify.models.meaning.identities import tally
from verify.models.meaning.reals import ONE, ZERO, Real, Unknown, Unsettled, function, parts, unknowns

Monomial = tuple[Real, ...]
_MOST_TERMS, _HIGHEST_DEGREE = 5000, 200


def replaced(x: Any, values: dict[Real, Any]) -> Any:
    """x computed again, with other values for some of its parts."""
    values = dict(values)
    for part in parts(x):
        if part not in values and part.args:
            args = [values.get(arg, arg) if isinstance(arg, Real) else arg for arg in part.args]
            match part.op:
                case "add" | "mul":
                    values[part] = args[0] + args[1] if part.op == "add" else args[0] * args[1]
                case "inverse":
                    values[part] = reals.divided(ONE, *args)
                case ">" | ">=" | "==" | "!=":
                    values[part] = reals.holds(args[0], part.op, args[1])
                case "all" | "any" | "where" | "power":
                    ways = {
                        "all": reals.both,
                        "any": reals.either,
                        "where": reals.chosen,
                        "power": reals.power,
                    }
                    values[part] = ways[part.op](*args)  # type: ignore[operator]
                case _:
                    values[part] = function(part.op, *args)
    return values.get(x, x) if isinstance(x, Real) else x


def expanded(x: Any, over: frozenset[Unknown]) -> dict[Monomial, Any]:
    """x as a polynomial in these unknowns and in whatever else than sums and products depends on them."""
    polynomials: dict[Real, dict[Monomial, Any]] = {}
    rank = {part: k for k, part in enumerate(parts(x))}

    def terms(part: Any) -> dict[Monomial, Any]:
        if over.isdisjoint(unknowns(part)):
            return {(): part}
        if part not in polynomials:
            result: dict[Monomial, Any] = {(part,): ONE}
            if part.op in ("add", "mul"):
                a, b = map(terms, part.args)
                if len(a) * len(b) > _MOST_TERMS or max(map(len, [*a, *b])) > _HIGHEST_DEGREE:
                    raise Unsettled("a polynomial is too long")
                pairs = [*a.items(), *b.items()]
                if part.op == "mul":
                    pairs = [(tuple(sorted(m + k, key=rank.__getitem__)), a[m] * b[k]) for m in a for k in b]
                result, tally.steps = {}, tally.steps + 5 + 2 * len(pairs)
                for monomial, weight in pairs:
                    result[monomial] = result.get(monomial, ZERO) + weight
            polynomials[part] = result
        return polynomials[part]

    return terms(x)


def is_affine(x: Any, over: frozenset[Unknown]) -> bool:
    return all(len(m) < 2 and all(part in over for part in m) for m in expanded(x, over))
