"""The smallest pieces of a formula: names with their scripts, brackets, fractions and bars."""

import re
from contextlib import suppress
from dataclasses import replace

from verify.formula.latex import spellings as sp
from verify.formula.latex.cursor import Cursor, letters_in
from verify.formula.latex.forms import OPERATOR, Form, Misreading, Token, spanning
from verify.formula.tree import MAX_DIGITS

MARKS = {"*": "*", "+": "+", "-": "-", r"\dagger": r"\dagger", r"\circ": r"\circ", r"\perp": r"\perp"}
TRANSPOSES = (r"\top", r"\mathrm{T}")
ITERATE = "^{()}"  # ends the name of a family whose first index is written above, in brackets
_NO_COUNTERS = {"/", "p", "q"} | sp.commands(
    "frac alpha beta gamma delta epsilon varepsilon eta lambda theta"
)
_LABELS = {r"\max", r"\min", r"\infty", r"\sup", r"\inf", "*", "+", "-", r"\pm"}


def spelled(found: list[Token]) -> str:
    """Tokens as LaTeX again, in one spelling."""
    plain = {"==": "=", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
    texts = [plain.get(t.text, t.text).replace(r"\call ", "\\") for t in found]
    return "".join(text + " " * (text[:1] == "\\" and text[-1].isalpha()) for text in texts).strip()


def script(sign: str, text: str) -> str:
    return sign + (text if len(text) == 1 else f"{{{text}}}")


class Atoms(Cursor):
    def atom(self) -> Form:
        token, start = self.token, self.token.span[0]
        if token.kind == "number":
            return self.literal()
        if token.kind in ("letter", "word") or token.text in sp.ACCENTS:
            return self.name()
        if token.text in ("|", r"\|"):
            return self.barred()
        if token.text in sp.BRACKETS:
            return self.bracketed()
        if token.kind == "prose" and token.text not in sp.KEYWORDS:
            while self.token.kind == "prose" and self.token.text not in sp.KEYWORDS:
                self.take()
            return Form("unknown", "these words are not read", span=self.since(start))
        if token.kind != "unknown" and not (token.text[:1] == "\\" and self.is_operand(token)):
            self.unexpected("a number, a name or a bracket")
        self.take()
        if token.kind == "unknown":
            letters = letters_in(self.raw_argument())
            return Form("unknown", f"{token.text} is not known", letters, span=self.since(start))
        match token.text:
            case r"\frac":
                return self.fraction(start)
            case r"\binom":
                return Form("call", "binomial", (self.argument(), self.argument()), span=self.since(start))
            case r"\sqrt" if self.token.text == "[":
                degree, base = replace(self.bracketed(), text="()"), self.argument()
                exponent = spanning("row", [Form("number", "1", span=degree.span), degree], ["*", "/"])
                return Form("power", args=(base, exponent), span=self.since(start))
            case r"\sqrt":
                return Form("call", "sqrt", (self.argument(),), span=self.since(start))
            case r"\infty" | r"\dots":
                return Form("dots" if token.text == r"\dots" else "infinity", span=token.span)
        return Form("unknown", f"{token.text} is not known", span=token.span)

    @staticmethod
    def is_operand(token: Token) -> bool:
        joints = (r"\cdot", r"\times", r"\implies", r"\iff", r"\forall", r"\exists", r"\over", r"\choose")
        others = (sp.RELATIONS, sp.INFORMAL, sp.OPERATORS, sp.BRACKETS.values(), joints, (r"\pm", r"\mp"))
        return not any(token.text in group for group in others)

    def literal(self) -> Form:
        token = self.take()
        if len(token.text) > MAX_DIGITS:
            self.fail(f"a number may have at most {MAX_DIGITS:,} digits", token.span)
        rest = self.source[token.span[1] : token.span[1] + 4]
        if rest[:1] in ("e", "E") and rest[1:].lstrip("-+")[:1].isdigit():
            self.doubt(token.span, r"a power of ten, as in 2 \cdot 10^{-3},", "a multiple of e, with spaces")
        is_grouped = re.match(r",0[0-9]" if self.around else r",(0[0-9]|[0-9]{3})", rest)
        if self.token.kind == "number" or is_grouped:
            self.fail("two numbers stand side by side: write one number, or an operator between them")
        return Form("number", token.text, span=token.span)

    def fraction(self, start: int) -> Form:
        top, bottom = self.argument(), self.argument()
        form = Form("row", "frac", (top, bottom), ("*", "/"), self.since(start))
        heads = [
            next(part for part in side.walk() if part.kind not in ("row", "power")) for side in form.args
        ]
        is_total = bottom.kind == "row" and all(head.is_letter and head.text == "d" for head in heads)
        if is_total or all(head.kind == "unknown" and r"\partial" in head.text for head in heads):
            acts = top.kind != "row" if is_total else top.signs == OPERATOR
            return Form("unknown", "write a derivative as f'(x)", form.args, OPERATOR * acts, form.span)
        return form

    def barred(self) -> Form:
        bar = self.take()
        with self.inside(bar.text):
            inner = self.sum()
        if not self.accept(bar.text):
            self.fail(f"this {bar.text} is not closed", bar.span, "bracket")
        if bar.text == "|":
            return Form("call", "abs", (inner,), span=self.since(bar.span[0]))
        norm = Form("norm", args=(inner,), span=self.since(bar.span[0]))
        power = self.exponent() if self.accept("^") else None
        if self.accept("_"):
            norm = Form("norm", args=(inner, self.subscript()), span=self.since(bar.span[0]))
        return norm if power is None else Form("power", args=(norm, power), span=self.since(bar.span[0]))

    def subscript(self) -> Form:
        """Whatever stands below a norm or an operator. It need not be a formula."""
        start, doubts = self.index, len(self.doubts)
        with suppress(Misreading):
            if (form := self.argument()).kind != "unknown":
                return form
        self.index, self.doubts = start, self.doubts[:doubts]
        first = self.token.span[0]
        found = self.raw_argument()
        return Form("label", spelled(found), letters_in(found), span=self.since(first))

    def exponent(self) -> Form:
        token = self.token
        self.doubt_digits()
        if self.accept("-"):
            return Form("sum", args=(self.exponent(),), signs=("-",), span=self.since(token.span[0]))
        return self.argument()

    def doubt_digits(self) -> None:
        """TeX prints x^10 as x, a raised 1 and a 0."""
        token = self.token
        if token.kind == "number" and len(token.text) > 1:
            self.doubts.append(Misreading(f"write {{{token.text}}} in braces", token.span, "ambiguity"))

    def mark(self) -> str:
        """What follows ^, if it is part of a name, as in x^* or x^{\\mathrm{opt}}."""
        self.doubt_digits()
        self.split_superscript()
        start = self.index
        found = self.raw_argument()
        unbraced_sign = (
            self.index == start + 1 and found[0].text == "-" and self.token.span[0] == found[0].span[1]
        )
        if [t.text for t in found] == ["^"]:
            return "^{**}"
        if found and all(t.text == "'" for t in found):
            return "'" * len(found)
        labelled = len(found) == 1 and _is_label(found[0]) and found[0].text not in TRANSPOSES
        is_exponent = unbraced_sign and self.token.kind in ("number", "letter")
        if (labelled or (found and all(t.text in MARKS for t in found))) and not is_exponent:
            return script("^", spelled(found))
        self.index = start
        return ""

    def stem(self) -> Form:
        token = self.take()
        if token.kind == "word":
            self.doubt(token.span, rf"the name \mathrm{{{token.text}}}", "a product, with spaces")
            return Form("name", rf"\mathrm{{{token.text}}}", span=token.span)
        if token.kind == "letter":
            return Form("name", token.text, span=token.span)
        with self.inside("^"):
            inner = self.argument()
        if token.text == r"\vec" and inner.kind == "number" and inner.text in ("0", "1"):
            return Form("name", rf"\mathbf{{{inner.text}}}", span=self.since(token.span[0]))
        if inner.kind != "name":
            return Form("unknown", f"{token.text} over a formula", (inner,), span=self.since(token.span[0]))
        return replace(inner, text=f"{token.text}{{{inner.text}}}", span=self.since(token.span[0]))

    def name(self) -> Form:
        """A name with its indices and marks, in any order, and the power that may stand among them."""
        stem = self.stem()
        if stem.kind != "name":
            return stem
        above: list[Form] = []
        label, marks, below, power, turned = "", "", list(stem.args), None, False
        while self.token.text in ("_", "^", "'"):
            sign = self.take().text
            if sign == "'":
                marks += sign
            elif sign == "_":
                more, indices = self.indices()
                label, below = label + more, below + indices
            elif mark := self.mark():
                marks += mark
            elif (
                self.token.text == "{" and self.peek().text == "(" and stem.text != "e" and self.is_iterate()
            ):
                above += self.bracketed().args[0].args
                marks += ITERATE
            elif not turned and self.transposes():
                turned = True
            elif power is None and not turned:
                power = self.exponent()
            else:
                self.fail("two superscripts need brackets")
        name = Form("name", stem.text + label + marks, (*above, *below), span=self.since(stem.span[0]))
        name = name if power is None else Form("power", args=(name, power), span=name.span)
        return Form("power", args=(name, Form("transpose")), span=name.span) if turned else name

    def split_superscript(self) -> None:
        r"""x^{*2}, x^{(k)\top} and A^{-\top} each have two superscripts in one pair of braces."""
        start = self.index
        found = self.raw_argument()
        stop, self.index = self.index, start
        if (
            len(found) > 1
            and found[-1].text in (*TRANSPOSES, *[*MARKS] * (found[-2].text == ")"))
            and found[-2].text != "^"
        ):
            cut = len(found) - 1
        else:
            cut = next((at for at, token in enumerate(found) if token.text not in ("*", "'")), 0)
            cut *= all(token.text not in MARKS for token in found[cut:][-1:])
        if cut:
            opening, closing, first = self.tokens[start], self.tokens[stop - 1], found[:cut]
            first += [Token("number", "1", first[0].span)] * ([t.text for t in first] == ["-"])
            second = [opening._replace(text="^"), opening, *found[cut:], closing]
            self.tokens[start:stop] = [opening, *first, closing, *second]

    def transposes(self) -> bool:
        start = self.index
        if [t.text for t in self.raw_argument()] in [[text] for text in TRANSPOSES]:
            return True
        self.index = start
        return False

    def is_iterate(self) -> bool:
        start = self.index
        texts = [t.text for t in self.raw_argument()]
        self.index = start
        return ")" in texts and texts.index(")") == len(texts) - 1 and _NO_COUNTERS.isdisjoint(texts)

    def indices(self) -> tuple[str, list[Form]]:
        """A subscript, as the part that only labels the name and the parts that may be indices."""
        start = self.index
        if self.token.kind == "number" and len(self.token.text) > 1:
            return "", [self.literal()]
        found = self.raw_argument()
        marked = [t.text for t in found[-2:-1]] == ["^"]  # as the index i^* is
        labels = [t for t in found if _is_label(t) or (t.text in _LABELS and t is found[-1] and not marked)]
        if not labels:
            self.index = start
            form = self.subscript()
            if form.text == "()" and len(form.args) == 1 and not form.args[0].args:
                self.doubt(form.span, "an order statistic, which is not read,", "an index, without brackets")
            if form.kind in ("label", "such", "given", "relation"):
                return script("_", spelled(found)), list(letters_in(found))
            return "", list(form.args) if form.kind == "group" and form.text == "{}" else [form]
        letters = [t for t in found if t.kind == "letter" and t not in labels]
        if len(found) == 3 and found[1].text == "," and len(letters) == 1:
            return script("_", spelled(labels)), [Form("name", letters[0].text, span=letters[0].span)]
        return script("_", spelled(found)), [Form("name", t.text, span=t.span) for t in letters]


def _is_label(token: Token) -> bool:
    upright = token.text.startswith(r"\mathrm{") or token.text in (r"\max", r"\min")
    return upright or token.kind in ("word", "prose")
