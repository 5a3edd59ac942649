"""Operators and their operands: named functions, means, sums over a range, and integrals."""

from abc import abstractmethod
from contextlib import nullcontext
from dataclasses import replace

from verify.formula.functions import COMMANDS
from verify.formula.latex import spellings as sp
from verify.formula.latex.atoms import Atoms
from verify.formula.latex.binding import bound_names, run_of
from verify.formula.latex.forms import OPERATOR, Form, spanning
from verify.formula.latex.survey import is_projection
from verify.formula.latex.symbols import letter_of

BIG = {f"\\{name}": name for name in ("sum", "prod", "max", "min", "sup", "inf", "argmin", "argmax")}
_CALLS = {c: name for c, name in COMMANDS.items() if c not in sp.LETTERS and c not in BIG}
_CALLS |= {r"\trace": "trace", r"\det": "det", r"\diag": "diag"}
_MEANS = {
    r"\mathbb{E}": "expectation",
    r"\mathbb{P}": "probability",
    r"\Var": "variance",
    r"\mathbb{V}": "variance",
    r"\Cov": "covariance",
}
_PLAIN_MEANS = {
    f"{font}{{{c}}}": _MEANS[rf"\mathbb{{{c}}}"] for font in (r"\mathbf", r"\mathrm") for c in "EP"
}
_INDICATORS = {r"\mathbf{1}", r"\mathbb{1}", r"\mathbb{I}", r"\mathbf{I}", r"\mathrm{1}", "1", "I"}
_OPERANDS = {"|", r"\|", *BIG, *_CALLS, *sp.ACCENTS} | sp.commands("langle frac nabla sqrt")
_OPENERS = ("(", "[", r"\{")
_UNKNOWN_BINDERS = sp.commands(
    "lim limsup liminf bigcup bigcap bigotimes bigoplus bigwedge bigvee bigsqcup oint iint cup cap otimes"
)


class Operators(Atoms):
    @abstractmethod
    def term(self, until: tuple[str, ...] = ()) -> Form: ...

    @abstractmethod
    def factor(self) -> Form: ...

    @abstractmethod
    def scripted(self, base: Form, sign: str) -> Form: ...

    def primary(self) -> Form:
        token = self.token
        with self.inside("^") if token.kind == "sign" and token.text not in sp.BRACKETS else nullcontext():
            if token.text == r"\arg" and self.peek().text in (r"\min", r"\max"):
                self.take()
                return self.binder("arg" + BIG[self.take().text], token.span[0])
            if token.text in BIG or token.text in _UNKNOWN_BINDERS:
                return self.binder(BIG.get(self.take().text, token.text), token.span[0])
            if token.text == r"\int":
                return self.integral()
            if token.text in _CALLS or token.text.startswith(r"\call "):
                return self.function(_CALLS.get(token.text) or token.text.split()[1])
            if token.text in (r"\nabla", r"\partial"):
                return self.nabla()
        if mean := _MEANS.get(token.text) or self.plain_mean():
            return self.mean(mean)
        if (
            token.text in _INDICATORS
            and (self.peek().text in (*_OPENERS, "_"))
            and (found := self.indicator())
        ):
            return found
        return self.applied(self.atom())

    def starts_factor(self) -> bool:
        token = self.token
        if token.text in ("|", r"\|"):
            return self.bar_opens()
        if token.kind == "letter":
            return not (token.text == "d" and self.around[-1:] == [r"\int"] and self.peek().kind == "letter")
        command = token.text[:1] == "\\" and self.is_operand(token)
        return command or token.kind in ("number", "word", "unknown") or token.text in sp.BRACKETS

    def plain_mean(self) -> str:
        """E[X], and P of a comparison, in ordinary letters."""
        text, following = self.token.text, self.peek().text
        operand = "E" in text and (self.peek().kind == "letter" or following in _OPERANDS)
        if text in _PLAIN_MEANS and (following in (*_OPENERS, "_") or operand):
            return _PLAIN_MEANS[text]
        if text == "E" and following == "[":
            return "expectation"
        if text == "P" and following in _OPENERS:
            depth = 0
            for token in self.tokens[self.index + 1 :]:
                depth += (token.text in sp.BRACKETS) - (token.text in sp.BRACKETS.values())
                if not depth or (
                    depth == 1 and (token.text in sp.RELATIONS or token.text in (r"\cap", r"\cup"))
                ):
                    return "probability" if depth else ""
        return ""

    def applied(self, form: Form) -> Form:
        """A name before a bracket is applied to it, unless it is known as a factor. f^2(x) is f(x)^2."""
        name = form.args[0] if form.kind == "power" else form
        squared = self.token.text == "[" and (is_projection(name) or name.text.startswith(r"\mathrm{KL"))
        if name.text in sp.CUSTOMARY and (self.token.kind == "letter" or self.token.text in sp.ACCENTS):
            with self.inside("^"):
                return Form("applied", "", (form, self.factor()), span=self.since(form.span[0]))
        if name.kind not in ("name", "nabla") or not (self.token.text == "(" or squared):
            return form
        start, doubts = self.index, len(self.doubts)
        if name.text in self.factors or (form.kind == "power" and form.args[1].kind == "transpose"):
            return form
        group = self.bracketed()
        if group.text not in ("()", "[]") or group.args == (form,):  # as in x (x)^T
            self.index, self.doubts = start, self.doubts[:doubts]
            return form
        return Form("applied", "", (form, *group.args), span=self.since(form.span[0]))

    def nabla(self) -> Form:
        token = self.take()
        scripts = self.scripts()
        inner = self.primary() if self.starts_factor() else Form("dots", span=token.span)
        head = inner.args[0] if inner.kind == "applied" else inner
        order = scripts["^"].text if "^" in scripts else "1"
        is_partial = "_" in scripts and not _is_whole_argument(scripts["_"], inner)
        if token.text != r"\nabla" or head.kind != "name" or is_partial or order not in ("1", "2"):
            parts = (inner, *scripts.values())
            signs = OPERATOR * (inner.kind in ("dots", "name", "group", "power"))  # its operand may go on
            return Form(
                "unknown", f"write {token.text} as \\nabla f(x)", parts, signs, self.since(token.span[0])
            )
        head = Form("nabla", order, (head,), span=(token.span[0], head.span[1]))
        if inner.kind != "applied":
            return self.applied(head)
        return replace(inner, args=(head, *inner.args[1:]), span=self.since(token.span[0]))

    def scripts(self) -> dict[str, Form]:
        found = {}
        while self.token.text in ("_", "^") and self.token.text not in found:
            sign = self.take().text
            found[sign] = self.subscript()
        return found

    def function(self, name: str) -> Form:
        start = self.take().span[0]
        scripts = self.scripts()
        if self.token.text in (*_OPENERS, "{"):
            group = self.bracketed()
            args = list(group.args)
            if name == "log" and self.token.text == "^" and args and args[0].kind in ("sum", "row"):
                inner = self.quoted(group.span)
                self.doubt(self.since(start), rf"(\log{inner})^k", rf"\log({inner}^k)")
                args = [self.scripted(group, self.take().text)]
        else:
            args = [self.bare_argument(start)]
        if "_" in scripts:
            args.append(scripts["_"])
        form = Form("call", name, tuple(args), span=self.since(start))
        if ("_" in scripts and name != "log") or ("^" in scripts and scripts["^"].kind == "sum"):
            return Form(
                "unknown", f"this script on {name} is not read", (form, *scripts.values()), span=form.span
            )
        return Form("power", args=(form, scripts["^"]), span=form.span) if "^" in scripts else form

    def bare_argument(self, start: int) -> Form:
        """In \\log x the argument is one factor. If more follows, it may belong to either."""
        form = self.factor()
        operator = self.token.kind == "sign" and self.token.text not in (
            *sp.BRACKETS,
            *sp.ACCENTS,
            "|",
            r"\|",
        )
        head = self.quoted((start, form.span[0]))
        if self.token.text == "/" and self.quoted(self.peek().span) == head and form.kind != "number":
            return form  # as in \det A / \det B
        if self.token.text == "/" or (self.starts_factor() and (not operator or self.token.text == r"\frac")):
            one, sign = form.kind == "number", "/" * (self.token.text == "/")
            if not (one and sign and form.text == "1"):
                inner = self.quoted(form.span)
                self.doubt(
                    self.since(start), rf"{head}({inner}){sign} \dots", rf"{head}({inner}{sign} \dots)"
                )
            if one:
                self.accept("/")
                return spanning("row", [form, self.factor()], ["*", sign or "*"])
        return form

    def mean(self, name: str) -> Form:
        start = self.take().span[0]
        scripts = self.scripts()
        if name == "expectation" and self.token.text == "(" and self.after_brackets() in ("^", "("):
            self.doubt(self.since(start), r"\mathbb{E}[(...) ...]", r"\mathbb{E}[...] ...")
            index, body = self.index, self.bracketed()
            kinds = [arg.kind for arg in body.args]
            if kinds not in (["name"], ["given"]):  # only a sum needs brackets of its own
                self.index = index
                body = self.unbracketed_mean()
                if kinds != ["sum"]:
                    mean = Form("mean", name, (body, *scripts.values()), span=self.since(start))
                    return Form(
                        "unknown", r"write \mathbb{E}[...] with square brackets", (mean,), span=mean.span
                    )
        elif self.token.text in _OPENERS:
            body = self.bracketed()
            if (
                name == "expectation"
                and self.token.text == "^"
                and [a.signs for a in body.args] == [("+", "-")]
            ):
                self.doubt(self.since(start), r"\mathbb{E}[(...)^2]", r"(\mathbb{E}[...])^2")
        elif self.starts_factor():
            body = self.unbracketed_mean()
        else:
            return Form(
                "unknown", "this operator has no argument", tuple(scripts.values()), span=self.since(start)
            )
        below = [scripts["_"]] if "_" in scripts else []
        form = Form("mean", name, (body, *below), span=self.since(start))
        return (
            Form("unknown", "this script is not read", (form, scripts["^"]), span=form.span)
            if "^" in scripts
            else form
        )

    def unbracketed_mean(self) -> Form:
        with self.inside("^"):
            return self.term(until=(*_MEANS, "/"))

    def indicator(self) -> Form | None:
        symbol, index, doubts = self.take(), self.index - 1, len(self.doubts)
        start = symbol.span[0]
        event = self.subscript() if self.accept("_") else self.bracketed()
        compares = any(part.kind == "relation" for part in (event, *event.args))
        is_size = event.is_letter and event.text.islower()  # of the vector of ones
        if is_size or not (compares or symbol.text in (r"\mathbf{1}", r"\mathbb{1}", r"\mathbb{I}")):
            self.index, self.doubts = index, self.doubts[:doubts]
            return None
        if event.is_letter and self.token.text == "(":
            event = spanning("relation", [self.bracketed(), event], [r"\in"])
        return Form("call", "indicator", (event,), span=self.since(start))

    def binder(self, name: str, start: int) -> Form:
        scripts = self.scripts()
        if not scripts and name in ("max", "min") and self.token.text in (*_OPENERS, "{"):
            items = self.bracketed().args
            run = run_of(items[:-2], items[-1]) if len(items) > 2 and items[-2].kind == "dots" else None
            if run and run[0] == len(items) - 2:
                return Form(
                    "group",
                    "()",
                    (Form("binder", name, run[1:], span=self.since(start)),),
                    span=self.since(start),
                )
            return Form("call", name, items, span=self.since(start))
        body = self.term()
        below = scripts.get("_")
        items = () if below is None else below.args if below.kind in ("group", "all") else (below,)
        above = [Form("above", args=(scripts["^"],), span=scripts["^"].span)] if "^" in scripts else []
        limits = Form("limits", "", (*items, *above), bound_names(items), (start, body.span[0]))
        rest: list[Form] = []
        if name != "sum" and body.kind == "row" and not body.text:
            body, rest = self.without_trailing_factors(name, limits, body)
        form = Form("binder", name, (limits, body), span=(start, body.span[1]))
        if name[0] == "\\":
            form = Form("unknown", f"{name} is not read", (form,), span=form.span)
        return spanning("row", [form, *rest], ["*"] * (len(rest) + 1)) if rest else form

    def without_trailing_factors(self, name: str, limits: Form, body: Form) -> tuple[Form, list[Form]]:
        """Only a sum is indifferent to whether a factor without its index is inside."""
        last = max((i for i, f in enumerate(body.args) if f.free & set(limits.signs)), default=len(body.args))
        rest = list(body.args[last + 1 :])
        if not rest:
            return body, []
        rebinds = any(part.kind == "limits" and part.signs == limits.signs for part in rest[0].walk())
        if (rest[0].kind != "binder" and not rebinds) or "/" in body.signs[last + 1 :]:
            if name == "prod" or body.signs[last + 1] == "*":
                inner, outer = (
                    self.quoted((limits.span[0], body.args[last].span[1])),
                    self.quoted(rest[0].span),
                )
                self.doubt(rest[0].span, f"({inner}) with {outer} outside", f"{outer} inside, in brackets")
            return body, []
        kept = list(body.args[: last + 1])
        return (spanning("row", kept, list(body.signs[: last + 1])) if last else kept[0]), rest

    def integral(self) -> Form:
        start = self.take().span[0]
        scripts = self.scripts()
        with self.inside(r"\int"):
            empty = self.token.text == "d" and self.peek().kind == "letter"
            body = Form("number", "1", span=self.token.span) if empty else self.sum()
        ends = tuple(scripts[sign] for sign in "_^" if sign in scripts)
        if self.accept("d"):
            letter = self.applied(self.name())
        elif found := _differential_on_top(body):
            body, letter = found
        else:
            problem = "this integral has no dx at its end"
            return Form("unknown", problem, (*ends, body), span=self.since(start))
        if ends and ends[0].signs == ("==",) and ends[0].args[0] == letter:
            ends = ends[0].args[1], *ends[1:]
        limits = Form("limits", "", ends, (letter.text,), (start, body.span[0]))
        form = Form("binder", "integral", (limits, body), span=self.since(start))
        if len(ends) == 2 and letter.is_letter and not (empty and self.starts_factor()):
            return form
        rest = [self.term()] if empty and self.starts_factor() else []
        return Form("unknown", "an integral needs both ends", (form, letter, *rest), span=self.since(start))


def _is_whole_argument(below: Form, applied: Form) -> bool:
    r"""Whether the subscript of \nabla_x f(x_t) only repeats the letter of the one argument."""
    if applied.kind != "applied" or len(applied.args) != 2 or not below.is_letter:
        return False
    head, point = applied.args
    is_hidden = any(letter_of(part.text) == below.text for part in head.walk())
    return point.kind == "name" and letter_of(point.text) == below.text and not is_hidden


def _differential_on_top(body: Form) -> tuple[Form, Form] | None:
    """A fraction such as dx / x, without the differential, and its letter."""
    top = body.args[0] if body.text == "frac" else body
    if top is body or top.kind != "row" or any(top.signs[1:]) or top.args[-2] != Form("name", "d"):
        return None
    rest = [Form("number", "1", span=top.span), *top.args[:-2]]
    top, letter = rest[-1] if len(rest) < 3 else spanning("row", rest[1:], list(top.signs[:-2])), top.args[-1]
    return (replace(body, args=(top, body.args[1])), letter) if letter.is_letter else None
