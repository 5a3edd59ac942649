"""Sums and powers, whose meaning depends on the types of their operands."""

from dataclasses import replace
from functools import reduce

from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.forms import Form
from verify.formula.latex.products import CONSTANTS, INFIXES, Products, rank
from verify.formula.latex.spellings import LETTERS, commands
from verify.formula.latex.symbols import Typed, is_capital, letter_of
from verify.formula.operations import type_of
from verify.formula.tree import NUMBER, Node, call, number

_TRANSPOSED = frozenset([*"abcfghlmpsuvwxyzAHMPQUVWX", *commands("theta ell phi psi xi nabla")])
_ITERATES = frozenset([*"uvwxyzgW", r"\theta", r"\beta"])


class Algebra(Products):
    def alike(self, forms: tuple[Form, ...]) -> tuple[list[Node], Typed]:
        """Operands of one type, and a `Typed` that stands for all."""
        values = [self.value(form) for form in forms]
        known = [value for value in values if not value.open and value.node != number(0)]
        if not known:
            opened = tuple(slot for value in values for slot in value.open)
            return [value.node for value in values], Typed(values[0].node, opened)
        model = max(known, key=rank)
        turned = [
            replace(value, row=not value.row) if model.row and rank(value) else value for value in values
        ]
        return [self.demand(v, type_of(model.node), f) for v, f in zip(turned, forms, strict=True)], model

    def total(self, form: Form) -> Typed:
        if set(form.signs) - {"+", "-"} or any(arg.kind == "dots" for arg in form.args):
            self.fail(r"write this sum with \sum, and one sign for each term", form)
        for arg in form.args:
            if arg.kind == "row" and arg.signs[1] in INFIXES:
                self.doubt(f"put {self.quoted(arg)} in brackets, or the sum", arg)
        nodes, model = self.alike(form.args)
        self.arithmetic(model, form)
        return replace(model, node=Node("sum", args=tuple(nodes), signs=form.signs))

    def power(self, form: Form) -> Typed:
        below, above = form.args
        if below.kind == "name" and (self.is_iterate(below.text, above) or self.is_last_iterate(form)):
            return self.name(replace(below, text=below.text + ITERATE, args=(above, *below.args)))
        if self.lenient and below.kind == above.kind == "name" and self.is_label(below.text, above):
            self.fail(f"the superscript of {self.quoted(form)} is taken for a label", form)
        centred = [arg.signs for arg in below.args[0].args] == [("+", "-")] if below.kind == "mean" else False
        if self.lenient and centred and below.text == "expectation" and above.kind == "number":
            self.fail("this power may be meant inside the mean", form)
        base = self.arithmetic(self.value(below), below)
        if above.kind == "transpose":
            return self.transposed(base, below)
        if above == Form("name", "T"):
            return self.to_the_t(base, form)
        stepped = below.kind == "name" and self.is_step(above)
        if stepped and (rank(base) == 1 or (rank(base) and self.lenient)):
            self.symbols.iterates.add(below.text)
            raise self.symbols.again()
        exponent = self.number(above)
        if rank(base) == 2 and exponent == number(-1):
            return Typed(call("inverse", self.square(below, base)))
        if (
            rank(base) == 2
            and exponent.text in ("2", "3", "4")
            and all(p.text != "matmul" or p.args[0] is not p.args[1] for p in base.node.walk())
        ):
            return Typed(
                reduce(
                    lambda right, left: call("matmul", left, right),
                    [self.square(below, base)] * int(exponent.text),
                )
            )
        if rank(base) == 2 and self.lenient:
            return self.of_matrix(r"\mathrm{power}", self.square(below, base), form, exponent)
        if rank(base) == 2:
            self.fail("this power of a matrix is not read", form)
        if (
            exponent == number(-1)
            or stepped
            or (exponent == number(2) and all(is_capital(s.name) for s in base.open))
        ):
            return (
                Typed(Node("power", args=(base.node, exponent)), base.open)
                if not rank(base)
                else Typed(self.demand(base, NUMBER, below))
            )
        return Typed(Node("power", args=(self.demand(base, NUMBER, below), exponent)))

    def to_the_t(self, base: Typed, form: Form) -> Typed:
        """A transpose, or a power. Where T is a horizon too, a factor after it speaks for the first."""
        (below, above), survey = form.args, self.survey
        letter = letter_of(base.open[-1].name) if base.open else ""
        is_latin, leads = bool(letter) and letter not in LETTERS, form in survey.transposed
        leads &= below.text not in survey.bounded
        if rank(base) or any(slot.name in survey.normed for slot in base.open):
            return self.transposed(base, below)
        if (is_latin and not survey.has_horizon) or (self.lenient and leads and letter in _TRANSPOSED):
            return self.transposed(base, below)
        is_unsaid = below.kind == "name" and below.text not in survey.stated
        if is_latin or (leads and is_unsaid and letter_of(below.text) in _TRANSPOSED):
            self.doubt(r"this may be a power or a transpose: write ^\top, or say that the base is real", form)
        return Typed(Node("power", args=(base.node, self.number(above))), base.open)

    def is_last_iterate(self, form: Form) -> bool:
        """The x^T of an algorithm that has x^t."""
        (below, above), survey = form.args, self.survey
        if above != Form("name", "T") or form in survey.transposed or not self.survey.has_horizon:
            return False
        is_idle = form in survey.last_iterates
        if is_idle and not self.lenient and below.text not in self.survey.numbered:
            self.doubt(r"this may be an iterate or a transpose: write ^{(T)} or ^\top", form)
        is_stepped = below.text in self.survey.numbered | self.symbols.iterates | survey.stepped
        return is_idle or (is_stepped and self.is_iterate(below.text, Form("name", "t")))

    def of_matrix(self, name: str, matrix: Node, form: Form, *others: Node) -> Typed:
        return Typed(self.unknown_function(name, [matrix, *others], type_of(matrix), form))

    def is_iterate(self, name: str, above: Form) -> bool:
        """Nobody writes the powers 0 and 1, and a paper that means powers of x has a plain x somewhere."""
        if name in self.survey.numbered and (self.lenient or name not in self.survey.unraised):
            return self.is_step(above) or (above.kind == "number" and above.text.isdigit())
        never_plain = self.lenient and name not in self.survey.unraised and letter_of(name) in _ITERATES
        return (never_plain or name in self.symbols.iterates) and self.is_step(above)

    def is_label(self, name: str, above: Form) -> bool:
        """The policy in V^\\pi."""
        capital = is_capital(name) and letter_of(name) not in CONSTANTS + "ABMH"
        return capital and name not in self.survey.unraised and above.text != "T" and not self.is_step(above)

    def is_step(self, above: Form) -> bool:
        """Whether a superscript could count the iterates of an algorithm."""
        letters = [Form("name", name) for name in above.free]
        plain = above.kind in ("name", "sum") and bool(letters) and all(map(self.counts, letters))
        return (plain and above.text != "T") or above.text in ("0", "1")
