"""Real expressions with exact coefficients. Equal terms are one object, so `is` compares them."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from verify.prover.work import cached, spend

MAX_BITS = 100_000
UNIT = fmpq(1)
_KEY = attrgetter("key")
_NO_NAMES = frozenset[str]()


class Rejected(Exception):
    """A step does not apply, or is too large to carry out."""


class Undefined(Rejected):
    """A term has no value at any point."""


class Integrand(NamedTuple):
    """The integral of `body` in BOUND, from `start` on. The body is smooth between `low` and `high`."""

    body: Term
    start: fmpq
    low: fmpq | None
    high: fmpq | None

    def margins(self, u: Term) -> list[Term]:
        """These are positive exactly where the integral up to u is taken to be defined."""
        return [(u - end) * side for end, side in ((self.low, 1), (self.high, -1)) if end is not None]


class Term:
    """`op` is number, variable, pi, sum, product, exp, log, sin, cos, atan, erfc, psi, max, pow, integral, or
    the name of a function that is known only from its record.

    `weights` are a sum's coefficients, a product's exponents, a number's value, the order of psi (the
    polygamma function, with order -1 for log gamma), or how often a record's function is differentiated.
    """

    __slots__ = ("__weakref__", "args", "integrand", "key", "name", "op", "size", "variables", "weights")

    def __init__(
        self,
        op: str,
        args: tuple[Term, ...],
        weights: tuple[fmpq, ...],
        name: str,
        digits: tuple[int, ...],
        integrand: Integrand | None,
    ) -> None:
        self.op, self.args, self.weights, self.name, self.integrand = op, args, weights, name, integrand
        size, variables, keys = 1, frozenset([name]) if name else _NO_NAMES, []
        for arg in args:
            size += arg.size
            keys.append(arg.key)
            if not arg.variables <= variables:
                variables = variables | arg.variables if variables else arg.variables
        self.size: int = size
        self.variables: frozenset[str] = variables
        # An order that is the same in every process.
        label = zlib.crc32(
            (op + name + (f"{integrand.body.key}{integrand[1:]}" if integrand else "")).encode()
        )
        self.key: tuple[int, int] = (size, hash((label, digits, *keys)))

    def __add__(self, other: Operand) -> Term:
        return add([(self, UNIT), (lift(other), UNIT)])

    def __sub__(self, other: Operand) -> Term:
        return add([(self, UNIT), (lift(other), -UNIT)])

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - self

    def __neg__(self) -> Term:
        return add([(self, -UNIT)])

    def __mul__(self, other: Operand) -> Term:
        if not isinstance(other, Term):
            return add([(self, fmpq(other))])
        if self.op == other.op == "number":
            return lift(self.weights[0] * other.weights[0])
        return multiply([(self, UNIT), (other, UNIT)])

    def __truediv__(self, other: Operand) -> Term:
        return multiply([(self, UNIT), (lift(other), -UNIT)])

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, exponent: int | fmpq) -> Term:
        return multiply([(self, fmpq(exponent))])

    __radd__ = __add__
    __rmul__ = __mul__

    @property
    def rational(self) -> fmpq | None:
        return self.weights[0] if self.op == "number" else None


Operand: TypeAlias = Term | int | fmpq
Pairs = list[tuple[Term, fmpq]]
_terms: WeakValueDictionary[object, Term] = WeakValueDictionary()


def make(
    op: str,
    args: tuple[Term, ...] = (),
    weights: tuple[fmpq, ...] = (),
    name: str = "",
    integrand: Integrand | None = None,
) -> Term:
    spend(9 + 4 * len(args))
    digits = tuple([2 * int(n) for w in weights for n in (w.p, w.q)])  # doubled as hash(-1) == hash(-2)
    term = _terms.get(key := (op, args, digits, name, integrand))
    if term is None:
        if digits and max(max(digits), -min(digits)).bit_length() > MAX_BITS:
            raise Rejected("a number is too large")
        term = _terms[key] = Term(op, args, weights, name, digits, integrand)
    return term


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else make("number", weights=(fmpq(value),))


def variable(name: str) -> Term:
    if not name:
        raise Rejected("a variable needs a name")
    return make("variable", name=name)


ZERO, ONE, PI = lift(0), lift(1), make("pi")
HALF = fmpq(1, 2)
BOUND = variable("#t")  # what an integrand is a function of


def summands(term: Term) -> Pairs:
    if term.op == "number":
        return [] if term is ZERO else [(ONE, term.weights[0])]
    return list(zip(term.args, term.weights, strict=True)) if term.op == "sum" else [(term, UNIT)]


def factors(term: Term) -> tuple[fmpq, Pairs]:
    """The rational coefficient, and the other factors with their exponents."""
    if term.op == "number":
        return term.weights[0], []
    if term.op == "sum" and len(term.args) == 1:
        return term.weights[0], factors(term.args[0])[1]
    return UNIT, list(zip(term.args, term.weights, strict=True)) if term.op == "product" else [(term, UNIT)]


def _gather(op: str, weights: Mapping[Term, fmpq], neutral: Term) -> Term:
    args = [term for term, weight in weights.items() if weight]
    if len(args) > 1:
        args.sort(key=_KEY)
    elif not args:
        return neutral
    elif args[0] is ONE:
        return make("number", (), (weights[ONE],))
    elif weights[args[0]] == UNIT:
        return args[0]
    return make(op, tuple(args), tuple(map(weights.__getitem__, args)))


def add(pairs: Iterable[tuple[Term, fmpq]]) -> Term:
    weights: dict[Term, fmpq] = {}
    for term, weight in pairs:
        if term.op == "sum":
            for part, own in zip(term.args, term.weights):  # noqa: B905
                scaled = own if weight is UNIT else own * weight
                weights[part] = weights[part] + scaled if part in weights else scaled
        else:
            part, scaled = (ONE, term.weights[0] * weight) if term.op == "number" else (term, UNIT * weight)
            weights[part] = weights[part] + scaled if part in weights else scaled
    return _gather("sum", weights, ZERO)


def total(terms: Iterable[Term]) -> Term:
    return add((term, UNIT) for term in terms)


def multiply(pairs: Iterable[tuple[Term, fmpq]]) -> Term:
    """A product of powers. A fractional power is defined only where its base is at least 0."""
    coefficient, pending = UNIT, list(pairs)
    powers: dict[Term, fmpq] = {}
    exponents: Pairs = []
    while pending:
        base, power = pending.pop()
        op = base.op
        if op == "number":
            scale = base.weights[0]
            if power is UNIT or power.q == 1:
                coefficient *= scale if power is UNIT else _rational_power(scale, power)
                if coefficient.height_bits() > MAX_BITS:
                    raise Rejected("a number is too large")
                continue
            if scale < 0 or (scale == 0 and power < 0):
                raise Undefined("a root of a negative number")
            if scale == 0:
                coefficient = scale
            for prime, count in primes(scale):
                powers[prime] = powers.get(prime, 0) + count * power
        elif op == "exp":
            exponents.append((base.args[0], power))
        elif op != "product" and (op != "sum" or len(base.args) > 1):
            powers[base] = powers[base] + power if base in powers else power
        elif power is UNIT or power.q == 1:  # a whole power of a product, or of a multiple, is spread
            if op == "sum":
                pending += [(lift(base.weights[0]), power), (base.args[0], power)]
            else:
                parts = zip(base.args, base.weights, strict=True)
                pending += parts if power is UNIT else [(b, p * power) for b, p in parts]
        elif (power := power + powers.pop(base, 0)).q == 1:
            pending.append((base, power))
        else:
            powers[base] = power
    for base, power in powers.items():
        if base.op == "number":
            coefficient *= _rational_power(base.weights[0], fmpq(power.floor()))
            powers[base] = power - power.floor()
    if exponents and (exponent := add(exponents)) is not ZERO:
        powers[make("exp", (exponent,))] = UNIT
    product = _gather("product", powers, ONE)
    return product if coefficient == UNIT else add([(product, coefficient)])


def _rational_power(base: fmpq, power: fmpq) -> fmpq:
    if base == 0 and power < 0:
        raise Undefined("a division by zero")
    if base in (0, 1, -1) and power:
        return base ** (2 - int(power.p) % 2)
    if base.height_bits() * abs(power) > MAX_BITS:
        raise Rejected("a number is too large")
    return base ** int(power.p)


def primes(value: fmpq) -> Pairs:
    """A positive rational as a product of powers of integers, which are prime if they are small."""
    pairs = []
    for integer, sign in ((value.p, 1), (value.q, -1)):
        if integer > 1:
            spend(20 + integer.bit_length())
            found = fmpz(integer).factor_smooth(12, 0) if integer.bit_length() < 1200 else [(integer, 1)]
            pairs += [(lift(fmpq(prime)), fmpq(sign * count)) for prime, count in found]
    return pairs


@cached
def subterms(term: Term) -> tuple[Term, ...]:
    """Each subterm once, inner ones first."""
    found = dict.fromkeys(inner for arg in term.args for inner in subterms(arg))
    spend(2 + len(found) // 4)
    return (*found, term)


def linear(term: Term, x: str) -> tuple[Term, Term] | None:
    """(a, b), both free of x, if the term is visibly a*x + b."""
    slope, rest = [], []
    for part, weight in summands(term):
        if x not in part.variables:
            rest.append((part, weight))
        elif x in (quotient := part / variable(x)).variables:
            return None
        else:
            slope.append((quotient, weight))
    return add(slope), add(rest)
