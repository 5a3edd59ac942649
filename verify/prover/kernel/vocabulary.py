"""Each function of the language, in terms of the kernel's few operations."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify.formula.functions import FUNCTIONS, Function
from verify.formula.tree import Node
from verify.prover.kernel.constants import as_integer, exact_sign, nearest_integer
from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import (
    ON_TERMS,
    atan,
    cos,
    erfc,
    exp,
    log,
    maximum,
    psi,
    sin,
    special,
    special_domain,
)
from verify.prover.kernel.terms import HALF, PI, UNIT, ZERO, Rejected, Term, lift, multiply

if TYPE_CHECKING:
    from verify.prover.kernel.meaning import Translator


class Vocabulary:
    """The value of one call. Its conditions go to the translator, in the name of `node`."""

    def __init__(self, translator: Translator, node: Node) -> None:
        self.translator, self.node = translator, node

    def over(self, top: Term, bottom: Term) -> Term:
        return top * self.translator.inverse(bottom, self.node)

    def root(self, u: Term) -> Term:
        self.translator.need(u, False, self.node)
        return multiply([(u, HALF)])

    def ln(self, u: Term) -> Term:
        self.translator.need(u, True, self.node)
        return log(u)

    def positive(self, u: Term) -> Term:
        if not u.variables and exact_sign(u) < 0 and as_integer(u) is None:
            raise Rejected(f"{self.node.text} is handled for positive arguments only")
        self.translator.need(u, True, self.node, necessary=False)
        return u

    def gamma(self, u: Term) -> Term:
        if not u.variables and exact_sign(u) <= 0:
            return self.over(PI, sin(PI * u) * self.gamma(1 - u))
        if (value := u.rational) is not None and value.q == 1 and value <= 1000:
            return lift(math.factorial(int(value.p) - 1))
        return exp(psi(-1, self.positive(u)))

    def binomial(self, n: Term, k: Term) -> Term:
        count, top = (None if u.variables else as_integer(u) for u in (k, n))
        if count is not None and (count < 0 or (top is not None and 0 <= top < count)):
            return ZERO
        if count is not None and count <= (30 if n.variables else 1000):
            return multiply([((n - j) / (j + 1), UNIT) for j in range(int(count.p))])
        if count is not None and top is not None and top < 0:
            return self.binomial(k - n - 1, k) * (-1 if count.p % 2 else 1)
        gap = None if (n - k).variables else as_integer(n - k)
        if gap is not None and gap < 0:
            return self.gamma(n + 1) * 0
        if top is not None and top < 0 and k.variables:
            raise Rejected("binomial(n, k) with a variable k is handled for n > -1 only")
        return self.gamma(n + 1) / (self.gamma(k + 1) * self.gamma(n - k + 1))

    def floor(self, u: Term) -> Term:
        if not u.variables:
            nearest = nearest_integer(u)
            return lift(nearest - int(exact_sign(u - nearest) < 0))
        n = self.translator.auxiliary("floor", u)
        self.translator.define(self.node, Fact(u - n, False), Fact(n + 1 - u, True))
        return n

    def analytic(self, record: Function, u: Term) -> Term:
        """A function that the kernel knows only from its record."""
        for fact in special_domain(record.name, u):
            self.translator.need(*fact, self.node, necessary=record.inverse is not None)
        if record.inverse and u.variables and not self.translator.smooth:
            w = self.translator.auxiliary(record.name, u)
            gap, least = record.inverse(ON_TERMS, w) - u, Fact(w - record.least, not record.closed)
            self.translator.define(self.node, least, Fact(gap, False), Fact(-gap, False))
            return w
        if record.inverse and not u.variables and (known := _recognised(record, u)):
            return known
        result = special(record.name, 0, u)
        if record.bounds and u.variables and not self.translator.smooth:
            self.translator.define(
                self.node, *[Fact(gap, True) for gap in record.bounds(ON_TERMS, u, result)]
            )
        return result

    def value(self, name: str, u: Term, *others: Term) -> Term:
        over, ln, root = self.over, self.ln, self.root
        meanings: dict[str, Callable[[], Term]] = {
            "exp": lambda: exp(u),
            "expm1": lambda: exp(u) - 1,
            "ln": lambda: ln(u),
            "log1p": lambda: ln(1 + u),
            "log2": lambda: ln(u) / log(lift(2)),
            "log10": lambda: ln(u) / log(lift(10)),
            "sqrt": lambda: root(u),
            "maximum": lambda: maximum(u, *others),
            "floor": lambda: self.floor(u),
            "erf": lambda: 1 - erfc(u),
            "erfc": lambda: erfc(u),
            "sin": lambda: sin(u),
            "cos": lambda: cos(u),
            "asin": lambda: 2 * atan(u / (1 + root(1 - u**2))),
            "acos": lambda: PI / 2 - self.value("asin", u),
            "atan": lambda: atan(u),
            "sinh": lambda: (exp(u) - exp(-u)) / 2,
            "cosh": lambda: (exp(u) + exp(-u)) / 2,
            "tanh": lambda: 1 - 2 / (exp(2 * u) + 1),
            "coth": lambda: 1 + over(lift(2), exp(2 * u) - 1),
            "asinh": lambda: log(u + (u**2 + 1) ** HALF),
            "acosh": lambda: log(u + root(u - 1) * (u + 1) ** HALF),
            "atanh": lambda: (ln(1 + u) - ln(1 - u)) / 2,
            "gamma": lambda: self.gamma(u),
            "loggamma": lambda: psi(-1, self.positive(u)),
            "digamma": lambda: psi(0, self.positive(u)),
            "trigamma": lambda: psi(1, self.positive(u)),
            "binomial": lambda: self.binomial(u, *others),
        }
        if name in meanings:
            return meanings[name]()
        if (record := FUNCTIONS[name]).trend:
            return self.analytic(record, u)
        if not record.formula:
            raise Rejected(f"{name} has no meaning in the prover")
        calls = {other: functools.partial(self._call, other) for other in (*FUNCTIONS, "ln", "maximum")}
        return _term(record.formula(SimpleNamespace(**calls), *[_Operand(v, self) for v in (u, *others)]))

    def _call(self, name: str, *arguments: Any) -> _Operand:
        return _Operand(self.value(name, *map(_term, arguments)), self)


def _recognised(record: Function, u: Term) -> Term | None:
    """The value, if it is a small integer, as lambertw(e) is."""
    assert record.inverse
    return next((lift(n) for n in range(record.least, 4) if record.inverse(ON_TERMS, lift(n)) is u), None)


def _term(item: _Operand | int) -> Term:
    return item.term if isinstance(item, _Operand) else lift(fmpq(item))


def _operator(compute: Callable[[Vocabulary, Term, Term], Term]) -> tuple[Any, Any]:
    return (
        lambda a, b: _Operand(compute(a.vocabulary, a.term, _term(b)), a.vocabulary),
        lambda a, b: _Operand(compute(a.vocabulary, _term(b), a.term), a.vocabulary),
    )


class _Operand:
    """A term in a record's formula. Unlike a bare term, it notes that a divisor must not be 0."""

    def __init__(self, term: Term, vocabulary: Vocabulary) -> None:
        self.term, self.vocabulary = term, vocabulary

    __add__, __radd__ = _operator(lambda _, a, b: a + b)
    __sub__, __rsub__ = _operator(lambda _, a, b: a - b)
    __mul__, __rmul__ = _operator(lambda _, a, b: a * b)
    __truediv__, __rtruediv__ = _operator(Vocabulary.over)

    def __neg__(self) -> _Operand:
        return _Operand(-self.term, self.vocabulary)

    def __abs__(self) -> _Operand:
        return _Operand(maximum(self.term, -self.term), self.vocabulary)
