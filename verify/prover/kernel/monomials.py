"""Rates of growth as t falls to 0: their products, their order, and their size.

A monomial is exp(sum of c * b), kept as pairs (b, c) with the fastest b first. Each b grows without bound:
it is either an integer k, for the k-fold logarithm of 1/t, or itself a monomial. So t is ((1, -1),).
"""

from __future__ import annotations

import functools
from typing import Any

from flint import arb

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.domains import Domain, sign
from verify.prover.kernel.intervals import INF, NOUGHT, POSITIVE, Interval
from verify.prover.kernel.terms import ONE, ZERO, Rejected, Term

Monomial = tuple[tuple[Any, Term], ...]
CONSTANT: Monomial = ()
UNITY = Interval(arb(1), arb(1))


class Scale:
    """Monomials whose coefficients depend on variables in `domain`, for 0 < t <= reach if that is given."""

    def __init__(self, domain: Domain, reach: arb | None) -> None:
        self.domain, self.reach = domain, reach
        self.compare = functools.cache(self._compare)
        self.product = functools.cache(self._product)
        self.height = functools.cache(self._height)

    def _compare_bases(self, a: Any, b: Any) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return (a < b) - (a > b)
        if not (order := self.compare(as_monomial(a), as_monomial(b))):
            raise Rejected("one rate of growth is written in two ways")
        return order

    def _product(self, a: Monomial, b: Monomial, power: int = 1) -> Monomial:
        merged = dict(a)
        for base, c in b:
            merged[base] = self.tidy(merged.get(base, ZERO) + c * power)
        order = sorted(merged, key=functools.cmp_to_key(self._compare_bases), reverse=True)
        return tuple((base, merged[base]) for base in order if merged[base] is not ZERO)

    def _compare(self, a: Monomial, b: Monomial) -> int:
        ratio = self.product(a, b, -1)
        if ratio and not sign(ratio[0][1], self.domain):
            raise Rejected("two rates of growth cannot be ordered")
        return sign(ratio[0][1], self.domain) if ratio else 0

    def _floor(self, base: Any) -> arb:
        """A positive lower bound on a base."""
        if isinstance(base, int):
            least = (arb(1) / self.reach if base == 1 else self._floor(base - 1)).log()
        else:
            least = 1 / self.height(self.product(CONSTANT, base, -1)).high
        if not least > 0:
            raise Rejected("the neighbourhood is too wide")
        return least.lower()

    def _height(self, monomial: Monomial) -> Interval:
        """The range of a monomial that does not grow."""
        if not monomial or self.reach is None:
            return POSITIVE if monomial else UNITY
        (lead, c), *others = monomial
        least, rate = self._floor(lead), self.domain.range(c)
        for base, c in others:
            self._floor(base)
            if isinstance(lead, int) and isinstance(base, int):
                peak = least.max(arb(1).exp()).lower()  # log(y)/y falls from y = e on
                ratio = Interval(NOUGHT, (peak.log() / peak if least > 3 else 1 / arb(1).exp()).upper())
            else:
                ratio = self.height(self.product(as_monomial(base), as_monomial(lead), -1))
            rate = rate.plus(self.domain.range(c).times(ratio))
        return Interval(NOUGHT, (least * rate.high).exp().upper() if rate.high <= 0 else INF, True)

    def tidy(self, c: Term) -> Term:
        """A coefficient, simplified if it might be zero."""
        if c.op == "number" or (not c.variables and self.domain.range(c).absolute().positive()):
            return c
        return normal(c, self.domain)


def as_monomial(base: Any) -> Monomial:
    return ((base + 1, ONE),) if isinstance(base, int) else base


def as_base(monomial: Monomial) -> Any:
    (base, c), *others = monomial
    return base - 1 if not others and c is ONE and isinstance(base, int) and base > 1 else monomial
