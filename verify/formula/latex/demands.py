"""The demands by which types are inferred."""

from abc import ABC, abstractmethod
from typing import NoReturn

from verify.formula.latex.atoms import spelled
from verify.formula.latex.forms import Fault, Form, Misreading, excerpt
from verify.formula.latex.survey import Survey
from verify.formula.latex.symbols import Slot, Symbols, Typed, is_capital, likeliest
from verify.formula.latex.tokens import tokens
from verify.formula.operations import array, type_of
from verify.formula.tree import INTEGER, NUMBER, Node, Type, call, number


class Demands(ABC):
    """`lenient` is for whole papers: a guess is recorded where a statement would be refused."""

    def __init__(self, survey: Survey, symbols: Symbols, lenient: bool) -> None:
        self.survey, self.symbols, self.lenient = survey, symbols, lenient
        self.slots: dict[str, Slot] = {}  # of each symbol that was built, by its marked name
        self.bound_slots: dict[str, Slot] = {}  # of the latest variable that was bound under each name
        self.begin("", Form("all"))

    def begin(self, source: str, form: Form) -> None:
        self.source, self.form = source, form
        self.doubts: list[Misreading] = []
        self.lost: Misreading | None = None  # why a part of a condition was left out
        self.opaque: set[str] = set()
        self.scope: dict[str, tuple[Slot, Node]] = {}  # each bound name, with the set that it runs over
        self.by_chance = 0  # how many expectations are open

    @abstractmethod
    def value(self, form: Form) -> Typed: ...

    @abstractmethod
    def truth(self, form: Form) -> Node: ...

    @abstractmethod
    def collection(self, form: Form) -> Node: ...

    def fail(self, problem: str, form: Form, kind: Fault = "other") -> NoReturn:
        raise Misreading(problem, form.span, kind, self.source)

    def doubt(self, problem: str, form: Form) -> None:
        self.doubts.append(Misreading(problem, form.span, "ambiguity", self.source))

    def quoted(self, form: Form) -> str:
        return " ".join(excerpt(self.source, form.span).split())

    def spelled(self, form: Form) -> str:
        """The form as it was written, in one spelling."""
        try:
            return spelled(tokens(self.quoted(form)))
        except Misreading:
            return self.quoted(form)

    def demand(self, typed: Typed, want: Type, form: Form) -> Node:
        """The node, if it has or can be given the type."""
        have = type_of(typed.node)
        if have.kind == want.kind and not typed.row:
            if not all(map(self.symbols.same_size, have.shape, want.shape)):
                self.fail(f"{self.quoted(form)} has another dimension than is needed here", form, "type")
            self.symbols.settle(typed.open)
            return typed.node
        if want.shape and typed.node == number(0):
            return call("zeros", *want.shape)
        if want.shape and typed.open:
            raise self.symbols.learn(likeliest(typed.open, want.kind), want)
        found = "a transposed vector" if typed.row else described(have)
        self.fail(f"{self.quoted(form)} is {found}, where {described(want)} is needed", form, "type")

    def number(self, form: Form) -> Node:
        return self.demand(self.value(form), NUMBER, form)

    def shaped(self, typed: Typed, rank: int, form: Form) -> Node:
        """The node as a vector (rank 1) or a matrix (rank 2) of any size."""
        if len(type_of(typed.node).shape) == rank and not typed.row:
            return typed.node
        if rank == 2:
            self.promote(typed.node)
        return self.demand(typed, array((self.symbols.new_size(),) * rank), form)

    def promote(self, node: Node) -> None:
        """A capital that was taken for a vector, as under a norm, is a matrix after all."""
        slot = self.slots.get(node.text)
        free = slot and is_capital(slot.name) and slot.name not in self.survey.declared
        if slot and free and self.symbols.kind(slot) == "vector":
            raise self.symbols.learn(slot, array(type_of(node).shape * 2))

    def square(self, form: Form, typed: Typed | None = None) -> Node:
        matrix = self.shaped(typed or self.value(form), 2, form)
        return self.demand(Typed(matrix), array(type_of(matrix).shape[:1] * 2), form)

    def agree(self, slot: Slot, typed: Typed, form: Form) -> Node:
        """The node, with the same type as the slot. Either may learn it from the other."""
        have = type_of(typed.node)
        if slot in self.symbols.types:
            return self.demand(typed, self.symbols.type(slot), form)
        if have.kind != "number":
            raise self.symbols.learn(slot, have)
        if not typed.open and typed.node != number(0):
            self.symbols.settle((slot,))
        return typed.node

    def whole(self, form: Form) -> Node:
        """An index, a limit or a dimension. Its symbols become integers."""
        node = self.number(form)
        pending = [node]
        while pending and not type_of(node).whole:
            part = pending.pop()
            symbol = part.args[0] if part.kind == "apply" else part
            if type_of(part).whole:
                continue
            if part.kind in ("sum", "product") and "/" not in part.signs:
                pending += part.args
            elif symbol.kind in ("variable", "indexed") and symbol.text not in self.survey.reals:
                slot = self.scope[symbol.text][0] if symbol.text in self.scope else self.slots[symbol.text]
                raise self.symbols.learn(slot, INTEGER)
            else:
                self.fail(f"{self.quoted(form)} must be an integer here: say so, or write its floor", form)
        return node


def described(type_: Type) -> str:
    return {"truth": "a condition"}.get(type_.kind, f"a {type_.kind}")
