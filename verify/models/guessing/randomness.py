"""The sources of chance on which each random variable depends, and variables with named laws."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.operations import NAMED_LAWS
from verify.models.meaning.arithmetic import Array, along
from verify.models.meaning.reals import Unsettled
from verify.models.meaning.sets import Box, as_finite

if TYPE_CHECKING:
    from verify.models.guessing.building import Builder, Member

MOST_LAYERED = 64  # outcomes


class Sources:
    def __init__(self, builder: Builder) -> None:
        self.builder, self.numbers, self.chance = builder, builder.numbers, builder.model.chance
        self.shared: list[int] = []
        self.users: dict[int, list[str]] = {}
        self.coins, self.bits = 0, list[Array]()
        self.common: dict[Any, Array] = {}

    def _source(self, member: Member, owner: tuple[str, tuple[Any, ...]]) -> int:
        n, genes = self.numbers, self.builder.genes
        z = genes.draw(owner[0], "chances", owner[1], (member.recipe.outcomes, 1, 1))
        weights = 10 ** (z * (1 + member.recipe.warp * z**4 / 3))
        weights = genes.chosen(owner[0], "chances", owner[1], weights / weights.sum(0))[:-1]
        weights = n.lift(weights)
        weights = np.concatenate([weights, n.add(n.constant(1), -n.total(weights, 0))])
        return self.chance.add_finite(
            n.exclude(n.sign_is(weights, ">"), weights, "an outcome has no probability")
        )

    def _own_source(self, member: Member) -> int:
        """A new one, or one that is used only by variables of which the member need not be independent."""
        if member.recipe.coupled and not member.indices:
            for axis, users in self.users.items():
                if not any({member.name, user} <= group for user in users for group in member.plan.groups):
                    users.append(member.name)
                    return axis
        axis = self._source(member, member.owner)
        if not member.indices:
            self.users[axis] = [member.name]
        return axis

    def parity(self, member: Member) -> Array | None:
        """A fair coin that is independent of each other one of these, but not of all together."""
        if not (member.recipe.paired and member.name in member.plan.independent) or member.is_tail:
            return None
        self.coins += 1
        while len(self.bits) < self.coins.bit_length():
            axis = self.chance.add_finite(self.numbers.lift(np.ones((2, 1, 1, 1), int)))
            self.bits.append(along(np.arange(2).reshape(2, 1, 1, 1), axis))
        odd = sum(bit for k, bit in enumerate(self.bits) if self.coins >> k & 1) % 2
        return self.numbers.sign_is(self.numbers.lift(odd), ">")

    def spread(self, member: Member) -> tuple[int, ...]:
        """The lengths of the axes of a free random variable, up to its rows."""
        if member.is_tail:
            return ()
        twin = member.name in member.plan.twins
        if member.name in member.plan.independent or (twin and member.recipe.layered):
            axes = [self._own_source(member)]
        else:
            layered = member.recipe.layered
            if layered and member.name not in member.plan.given:
                # What it may depend on comes first.
                for name in sorted(member.plan.independent | member.plan.given.keys()):
                    symbol = member.plan.symbols[name]
                    with suppress(Unsettled):
                        if not symbol.args or name in member.plan.independent:
                            for k in 1, 2:
                                member.model.member(symbol, (k,) * len(symbol.args))
            if layered and member.indices and isinstance(first := member.indices[0], int) and first > 1:
                member.model.member(member.symbol, (first - 1, *member.indices[1:]))
            if not self.shared or (layered and self._count(self.chance.weights) < MOST_LAYERED):
                self.shared.append(self._source(member, ("", (len(self.shared),))))
            finite = [axis for axis in self.chance.weights if axis not in self.chance.continuous]
            axes = finite if layered and self._count(finite) <= 2 * MOST_LAYERED else self.shared
        return tuple(self.chance.weights[k].shape[k] if k in axes else 1 for k in range(min(axes), -3))

    def _count(self, axes: Any) -> int:
        return math.prod(self.chance.weights[axis].shape[axis] for axis in axes)

    def with_law(self, member: Member, shape: tuple[int, ...]) -> Array | None:
        n = self.numbers
        for rule, parameters in member.values(*NAMED_LAWS):
            if (
                member.is_tail
                and isinstance(member.indices[0], int)
                and member.name not in member.plan.independent
            ):
                return member.earlier()
            return self._drawn(member, rule.kind, shape, *parameters)
        if shape[1] == 1 and any(rule.entries and rule.kind in NAMED_LAWS for rule in member.rules):
            found = [next(member.values(*NAMED_LAWS, entry=(k + 1,)), None) for k in range(shape[0])]
            entries = [self._drawn(member, one[0].kind, (1, 1), *one[1]) for one in found if one]
            return n.assembled(entries, shape) if len(entries) == shape[0] else None
        return None

    def _is_coupled(self, member: Member) -> bool:
        return member.recipe.coupled and member.name not in member.plan.independent

    def _standard(self, member: Member, law: str, entry: int = 0) -> Array:
        """If it is coupled, it is equal or opposite to the first of its kind."""
        if not self._is_coupled(member):
            return self.chance.add_continuous(law)
        if (law, entry) not in self.common:
            return self.common.setdefault((law, entry), self.chance.add_continuous(law))
        first, way = (
            self.common[law, entry],
            self.numbers.lift(np.where(member.gene("way", (1, 1)) < 0, -1, 1)),
        )
        return (
            first * way
            if law == "normal"
            else (first * 2 * way + 1 - way) * self.numbers.constant(Fraction(1, 2))
        )

    def _coin(self, p: Array) -> Array:
        """An event with this probability, of a new source."""
        n, sides = self.numbers, [self.numbers.add(self.numbers.constant(1), -p), p]
        if (
            n.exact
            and (sure := next((k for k in (0, 1) if n.certain(n.sign_is(sides[1 - k], "=="))), None))
            is not None
        ):
            return n.truth(bool(sure))
        axis = self.chance.add_finite(np.stack(np.broadcast_arrays(*sides)))
        shows = n.sign_is(n.lift(along(np.arange(2).reshape(2, 1, 1, 1), axis)), ">")
        return shows if n.exact else n.both(n.sign_is(p, ">"), n.either(shows, n.sign_is(sides[0], "==")))

    def _coupled_coin(self, member: Member, p: Array) -> Array:
        """It has any overlap with the first such event."""
        n, zero = self.numbers, self.numbers.constant(0)
        if "coin" not in self.common:
            return self.common.setdefault("coin", (self._coin(p), p))[0]
        first, q = self.common["coin"]
        both = member.choose("overlap", (1, 1), n.maximum(n.add(p + q, zero - 1), zero), n.minimum(p, q))
        inside, outside = n.safely_divided(both, q), n.safely_divided(n.add(p, -both), n.add(zero + 1, -q))
        return n.either(n.both(first, self._coin(inside)), n.both(n.negate(first), self._coin(outside)))

    def _drawn(self, member: Member, law: str, shape: tuple[int, ...], *parameters: Any) -> Array:
        n = self.numbers
        if law in ("bernoulli", "rademacher"):
            p = parameters[0] if parameters else n.constant(Fraction(1, 2))
            if (coin := None if parameters else self.parity(member)) is None:
                coin = self._coupled_coin(member, p) if self._is_coupled(member) else self._coin(p)
            return n.where(coin, n.constant(1), n.constant(0 if parameters else -1))
        if law == "normal":
            mean, rest = parameters
            for k in range(shape[0]):  # Cholesky's method, a column at a time
                column, pivot = rest[..., k : k + 1, :], rest[..., k : k + 1, k : k + 1, :]
                mean = mean + n.safely_divided(column, n.root(pivot)) * self._standard(member, law, k)
                rest = n.add(rest, -n.safely_divided(column * column.swapaxes(-3, -2), pivot))
            return mean
        if law == "uniform" and isinstance(over := parameters[0], Box):
            if over.low is None or over.high is None:
                raise Unsettled("a uniform law is on an unbounded set")
            return over.low + (over.high - over.low) * self._standard(member, law)
        if law == "uniform":
            if (finite := as_finite(parameters[0])) is None or not finite.points:
                raise Unsettled("a uniform law is on neither an interval nor a finite set")
            pairs = [
                (x, n.constant(1) if there is None else n.indicator(there))
                for x, there in finite.once.items()
            ]
        else:
            pairs = [
                (n.constant(k), p)
                for k, p in enumerate(np.split(parameters[0], parameters[0].shape[-3], -3), 1)
            ]
        # An outcome without probability must not count, so it takes the value of one that has some.
        pairs = [pair for pair in pairs if not n.certain(n.sign_is(pair[1], "=="))] or pairs
        if not n.exact:
            usual = reduce(lambda x, pair: np.where(pair[1] > 0, pair[0], x), pairs, pairs[0][0])
            pairs = [(np.where(p > 0, x, usual), p) for x, p in pairs]
        values, weights = (np.stack(np.broadcast_arrays(*column)) for column in zip(*pairs, strict=True))
        if not self._is_coupled(member):
            return along(values, self.chance.add_finite(weights))
        if (law, len(values)) not in self.common:
            self.common[law, len(values)] = self.chance.add_finite(weights)
        return along(values, self.common[law, len(values)])
