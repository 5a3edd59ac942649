"""Building each symbol of a model from genes, by its rules, in floats or in exact numbers alike."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np

from verify.formula.linear import linear
from verify.formula.tree import Node
from verify.models.guessing import arrays, objects
from verify.models.guessing.genes import Genes, Recipe, placed
from verify.models.guessing.plan import Plan
from verify.models.guessing.randomness import Sources
from verify.models.guessing.rules import RAW, Rule
from verify.models.meaning.arithmetic import Arithmetic, Array
from verify.models.meaning.chance import Chance
from verify.models.meaning.continuation import MARGIN
from verify.models.meaning.evaluation import Model
from verify.models.meaning.forms import is_call, is_endless
from verify.models.meaning.reals import Undefined, Unsettled
from verify.models.meaning.scopes import Beyond, Index, Key, Scope
from verify.models.meaning.unknowns import Prover
from verify.models.work import Meter

_STRIDE = 8  # members of a recursion are built in order from this far back, so that calls do not nest deeply


class Circular(Unsettled):
    """A rule needs the member that it is building."""


class Builder:
    def __init__(
        self,
        plan: Plan,
        recipe: Recipe,
        genes: Genes,
        numbers: Arithmetic,
        meter: Meter,
        prover: Prover | None = None,
    ) -> None:
        self.plan, self.recipe, self.genes, self.numbers = plan, recipe, genes, numbers
        self.model = Model(
            numbers,
            dict(recipe.sizes),
            self._supply,
            Chance(numbers, meter, recipe.resolution),
            meter,
            prover,
        )
        self.sources = Sources(self)
        self.computed: set[Key] = set()
        """The members that a definition gave."""
        self._open: set[Key] = set()

    def _supply(self, symbol: Node, indices: tuple[Index, ...]) -> Any:
        key = symbol.text, indices
        if key in self._open:
            raise Circular("a symbol is defined by itself")
        self.model.meter.spend(25)
        self._catch_up(symbol, indices)
        self._open.add(key)
        try:
            member = Member(self, symbol, indices)
            kind = symbol.declared.kind
            build = (
                objects.function if kind == "function" else objects.set_ if kind == "set" else arrays.array
            )
            result = build(member)
            return (
                self.numbers.stored(result) if isinstance(result, np.ndarray) and kind != "truth" else result
            )
        except Undefined:
            raise Unsettled("a symbol could not be given a value") from None
        except RecursionError:
            raise Unsettled("the conditions define a symbol by too long a chain of others") from None
        finally:
            self._open.discard(key)

    def _catch_up(self, symbol: Node, indices: tuple[Index, ...]) -> None:
        if (
            indices
            and isinstance(indices[0], int)
            and indices[0] > _STRIDE
            and self.plan.rules.get(symbol.text)
        ) and (symbol.text, (indices[0] - 1, *indices[1:])) not in self.model.members:
            earlier = range(1 + indices[0] % _STRIDE, indices[0], _STRIDE)[::-1]
            missing = takewhile(lambda k: (symbol.text, (k, *indices[1:])) not in self.model.members, earlier)
            steps = []
            for k in missing:
                self.model.meter.spend(1 / 4)
                steps.append(k)
            with suppress(Circular):
                for k in reversed(steps):
                    self.model.member(symbol, (k, *indices[1:]))

    @property
    def reach(self) -> int | None:
        """The last index that matters. Later members of an endless family follow the recipe's tail."""
        return None if self.model.horizon is None else self.model.horizon - MARGIN

    def is_tail(self, name: str, indices: tuple[Index, ...]) -> bool:
        if (reach := self.reach) is None or name not in self.plan.conditions.families:
            return False
        return any(isinstance(i, Beyond) or i > reach for i in indices)


class Member:
    """One symbol, or one member of a family, while it is being built."""

    def __init__(self, builder: Builder, symbol: Node, indices: tuple[Index, ...]) -> None:
        self.builder, self.model, self.numbers = builder, builder.model, builder.numbers
        self.symbol, self.indices, self.name = symbol, indices, symbol.text.removeprefix(RAW)
        self.type, self.recipe, self.plan = symbol.declared, builder.recipe, builder.plan
        self.rules = [r for r in self.plan.rules.get(self.name, ()) if not (r.narrows and self.recipe.loose)]
        self.is_tail = builder.is_tail(self.name, indices)
        twin = self.plan.twins.get(self.name)
        self.owner = (twin, ()) if twin else (self.name, indices)
        """Whose genes it has. Variables with one law have the same."""

    def matching(self, *kinds: str, entry: tuple[int, ...] = ()) -> Iterator[tuple[Rule, Scope]]:
        for rule in self.rules:
            if (
                rule.kind in kinds
                and len(rule.entries) == len(entry)
                and (scope := self._scope(rule, (*self.indices, *entry))) is not None
            ):
                yield rule, scope

    def _scope(self, rule: Rule, indices: tuple[Index, ...]) -> Scope | None:
        model, scope = self.model, Scope()
        for (name, rest), index in zip(_pattern(rule), indices, strict=False):
            offset = rest if isinstance(rest, int) else model.integer(rest, dict.fromkeys([name], 0))
            if (
                not isinstance(offset, int)
                or (scope.setdefault(name, index + -offset) if name else 0) != index + -offset
            ):
                return None
        for outer in rule.binders:
            k, over = scope[outer.args[0].text], outer.args[1]
            if isinstance(k, Beyond):
                inside = is_endless(over)
            elif is_call(over, "range") and isinstance(k, int):
                low, high = (
                    model.integer(over.args[0], scope),
                    k if is_endless(over) else model.integer(over.args[1], scope),
                )
                inside = (not isinstance(low, int) or low <= k) and (not isinstance(high, int) or k <= high)
            else:
                inside = bool(
                    self.numbers.certain(model.value(over, scope).contains(self.numbers.constant(k)))
                )
            if not inside:
                return None
        return (
            scope if all(self.numbers.certain(model.value(guard, scope)) for guard in rule.guards) else None
        )

    def values(self, *kinds: str, entry: tuple[int, ...] = ()) -> Iterator[tuple[Rule, list[Any]]]:
        """Each rule of these kinds that applies and can be worked out, with the values of its trees."""
        for rule, scope in self.matching(*kinds, entry=entry):
            with suppress(Circular):
                yield rule, [self.model.value(tree, scope) for tree in rule.trees]

    def earlier(self) -> Any:
        """The member before this one, in the tail of a family."""
        k = max(
            range(len(self.indices)), key=lambda k: i if isinstance(i := self.indices[k], int) else np.inf
        )
        return self.model.member(
            self.symbol, (*self.indices[:k], self.indices[k] + -1, *self.indices[k + 1 :])
        )

    def gene(self, purpose: str, shape: tuple[int, ...]) -> Array:
        return self.builder.genes.draw(self.owner[0], purpose, self.owner[1], shape)

    def choose(
        self,
        purpose: str,
        shape: tuple[int, ...],
        low: Array | None = None,
        high: Array | None = None,
        open_: tuple[bool, bool] = (False, False),
        unit: Array | None = None,
        centre: Array | None = None,
    ) -> Array:
        """A free array between two bounds. Only here do genes become values."""
        n, genes, (name, indices) = self.numbers, self.builder.genes, self.owner
        ends: list[Array] = [None if end is None else n.approximate(end) for end in (low, high)]
        bounded = low is not None and high is not None and np.max(np.abs(ends[1] - ends[0])) < 1e29
        scale = (
            1
            if bounded
            else genes.scale(f"{name} {purpose}", self.recipe.spread)
            * (1 if unit is None else n.approximate(unit))
        )
        proposal = placed(self.gene(purpose, shape), ends[0], ends[1], scale, self.recipe.warp, open_)
        if centre is not None and low is None and high is None:
            proposal = proposal + n.approximate(centre)
        return self.clamped(n.lift(genes.chosen(name, purpose, indices, proposal)), low, high)

    def clamped(self, x: Array, low: Array | None, high: Array | None) -> Array:
        x = x if high is None else self.numbers.minimum(x, high)
        return x if low is None else self.numbers.maximum(x, low)


@lru_cache(maxsize=4096)
def _pattern(rule: Rule) -> list[tuple[str, int | Node]]:
    """For each index of the target, its bound variable if it has one, and what is added to that."""
    names, found = {outer.args[0].text for outer in rule.binders}, list[tuple[str, int | Node]]()
    for index in (*rule.target.args, *rule.entries):
        name, form = min(index.free & names, default=""), linear(index)
        found.append(
            (name, int(form.get("", 0)) if form is not None and form.keys() <= {name, ""} else index)
        )
    return found
