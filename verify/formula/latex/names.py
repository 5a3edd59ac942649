"""From names to typed symbols."""

from dataclasses import replace

from verify.formula.latex.atoms import ITERATE, script
from verify.formula.latex.demands import Demands, described
from verify.formula.latex.forms import Form
from verify.formula.latex.habits import outside_means
from verify.formula.latex.spellings import commands
from verify.formula.latex.symbols import UNNAMED, Slot, Typed, is_capital, letter_of
from verify.formula.operations import array, set_of, type_of
from verify.formula.tree import TRUTH, Node, Type, call, number

# While formulas are read, a symbol's name ends in a mark for each index, and in others unless it is a value.
INDEX_MARK, FUNCTION_MARK = "_", "@"
POINT_MARK = r"\text{ of }"  # stands between a variable and the operator that enumerates its values
EVALUATION = r"{\mathrm{value}}"  # of a function that runs over a set, and so is read as a number
_ROLES = {"function": 1, "set": 2, "truth": 3}
_SMALL = frozenset("abcdefghijklmnopqrstuvwxyz")
_RATES = commands("alpha beta gamma eta lambda rho")
_IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathrm{Id}")


class Names(Demands):
    def symbol(self, slot: Slot, indices: list[Node], declared: Type, form: Form) -> Node:
        text = slot.name + INDEX_MARK * len(indices) + FUNCTION_MARK * _ROLES.get(declared.kind, 0)
        self.slots[text] = slot
        if text[0] == "{":
            self.opaque.add(slot.name.rstrip(FUNCTION_MARK))
        if self.lenient and self.by_chance and slot not in self.symbols.random and self.may_be_random(slot):
            self.symbols.random.add(slot)
            raise self.symbols.again()
        declared = replace(declared, random=True) if slot in self.symbols.random else declared
        return Node(
            "indexed" if indices else "variable", text, tuple(indices), declared=declared, span=form.span
        )

    def may_be_random(self, slot: Slot) -> bool:
        """Under a paper's expectation, only sizes, and numbers and sets that also stand outside, are not."""
        is_outside = slot.name in outside_means(self.form) | self.survey.constants
        if slot.role == "element" and not slot.indices:
            return not is_outside
        if slot.indices or slot.role or self.symbols.type(slot).kind != "number":
            return True
        if slot.name in self.survey.drawn or slot.name.startswith(r"\hat"):
            return True
        if slot.name in self.survey.counters | self.survey.dimensions:
            return slot.name in self.survey.declared and self.symbols.kind(slot) == ""
        return letter_of(slot.name) in "UVWXYZ" or not is_outside

    def indices(self, form: Form) -> tuple[str, list[Node]]:
        """A name with the subscripts that merely label it, and its true indices."""
        if any(rf"\mathrm{{{bound}}}" in form.text.partition("_")[2] for bound in self.scope):
            self.fail(f"the upright subscript of {self.quoted(form)} may be a variable", form)
        parts = [letter for arg in form.args for letter in self.run_together(arg)]
        labels = [part for part in parts if not self.counts(part)]
        for part in labels:
            if part.free & self.scope.keys():
                self.fail(f"{self.quoted(form)} depends on {self.quoted(part)}, which is no integer", form)
        label = script("_", ",".join(map(self.spelled, labels))) if labels and "_" not in form.text else ""
        return form.text + label, [self.whole(part) for part in parts if part not in labels]

    def counts(self, form: Form) -> bool:
        if form.is_letter and form.text in self.scope:
            return self.symbols.type(self.scope[form.text][0]).whole
        return self.survey.is_index(form)

    def run_together(self, form: Form) -> tuple[Form, ...]:
        """The i and the j of A_{ij}."""
        adjacent = form.kind == "row" and not any(form.signs[1:]) and all(arg.is_letter for arg in form.args)
        bound = adjacent and all(arg.text in self.scope for arg in form.args)
        return form.args if bound or (adjacent and self.survey.is_index(form)) else (form,)

    def located(self, name: str, indices: list[Node]) -> tuple[Slot, list[Node]]:
        """Numerals alone make no family: x_1 and x_2 are then two names."""
        if (
            indices
            and all(i.kind == "number" for i in indices)
            and name.partition("_")[0] not in self.survey.families
            and ITERATE not in name
        ):
            return Slot(name + script("_", ",".join(i.text for i in indices))), []
        if not indices and name in self.scope:
            return self.scope[name][0], []
        return Slot(name, len(indices)), indices

    def name(self, form: Form) -> Typed:
        if constant := self.constant(form):
            return Typed(constant)
        name, indices = self.indices(form)
        if indices and (entry := self.entry(rf"\mathbf{{{name}}}", indices, form)):
            return Typed(entry)  # the entries of a bold vector are written plain
        slot, own = self.located(name, indices)
        if self.symbols.kind(slot) in ("", "number") and (entry := self.entry(name, indices, form)):
            return Typed(entry, self.symbols.opened(slot))
        if self.lenient and is_capital(name) and name.endswith(r"^{\dagger}") and self.symbols.opened(slot):
            raise self.symbols.learn(slot, array((self.symbols.new_size(), self.symbols.new_size())))
        declared = self.symbols.type(slot)
        if slot.role:  # it is bound
            return Typed(Node("variable", name, declared=declared, span=form.span), self.symbols.opened(slot))
        if form.text in self.survey.sets:
            return Typed(self.set_symbol(form))
        valued = form.text in self.survey.bare and (declared.shape or form.text not in self.survey.declared)
        valued = valued or (self.lenient and form.text in self.survey.coded)
        if form.text in self.survey.functions and not (valued or declared.shape):
            self.fail(f"{self.quoted(form)} is a function, and needs an argument here", form)
        if name in _IDENTITIES and declared.kind == "matrix" and name not in self.survey.declared:
            for size in form.args:
                if size.free & self.scope.keys() or not self.symbols.same_size(
                    declared.shape[0], self.whole(size)
                ):
                    self.fail(f"{self.quoted(form)} has another dimension than is needed here", form, "type")
            return Typed(call("identity", declared.shape[0]))
        if name in (r"\mathbf{1}", r"\mathbb{1}"):
            return Typed(
                call(
                    "ones",
                    *type_of(self.shaped(Typed(Node("variable", declared=declared), (slot,)), 1, form)).shape,
                )
            )
        self.doubt_custom(form, declared)
        self.lengths(slot, own)
        return Typed(self.symbol(slot, own, declared, form), self.symbols.opened(slot))

    def doubt_custom(self, form: Form, declared: Type) -> None:
        """A symbol that is left arbitrary, although custom gives it a meaning."""
        stem = form.text.removesuffix(ITERATE)
        if stem != form.text and stem in _RATES and stem in self.survey.bare and not declared.shape:
            self.doubt(f"{self.quoted(form)} may be a power: then leave out the round brackets", form)
        elif declared.kind == "matrix" and stem in _SMALL and stem not in self.survey.declared:
            self.doubt(rf"say whether {stem} is a vector or a matrix, as in {stem} \in \mathbb{{R}}^d", form)
        elif (
            stem.endswith("'")
            and not declared.shape
            and self.symbols.kind(Slot(stem[:-1], len(form.args))) == "vector"
        ):
            self.doubt(rf"for a transpose write {stem[:-1]}^\top, and for a number another letter", form)
        elif stem[1:] in ("^+", "^-") and not declared.shape and self.is_undefined_twin(stem):
            self.doubt(f"define {stem} in a condition, or write ({stem[0]})_+ for a positive part", form)
        elif (
            stem.endswith((r"_{\max}", r"_{\min}"))
            and stem[:-7] in self.survey.families
            and stem not in self.survey.stated
        ):
            self.doubt(f"define {stem} in a condition", form)
        elif stem.endswith("'") and stem.rstrip("'") in self.survey.functions:
            self.doubt(rf"give {stem} its argument, as in \forall x: {stem}(x) \ge 0", form)
        elif stem.endswith("_*") and stem[:-2] + "^*" in self.survey.bare:
            self.doubt(f"both {stem} and {stem[:-2]}^* occur: use one spelling", form)
        elif ":" in form.text and form.text not in self.survey.stated:
            self.doubt(rf"write {self.quoted(form)} with \sum, or define it", form)
        elif form.text not in self.survey.stated and form.args:
            if letter_of(form.text) == "e" and declared.kind == "vector" and form.args[0].text in "ijk12":
                self.doubt(
                    f"{self.quoted(form)} may be a unit vector: define it, or use another letter", form
                )
            elif form.text == r"\delta" and len(form.free) == 2 and form.free <= set("ijkl"):
                self.doubt(r"for Kronecker's delta write \mathbf{1}\{i = j\}, or declare \delta", form)

    def is_undefined_twin(self, name: str) -> bool:
        return not self.lenient and name not in self.survey.stated and name[0] in self.survey.bare

    def constant(self, form: Form) -> Node | None:
        if form.text in self.survey.declared or form.text in self.scope:
            return None
        if form == Form("name", r"\mathrm{i}") or (
            form == Form("name", "i") and self.survey.has_imaginary_unit
        ):
            self.fail(r"complex numbers are not read: if i is real, say i \in \mathbb{R}", form, "type")
        if (
            form.is_letter
            and form.text in ("e", r"\pi")
            and not (self.lenient and form.text in self.survey.functions | self.survey.counters)
        ):
            return Node("constant", form.text.lstrip("\\"), span=form.span)
        if form.text == r"\mathbf{0}":
            return number(0)
        sized = (
            len(form.args) == 1
            and form.args[0].is_letter
            and form.args[0].text in self.survey.dimensions | {"d"}
        )
        if sized and form.text in (*_IDENTITIES, r"\mathbf{1}") and form.args[0].text not in self.scope:
            return call("identity" if form.text in _IDENTITIES else "ones", self.whole(form.args[0]))
        return None

    def entry(self, name: str, indices: list[Node], form: Form) -> Node | None:
        digits = indices[0].text if len(indices) == 1 and indices[0].kind == "number" else ""
        if len(digits) == 2 and self.symbols.kind(self.located(name, [])[0]) == "matrix":
            indices = [number(int(digit)) for digit in digits]
        for rank in range(1, min(len(indices), 2) + 1):
            slot, own = self.located(name, indices[:-rank])
            declared = self.symbols.type(slot)
            if len(declared.shape) == rank:
                whole = (
                    Node("variable", name, declared=declared)
                    if slot.role
                    else self.symbol(slot, own, declared, form)
                )
                return self.entry_of(whole, indices[-rank:])
            if len(declared.shape) > rank:
                self.doubt(f"{self.quoted(form)} may be a row or a column: give it a name of its own", form)
        return None

    def entry_of(self, whole: Node, indices: list[Node]) -> Node:
        for size, index in zip(type_of(whole).shape, indices, strict=True):
            over = (
                self.scope[index.text][1] if index.kind == "variable" and index.text in self.scope else index
            )
            if (
                over.text == "range"
                and over.args[1].kind == "variable"
                and over.args[1].text not in self.scope
            ):
                self.symbols.same_size(size, over.args[1])
        return call("entry", whole, *indices)

    def lengths(self, slot: Slot, indices: list[Node]) -> None:
        """Sums without limits that run along one family have one length."""
        for position, index in enumerate(indices):
            over = (
                self.scope[index.text][1] if index.kind == "variable" and index.text in self.scope else index
            )
            if over.text == "range" and over.args[1].text.startswith(UNNAMED):
                self.symbols.same_size(
                    self.symbols.ranges.setdefault((slot, position), over.args[1]), over.args[1]
                )

    def set_symbol(self, form: Form) -> Node:
        slot, indices = self.located(*self.indices(form))
        element = slot._replace(role="element")
        return self.symbol(element, indices, set_of(self.symbols.type(element)), form)

    def event(self, form: Form) -> Node:
        slot, indices = self.located(*self.indices(form))
        if self.symbols.kind(slot) not in ("", "truth"):
            self.fail(f"{self.quoted(form)} is {described(self.symbols.type(slot))}, not an event", form)
        if slot not in self.symbols.types:
            self.symbols.random.add(slot)
            raise self.symbols.learn(slot, TRUTH)
        return self.symbol(slot, indices, TRUTH, form)

    def function(self, form: Form, arity: int = 1) -> tuple[Node, list[Slot]]:
        """A symbol that is a function, and the slots of its arguments and its value."""
        if form.kind != "name" or form.text in self.scope:
            self.fail(f"{self.quoted(form)} cannot be read as a function", form)
        slot, indices = self.located(*self.indices(form))
        slots = [slot._replace(role=f"argument {k + 1} of {arity}") for k in range(arity)]
        slots.append(slot._replace(role="value"))
        if self.symbols.ranges.setdefault(slots[-1], number(arity)) != number(arity):
            self.fail(f"{self.quoted(form)} has another number of arguments elsewhere", form)
        declared = Type("function", parts=tuple(map(self.symbols.type, slots)))
        return self.symbol(slots[-1], indices, declared, form), slots
