"""A tree as a spline in one of its bound variables, where it is one."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from verify.formula.tree import Node
from verify.models.meaning.arithmetic import Array
from verify.models.meaning.forms import degree, is_binder, is_call
from verify.models.meaning.functions import Knot, Spline
from verify.models.meaning.scopes import Bound, Scope
from verify.models.meaning.sets import Integers

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model


class _Inseparable(Exception):
    pass


def as_spline(model: Model, node: Node, name: str, shape: tuple[int, ...], scope: Scope) -> Spline | None:
    try:
        return _Reader(model, name, shape).spline(node, scope) if shape[1] == 1 else None
    except _Inseparable:
        return None


class _Reader:
    def __init__(self, model: Model, name: str, shape: tuple[int, ...]) -> None:
        self.model, self.numbers, self.name, self.shape = model, model.numbers, name, shape
        self.zero = self.numbers.filled(0, shape)

    def at(self, node: Node, x: Array, scope: Scope) -> Array:
        return self.model.value(node, scope | {self.name: Bound(x)})

    def spline(self, node: Node, scope: Scope) -> Spline:
        n, args = self.numbers, node.args
        order = degree(node, self.name)
        if order <= 1 or (order == 2 and self.shape == (1, 1)):
            return self.interpolated(node, order, scope)
        if node.kind == "sum":
            terms = [(sign, self.spline(arg, scope)) for sign, arg in zip(node.signs, args, strict=True)]
            return reduce(Spline.plus, [s if sign == "+" else s.scaled(n.constant(-1)) for sign, s in terms])
        if node.kind == "product":
            pairs = list(zip(node.signs, args, strict=True))
            (sign, inner), *others = sorted(pairs, key=lambda pair: self.name not in pair[1].free)
            if sign == "*" and not any(self.name in arg.free for _, arg in others):
                factor = n.constant(1)
                for sign, arg in others:
                    x = self.model.value(arg, scope)
                    factor = factor * x if sign == "*" else n.divide(factor, x)
                return self.spline(inner, scope).scaled(factor)
        if is_binder(node, "sum") and self.name not in args[1].free:
            over = self.model.value(args[1], scope)
            if isinstance(over, Integers) and 0 <= over.high - over.low < 1000:
                indices = range(int(over.low), int(over.high) + 1)
                return reduce(Spline.plus, [self.spline(args[2], scope | {args[0].text: k}) for k in indices])
        if node.kind == "apply" and len(args) == 2 and self.name not in args[0].free:
            f, (rate, offset) = self.model.value(args[0], scope), self.entrywise(args[1], scope)
            if isinstance(f, Spline) and n.certain(n.equal(rate, n.constant(1))):
                return f.shifted(offset)
        if is_call(node, "inner"):
            return self.product(args[0], args[1], scope)
        if order == 2 and node.kind == "power" and is_call(args[0], "norm"):
            return self.product(args[0].args[0], args[0].args[0], scope)
        if is_call(node, "norm1") or (is_call(node, "abs", "norm", "norminf") and self.shape == (1, 1)):
            rate, offset = self.entrywise(args[0], scope)
            if n.certain(n.sign_is(rate, "!=")):
                steep, place = n.absolute(rate), -n.divide(offset, rate)
                return Spline(
                    n, n.total(steep * place), -steep, self.zero, (Knot(place, self.zero, 2 * steep),)
                )
        raise _Inseparable

    def interpolated(self, node: Node, order: float, scope: Scope) -> Spline:
        n, offset = self.numbers, self.at(node, self.zero, scope)
        if not order:
            return Spline(n, offset, self.zero, self.zero)
        units = n.identity(self.shape[0])
        rises = [n.add(self.at(node, units[:, k : k + 1], scope), -offset) for k in range(self.shape[0])]
        if order == 1:
            return Spline(n, offset, n.assembled(rises, self.shape), self.zero)
        curvature = n.add(rises[0], n.add(self.at(node, -units, scope), -offset))
        return Spline(n, offset, n.add(rises[0], -n.divide(curvature, n.constant(2))), curvature)

    def product(self, left: Node, right: Node, scope: Scope) -> Spline:
        n, (a, b), (c, d) = self.numbers, self.entrywise(left, scope), self.entrywise(right, scope)
        return Spline(n, n.total(b * d), n.add(a * d, b * c), 2 * a * c)

    def entrywise(self, node: Node, scope: Scope) -> tuple[Array, Array]:
        """The rate and offset of a vector whose entries are affine in the same entries of the variable."""
        if degree(node, self.name) > 1 or (self.shape != (1, 1) and not self._keeps_entries(node)):
            raise _Inseparable
        offset = self.at(node, self.zero, scope)
        if offset.shape[-3:-1] != self.shape:
            raise _Inseparable
        return self.numbers.add(self.at(node, self.zero + 1, scope), -offset), offset

    def _keeps_entries(self, node: Node) -> bool:
        if self.name not in node.free or node.kind == "variable":
            return True
        return node.kind in ("sum", "product") and all(map(self._keeps_entries, node.args))
