"""Norms, inner products and bars."""

import re
from dataclasses import replace

from verify.formula.latex.algebra import Algebra
from verify.formula.latex.atoms import script
from verify.formula.latex.forms import Form
from verify.formula.latex.products import rank
from verify.formula.latex.symbols import Slot, Typed, is_capital, letter_of
from verify.formula.operations import array, is_random, type_of
from verify.formula.tree import NUMBER, Node, call, number, times

_NORMS = {"1": "norm1", "2": "norm"}
_MATRIX_NORMS = dict.fromkeys(("F", "Fro", "fro"), "frobenius") | dict.fromkeys(("2", "op"), "spectral")
_MATRICES = frozenset(map(Slot, [*"ABMW", r"\Sigma", r"\Lambda"]))  # in a paper, unless it says otherwise
_ENTRIES = "a vector: compare its entries, or say that it is real"
_LEBESGUE = re.compile(r"(\\math\w+\{)?L\}?[_^]\{?(\d|p|q|\\infty)|\\psi *_")
_SETS = frozenset("ABESV")


class Norms(Algebra):
    def inner(self, form: Form) -> Typed:
        if [(arg.kind, arg.text) for arg in form.args] == [("given", "|")]:
            form = replace(form, args=form.args[0].args)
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
        elif self.lenient and below == self.survey.hilbert_space:
            below = Form("number", "2")
        word = re.sub(r"\\mathrm|[{}]", "", self.spelled(below)) if below.span[1] else below.text
        if self.lenient and typed.open and all(slot in _MATRICES for slot in typed.open):
            self.shaped(typed, 2, form.args[0])
        if rank(typed) == 2 or word in _MATRIX_NORMS.keys() - _NORMS.keys():
            if word not in _MATRIX_NORMS:
                return self.unknown_norm(typed.node, form, "this norm of a matrix is not read")
            return Typed(call(_MATRIX_NORMS[word], self.shaped(typed, 2, form.args[0])))
        if not rank(typed) and not typed.open:
            if below.kind != "number" or (form.args[1:] and is_random(typed.node)):
                self.fail("this norm of a number is not read", form)
            self.doubt_number(form.args[0], _ENTRIES)
            return Typed(call("abs", typed.node))
        vector = self.shaped(typed, 1, form.args[0])
        if self.names_a_space(below) or (below.text != "2" and self.is_function(form.args[0])):
            return self.unknown_norm(vector, form, "this norm is not read")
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

    def names_a_space(self, below: Form) -> bool:
        """Whether a subscript is a space, a body or an abbreviation, and no matrix."""
        names = below.args if below.kind == "row" else (below,)
        if not all(name.kind == "name" and is_capital(name.text) for name in names):
            return False
        if any(self.symbols.kind(Slot(name.text, len(name.args))) == "matrix" for name in names):
            return False
        is_word = len(names) > 1 and all(name.is_letter and len(name.text) == 1 for name in names)
        return (
            is_word
            or below.text.startswith(r"\mathcal")
            or below.text in {"E", "K", "X", "Y", *self.survey.sets}
        )

    def is_function(self, operand: Form) -> bool:
        """Whether a paper's term may be a function, whose p-norms compare otherwise than a vector's."""
        terms = operand.args if operand.kind == "sum" else (operand,)
        names = {term.text for term in terms if term.kind == "name"} - self.survey.arrays
        return self.lenient and bool(names & {"f", *self.survey.functions})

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
        """All that is kept of it is that it is not negative, and that a factor may be taken out."""
        if not self.lenient:
            self.fail(problem, form)
        if operand.kind == "product" and not re.search("0|nnz", self.spelled(form.args[1])):
            inner = next(factor for factor in operand.args if type_of(factor).shape)
            factors = tuple(number(1) if factor is inner else factor for factor in operand.args)
            is_pair = operand.signs == ("*", "*") and inner is operand.args[1]
            size = call("abs", factors[0] if is_pair else replace(operand, args=factors))
            return Typed(times(size, self.unknown_norm(inner, form, problem).node))
        below = form.args[1]
        name, args = r"\|\cdot\|" + script("_", self.spelled(below)), [operand]
        if any(part.kind == "name" for part in below.walk()):
            name, args = r"\|\cdot\|", [operand, self.stand_in(below, r"\text{at }", type_=NUMBER).node]
        return Typed(call("abs", self.unknown_function(name, args, NUMBER, form)))

    def bars(self, form: Form) -> Typed:
        inner = form.args[0]
        if inner.text == "abs" and inner.args[0].text == "abs":
            self.fail("a norm with three bars is not read", form)
        is_set = inner.text == r"\{\}" and (len(inner.args) != 1 or inner.args[0].kind == "such")
        typed = Typed(self.collection(inner)) if is_set else self.value(inner)
        if type_of(typed.node).kind == "set":
            return Typed(call("size", typed.node))
        if rank(typed):
            self.fail(r"write \| \| for a norm, and \det for a determinant", form)
        for name in (part.text for part in inner.walk() if part.kind == "name" and not part.args):
            is_like_a_set = name.startswith(r"\mathcal") or name in _SETS
            if is_like_a_set and name in self.survey.only_measured - self.survey.declared:
                self.doubt(rf"say whether {name} is a finite set or is in \mathbb{{R}}", form)
        return Typed(call("abs", self.demand(typed, NUMBER, form.args[0])))
