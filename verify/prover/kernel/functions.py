"""The primitive functions: their exact values, their derivatives, and substitution into them."""

import math
from collections.abc import Mapping, Sequence
from types import SimpleNamespace

from flint import fmpq

from verify.formula.functions import FUNCTIONS
from verify.prover.kernel.terms import (
    BOUND,
    HALF,
    ONE,
    PI,
    UNIT,
    ZERO,
    Integrand,
    Rejected,
    Term,
    Undefined,
    add,
    factors,
    lift,
    make,
    multiply,
    primes,
    summands,
    total,
    variable,
)
from verify.prover.work import cached

# sin(k*pi/12)^2, for the k in 0..6 that make it rational.
_SINE_SQUARES = {0: fmpq(0), 2: fmpq(1, 4), 3: HALF, 4: fmpq(3, 4), 6: UNIT}


def exp(u: Term) -> Term:
    powers, rest = [], []
    for part, weight in summands(u):
        if part.op == "log" and weight.height_bits() <= 10:
            powers.append((part.args[0], weight))
        else:
            rest.append((part, weight))
    return multiply([*powers, (make("exp", (add(rest),)), UNIT)])


def log(u: Term) -> Term:
    if (value := u.rational) is not None:
        if value <= 0:
            raise Undefined("a logarithm of a number that is not positive")
        return add((make("log", (prime,)), count) for prime, count in primes(value))
    return u.args[0] if u.op == "exp" else make("log", (u,))


def sin(u: Term) -> Term:
    return _wave(u, 0)


def cos(u: Term) -> Term:
    return _wave(u, 1)


def _wave(u: Term, quarters: int) -> Term:
    """sin(u + quarters*pi/2), with whole quarter turns taken out of u."""
    turns = 2 * dict(summands(u)).get(PI, fmpq(0))
    whole = int(turns.floor())
    u, quarters, twelfths = u - PI * fmpq(whole, 2), (quarters + whole) % 4, 6 * (turns - whole)
    sign = 1 if quarters < 2 else -1
    if u is PI * (twelfths / 12) and twelfths.q == 1 and int(twelfths.p) in _SINE_SQUARES:
        square = _SINE_SQUARES[int(twelfths.p)]
        return multiply([(lift(1 - square if quarters % 2 else square), HALF)]) * sign
    return make("cos" if quarters % 2 else "sin", (u,)) * sign


def atan(u: Term) -> Term:
    for twelfths, square in _SINE_SQUARES.items():
        if not u.variables and square < 1 and u is lift(square / (1 - square)) ** HALF:
            return PI * twelfths / 12
    return make("atan", (u,))


def erfc(u: Term) -> Term:
    return ONE if u is ZERO else make("erfc", (u,))


def psi(order: int, u: Term) -> Term:
    """The derivative of log gamma of order `order` + 1, defined for u > 0."""
    if (value := u.rational) is not None:
        if value <= 0:
            raise Undefined("gamma of a number that is not positive")
        if 1 < value <= 200:
            steps = int(value.ceil()) - 1
            return psi_from(order, u - steps, steps)
        if order == -1 and value in (1, HALF):
            return ZERO if value == 1 else log(PI) / 2
        if order == 1 and value == 1:
            return PI**2 / 6
    return make("psi", (u,), (fmpq(order),))


def psi_step(order: int, u: Term) -> Term:
    """psi(order, u + 1) - psi(order, u)."""
    return log(u) if order < 0 else u ** (-order - 1) * ((-1) ** order * math.factorial(order))


def psi_from(order: int, u: Term, steps: int) -> Term:
    """psi(order, u + steps), written with psi(order, u)."""
    return psi(order, u) + total(psi_step(order, u + k) for k in range(steps))


SPECIAL = {name: record for name, record in FUNCTIONS.items() if record.trend}
ON_TERMS = SimpleNamespace(exp=lambda u: exp(lift(u)), log=lambda u: log(lift(u)))


def special(name: str, order: int, u: Term) -> Term:
    """A derivative of a function that is known from its record. It is defined where `special_domain` says."""
    if name == "zeta" and not order and (s := u.rational) is not None and s in range(2, 41, 2):
        return lift(abs(fmpq.bernoulli(int(s.p))) / (2 * math.factorial(int(s.p)))) * (PI * 2) ** int(s.p)
    return make(name, (u,), (fmpq(order),))


def special_domain(name: str, u: Term, smooth: bool = False) -> list[tuple[Term, bool]]:
    """Terms that must be positive or, without the flag, at least 0."""
    record = SPECIAL[name]
    low, high = record.domain
    start = record.inverse(ON_TERMS, lift(record.least)) if record.inverse else fmpq(*low.as_integer_ratio())
    gaps = [u - start] + ([fmpq(*high.as_integer_ratio()) - u] if high < math.inf else [])
    return [(gap, smooth or not record.closed) for gap in gaps]


def integral(integrand: Integrand, u: Term) -> Term:
    return (
        ZERO
        if u.rational is not None and u.rational == integrand.start
        else make("integral", (u,), (), "", integrand)
    )


def maximum(a: Term, b: Term) -> Term:
    if (gap := (a - b).rational) is not None:
        return a if gap >= 0 else b
    return make("max", (a, b) if a.key < b.key else (b, a))


def power(base: Term, exponent: Term) -> Term:
    """Defined for base > 0, and for base = 0 with exponent >= 0. By convention 0^0 = 1."""
    if (value := exponent.rational) is not None and value.height_bits() <= 10:
        return multiply([(base, value)])
    scale, parts = factors(base)
    if scale > 0 and all(part is PI or part.op in ("exp", "number") for part, _ in parts):
        return exp(exponent * log(base))
    return make("pow", (base, exponent))


_UNARY = {"exp": exp, "log": log, "sin": sin, "cos": cos, "atan": atan, "erfc": erfc}


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    match term.op:
        case "sum":
            return add(zip(args, term.weights, strict=True))
        case "product":
            return multiply(zip(args, term.weights, strict=True))
        case "psi":
            return psi(int(term.weights[0].p), args[0])
        case "max":
            return maximum(*args)
        case "pow":
            return power(*args)
    if term.integrand:
        return integral(term.integrand, *args)
    if term.op in SPECIAL:
        return special(term.op, int(term.weights[0].p), *args)
    if term.op not in _UNARY:
        raise Rejected(f"unknown operation {term.op}")
    return _UNARY[term.op](*args)


def replace(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace subterms, all at once."""
    done = dict(replacements)

    def visit(node: Term) -> Term:
        if node not in done:
            args = tuple([visit(arg) for arg in node.args])
            done[node] = node if args == node.args else rebuild(node, args)
        return done[node]

    return visit(term)


def put(term: Term, x: str, value: Term) -> Term:
    return replace(term, {variable(x): value}) if x in term.variables else term


@cached
def derivative(term: Term, x: str) -> Term:
    """Valid where every logarithm, root and gamma that involves x has a positive argument."""
    if x not in term.variables:
        return ZERO
    if term.op == "variable":
        return ONE
    pairs, u = zip(term.args, term.weights, strict=False), term.args[0]
    match term.op:
        case "sum":
            return add((derivative(part, x), weight) for part, weight in pairs)
        case "product":
            return add(
                (multiply([(term, UNIT), (base, -UNIT), (derivative(base, x), UNIT)]), weight)
                for base, weight in pairs
                if x in base.variables
            )
        case "exp":
            outer = term
        case "log":
            outer = 1 / u
        case "sin":
            outer = cos(u)
        case "cos":
            outer = -sin(u)
        case "atan":
            outer = 1 / (1 + u**2)
        case "erfc":
            outer = -2 * exp(-(u**2)) / PI**HALF
        case "psi":
            outer = psi(int(term.weights[0].p) + 1, u)
        case "integral" if term.integrand:
            outer = put(term.integrand.body, BOUND.name, u)
        case name if name in SPECIAL:
            outer = special(name, int(term.weights[0].p) + 1, u)
        case _:
            raise Rejected(f"{term.op} has no derivative")
    return outer * derivative(u, x)
