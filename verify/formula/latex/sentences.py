"""Comparisons, quantifiers and connectives: a whole claim or condition."""

from functools import lru_cache

from verify.formula.latex import spellings as sp
from verify.formula.latex.binding import bound_names, monotone
from verify.formula.latex.cursor import CLOSERS, Parsed
from verify.formula.latex.forms import Form, Misreading, Token, spanning
from verify.formula.latex.lists import Lists
from verify.formula.latex.tokens import tokens

_EVERY = ("all", "every", "each", "any")


@lru_cache(maxsize=50_000)
def parse(source: str, factors: frozenset[str] = frozenset()) -> Parsed:
    """`factors` are the names that multiply a bracket after them. Raises Misreading."""
    try:
        found = tokens(source)
        if (joined := _double_bars_as_norms(found)) != found:
            try:
                return _Sentences(source, joined, factors).everything()
            except Misreading:
                pass
        try:
            return _Sentences(source, found, factors).everything()
        except Misreading as error:
            if not error.problem.startswith("this | is not closed"):
                raise
        unsided = [token._replace(side="") if token.text == "|" else token for token in found]
        return _Sentences(source, unsided, factors).everything()  # \lvert is often typed for "given"
    except Misreading as error:
        raise error.within(source) from None
    except RecursionError:
        raise Misreading("the formula is nested too deeply", (0, 0), source=source) from None


def _double_bars_as_norms(found: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in found:
        if (
            joined
            and joined[-1].text == token.text == "|"
            and joined[-1].side + token.side in ("", "ll", "rr")
        ):
            joined[-1] = token._replace(text=r"\|", span=(joined[-1].span[0], token.span[1]))
        else:
            joined.append(token)
    return joined


def _conjunction(forms: list[Form]) -> Form:
    return forms[0] if len(forms) == 1 else spanning("all", forms)


class _Sentences(Lists):
    def everything(self) -> Parsed:
        items = self.items()
        if self.token.kind != "end":
            self.unexpected("an operator")
        form = _conjunction(items)
        for part in form.walk():
            if part.signs == ("runs on",) and (names := form.free & set(part.args[0].signs)):
                self.doubt(
                    part.span, f"one operator over all that has {min(names)}", "a shorter one, in brackets"
                )
        return Parsed(form, tuple(doubt.within(self.source) for doubt in self.doubts))

    def items(self) -> list[Form]:
        items = self.implication()
        token = self.token
        if self.around and (token.text in ("|", r"\|", ":", r"\over", r"\choose")):
            self.take()
            with self.inside("^"):
                left, right = _conjunction(items), _conjunction(self.items())
            if token.text in (r"\over", r"\choose"):
                over = token.text == r"\over"
                return [
                    spanning("row", [left, right], ["*", "/"], "frac")
                    if over
                    else spanning("call", [left, right], text="binomial")
                ]
            is_set = token.text == ":" or self.around[-1] in (r"\{", "{")
            return [spanning("such" if is_set else "given", [left, right], text=token.text)]
        return items

    def implication(self) -> list[Form]:
        worded = self.accept("if")
        items = self.conditions()
        if joint := self.accept("then") if worded else self.accept(r"\implies", r"\iff", "if"):
            with self.inside("^"):
                sides = [_conjunction(items), _conjunction(self.implication())]
            forward, back = (
                Form("implies", args=tuple(pair), span=self.since(items[0].span[0]))
                for pair in (sides, sides[::-1])
            )
            return {r"\iff": [forward, back], "if": [back]}.get(joint, [forward])
        if worded:
            self.unexpected("then")
        return items

    def quantifier(self) -> str:
        if self.accept("for"):
            self.accept(*_EVERY)
            return "forall"
        return self.accept(r"\forall", r"\exists")[1:]

    def separator(self) -> bool:
        start = self.index
        while self.token.kind == "gap" or self.token.text in (",", ";", "and", "where", "with", r"\land"):
            self.take()
        return self.index > start

    def conditions(self) -> list[Form]:
        """A list. A quantifier covers all that follows it, or, if nothing does, all that came before."""
        items: list[Form] = []
        while True:
            start = self.token.span[0]
            if name := self.quantifier():
                limits = self.limits(start)
                rest = self.accept(":", ".") or self.separator()
                with self.inside("^"):
                    if items and (not rest or self.token.text in (r"\forall", "for")):
                        items = [
                            Form(
                                "binder",
                                name,
                                (limits, _conjunction(items)),
                                span=self.since(items[0].span[0]),
                            )
                        ]
                        if rest:
                            continue
                        return items
                    body = _conjunction(self.implication())
                return [*self.grouped(items), Form("binder", name, (limits, body), span=self.since(start))]
            items.append(self.alternatives())
            self.accept("almost")
            self.accept("surely")
            if self.token.text in (r"\forall", "for"):
                items = self.grouped(items)
            elif not self.separator() or self.token.text == "then":
                return self.grouped(items)
            elif self.token.text in (r"\forall", "for"):
                items = self.grouped(items)

    def limits(self, start: int) -> Form:
        """What a quantifier binds. Before a colon it may be a long list, and otherwise one range."""
        depth, colon = 0, False
        for token in self.tokens[self.index :]:
            depth += (token.text in sp.BRACKETS) - (token.text in CLOSERS)
            if depth < 0 or (colon := depth == 0 and token.text == ":"):
                break
        items = [self.chain()]
        while self.token.text in (",", "and", "with") and self.peek().text not in (
            r"\forall",
            r"\exists",
            "for",
        ):
            counting = r"\dots" in (self.peek().text, self.peek(3).text) or items[-1].kind == "dots"
            alone = self.peek(2).text in (",", r"\in", *sp.ORDERS) or self.peek(2).kind == "end"
            if not (
                colon
                or counting
                or (items[-1].is_letter and alone and self.peek(2).text in (",", r"\in", ""))
            ):
                break
            self.take()
            items.append(self.chain())
        items = self.grouped(items)
        return Form("limits", "", tuple(items), bound_names(items), self.since(start))

    def alternatives(self) -> Form:
        options = [self.clause()]
        while self.accept("or", r"\lor"):
            options.append(self.clause())
        if len(options) > 1 and self.token.text in (",", "and", r"\land"):
            self.doubt(self.token.span, "(A or B) and C", "A or (B and C)")
        return options[0] if len(options) == 1 else spanning("any", options)

    def clause(self) -> Form:
        start = self.token.span[0]
        if self.accept("not", r"\neg"):
            with self.inside("^"):
                return Form("not", args=(self.clause(),), span=self.since(start))
        form = self.chain()
        if self.token.text == ":" and form.kind == "applied" and not self.around and form.args[-1].is_letter:
            form = form.args[0]  # as in f(x): A \to B
        if (
            self.token.text == ":"
            and form.kind == "name"
            and any(t.text == r"\to" for t in self.tokens[self.index :])
        ):
            self.take()
            domain = self.sum()
            if not self.accept(r"\to"):
                self.unexpected(r"\to")
            form = spanning("signature", [spanning("group", [form]), domain, self.sum()])
        if not (
            self.accept("is", "are") or (self.token.kind == "prose" and self.token.text in sp.PROPERTIES)
        ):
            return form
        declares = form.kind == "signature" or (form.kind == "relation" and form.args[0].kind == "name")
        subject = form.args[0] if declares else form
        group = subject if form.kind == "signature" else spanning("group", [subject])
        words = self.properties()
        if words and words[-1].text == "independent" and len(group.args) == 1 and self.accept("of"):
            other = Form("property", "", (spanning("group", [subject, self.sum()]), words.pop()))
            rest = [Form("property", "", (group, *words))] * bool(words)
            return Form("all", args=(*[form] * declares, *rest, other), span=self.since(start))
        said = Form("property", "", (group, *words), span=self.since(start))
        return Form("all", "", (form, said), ("one subject",), said.span) if declares else said

    def chain(self) -> Form:
        sides, signs = [self.sum()], []
        while self.token.text in sp.RELATIONS or (self.token.text == r"\to" and self.around[-1:] == ["{"]):
            signs.append(self.take().text)
            sides.append(self.sum())
        if self.token.text in sp.INFORMAL and self.around[-1:] != ["{"]:
            self.fail(f"{self.quoted(self.token.span)} is not a relation that can be checked")
        return monotone(sides, signs) if signs else sides[0]
