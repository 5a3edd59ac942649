"""The value of any tree in a model."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.conventions import vanishing
from verify.formula.operations import type_of
from verify.formula.tree import LOEWNER, Node, Type, kept, variable
from verify.models.meaning import binders, calls, matrices
from verify.models.meaning.arithmetic import LARGEST_ARRAY, Arithmetic, Array, affordable
from verify.models.meaning.chance import Chance
from verify.models.meaning.forms import is_call, is_infinite, rewritten
from verify.models.meaning.functions import Formula, Function
from verify.models.meaning.reals import Undefined, Unsettled, unknowns
from verify.models.meaning.scopes import Beyond, Bound, Index, Key, Scope
from verify.models.meaning.sets import Box
from verify.models.meaning.unknowns import Prover
from verify.models.work import Meter

if TYPE_CHECKING:
    from verify.models.meaning.continuation import Continuation

MISTYPED = "a part does not have the type that its place needs"


@dataclass(eq=False)
class Model:
    """Values of symbols, which `supply` gives when they are first needed, and all that follows from them.

    A value is an array, a `Set` or a `Function`.
    """

    numbers: Arithmetic
    sizes: dict[str, int]
    """The integers that are the same for all candidates, such as dimensions."""
    supply: Callable[[Node, tuple[Index, ...]], Any]
    chance: Chance
    meter: Meter
    prover: Prover | None = None
    members: dict[Key, Any] = field(default_factory=dict)
    continuation: Continuation | None = None
    horizon: int | None = None
    """How far a range without an end is followed."""
    unattained: set[Node] = field(default_factory=set)
    """Minima and maxima that were only enclosed, and may not exist."""
    rough: bool = False
    """Some value in floats comes from probing a set at a few points."""
    widest: int = 1
    """The most entries that a value has had."""
    entries: int = 0
    """In all the values so far."""
    notes: dict[Any, Any] = field(default_factory=dict)
    """Whatever is worked out once for a tree and a scope."""

    def value(self, node: Node, scope: Scope) -> Any:
        key = (id(node), *map(scope.get, node.free)) if scope else (id(node),)
        if (known := self.notes.get(key)) is not None:
            return known[0]
        try:
            result = self._computed(node, scope)
        except Undefined as error:
            error.part = error.part or node
            raise
        except (TypeError, AttributeError, ValueError) as error:  # a lenient reading may be ill typed
            raise Unsettled(MISTYPED) from error
        size = result.size if isinstance(result, np.ndarray) else 1
        if size > self.widest:
            self.widest = size
        if size > LARGEST_ARRAY or self.entries + size > self.meter.room:
            raise Unsettled("the model is too large")
        self.entries += size
        self.meter.spend(8 + size * (4 if self.numbers.exact else 0.008))
        self.notes[key] = result, node  # with the node, so that its id stays taken
        return result

    def at(self, node: Node, name: str, x: Array, scope: Scope) -> Array:
        """The value where a bound variable is x."""
        return self.value(node, scope | {name: Bound(x)})

    def once(self, make: Callable[[], Any], purpose: str, node: Node, scope: Scope) -> Any:
        key = (purpose, id(node), *map(scope.get, node.free if scope else ()))
        if key not in self.notes:
            self.notes[key] = make(), node
        return self.notes[key][0]

    def integer(self, node: Node, scope: Scope) -> Index | None:
        """The value, if it is one integer for all candidates and outcomes."""
        if node.kind == "variable":
            found = scope[node.text] if node.text in scope else self.sizes.get(node.text)
            if isinstance(found, int | Beyond):
                return found
        elif node.kind == "number" and node.text.isdigit():
            return int(node.text)
        elif node.kind == "sum":
            terms = [self.integer(arg, scope) for arg in node.args]
            if None not in terms:
                return sum(t if sign == "+" else -t for sign, t in zip(node.signs, terms, strict=True))  # type: ignore[misc,operator]
        x = self.value(node, scope)
        first = x.flat[0]
        if self.numbers.exact:
            return int(first.p) if getattr(first, "q", 0) == 1 and (x == first).all() else None
        return int(first) if first % 1 == 0 and (x == first).all() else None

    def size(self, node: Node, scope: Scope) -> int:
        found = self.integer(node, scope)
        if not isinstance(found, int) or not 0 < found <= 10_000:
            raise Unsettled("a dimension is not a size")
        return found

    def shape(self, type_: Type, scope: Scope) -> tuple[int, ...]:
        rows, columns = (*[self.size(node, scope) for node in type_.shape], 1, 1)[:2]
        if rows * columns > 100_000:
            raise Unsettled("the model is too large")
        return rows, columns

    def member(self, symbol: Node, indices: tuple[Index, ...]) -> Any:
        key = symbol.text, indices
        if key not in self.members:
            if self.continuation and any(isinstance(index, Beyond) for index in indices):
                self.members[key] = self.continuation.member(symbol, indices)
            else:
                self.members[key] = self.supply(symbol, indices)
        return self.members[key]

    def _computed(self, node: Node, scope: Scope) -> Any:
        n, args = self.numbers, node.args
        match node.kind:
            case "variable":
                found = scope[node.text] if node.text in scope else self.sizes.get(node.text)
                if isinstance(found, Beyond) and self.continuation:
                    return self.continuation.index + found.offset
                if isinstance(found, Bound):
                    return found.array
                return self.member(node, ()) if found is None else n.constant(found)
            case "indexed":
                return self._indexed(node, [self.integer(arg, scope) for arg in args], scope)
            case "number":
                return n.constant(int(node.text) if node.text.isdigit() else Fraction(node.text))
            case "constant" if node.text != "inf":
                return n.named(node.text)
            case "sum":
                affordable(*(terms := [self.value(arg, scope) for arg in args]))
                return reduce(
                    n.add, [x if sign == "+" else -x for sign, x in zip(node.signs, terms, strict=True)]
                )
            case "product":
                return self._product(node, scope)
            case "power":
                return self._power(args[0], args[1], scope)
            case "call":
                return calls.evaluated(self, node, scope)
            case "apply":
                return self.value(args[0], scope)(*[self.value(arg, scope) for arg in args[1:]])
            case "binder":
                return binders.evaluated(self, node, scope)
            case "interval":
                low, high = (None if is_infinite(end) else self.value(end, scope) for end in args)
                return Box(n, (1, 1), low, high, node.signs)
            case "relation":
                pairs = zip(args, node.signs, args[1:], strict=False)
                return n.all_of([self._compared(*pair, scope) for pair in pairs])
            case "not":
                return n.negate(self.value(args[0], scope))
            case "all":
                return self._all([(arg, True) for arg in args], scope)
            case "any" | "implies":
                parts = [(arg, node.kind == "implies" and not k) for k, arg in enumerate(args)]
                return n.negate(self._all(parts, scope))
        raise Unsettled("infinity stands for a number")

    def _all(self, parts: list[tuple[Node, bool]], scope: Scope) -> Array:
        """Whether each part has its truth value. One that has not settles it, beside any undefined one."""
        n, result, obstacle = self.numbers, self.numbers.truth(True), None
        for node, wanted in parts:
            try:
                truth = self.value(node, scope) if wanted else n.negate(self.value(node, scope))
            except (Undefined, Unsettled) as error:
                obstacle = obstacle if isinstance(obstacle, Unsettled) else error
                continue
            affordable(result, truth)
            joined = n.both(result, truth)
            result = (
                joined if n.exact else np.where(np.fmin(result, truth) < 0, np.fmin(result, truth), joined)
            )
            if n.exact and n.certain(result) is False:
                return result
        if obstacle:
            raise obstacle if result.size == 1 else Unsettled("a part may be undefined")
        return result

    def _indexed(self, node: Node, indices: list[Any], scope: Scope) -> Any:
        if None not in indices:
            return self.member(node, tuple(indices))
        k = indices.index(None)
        positions = self.numbers.positions(self.value(node.args[k], scope))
        wanted, places = np.unique(positions, return_inverse=True)
        self.meter.spend(10 * len(wanted) + positions.size / 10)
        options = [self._indexed(node, [*indices[:k], int(i), *indices[k + 1 :]], scope) for i in wanted]

        def picked(values: list[Array]) -> Array:
            size = len(values) * math.prod(np.broadcast_shapes(*{x.shape for x in values}))
            if size > LARGEST_ARRAY:
                raise Unsettled("the model is too large")
            self.meter.spend(size / 100)
            x = self.numbers.picked(values, places.reshape(positions.shape))
            return x if self.numbers.exact else x + 0 * self.value(node.args[k], scope)

        if isinstance(options[0], Function):
            return Formula(self.numbers, lambda *args: picked([f(*args) for f in options]))
        if not isinstance(options[0], np.ndarray):
            raise Unsettled("the index of a set varies")
        return picked(options)

    def _product(self, node: Node, scope: Scope) -> Array:
        n = self.numbers
        if tamed := _tamed(node):
            factor, stand_in, other = tamed
            p = self.value(factor, scope)
            if not (n.exact and any(map(unknowns, p.flat))) and n.certain(n.sign_is(p, "!=")) is not True:
                safe = Bound(n.where(n.sign_is(p, "=="), n.constant(1), p))
                return self.value(other, scope | {stand_in: safe})
        result = None
        for sign, arg in zip(node.signs, node.args, strict=True):
            x = self.value(arg, scope)
            affordable(result, x)
            if sign == "/":
                result = n.divide(n.constant(1) if result is None else result, x)
            else:
                result = x if result is None else result * x
        return result

    def _power(self, base: Node, exponent: Node, scope: Scope) -> Array:
        n = self.numbers
        if base.kind == "constant" and base.text == "e":
            return n.function("exp", self.value(exponent, scope))
        if exponent.kind == "number" and exponent.text == "2":
            if is_call(base, "weighted"):
                square = calls.quadratic_form(n, *[self.value(arg, scope) for arg in base.args])
                return n.require(n.sign_is(square, ">="), square)
            x = self.value(base.args[0] if is_call(base, "norm", "frobenius", "abs") else base, scope)
            return n.total(x * x)
        affordable(*(pair := (self.value(base, scope), self.value(exponent, scope))))
        return n.power(*pair)

    def _compared(self, left: Node, sign: str, right: Node, scope: Scope) -> Array:
        n = self.numbers
        if left.kind != "number" and right.kind != "number" and is_infinite(left) != is_infinite(right):
            self.value(right if is_infinite(left) else left, scope)
            rises = (right if is_infinite(right) else left).kind == (
                "constant" if is_infinite(right) else "sum"
            )
            return n.truth(sign == "!=" or sign[0] == ("<" if rises else ">"))
        a, b = self.value(left, scope), self.value(right, scope)
        affordable(a, b)
        if sign in LOEWNER:
            self.meter.spend(matrices.cost(n, "order", a, b))
            return matrices.dominates(n, *((a, b) if sign in "≻⪰" else (b, a)), strictly=sign in "≺≻")
        if sign not in ("==", "!="):
            return n.compare(a, sign, b, self._scale(left, right, scope))
        if not isinstance(a, np.ndarray) or type_of(left).kind == "truth":
            same = calls.are_equal(n, a, b)
        else:
            same = n.equal(a, b)
        return same if sign == "==" else n.negate(same)

    def _scale(self, left: Node, right: Node, scope: Scope) -> Array:
        """What a margin in floats is measured against when one side is 0."""
        sums = [
            side for side, other in ((left, right), (right, left)) if side.kind == "sum" and other.text == "0"
        ]
        if self.numbers.exact or not sums:
            return 0
        return sum(np.abs(self.value(arg, scope)) for arg in sums[0].args)


@kept
def _tamed(product: Node) -> tuple[Node, str, Node] | None:
    """For a product such as p log p: p, the name of a stand-in, and the product with that in the log."""
    for factor, rest in vanishing(product):
        name, spared = f"#{sum(1 for x in product.free if x[0] == '#')}", set(rest.walk())

        def change(
            part: Node, factor: Node = factor, name: str = name, spared: set[Node] = spared
        ) -> Node | None:
            if is_call(part, "log", "log2", "log10") and part not in spared:
                return rewritten(part, lambda inner: variable(name) if inner == factor else None)
            return None

        return factor, name, rewritten(product, change)
    return None
