"""Terms evaluated in Arb, on balls or on truncated power series."""

import contextlib
import math
from typing import Any

from flint import acb, arb, arb_poly, arb_series, ctx, fmpq

from verify.prover.kernel.functions import SPECIAL
from verify.prover.kernel.terms import BOUND, UNIT, Integrand, Rejected, Term, variable
from verify.prover.work import precision, spend

Values = dict[Term, Any]
_COSTS = {"erfc": 25, "psi": 25, "sum": 3, "product": 3}

_TWO = fmpq(2)
MOST_PIECES, _ORDER = 200, 40  # of a numerical integral
SPECIAL_BITS = 2000  # beyond this, one call of a special function could outlast a time limit
_FAR = 10_000  # from here on, zeta is 1 to more than SPECIAL_BITS bits
_LONG = [3 ** max(bits - 10, 0) for bits in range(32)]  # how the cost grows with the precision


class Singular(Rejected):
    """Arb could not show that a term is finite on a ball."""


def value(term: Term, known: Values) -> Any:
    """An enclosure of the term. `known` holds the variables' values, and gathers those of subterms."""
    result = known.get(term)
    if result is None:
        args = [known[arg] if arg in known else value(arg, known) for arg in term.args]
        spend((_COSTS.get(term.op, 4) + len(args)) * _LONG[ctx.prec.bit_length()])
        result = _apply(term, args)
        # Checked at every node, since Arb gives sin(nan) a finite enclosure.
        if not (result.is_finite() if type(result) is arb else all(map(arb.is_finite, result.coeffs()))):
            raise Singular
        known[term] = result
    return result


def _apply(term: Term, args: list[Any]) -> Any:
    result: Any = None
    match term.op:
        case "sum":
            for arg, weight in zip(args, term.weights):  # noqa: B905
                part = arg if weight == UNIT else arg * arb(weight)
                result = part if result is None else result + part
            return result
        case "product":
            for arg, weight in zip(args, term.weights):  # noqa: B905
                part = arg if weight == UNIT else _power(arg, weight)
                result = part if result is None else result * part
            return result
        case "number":
            return arb(term.weights[0])
        case "pi":
            return arb.pi()
        case "max":
            return args[0].max(args[1])
        case "pow":
            if args[0] == 0 and (args[1] > 0 or args[1] == 0):
                return arb(int(args[1] == 0))
            return (args[1] * args[0].log()).exp()
        case "log" if not _head(args[0]) > 0:
            raise Singular
        case "exp" | "log" | "sin" | "cos" | "atan":
            return getattr(args[0], term.op)()
    if ctx.prec > SPECIAL_BITS:
        with precision(SPECIAL_BITS, ctx.cap):
            return _apply(term, args)
    if term.op == "psi":
        return polygamma(int(term.weights[0].p), args[0])
    if term.op == "erfc":
        return args[0].erfc()
    if term.integrand:
        return _integral(term.integrand, args[0])
    if term.op in SPECIAL:
        return _special(term.op, int(term.weights[0].p), args[0])
    raise Rejected(f"no value is known for {term.op}")


def _composed(coefficients: list[arb], x: Any) -> Any:
    """A function of a series, from its Taylor coefficients at the series' constant term."""
    offset, result = arb_series([0, *x.coeffs()[1:]], prec=x.prec), arb_series([], prec=x.prec)
    for coefficient in reversed(coefficients):
        result = result * offset + coefficient
    return result


def _special(name: str, order: int, x: Any) -> Any:
    record, length = SPECIAL[name], x.prec if isinstance(x, arb_series) else 1
    if not record.domain[0] < _head(x) < record.domain[1]:
        raise Singular
    spend(40 * (length + order) * _LONG[ctx.prec.bit_length() + 1])
    with precision(ctx.prec, count := length + order + 1):
        if name == "zeta" and (least := _head(x).lower()) > _FAR + count:
            # Arb is slow here. The k-th derivative of the series, without its 1, is below 2^(k + 1 - s).
            series = [arb(int(k == 0), (arb(2) ** (k + 1 - least)).upper()) for k in range(count)]
        elif name == "zeta" and not _head(x) < 10 * _FAR:
            raise Singular
        else:
            series = getattr(arb_series([_head(x), 1], prec=count), str(record.arb or name))()
        coefficients = [series[order + k] * math.perm(order + k, order) for k in range(length)]
    return _composed(coefficients, x) if isinstance(x, arb_series) else coefficients[0]


def _integral(integrand: Integrand, x: Any) -> Any:
    body, start, low, high = integrand
    if not ((low is None or _head(x) > low) and (high is None or _head(x) < high)):
        raise Singular
    if isinstance(x, arb_series):
        slopes = taylor(body, BOUND.name, x[0], max(x.prec, 2))
        return _composed([_integral(integrand, x[0]), *[c / k for k, c in enumerate(slopes, 1)]], x)
    tolerance = arb(2) ** -min(ctx.prec // 2, 150)
    pieces, result = [(arb(start), x.mid())], value(body, {BOUND: x}) * (x - x.mid())
    for _ in range(MOST_PIECES):
        if not pieces:
            return result
        a, b = pieces.pop()
        spend(60 * min(body.size, 500))
        middle, error = ((a + b) / 2).mid(), arb("nan")
        with contextlib.suppress(Singular):  # Lagrange's remainder
            last = taylor(body, BOUND.name, a.union(b), _ORDER + 1)[_ORDER]
            error = arb(
                0, (last * (b - a) * (a - middle).union(b - middle).abs_upper() ** _ORDER).abs_upper()
            )
        if error.is_finite() and error.rad() < tolerance * (1 + abs(value(body, {BOUND: middle}))):
            part = arb_poly(taylor(body, BOUND.name, middle, _ORDER)).integral()
            result += part(b - middle) - part(a - middle) + error
        else:
            pieces += [(middle, b), (a, middle)]
    raise Singular


def _head(x: Any) -> Any:
    return x[0] if isinstance(x, arb_series) else x


def _power(x: Any, exponent: fmpq) -> Any:
    if exponent == UNIT:
        return x
    if exponent == _TWO:
        return x * x
    if exponent.q != 1:
        if isinstance(x, arb) and x == 0 and exponent > 0:
            return x
        if not _head(x) > 0:
            raise Singular
        return _power(x.sqrt(), 2 * exponent) if exponent.q in (2, 4) else (x.log() * arb(exponent)).exp()
    if exponent < 0:
        if not (_head(x) > 0 or _head(x) < 0):
            raise Singular
        return _power(1 / x, -exponent)
    result = x  # by squaring, since ** gives nan on a ball that contains 0
    for bit in bin(int(exponent.p))[3:]:
        result = result * result * x if bit == "1" else result * result
    return result


def polygamma(order: int, x: Any) -> Any:
    if not _head(x) > 0:
        raise Singular
    if isinstance(x, arb_series):
        return _composed([polygamma(order + k, x[0]) / math.factorial(k) for k in range(x.prec)], x)
    if order < 1:
        return x.lgamma() if order < 0 else x.digamma()
    spend(100 * _LONG[ctx.prec.bit_length() + 1])
    # Monotone, and far tighter from its ends than on a wide ball.
    ends = [acb(end).polygamma(order).real for end in ((x,) if x.is_exact() else (x.lower(), x.upper()))]
    return ends[0].union(ends[-1])


def taylor(term: Term, x: str, centre: arb, length: int) -> list[arb]:
    """The first Taylor coefficients of a term in x alone, enclosed for every centre in the ball."""
    if length < 2:
        raise Rejected
    spend(12 * min(term.size, 500))
    with precision(ctx.prec, length):
        series = value(term, {variable(x): arb_series([centre, 1], prec=length)})
        if series.prec < length:
            raise Singular
        return [series[k] for k in range(length)]


def constant_sign(term: Term, precisions: tuple[int, ...] = (128, 1024)) -> int | None:
    """The sign of a term without variables, if some precision shows it."""
    for bits in precisions:
        with precision(bits):
            try:
                ball = value(term, {})
            except Singular:
                continue
        if ball > 0 or ball < 0 or ball == 0:
            return int(ball > 0) - int(ball < 0)
    return None


def exact(point: arb) -> fmpq:
    """The midpoint of a ball."""
    mantissa, exponent = point.mid().man_exp()
    if abs(exponent) > 20_000:
        raise Rejected("a number is too large")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
