"""Conditions on all t >= 1: the explicit part of a model, and an induction step for all that comes after.

Up to the horizon N, each instance of a condition is evaluated. For the step to a general n > N, a family is
either frozen, and repeats its last member for ever, or has earlier members that are unknown and a member at n
that is computed from them. The conditions whose latest index is n must follow from those at n - 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.linear import linear
from verify.formula.operations import LAWS, MEANS, is_random, type_of
from verify.formula.tree import Node, binder, call, number
from verify.models.meaning.arithmetic import EXACT, Array
from verify.models.meaning.forms import NORMS, clauses, is_array, is_binder, is_call, is_endless, under
from verify.models.meaning.reals import Unknown, Unsettled, holds, is_whole, unknowns
from verify.models.meaning.scopes import Beyond, Index, Scope
from verify.models.meaning.unknowns import is_defined, proves

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model

MARGIN = 2
"""How far past the members that the rest of an assertion needs the explicit part goes, at the least."""


class Endless:
    """A condition on all indices from `first` on. Its latest member is `lead` ahead of the index."""

    def __init__(self, outer: Node, body: Node) -> None:
        self.bound, self.first, self.body = outer.args[0], outer.args[1].args[0], body
        self.name = self.bound.text
        indices = [
            i for part in body.walk() if part.kind == "indexed" or is_call(part, "range") for i in part.args
        ]
        forms = [form for i in indices if (form := linear(i)) and form.keys() - {""} == {self.name}]
        self.lead = max((int(form.get("", 0)) for form in forms), default=0)

    def merely_defines(self, others: list[Node]) -> bool:
        """Whether it gives the next member of an otherwise free family, by a formula that never fails."""
        if self.body.signs != ("==",) or (member := self.body.args[0]).kind != "indexed":
            return False
        formula = self.body.args[1]

        def lag(part: Node) -> int | None:
            form = linear(part.args[0]) if len(part.args) == 1 else None
            return (
                int(self.lead - form.get("", 0))
                if form and form.keys() - {""} == {self.name} and form[self.name] == 1
                else None
            )

        bound = {part.args[0].text for part in formula.walk() if part.kind == "binder"}
        return (
            lag(member) == 0
            and is_array(member)
            and self.name not in bound
            and all((lag(part) or 0) > 0 for part in formula.walk() if part.text == member.text)
            and not any(member.text in other.free for other in others)
            and not member.declared.whole
            and (member.declared.random or not is_random(formula))
            and all(map(_always_has_value, formula.walk()))
        )

    def until(self, horizon: int) -> Node:
        return binder("forall", self.bound, call("range", self.first, number(horizon - self.lead)), self.body)


class Conditions:
    """Split into finite ones, those on all indices, and those on the joint law of a whole family."""

    def __init__(self, conditions: tuple[Node, ...]) -> None:
        self.finite: list[Node] = []
        self.endless: list[Endless] = []
        self.joint: list[Node] = []
        for binders, body in (clause for condition in conditions for clause in clauses(condition)):
            names = {outer.args[0].text for outer in binders}
            endless = [b for b in binders if is_endless(b.args[1]) and names.isdisjoint(b.args[1].free)]
            if endless and len(names) == len(binders) and any(part.kind == "indexed" for part in body.walk()):
                self.endless.append(
                    Endless(endless[0], under(tuple(b for b in binders if b is not endless[0]), body))
                )
            elif not binders and any(is_binder(arg, "each") and is_endless(arg.args[1]) for arg in body.args):
                self.joint.append(body)
            else:
                self.finite.append(under(binders, body))
        bodies = [condition.body for condition in self.endless] + self.joint
        self.binding = list(self.endless)
        """Those that a continuation has to be shown to meet."""
        for condition in self.endless[::-1] + self.endless:
            others = [other for other in self.binding if other is not condition]
            if condition.merely_defines([other.body for other in others] + self.joint):
                self.binding = others
        self.families = {part.text: part for body in bodies for part in body.walk() if part.kind == "indexed"}

    def reach(self, model: Model) -> int:
        """The latest index so far among the families that go on for ever."""
        indices = [i for name, at in model.members if name in self.families for i in at if isinstance(i, int)]
        firsts = [(model.integer(condition.first, {}), condition.lead) for condition in self.endless]
        if not all(isinstance(first, int) for first, _ in firsts):
            raise Unsettled("a condition starts at an index that varies")
        return max([0, *indices, *[first + lead for first, lead in firsts if isinstance(first, int)]])

    def to_check(self, model: Model) -> Iterator[Node]:
        """The finite conditions, and then the others up to a horizon past all members that were needed."""
        yield from self.finite
        if self.families:
            model.horizon = self.reach(model) + MARGIN
            yield from [condition.until(model.horizon) for condition in self.endless] + self.joint

    def newest(self, name: str) -> int:
        """The step to n brings in the member of a family at n plus this."""
        offsets = []
        for condition in self.binding:
            for part in (
                part for part in condition.body.walk() if part.kind == "indexed" and part.text == name
            ):
                forms = [
                    form for i in part.args if (form := linear(i)) and form.keys() - {""} == {condition.name}
                ]
                offsets.append(int(forms[0].get("", 0)) - condition.lead if forms else 0)
        return max(-MARGIN, max(offsets, default=0))


class Continuation:
    def __init__(self, model: Model, conditions: Conditions, horizon: int, frozen: set[str]) -> None:
        self.model, self.conditions, self.horizon, self.frozen = model, conditions, horizon, frozen
        self.step = Unknown(whole=True)
        self.step.facts.append(holds(self.step, ">=", EXACT.constant(horizon + 1).item()))
        self.index, self.unknowns = EXACT.lift([[[self.step]]]), [self.step]
        self.random: set[Unknown] = set()
        self.positions: dict[str, int] = {}

    def member(self, symbol: Node, indices: tuple[Index, ...]) -> Any:
        (position, offset), *others = [(k, i.offset) for k, i in enumerate(indices) if isinstance(i, Beyond)]
        if others or offset > 0 or self.positions.setdefault(symbol.text, position) != position:
            raise Unsettled("the indices of an infinite family are tangled")
        if symbol.text in self.frozen:
            steps = range(min(self.horizon, self.horizon + 1 + offset), self.horizon + 1)
            *earlier, last = (
                self.model.member(symbol, (*indices[:position], k, *indices[position + 1 :])) for k in steps
            )
            if not all(_same(x, last) for x in earlier):
                raise Unsettled("a family has not come to rest")
            return last
        if offset > (newest := self.conditions.newest(symbol.text)):
            raise Unsettled("the indices of an infinite family are tangled")
        if not is_array(symbol):
            raise Unsettled("a family of functions, sets or events does not come to rest")
        if offset < newest:
            return self._unknown(symbol)
        fixed = [at[position] for name, at in self.model.members if name == symbol.text]
        if any(isinstance(k, int) and k > self.horizon + newest for k in fixed):
            raise Unsettled("the indices of an infinite family are tangled")
        x = self.model.supply(symbol, indices)
        varies = self.model.chance.sources(x) or any(self.random & unknowns(one) for one in x.flat)
        if (
            (varies and not symbol.declared.random)
            or (symbol.declared.whole and not all(map(is_whole, x.flat)))
            or x.shape[-3:-1] != self.model.shape(symbol.declared, {})
        ):
            raise Unsettled("a later member may not have the type of its family")
        return x

    def _unknown(self, like: Node) -> Array:
        shape = self.model.shape(type_of(like), {})
        names = [Unknown(whole=type_of(like).whole) for _ in range(shape[0] * shape[1])]
        for name in names:
            name.facts = self.step.facts
        self.unknowns += names
        self.random.update(names if is_random(like) else ())
        return EXACT.lift(names).reshape(*shape, 1)

    def running_sum(self, node: Node, end: Beyond, scope: Scope) -> Array:
        """Of the terms up to n + offset. Those up to n - 1 were defined at the step before."""
        model, (bound, over, body) = self.model, node.args
        first = model.integer(over.args[0], scope)
        moving = [name for name in body.free - {bound.text} if isinstance(scope.get(name), Beyond)]
        if moving or not isinstance(first, int) or first >= self.horizon or not -2 <= end.offset <= 0:
            raise Unsettled("a sum grows without end")
        terms = [
            model.value(body, scope | {bound.text: Beyond(k)}) for k in range(-1, max(end.offset, -1) + 1)
        ]
        if not any(map(unknowns, terms[0].flat)):  # so all terms from the horizon on are the same
            explicit = model.value(
                binder("sum", bound, call("range", over.args[0], number(self.horizon)), body), scope
            )
            return explicit + terms[0] * (self.index + (end.offset - self.horizon))
        earlier = model.once(
            lambda: self._unknown(body), f"sum to n - 2 from {first}", body, scope | {bound.text: 0}
        )
        return sum(terms[: end.offset + 2], earlier)

    def holds(self) -> bool:
        """Whether the explicit part, which is known to meet the conditions, can be continued for ever."""
        model, endless = self.model, self.conditions.binding
        if not self._randomness_continues():
            return False
        members, notes, model.continuation = dict(model.members), dict(model.notes), self
        try:
            before = [model.value(c.body, {c.name: Beyond(-1 - c.lead)}) for c in endless]
            self.step.facts += [one for truth in before if truth.size == 1 for one in truth.flat]
            for unknown in self.unknowns:
                self.step.facts += unknown.needs
                unknown.needs = []
            now = [model.value(c.body, {c.name: Beyond(-c.lead)}) for c in endless]
            return (
                self.conditions.reach(model) <= self.horizon
                and all(proves(model.prover, one) for truth in now for one in truth.flat)
                and is_defined(model.prover, self.unknowns)
            )
        except Unsettled:
            return False
        finally:
            explicit = {key: x for key, x in model.members.items() if all(isinstance(i, int) for i in key[1])}
            model.members, model.notes, model.continuation = members | explicit, notes, None

    def _randomness_continues(self) -> bool:
        """An unknown stands for one outcome only, so no law may be asked of it.

        A frozen family stays independent if it has become constant, or else by going on with fresh copies.
        """
        bodies = [condition.body for condition in self.conditions.binding]
        for body in bodies:
            if any(is_call(part, *MEANS, *LAWS) for part in body.walk()):
                moving = [
                    x for x in _random_symbols(body) if x.kind == "indexed" and x.text not in self.frozen
                ]
                if moving or any(is_binder(part, "sum") and is_random(part) for part in body.walk()):
                    return False
        for joint in self.conditions.joint:
            for each in (arg for arg in joint.args if is_binder(arg, "each")):
                symbol = each.args[2]
                if symbol.args != each.args[:1] or symbol.text not in self.frozen:
                    return False
                varies = self.model.chance.sources(self.model.member(symbol, (self.horizon,)))
                alone = all(_has_one_member(body) for body in bodies if symbol.text in body.free)
                if joint.text == "independent" and varies and not alone:
                    return False
        return True


def _always_has_value(part: Node) -> bool:
    if part.kind == "product":
        return "/" not in part.signs
    if part.kind == "power":
        return part.args[1].kind == "number" and part.args[1].text.isdigit()
    if part.kind == "binder":
        return part.text == "sum" and is_call(part.args[1], "range") and not is_endless(part.args[1])
    return part.kind in ("number", "variable", "indexed", "sum") or is_call(
        part, *NORMS, "range", "inner", "outer", "matmul", "max", "min", "exp"
    )


def _has_one_member(body: Node) -> bool:
    bound = {part.args[0].text for part in body.walk() if part.kind == "binder"}
    return [bound & symbol.free for symbol in _random_symbols(body)] == [set()]


def _random_symbols(node: Node) -> set[Node]:
    return {part for part in node.walk() if part.declared.random}


def _same(a: Any, b: Any) -> bool:
    return a is b or (isinstance(a, np.ndarray) and bool(EXACT.certain(EXACT.equal(a, b))))
