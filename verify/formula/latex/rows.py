"""Factors side by side that are no product: an operator, a difference, a differential or a transpose."""

import re
from dataclasses import replace
from itertools import pairwise

from verify.formula.latex.binding import renamed
from verify.formula.latex.forms import Form, leading_name, spanning
from verify.formula.latex.opaque import Opaque
from verify.formula.latex.spellings import commands
from verify.formula.latex.symbols import is_capital, letter_of

_OPERATOR = re.compile(r"\\mathrm\{\w+\}_\{.*\\(in|sim|to) ")  # a word with a range below it
_CONVOLVED = frozenset("fgh") | commands("phi varphi psi mu nu")


class Rows(Opaque):
    def factors_of(self, row: Form) -> Form:
        """The row, or what a paper likely means by it."""
        self.refuse_operators(row)
        if (joined := _increments(row)) != row and r"\Delta" not in self.survey.alone:
            if self.lenient:
                return joined
            self.doubt(r"\Delta may be a factor or a difference: write \cdot, or the difference", row)
        for at, (one, after) in enumerate(pairwise(row.args)):
            if row.signs[at + 1]:
                continue
            if self.is_differential(one):
                whole = spanning("unknown", [one, after], text="a differential is read only in an integral")
                return _with(row, at, 2, whole)
            if self.is_transpose(one):
                if not self.lenient:
                    self.fail(rf"for a transpose write {one.text[:-1]}^\top, or else put \cdot after it", one)
                turned = replace(one, text=one.text[:-1]), Form("transpose")
                return _with(row, at, 1, Form("power", args=turned, span=one.span))
        return row

    def refuse_operators(self, row: Form) -> None:
        for sign, arg in zip(row.signs, row.args, strict=True):
            if sign not in ("", "*", "/") or arg.kind == "dots":
                self.fail(f"{sign or self.quoted(arg)} is not read in a product", row)
            if arg.kind == "unknown" and ((arg.signs and arg is not row.args[-1]) or not arg.args):
                self.fail(arg.text, arg)
        for (one, after), sign in zip(pairwise(row.args), row.signs[1:], strict=True):
            if (name := leading_name(one)) and _OPERATOR.match(name.text):
                self.fail(f"the operator {self.quoted(one)} is not known", one)
            if self.lenient and not sign and self.is_plain_mean(one, after):
                self.fail(f"this {one.text} may be a mean", row)
            if self.is_convolution(one, after):
                self.fail(r"this * may be a convolution, which is not read: write \cdot for a product", row)
            if not sign and one.text == after.text == "()" and self.is_application(one, after):
                self.fail(rf"{self.quoted(one)} may be a function: write \cdot for a product", row)

    def is_plain_mean(self, one: Form, after: Form) -> bool:
        """As in E X^2, and the P f of an empirical process."""
        name = leading_name(after)
        if one.kind != "name" or one.text in self.survey.declared:
            return False
        if one.text == "P":
            return name is not None and name.text in ("f", "g", r"\ell")
        return one.text == "E" and (after.kind in ("norm", "call") or bool(name and is_capital(name.text)))

    def is_convolution(self, one: Form, after: Form) -> bool:
        if self.source[one.span[1] : after.span[0]].strip(" {}") != "*" or one.kind != "name":
            return False
        pair = {name.text for name in map(leading_name, (one, after)) if name}
        undeclared = {letter_of(name) for name in pair - self.survey.reals}
        is_function = one.text in self.survey.functions or (
            one.text in ("f", "g") and after.kind == "applied"
        )
        return is_function or (
            len(undeclared) == len(pair) and undeclared <= _CONVOLVED and after.kind == "name"
        )

    def is_application(self, one: Form, after: Form) -> bool:
        """As in (f + g)(x). Nobody puts a single letter in brackets to multiply by it."""
        if len(one.args) != 1 or one.args[0].kind not in ("sum", "row", "nabla"):
            return False
        inner = one.args[0]
        acts = r"\circ" in inner.signs or any(arg.text in self.survey.functions for arg in inner.args)
        acts |= inner.kind == "row" and self.is_convolution(*inner.args[:2])
        return acts or (self.lenient and [arg.is_letter for arg in after.args] == [True])

    def is_differential(self, form: Form) -> bool:
        if form != Form("name", "d"):
            return False
        is_number = "d" in self.survey.declared | self.survey.dimensions | self.survey.counters
        return self.quoted(form) != "d" or (self.survey.has_differentials and not is_number)

    def is_transpose(self, form: Form) -> bool:
        if form.kind != "name" or form.text not in self.survey.primed or form.text in self.survey.declared:
            return False
        return self.survey.has_quadratic_form or form.text[:-1] in self.survey.normed


def _with(row: Form, at: int, count: int, factor: Form) -> Form:
    """One factor in the place of some."""
    args = (*row.args[:at], factor, *row.args[at + count :])
    return (
        replace(row, args=args, signs=row.signs[: at + 1] + row.signs[at + count :]) if args[1:] else factor
    )


def _increments(row: Form) -> Form:
    """A Delta before a name, as one name."""
    args, signs = list(row.args), list(row.signs)
    for at in reversed(range(len(args) - 1)):
        if args[at] == Form("name", r"\Delta") and not signs[at + 1] and (name := leading_name(args[at + 1])):
            joined = replace(name, text=rf"\Delta {name.text}", span=(args[at].span[0], name.span[1]))
            args[at : at + 2], signs[at : at + 2] = [renamed(args[at + 1], name, joined)], [signs[at]]
    return replace(row, args=tuple(args), signs=tuple(signs)) if len(args) > 1 else args[0]
