"""Sums, products, powers and norms, whose meaning depends on the types of their operands."""

import re
from dataclasses import replace
from functools import reduce

from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.binding import renamed
from verify.formula.latex.forms import Form
from verify.formula.latex.opaque import Opaque
from verify.formula.latex.spellings import LETTERS
from verify.formula.latex.survey import leading_name
from verify.formula.latex.symbols import Typed, is_capital, letter_of
from verify.formula.operations import array, type_of
from verify.formula.tree import NUMBER, Node, call, divided, minus, number, times

_NORMS = {"1": "norm1", "2": "norm"}
_MATRIX_NORMS = {"F": "frobenius", r"\mathrm{F}": "frobenius", "2": "spectral", r"\mathrm{op}": "spectral"}
_OPERATOR = re.compile(r"\\mathrm\{\w+\}_\{.*\\(in|sim|to) ")  # a word with a range below it
_ENTRIES = "a vector: compare its entries, or say that it is real"
_INFIXES = {r"\land": "min", r"\lor": "max", r"\bmod": "mod"}
_CONSTANTS = "CDGKLNRT"  # capitals that a paper is taken to use for numbers
_ITERATES = frozenset([*"uvwxyzgW", r"\theta", r"\beta"])
Factor = tuple[Typed, Form]


def rank(typed: Typed) -> int:
    return len(type_of(typed.node).shape)


def _increments(row: Form) -> Form:
    """A Delta before a name, as one name."""
    args, signs = list(row.args), list(row.signs)
    for at in reversed(range(len(args) - 1)):
        if args[at] == Form("name", r"\Delta") and not signs[at + 1] and (name := leading_name(args[at + 1])):
            joined = replace(name, text=rf"\Delta {name.text}", span=(args[at].span[0], name.span[1]))
            args[at : at + 2], signs[at : at + 2] = [renamed(args[at + 1], name, joined)], [signs[at]]
    return replace(row, args=tuple(args), signs=tuple(signs)) if len(args) > 1 else args[0]


class Algebra(Opaque):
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
            if arg.kind == "row" and arg.signs[1] in _INFIXES:
                self.doubt(f"put {self.quoted(arg)} in brackets, or the sum", arg)
        nodes, model = self.alike(form.args)
        self.arithmetic(model, form)
        return replace(model, node=Node("sum", args=tuple(nodes), signs=form.signs))

    def arithmetic(self, typed: Typed, form: Form) -> Typed:
        if type_of(typed.node).kind not in ("number", "vector", "matrix"):
            self.fail(f"{self.quoted(form)} is not read as a number, a vector or a matrix", form)
        return typed

    def infix(self, form: Form) -> Typed:
        first, second = map(self.number, form.args)
        if form.signs[1] != r"\bmod":
            return Typed(call(_INFIXES[form.signs[1]], first, second))
        return Typed(minus(first, times(second, call("floor", divided(first, second)))))

    def row(self, form: Form) -> Typed:
        if len(form.args) == 2 and form.signs[1] in _INFIXES:
            return self.infix(form)
        for sign, arg in zip(form.signs, form.args, strict=True):
            if sign not in ("", "*", "/") or arg.kind == "dots":
                self.fail(f"{sign or self.quoted(arg)} is not read in a product", form)
            if arg.kind == "unknown" and ((arg.signs and arg is not form.args[-1]) or not arg.args):
                self.fail(arg.text, arg)
        for arg in form.args[:-1]:
            if (name := leading_name(arg)) and _OPERATOR.match(name.text):
                self.fail(f"the operator {self.quoted(arg)} is not known", arg)
        if (joined := _increments(form)) != form and r"\Delta" not in self.survey.alone:
            if self.lenient:
                return self.value(joined)
            self.doubt(r"\Delta may be a factor or a difference: write \cdot, or the difference", form)
        factors: list[Factor] = []
        for sign, arg in zip(form.signs, form.args, strict=True):
            if sign == "/":
                top = self.product(factors)
                factors = [(replace(top, node=divided(top.node, self.number(arg))), form)]
                continue
            typed = self.arithmetic(self.value(arg), arg)
            if (
                sign == "*"
                and factors
                and not (typed.row or factors[-1][0].row)
                and rank(typed) == rank(factors[-1][0]) == 1
            ):
                factors[-1] = replace(factors[-1][0], row=True), factors[-1][1]
            factors.append((typed, arg))
        return self.product(factors)

    def product(self, factors: list[Factor]) -> Typed:
        if len(factors) == 1:
            return factors[0][0]
        self.infer_factors(factors)
        parts: list[Node] = []
        chain: list[Factor] = []
        for typed, form in factors:
            if not rank(typed):
                parts.append(typed.node)
                continue
            chain.append((typed, form))
            rows = [at for at, (t, _) in enumerate(chain) if t.row]
            if rows and rank(typed) == 1 and not typed.row:
                column = self.chained(chain[rows[-1] + 1 :])
                parts.append(
                    call(
                        "inner",
                        self.demand(Typed(chain[rows[-1]][0].node), type_of(column.node), chain[rows[-1]][1]),
                        column.node,
                    )
                )
                del chain[rows[-1] :]
        last = (
            self.chained(chain) if chain else Typed(parts.pop(), tuple(s for t, _ in factors for s in t.open))
        )
        return replace(last, node=times(*parts, last.node) if parts else last.node)

    def infer_factors(self, factors: list[Factor]) -> None:
        """Numbers are written first, so a letter after a matrix or a transposed vector is no number."""
        for at, (typed, form) in enumerate(factors):
            before = [t for t, _ in factors[:at] if rank(t)]
            after = [t for t, _ in factors[at + 1 :] if rank(t)]
            if rank(typed) == 1 and not typed.row and after and not any(t.row for t in (*before, after[0])):
                self.promote(typed.node)
            between = before and before[-1].row and after and not rank(typed)
            if between and not typed.open and form.is_letter and form.text in "ABHMPQ":
                self.doubt_number(form, r"a matrix: compare matrices with \preceq")
            if not typed.open:
                continue
            small = letter_of(typed.open[-1].name)
            is_outer = at + 2 == len(factors) and factors[-1][0].row and not before
            if is_outer and typed.node.kind != "product" and small in "uvwxyz" and len(typed.open) == 1:
                self.shaped(typed, 1, form)
            capital = all(is_capital(slot.name) for slot in typed.open[-1:]) and typed.open[-1].role == ""
            waiting = bool(before) and (before[-1].row or rank(before[-1]) == 2)
            is_last = not after and not any(t.open for t, _ in factors[at + 1 :])
            if waiting and is_last and not (capital and not any(t.row for t in before)):
                if len(before) == 1 or not before[-1].row or rank(before[-2]) != 1 or before[-2].row:
                    self.demand(typed, array(type_of(before[-1].node).shape[-1:]), form)
            elif waiting and capital and (after or is_last):
                self.demand(typed, array(type_of(before[-1].node).shape[-1:] * 2), form)
            elif capital and after and factors[at + 1][0] is after[0] and not after[0].row:
                if self.lenient and letter_of(typed.open[-1].name) not in _CONSTANTS:
                    self.demand(typed, array(type_of(after[0].node).shape[:1] * 2), form)
                self.doubt(rf"say whether {self.quoted(form)} is in \mathbb{{R}} or is a matrix", form)

    def doubt_number(self, form: Form, expected: str) -> None:
        """A symbol that only a comparison has made a number, in a place that wants more."""
        for name in (part for part in form.walk() if part.kind == "name"):
            if form.kind in ("name", "sum") and name.text not in {*self.survey.declared, *self.scope}:
                self.doubt(f"{self.quoted(name)} is used as a number, and here as {expected}", name)
                return

    def chained(self, chain: list[Factor]) -> Typed:
        """The product of matrices and vectors, with no transposed vector before a plain one."""
        rows = [at for at, (typed, _) in enumerate(chain) if typed.row]
        if rows:
            left, (first, *rest) = chain[: rows[0]], chain[rows[0] :]
            turned = [(self.transposed(typed, form), form) for typed, form in reversed(rest)]
            row = self.chained([*turned, (Typed(first[0].node), first[1])]).node
            return (
                Typed(call("outer", self.shaped(self.chained(left), 1, first[1]), row))
                if left
                else Typed(row, row=True)
            )
        node = chain[-1][0].node
        for typed, form in reversed(chain[:-1]):
            if rank(typed) != 2:
                self.fail(f"the vector {self.quoted(form)} multiplies what is no number", form, "type")
            wanted = array((type_of(typed.node).shape[0], type_of(node).shape[0]))
            node = call("matmul", self.demand(typed, wanted, form), node)
        return Typed(node)

    def transposed(self, typed: Typed, form: Form) -> Typed:
        if not rank(typed):
            capitals = [is_capital(s.name) and not s.role.startswith("argument") for s in typed.open]
            self.shaped(typed, 2 if capitals and all(capitals) else 1, form)
        return Typed(call("transpose", typed.node)) if rank(typed) == 2 else replace(typed, row=not typed.row)

    def power(self, form: Form) -> Typed:
        below, above = form.args
        if below.kind == "name" and self.is_iterate(below.text, above):
            return self.name(replace(below, text=below.text + ITERATE, args=(above, *below.args)))
        if self.lenient and below.kind == above.kind == "name" and self.is_label(below.text, above):
            self.fail(f"the superscript of {self.quoted(form)} is taken for a label", form)
        base = self.arithmetic(self.value(below), below)
        if above.kind == "transpose":
            return self.transposed(base, below)
        if above.is_letter and above.text == "T":
            if (
                rank(base)
                or any(slot.name in self.survey.normed for slot in base.open)
                or (
                    base.open and not self.survey.has_horizon and letter_of(base.open[-1].name) not in LETTERS
                )
            ):
                return self.transposed(base, below)
            if base.open and letter_of(base.open[-1].name) not in LETTERS:
                self.doubt(
                    r"this may be a power or a transpose: write ^\top, or say that the base is real", form
                )
            return Typed(Node("power", args=(base.node, self.number(above))), base.open)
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

    def is_iterate(self, name: str, above: Form) -> bool:
        """Nobody writes the powers 0 and 1, and a paper that means powers of x has a plain x somewhere."""
        if name in self.survey.numbered and (self.lenient or name not in self.survey.unraised):
            return self.is_step(above) or (above.kind == "number" and above.text.isdigit())
        never_plain = self.lenient and name not in self.survey.unraised and letter_of(name) in _ITERATES
        return (never_plain or name in self.symbols.iterates) and self.is_step(above)

    def is_label(self, name: str, above: Form) -> bool:
        """The policy in V^\\pi."""
        capital = is_capital(name) and letter_of(name) not in _CONSTANTS + "ABMH"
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
        if rank(typed) == 2 or below.text in _MATRIX_NORMS.keys() - _NORMS.keys():
            if below.text not in _MATRIX_NORMS:
                self.fail("this norm of a matrix is not read", form)
            return Typed(call(_MATRIX_NORMS[below.text], self.shaped(typed, 2, form.args[0])))
        if not rank(typed) and not typed.open:
            if below.kind != "number":
                self.fail("this norm of a number is not read", form)
            if form.args[0].kind == "name":
                self.doubt_number(form.args[0], _ENTRIES)
            return Typed(call("abs", typed.node))
        vector = self.shaped(typed, 1, form.args[0])
        if below.kind == "infinity" or below.text in _NORMS:
            return Typed(call(_NORMS.get(below.text, "norminf"), vector))
        if below.kind == "number" and float(below.text) < 1:
            self.fail("a p-norm needs p of at least 1", form)
        if below.kind == "label" or (self.lenient and below.kind == "name" and not is_capital(below.text)):
            self.fail("this norm is not read", form)
        weight = self.value(below)
        if rank(weight) or (weight.open and is_capital(weight.open[-1].name)):
            return Typed(
                call("weighted", vector, self.demand(weight, array(type_of(vector).shape * 2), below))
            )
        return Typed(call("normp", vector, self.demand(weight, NUMBER, below)))

    def bars(self, form: Form) -> Typed:
        inner = form.args[0]
        is_set = inner.text == r"\{\}" and (len(inner.args) != 1 or inner.args[0].kind == "such")
        typed = Typed(self.collection(inner)) if is_set else self.value(inner)
        if type_of(typed.node).kind == "set":
            return Typed(call("size", typed.node))
        if rank(typed):
            self.fail(r"write \| \| for a norm, and \det for a determinant", form)
        return Typed(call("abs", self.demand(typed, NUMBER, form.args[0])))
