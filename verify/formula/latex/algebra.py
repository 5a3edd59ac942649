"""Sums, powers and norms, whose meaning depends on the types of their operands."""

import re
from dataclasses import replace
from functools import reduce

from verify.formula.latex.atoms import ITERATE, script
from verify.formula.latex.forms import Form
from verify.formula.latex.products import CONSTANTS, INFIXES, Products, rank
from verify.formula.latex.spellings import LETTERS, commands
from verify.formula.latex.symbols import Typed, is_capital, letter_of
from verify.formula.operations import array, is_random, type_of
from verify.formula.tree import NUMBER, Node, call, number, times

_NORMS = {"1": "norm1", "2": "norm"}
_MATRIX_NORMS = {"F": "frobenius", r"\mathrm{F}": "frobenius", "2": "spectral", r"\mathrm{op}": "spectral"}
_ENTRIES = "a vector: compare its entries, or say that it is real"
_TRANSPOSED = frozenset([*"abcfghlmpsuvwxyzAHMPQUVWX", *commands("theta ell phi psi xi nabla")])
_LEBESGUE = re.compile(r"(\\math\w+\{)?L\}?[_^]\{?(\d|p|q|\\infty)|\\psi *_")
_SETS = frozenset("ABESV")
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
        base = self.arithmetic(self.value(below), below)
        if above.kind == "transpose":
            return self.transposed(base, below)
        if above == Form("name", "T"):
            return self.to_the_t(base, form)
        stepped = below.kind == "name" and self.is_step(above)
        if stepped and rank(base) == 1:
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
        if rank(base) == 2 and self.lenient and not (stepped and below.text not in self.survey.unraised):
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
        is_latin, leads = bool(letter) and letter not in LETTERS, form in survey.habits.transposed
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
        (below, above), habits = form.args, self.survey.habits
        if above != Form("name", "T") or form in habits.transposed or not self.survey.has_horizon:
            return False
        is_idle = form in habits.last_iterates
        if is_idle and not self.lenient and below.text not in self.survey.numbered:
            self.doubt(r"this may be an iterate or a transpose: write ^{(T)} or ^\top", form)
        is_stepped = below.text in self.survey.numbered | self.symbols.iterates | habits.stepped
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

    def inner(self, form: Form) -> Typed:
        if len(form.args) != 2:
            self.fail("an inner product has two arguments", form)
        nodes, model = self.alike(form.args)
        if not rank(model) and not model.open:
            self.doubt_number(form.args[0], _ENTRIES)
            return Typed(times(*nodes))
        if rank(model) != 2:
            self.shaped(model, 1, form.args[0])
        return Typed(call("inner", *nodes))

    def norm(self, form: Form) -> Typed:
        typed = replace(self.arithmetic(self.value(form.args[0]), form), row=False)
        below = form.args[1] if len(form.args) > 1 else Form("number", "2")
        if form.args[1:] and self.may_be_lebesgue(typed, form):
            self.fail(r"this may be an L^p norm: write it with \mathbb{E}, or declare a vector", form)
        if letter_of(below.text) == r"\ell" and len(below.args) == 1:
            below = below.args[0]
        elif below.kind == "power" and below.args[0] == Form("name", r"\ell"):
            below = below.args[1]
        if rank(typed) == 2 or below.text in _MATRIX_NORMS.keys() - _NORMS.keys():
            if below.text not in _MATRIX_NORMS:
                return self.unknown_norm(typed.node, form, "this norm of a matrix is not read")
            return Typed(call(_MATRIX_NORMS[below.text], self.shaped(typed, 2, form.args[0])))
        if not rank(typed) and not typed.open:
            if below.kind != "number" or (form.args[1:] and is_random(typed.node)):
                self.fail("this norm of a number is not read", form)
            self.doubt_number(form.args[0], _ENTRIES)
            return Typed(call("abs", typed.node))
        vector = self.shaped(typed, 1, form.args[0])
        if below.kind == "infinity" or below.text in _NORMS:
            return Typed(call(_NORMS.get(below.text, "norminf"), vector))
        if below.kind == "number" and float(below.text) < 1:
            self.fail("a p-norm needs p of at least 1", form)
        if below.kind == "label" or (self.lenient and below.kind == "name" and not is_capital(below.text)):
            return self.unknown_norm(vector, form, "this norm is not read")
        weight = self.value(below)
        if rank(weight) or (weight.open and is_capital(weight.open[-1].name)):
            return Typed(
                call("weighted", vector, self.demand(weight, array(type_of(vector).shape * 2), below))
            )
        return Typed(call("normp", vector, self.demand(weight, NUMBER, below)))

    def may_be_lebesgue(self, typed: Typed, norm: Form) -> bool:
        """Whether it may be the norm of a function or a random variable, and not that of its value."""
        operand, below = norm.args
        if _LEBESGUE.match(self.spelled(below)):
            return True
        names = {part.text for part in operand.walk() if part.kind == "name"}
        is_exponent = below.kind in ("number", "infinity") or below.text in ("p", "q", "r", "k")
        if names & self.survey.arrays or rank(typed) == 2 or not (is_exponent and is_random(typed.node)):
            return False
        is_capitalised = self.lenient and any(letter_of(name) in "XYZ" for name in names)
        return not self.by_chance and (bool(names & self.survey.chance) or is_capitalised)

    def unknown_norm(self, operand: Node, form: Form, problem: str) -> Typed:
        """All that is kept of it is that it is a function, and not negative."""
        if not self.lenient:
            self.fail(problem, form)
        below = form.args[1]
        name, args = r"\|\cdot\|" + script("_", self.spelled(below)), [operand]
        if any(part.kind == "name" for part in below.walk()):
            name, args = r"\|\cdot\|", [operand, self.stand_in(below, r"\text{at }", type_=NUMBER).node]
        return Typed(call("abs", self.unknown_function(name, args, NUMBER, form)))

    def bars(self, form: Form) -> Typed:
        inner = form.args[0]
        is_set = inner.text == r"\{\}" and (len(inner.args) != 1 or inner.args[0].kind == "such")
        typed = Typed(self.collection(inner)) if is_set else self.value(inner)
        if type_of(typed.node).kind == "set":
            return Typed(call("size", typed.node))
        if rank(typed):
            self.fail(r"write \| \| for a norm, and \det for a determinant", form)
        for name in (part.text for part in inner.walk() if part.kind == "name" and not part.args):
            is_like_a_set = name.startswith(r"\mathcal") or name in _SETS
            if is_like_a_set and name in self.survey.habits.only_measured - self.survey.declared:
                self.doubt(rf"say whether {name} is a finite set or is in \mathbb{{R}}", form)
        return Typed(call("abs", self.demand(typed, NUMBER, form.args[0])))
