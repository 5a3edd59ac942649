"""Memberships, laws and signatures. Where they are assumed, they also set the type of a symbol."""

from dataclasses import replace

from verify.formula.latex.forms import Form
from verify.formula.latex.measures import Measures
from verify.formula.latex.spellings import LAWS
from verify.formula.latex.symbols import Slot, Typed, letter_of
from verify.formula.operations import INTEGERS, REALS, array, is_random, type_of, whole_space
from verify.formula.tree import (
    INTEGER,
    NUMBER,
    TRUE,
    Node,
    Type,
    binder,
    call,
    variable,
)


class Declarations(Measures):
    declaring = False  # what is being read is assumed outright, so it may say what its symbols are

    def driven(self, symbol: Node, source: Node) -> None:
        """A symbol that equals something random is random."""
        symbol = symbol.args[0] if symbol.text == "entry" or symbol.kind == "apply" else symbol
        if (
            symbol.text in self.slots
            and not symbol.declared.random
            and is_random(source)
            and symbol.text not in self.scope
        ):
            self.symbols.driven.add(self.slots[symbol.text])
            self.make_random(self.slots[symbol.text])

    def make_random(self, slot: Slot) -> None:
        if slot not in self.symbols.random:
            self.symbols.random.add(slot)
            raise self.symbols.again()

    def slot(self, form: Form) -> Slot | None:
        """The slot of a form that is a free symbol."""
        node = self.value(form).node if form.kind == "name" else TRUE
        return (
            self.slots.get(node.text)
            if node.kind in ("variable", "indexed") and node.text not in self.scope
            else None
        )

    def declare(self, form: Form, type_: Type) -> None:
        if self.declaring and form.kind == "name" and form.text not in self.scope:
            slot = self.located(*self.indices(form))[0]
            known = self.symbols.type(slot)
            if (type_.shape and not self.symbols.kind(slot)) or (
                type_.whole and known == NUMBER and self.slot(form)
            ):
                raise self.symbols.learn(slot, type_)

    def member(self, left: Form, right: Form) -> Node:
        over = self.collection(right)
        self.declare(left, type_of(over).parts[0])
        node = self.element(self.value(left), over, left)
        if self.declaring:
            self.driven(node, over)
        return (
            TRUE
            if self.declaring and over in (REALS, whole_space(type_of(node))) and left.kind == "name"
            else call("member", node, over)
        )

    def subset(self, left: Form, sign: str, right: Form) -> Node:
        small, large = self.collection(left), self.collection(right)
        for one, other, form in ((small, large, left), (large, small, right)):
            element = type_of(other).parts[0]
            if (
                one.text in self.slots
                and self.symbols.opened(self.slots[one.text])
                and not (other.text in self.slots and self.symbols.opened(self.slots[other.text]))
            ):
                raise self.symbols.learn(self.slots[one.text], element)
            self.demand(Typed(variable("", type_of(one).parts[0])), element, form)
        if sign == "==":
            return Node("all", args=(call("subset", small, large), call("subset", large, small)))
        return (
            TRUE
            if self.declaring and large == whole_space(type_of(small).parts[0])
            else call("subset", small, large)
        )

    def signature(self, name: Form, domain: Form, target: Form) -> Node:
        parts = domain.args if domain.kind == "row" and r"\times" in self.spelled(domain) else (domain,)
        sets = [self.collection(part) for part in (*parts, target)]
        function, slots = self.function(name, len(parts))
        for slot, over in zip(slots, sets, strict=True):
            known = over.text not in self.slots or not self.symbols.opened(self.slots[over.text])
            if known and self.symbols.opened(slot):
                raise self.symbols.learn(slot, replace(type_of(over).parts[0], whole=False))
            self.element(Typed(variable("", self.symbols.type(slot)), self.symbols.opened(slot)), over, name)
        if any(over != whole_space(type_of(over).parts[0]) or over == INTEGERS for over in sets[:-1]):
            self.symbols.partial.add(function.text)
        if sets[-1] == whole_space(type_of(function).parts[-1]):
            return TRUE
        points = [variable(f"z{chr(39) * k}", type_of(over).parts[0]) for k, over in enumerate(sets[:-1], 2)]
        node = call("member", Node("apply", args=(function, *points)), sets[-1])
        for point, over in reversed(list(zip(points, sets, strict=False))):
            node = binder("forall", point, over, node)
        return node

    def random(self, form: Form) -> Node:
        if form.kind == "binder" and form.text == "each":
            return self.bind(form, lambda: Typed(self.random(form.args[1]))).node
        typed = self.value(form)
        symbol = typed.node.args[0] if typed.node.text == "entry" else typed.node
        if self.declaring and symbol.text in self.slots:
            self.make_random(self.slots[symbol.text])
        return typed.node

    def law(self, left: Form, right: Form) -> Node:
        node = self.random(left)
        head, *args = right.args if right.kind == "applied" else (right,)
        if right.kind == "row" and len(right.args) == 2:
            head, args = right.args[0], [right.args[1]]
        name = LAWS.get(head.text) if head.is_letter else None
        if name == "normal" and len(args) == 2:
            spread = self.value(args[1])
            if type_of(spread.node).shape or any(
                letter_of(slot.name) in ("I", r"\Sigma") for slot in spread.open
            ):
                self.demand(self.value(left), array(type_of(self.shaped(spread, 2, args[1])).shape[:1]), left)
            (node, mean), model = self.alike((left, args[0]))
            self.symbols.settle(model.open)
            return call(name, node, mean, self.demand(spread, array(type_of(node).shape * 2), args[1]))
        if (name, len(args)) in (("bernoulli", 1), ("rademacher", 0)):
            return call(str(name), self.number(left), *map(self.number, args))
        if name == "uniform" and len(args) in (1, 2):
            over = self.collection(
                args[0] if len(args) == 1 else Form("group", "[]", tuple(args), span=right.span)
            )
            self.declare(left, type_of(over).parts[0])
            return call(name, self.element(self.value(left), over, left), over)
        if (
            right.kind != "name"
            or name
            or right.text.startswith(r"\mathcal")
            or right.text not in self.survey.declared | self.survey.families
            or (self.lenient and not self.symbols.type(Slot(right.text, len(right.args))).shape)
        ):
            self.fail("this law is not known", right)
        self.declare(left, INTEGER)
        return call("categorical", self.whole(left), self.shaped(self.value(right), 1, right))
