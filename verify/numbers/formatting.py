"""Numbers as text, for every message and report."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

_MOST_DIGITS = 80


def _decimal(number: Any, digits: int) -> Decimal:
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    if isinstance(number, Fraction):
        return context.divide(number.numerator, number.denominator).normalize(context)
    return Decimal(number if isinstance(number, int) else float(number)).normalize(context)


def _written(number: Decimal, plain_below: int) -> str:
    if not number.is_finite():
        return str(float(number))
    return format(number, "f" if -5 < number.adjusted() < plain_below else "e") if number else "0"


def significant(number: Any, digits: int = 6) -> str:
    """A float, integer, fraction or Arb ball to at most so many digits. A ball shows no unsure one."""
    if not hasattr(number, "rad"):
        return _written(_decimal(number, digits), max(digits, 6))
    if not number.is_finite():
        return str(float(number))
    if number.contains(0):
        return "0"
    known = max(1, min(digits, number.rel_accuracy_bits() * 3 // 10))
    mantissa, e, exponent = str(number.mid().str(known, radius=False)).partition("e")
    if len(exponent) > 4:
        return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
    return significant(Fraction(mantissa + e + exponent), digits)


def exactly(number: Fraction | int) -> str:
    """As a decimal if one of at most 20 digits is exact, and otherwise as a fraction."""
    decimal = _decimal(Fraction(number), 20)
    return _written(decimal, 12) if Fraction(decimal) == number else str(number)


def apart(left: Any, right: Any, digits: int = 6) -> tuple[str, str]:
    """Two numbers with enough digits to tell them apart. If 80 do not, both are short, and alike."""
    for count in (digits, *(more for more in (10, 15, 20, 30, 45, 60, _MOST_DIGITS) if more > digits)):
        texts = significant(left, count), significant(right, count)
        if texts[0] != texts[1]:
            return texts
    return significant(left, digits), significant(right, digits)
