"""Sums, products and powers: where each operand ends."""

from dataclasses import replace

from verify.formula.latex import spellings as sp
from verify.formula.latex.atoms import script
from verify.formula.latex.binding import absorbed, without_dots
from verify.formula.latex.cursor import level
from verify.formula.latex.forms import Form, spanning
from verify.formula.latex.operators import Operators

MAX_FACTORS = 100


class Expressions(Operators):
    def sum(self) -> Form:
        start = self.token.span[0]
        signs, terms = [self.accept("+", "-", r"\pm") or "+"], [self.term()]
        while sign := self.accept("+", "-", r"\pm", r"\mp"):
            signs.append(sign)
            terms.append(self.term())
        signs, terms = without_dots(*absorbed(signs, terms, self))
        return terms[0] if signs == ["+"] else Form("sum", "", tuple(terms), tuple(signs), self.since(start))

    def term(self, until: tuple[str, ...] = ()) -> Form:
        signs, factors = ["*"], [self.factor()]
        while self.token.text not in until:
            if self.token.text in sp.OPERATORS and not self.joins_conditions():
                signs.append(self.take().text)
            elif self.token.text == "*" and self.quoted(self.token.span) in (r"\star", r"\ast"):
                signs.append(self.quoted(self.take().span))
            elif sign := self.accept(r"\cdot", r"\times", "*", "/"):
                signs.append("/" if sign == "/" else "*")
            elif self.starts_factor():
                signs.append("")
            elif self.token.text == "|" and self.peek().text == "_" and "|" not in self.around:
                self.take()
                parts, span = (*factors, *self.scripts().values()), self.since(factors[0].span[0])
                signs, factors = ["*"], [Form("unknown", "a value at a point is not read", parts, span=span)]
                continue
            else:
                break
            if len(factors) >= MAX_FACTORS:
                self.fail(f"a product has more factors than the limit of {MAX_FACTORS}")
            barred = self.token.text == "|" and not self.token.side and self.peek().text in ("+", "-")
            factors.append(self.factor())
            span = (factors[-2].span[0], factors[-1].span[1])
            if signs[-2:] == ["/", ""]:
                a, b, c = (self.quoted(f.span) for f in factors[-3:])
                self.doubt(span, rf"\frac{{{a}}}{{{b}}} {c}", rf"\frac{{{a}}}{{{b} {c}}}")
                factors[-2:], signs[-2:] = [spanning("row", factors[-2:], ["*", "*"])], ["/"]
            elif signs[-1] == "" and barred and any(f.text == "abs" for f in factors[:-1]):
                self.doubt(span, "one pair of bars inside another", r"two pairs, with \left| and \right|")
            elif signs[-1] == "" and _is_numeral(factors[-1]) and not _is_numeral(factors[-2]):
                if factors[-1].kind == "group":
                    self.doubt(factors[-1].span, "the number of an equation", r"a factor, with \cdot")
                elif factors[-2].kind == "number":
                    self.doubt(span, "a sum, with +,", r"a product, with \cdot")
        signs, factors = without_dots(signs, factors, "prod")
        return factors[0] if len(factors) == 1 else spanning("row", factors, signs)

    def joins_conditions(self) -> bool:
        """Whether this \\land or \\lor stands between comparisons, and not for a minimum or a maximum."""
        if self.token.text not in (r"\land", r"\lor"):
            return False
        sides = (self.tokens[: self.index][::-1], -1), (self.tokens[self.index :], 1)
        return all(any(t.text in sp.RELATIONS for t in level(side, way)) for side, way in sides)

    def factor(self) -> Form:
        start = self.token.span[0]
        if sign := self.accept("-", "+"):
            with self.inside("^"):
                return Form("sum", "", (self.factor(),), (sign,), self.since(start))
        form = self.primary()
        for _ in range(4):
            if self.accept("!"):
                if self.token.text == "!":
                    self.fail("a double factorial is not read")
                form = Form("call", "factorial", (form,), span=self.since(start))
            elif sign := self.accept("^", "_", "'"):
                form = replace(self.scripted(form, sign), span=self.since(start))
        return form

    def scripted(self, base: Form, sign: str) -> Form:
        if base.kind == "power" and sign == "^":
            if self.transposes():
                return Form("power", args=(base, Form("transpose")))
            self.fail("two superscripts need brackets")
        if base.kind == "group" and base.text == "{}" and len(base.args) == 1:
            base = base.args[0]
            if base.kind == "name" and sign == "_":  # {x_{\\min}}_t, or {x_t}_i
                label, indices = self.indices()
                return replace(base, text=base.text + label, args=(*base.args, *indices))
        mark = "'" if sign == "'" else self.mark() if sign == "^" else script("_", "+") * self.plus_below()
        if mark[1:] == "+" and base.kind == "group":
            return Form("call", "max", (replace(base, text="()"), Form("number", "0", span=base.span)))
        if mark:
            return Form("unknown", f"{mark} is not read after a formula", (base,))
        if sign == "_":
            below = self.subscript()
            return Form("entry", args=(base, *(below.args if below.kind == "group" else [below])))
        return Form("power", args=(base, Form("transpose") if self.transposes() else self.exponent()))

    def plus_below(self) -> bool:
        start = self.index
        if [t.text for t in self.raw_argument()] == ["+"]:
            return True
        self.index = start
        return False


def _is_numeral(form: Form) -> bool:
    """A number in brackets, or a fraction of two."""
    plain = (form.kind == "group" and form.text == "()" and len(form.args) == 1) or form.text == "frac"
    return plain and all(arg.kind == "number" for arg in form.args)
