"""Products, whose meaning depends on the types of their factors."""

import re
from dataclasses import replace

from verify.formula.latex.forms import Form
from verify.formula.latex.rows import Rows
from verify.formula.latex.symbols import Typed, is_bold_capital, is_capital, letter_of, likeliest
from verify.formula.operations import array, is_random, type_of
from verify.formula.tree import Node, call, divided, minus, times

INFIXES = {r"\land": "min", r"\lor": "max", r"\bmod": "mod"}
CONSTANTS = "CDGKLNRT"  # capitals that a paper is taken to use for numbers
Factor = tuple[Typed, Form]


class Products(Rows):
    def arithmetic(self, typed: Typed, form: Form) -> Typed:
        if type_of(typed.node).kind not in ("number", "vector", "matrix"):
            self.fail(f"{self.quoted(form)} is not read as a number, a vector or a matrix", form)
        return typed

    def infix(self, form: Form) -> Typed:
        first, second = map(self.number, form.args)
        if form.signs[1] != r"\bmod":
            return Typed(call(INFIXES[form.signs[1]], first, second))
        return Typed(minus(first, times(second, call("floor", divided(first, second)))))

    def entrywise(self, form: Form) -> Typed:
        """Numbers times the entrywise product of two vectors."""
        at = form.signs.index(r"\odot")
        others = [self.value(arg) for arg in form.args[: at - 1]]
        pair = [self.value(arg) for arg in form.args[at - 1 : at + 1]]
        is_matrix = any(
            rank(one) == 2 or one.row or any(is_capital(s.name) for s in one.open) for one in pair
        )
        if (
            set(form.signs) - {"", "*", r"\odot"}
            or form.args[at + 1 :]
            or any(map(rank, others))
            or is_matrix
        ):
            self.fail(r"this \odot is not read", form)
        left = self.shaped(pair[0], 1, form.args[at - 1])
        node = call("matmul", call("diag", left), self.demand(pair[1], type_of(left), form.args[at]))
        return Typed(times(*[typed.node for typed in others], node) if others else node)

    def row(self, form: Form) -> Typed:
        if len(form.args) == 2 and form.signs[1] in INFIXES:
            return self.infix(form)
        if self.lenient and form.signs.count(r"\odot") == 1:
            return self.entrywise(form)
        if (meant := self.factors_of(form)) is not form:
            return self.value(meant)
        factors: list[Factor] = []
        for sign, arg in zip(form.signs, form.args, strict=True):
            if sign == "/":
                top = self.product(factors)
                factors = [(replace(top, node=divided(top.node, self.number(arg))), form)]
                continue
            typed = self.arithmetic(self.value(arg), arg)
            pair = [(typed, arg), *factors[-1:]]
            if (
                sign == "*"
                and len(pair) == 2
                and all(f.kind == "name" and f.text in self.survey.normed for _, f in pair)
            ):
                for one, written in pair:
                    self.shaped(one, 1, written) if one.open else None
            if (
                factors
                and factors[-1][1] == Form("name", "E")
                and is_random(typed.node)
                and "E" not in self.survey.stated
            ):
                self.doubt(r"write \mathbb{E} for a mean, or say that E is real", factors[-1][1])
            if (
                sign == "*"
                and factors
                and not (typed.row or factors[-1][0].row)
                and rank(typed) == rank(factors[-1][0]) == 1
            ):
                if re.search(r"\\times|×", self.source[factors[-1][1].span[1] : arg.span[0]]):
                    self.fail(r"a cross product is not read: write \cdot for an inner product", form)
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
            bold = [slot for later, _ in factors[at + 1 :] for slot in later.open if r"\mathbf" in slot.name]
            if self.lenient and bold and is_bold_capital(likeliest(typed.open, "matrix").name):
                self.shaped(typed, 2, form)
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
                has_identity = form.kind == "group" and any(slot.name == "I" for slot in typed.open)
                if has_identity or (self.lenient and letter_of(typed.open[-1].name) not in CONSTANTS):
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


def rank(typed: Typed) -> int:
    return len(type_of(typed.node).shape)
