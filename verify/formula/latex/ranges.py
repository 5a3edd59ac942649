"""The sets over which an operator's variables run."""

from collections.abc import Callable
from dataclasses import replace

from verify.formula.latex.forms import Form, spanning
from verify.formula.latex.sets import Sets
from verify.formula.latex.survey import subjects
from verify.formula.latex.symbols import Slot, Typed, letter_of
from verify.formula.operations import INTEGERS, type_of, whole_space
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    NUMBER,
    Node,
    binder,
    call,
    minus,
    negated,
    number,
    plus,
)

End = tuple[Form, bool] | None  # a limit, and whether it is strict


def shifted(node: Node, step: int) -> Node:
    if not step or node == INFINITY:
        return node
    if node.kind == "number":
        return number(int(node.text) + step)
    return plus(node, number(step)) if step > 0 else minus(node, number(-step))


def _paired(limits: Form) -> str:
    """The j of a sum over i < j, which may run as well."""
    sides = limits.args[0].args if [item.signs for item in limits.args] in ([("<",)], [("!=",)]) else ()
    return sides[1].text if sides and all(side.is_letter and side.text in "ijkl" for side in sides) else ""


def _loose(form: Form) -> set[str]:
    """The letters that are free, even if every such j runs."""
    if form.is_letter:
        return {form.text}
    bound = {*form.args[0].signs, _paired(form.args[0])} if form.kind == "binder" else set()
    return set().union(*map(_loose, form.args)) - bound


class Ranges(Sets):
    def bind(self, form: Form, body: Callable[[], Typed]) -> Typed:
        limits = form.args[0]
        if (other := _paired(limits)) and other not in {
            *self.scope,
            *_loose(self.form),
            *self.survey.declared,
        }:
            limits = replace(limits, signs=(*limits.signs, other))
            form = replace(form, args=(limits, form.args[1]))
        if not limits.signs:
            self.fail("say what this operator runs over", limits if limits.args else form)
        if len(limits.signs) > 1 and form.text in ("argmin", "argmax"):
            self.fail("this is read of one variable only", limits)
        outer, layers = dict(self.scope), []
        pending = [link for item in limits.args for link in self.links(item)]
        for at, name in enumerate(limits.signs):
            slot = self.bound_slots[name] = Slot(name, 0, f"bound in {self.source} at {limits.span}")
            later = set(limits.signs[at + 1 :])
            over = self.domain(form, slot, later, pending)
            self.scope[name] = slot, over
            bound = Node("variable", name, declared=self.symbols.type(slot))
            due = [link for link in pending if link.kind != "above" and not link.free & later]
            pending = [link for link in pending if link not in due]
            if filters := [self.truth(link) for link in due if not link.is_letter]:
                over = binder(
                    "such", bound, over, filters[0] if len(filters) == 1 else Node("all", args=tuple(filters))
                )
            layers.append((bound, over, slot))
        typed = body()
        self.scope = outer
        for bound, over, slot in reversed(layers):
            self.bound_slots[bound.text] = slot
            typed = replace(typed, node=binder(form.text, bound, over, typed.node))
        return typed

    def links(self, item: Form) -> list[Form]:
        """A chain with lists in it, as comparisons of two things."""
        if item.kind in ("all", "such"):
            return [link for part in item.args for link in self.links(part)]
        if item.kind != "relation":
            return [item]
        pairs = zip(item.args, item.signs, item.args[1:], strict=False)
        return [
            spanning("relation", [a, b], [sign])
            for left, sign, right in pairs
            for a in subjects(left)
            for b in subjects(right)
        ]

    def domain(self, form: Form, slot: Slot, later: set[str], pending: list[Form]) -> Node:
        """The set of one variable. The limits that it accounts for leave `pending`."""
        name, limits = Form("name", slot.name), form.args[0]
        if form.text == "integral":
            pending.clear()
            self.symbols.settle((slot,))
            return Node("interval", args=tuple(map(self.number, limits.args)), signs=("<=", "<="))
        indexes = any(
            slot.name in arg.free
            for part in form.args[1].walk()
            if part.kind in ("name", "entry")
            for arg in part.args[part.kind == "entry" :]
        )
        for link in pending:
            if link.signs == (r"\in",) and link.args[0] == name:
                pending.remove(link)
                families = (part.text for part in form.args[1].walk() if slot.name in part.free)
                if link.args[1] == Form("name", r"\mathbb{N}") and not self.survey.from_zero.isdisjoint(
                    families
                ):
                    self.doubt(rf"say whether {slot.name} starts at 0 or at 1, as in {slot.name} \ge 0", link)
                return self.among(slot, self.collection(link.args[1]), indexes, link.args[0])
        counts = form.text in ("sum", "prod") or indexes or self.may_count(form, name, pending)
        if counts and self.symbols.kind(slot) in ("", "number") and not self.symbols.type(slot).whole:
            self.symbols.learn(slot, INTEGER)  # nothing has used it yet, so the reading goes on
        low, high = (self.end(name, signs, later, pending) for signs in ("><", "<>"))
        above = next((link.args[0] for link in pending if link.kind == "above"), None)
        for link in pending:
            if link.signs == ("==",) and link.args[0] == name and above:
                pending.remove(link)
                low = link.args[1], False
                break
        high = (above, False) if above and not high else high
        if not (counts or low or high):
            return whole_space(self.symbols.type(slot))
        if not counts:
            self.symbols.settle((slot,))
            ends = (
                self.number(low[0]) if low else negated(INFINITY),
                self.number(high[0]) if high else INFINITY,
            )
            return Node(
                "interval", args=ends, signs=tuple("<=" if end and not end[1] else "<" for end in (low, high))
            )
        if form.text == "forall" and not (low or high or self.scope):
            return INTEGERS  # as a free subscript, whose range the whole statement decides
        first = shifted(self.whole(low[0]), low[1]) if low else number(1)
        along = [part for part in form.args[1].walk() if name in part.args]
        if not low and any(part.text == "binomial" or part.text in self.survey.from_zero for part in along):
            self.doubt(f"say whether {slot.name} starts at 0 or at 1", limits)
        for link in pending:
            if link.signs == ("==",) and link.args[0] == name:
                self.fail("this operator has no upper limit", limits)
        for end in (low, high, *[(link.args[1], True) for link in pending if link.signs == ("!=",)]):
            if (
                end
                and end[0].is_letter
                and {end[0].text, slot.name} <= set("ijkl")
                and end[0].text not in {*self.scope, *later, slot.name}
                and end[1]
            ):
                self.doubt(f"say whether this runs over {end[0].text} too, and give the limits", limits)
        if high and high[0].kind != "infinity":
            return call("range", first, shifted(self.whole(high[0]), -high[1]))
        if high or (low and (low[0].kind == "number" or form.text == "forall")):
            return call("range", first, INFINITY)
        if not indexes:
            self.fail("say what this operator runs over", limits)
        if slot.name not in self.symbols.ranges:
            self.symbols.ranges[slot.name] = self.symbols.new_size()
        return call("range", first, self.symbols.size(self.symbols.ranges[slot.name]))

    def may_count(self, form: Form, name: Form, links: list[Form]) -> bool:
        """Whether a variable that is no index runs over integers: by its letter, or from 1 to a size."""
        ends = {
            side.text if side.kind in ("name", "number") else "": link.signs[0]
            for link in links
            if link.kind == "relation" and name in link.args
            for side in link.args
            if side != name
        }
        if letter_of(name.text) not in "ijkn":
            return ends.get("1") == "<=" and any(
                end in self.survey.counters or end in set("HKNTn") for end in ends
            )
        numerals = all(end.replace(".", "").isdigit() for end in ends)
        if form.text != "forall" and numerals and (len(ends) > 1 or ends.get("0") in ("<", ">")):
            advice = rf"as in {name.text} \in \mathbb{{N}}"
            self.doubt(f"say whether {name.text} is an integer, {advice}", form.args[0])
        return True

    def among(self, slot: Slot, over: Node, indexes: bool, form: Form) -> Node:
        element = type_of(over).parts[0]
        if over.kind in ("variable", "indexed"):
            if (indexes or self.symbols.type(slot).whole) and element == NUMBER:
                raise self.symbols.learn(self.slots[over.text], INTEGER)
            self.agree(
                self.slots[over.text],
                Typed(Node("variable", declared=self.symbols.type(slot)), self.symbols.opened(slot)),
                form,
            )
            if self.symbols.opened(self.slots[over.text]):
                return over
        if self.symbols.type(slot) != element or slot not in self.symbols.types:
            if slot in self.symbols.types and self.symbols.type(slot).whole and element == NUMBER:
                self.fail(f"{slot.name} is used as an integer, but does not run over integers", form)
            self.symbols.learn(slot, element)
        return over

    def end(self, name: Form, signs: str, later: set[str], pending: list[Form]) -> End:
        """The limit on one side. In 1 <= i < j <= n, i has the limit of j, and their link waits for j."""
        for link in pending:
            if link.kind == "relation" and link.signs[0] in ("<", "<=", ">", ">="):
                for side in (0, 1):
                    other = link.args[1 - side]
                    if (
                        link.args[side] == name
                        and link.signs[0][0] == signs[side]
                        and name.text not in other.free
                    ):
                        if other.is_letter and other.text in later:
                            found = self.end(
                                other, signs, later - {other.text}, [p for p in pending if p is not link]
                            )
                            return found and (found[0], False)
                        if not other.free & later:
                            pending.remove(link)
                            return other, len(link.signs[0]) == 1
        return None
