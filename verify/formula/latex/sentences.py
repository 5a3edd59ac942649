"""Comparisons, lists, quantifiers and properties in words: a whole claim or condition."""

from dataclasses import replace
from functools import lru_cache

from verify.formula.latex import spellings as sp
from verify.formula.latex.binding import bound_names, run_of
from verify.formula.latex.cursor import CLOSERS, Parsed
from verify.formula.latex.expressions import Expressions
from verify.formula.latex.forms import Form, Misreading, spanning
from verify.formula.latex.tokens import Token, tokens

TRUTHS = ("relation", "all", "any", "not", "implies", "property", "signature")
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
        return _Sentences(source, found, factors).everything()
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
            joined[-1] = replace(token, text=r"\|", span=(joined[-1].span[0], token.span[1]))
        else:
            joined.append(token)
    return joined


def is_truth(form: Form) -> bool:
    return form.kind in TRUTHS or (form.kind == "binder" and form.text in ("forall", "exists"))


def _conjunction(forms: list[Form]) -> Form:
    return forms[0] if len(forms) == 1 else spanning("all", forms)


class _Sentences(Expressions):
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
        if (
            self.token.text == ":"
            and form.kind == "name"
            and any(t.text == r"\to" for t in self.tokens[self.index :])
        ):
            self.take()
            domain = self.sum()
            if not self.accept(r"\to"):
                self.unexpected(r"\to")
            return spanning("signature", [spanning("group", [form]), domain, self.sum()])
        if self.accept("is", "are"):
            return Form(
                "property", "", (spanning("group", [form]), *self.properties()), span=self.since(start)
            )
        return form

    def chain(self) -> Form:
        sides, signs = [self.sum()], []
        while self.token.text in sp.RELATIONS or (self.token.text == r"\to" and self.around[-1:] == ["{"]):
            signs.append(self.take().text)
            sides.append(self.sum())
        if self.token.text in sp.INFORMAL and self.around[-1:] != ["{"]:
            self.fail(f"{self.quoted(self.token.span)} is not a relation that can be checked")
        return spanning("relation", sides, signs) if signs else sides[0]

    def properties(self) -> list[Form]:
        """What follows `is`, each as a `said` form with its parameter."""
        said: list[Form] = []
        while True:
            start, parameter = self.token.span[0], []
            if self.token.kind != "prose":
                parameter = [self.factor()]
                if not self.accept("-"):
                    self.fail(r"expected a property, as in f \text{ is } L\text{-smooth}", parameter[0].span)
            word = self.take().text
            if word == "strongly" and (self.accept("-") or True) and self.accept("convex"):
                said.append(Form("said", "strongly_convex", tuple(parameter), span=self.since(start)))
            elif word == "in" and said:
                said.append(Form("said", "member", (self.sum(),), span=self.since(start)))
            elif word in sp.PROPERTIES:
                said.append(Form("said", sp.PROPERTIES[word], tuple(parameter), span=self.since(start)))
                if word == "lipschitz":
                    self.accept("continuous")
            elif word in ("vector", "vectors", "matrix", "matrices", "function", "functions", "set", "sets"):
                said.append(
                    Form("said", word.rstrip("s").replace("matrice", "matrix"), span=self.since(start))
                )
            elif word not in sp.FILLERS:
                self.fail(f"'{word}' is not a property that can be read", self.since(start))
            elif word in ("a", "an") or (word == "and" and self.continues(0)):
                continue
            elif word == "and":
                self.index -= 1
                return said
            if self.token.text == "," and self.continues(1):
                self.take()
            elif not (self.token.text == "in" or self.continues(0)):
                return said

    def continues(self, ahead: int) -> bool:
        """Whether another property comes next, and not a condition of its own."""
        first = self.peek(ahead)
        if first.kind == "prose":
            return first.text not in sp.KEYWORDS - {"and"}
        for token, after in zip(
            self.tokens[self.index + ahead :], self.tokens[self.index + ahead + 1 :], strict=False
        ):
            if token.text == "-" and after.kind == "prose":
                return True
            if token.kind in ("prose", "end") or token.text in sp.RELATIONS or token.text == ",":
                break
        return False

    def grouped(self, items: list[Form]) -> list[Form]:
        """Lists of subjects joined to what is said of them: `a, b > 0`, `0 < a, b < 1`, `t = 1, ..., T`."""
        done: list[Form] = []
        waiting: list[Form] = []
        for item in items:
            counts = bool(done) and done[-1].signs == ("==",) and any(w.kind == "dots" for w in waiting)
            if counts and (run := run_of([done[-1].args[1], *waiting[:-1]], item)):
                numbers = Form("group", r"\{\}", (done[-1].args[1], *waiting, item), span=item.span)
                if run[0] == len(waiting):
                    done[-1], waiting = spanning("relation", [done[-1].args[0], numbers], [r"\in"]), []
                    continue
            if not is_truth(item):
                waiting.append(item)
                continue
            before = done[-1] if done else item
            if done and before.kind == item.kind == "relation" and self.is_split(before, item):
                middle = spanning("group", [before.args[-1], *waiting, item.args[0]])
                done[-1] = spanning(
                    "relation", [*before.args[:-1], middle, *item.args[1:]], [*before.signs, *item.signs]
                )
            elif (
                waiting
                and item.kind in ("relation", "property", "signature")
                and all(w.kind != "number" for w in waiting)
            ):
                first = item.args[:1] if item.kind == "relation" else item.args[0].args
                subjects = spanning("group", [*waiting, *first])
                done.append(
                    replace(item, args=(subjects, *item.args[1:]), span=(subjects.span[0], item.span[1]))
                )
            else:
                done += [*waiting, item]
            waiting = []
        if (
            done
            and waiting
            and done[-1].kind == "relation"
            and not done[-1].args[0].free
            and len(done[-1].args) == 2
        ):
            last = done.pop()
            return [
                *done,
                spanning(
                    "relation", [last.args[0], spanning("group", [last.args[1], *waiting])], list(last.signs)
                ),
            ]
        return done + waiting

    def is_split(self, before: Form, after: Form) -> bool:
        """Whether two comparisons are the halves of `0 < a, b < 1`."""
        inner, ways = (before.args[-1], after.args[0]), {sign[0] for sign in (*before.signs, *after.signs)}
        if any(side.kind != "name" for side in inner) or inner[0] == inner[1] or ways not in ({"<"}, {">"}):
            return False
        if self.source[before.span[1] : after.span[0]].lstrip()[:1] != ",":
            return False
        plain = not before.args[0].free and not after.args[-1].free
        if not plain and self.around[-1:] != ["{"]:
            self.doubt(after.span, "one range for several variables", r"two conditions, with \text{ and }")
        return plain or (self.around[-1:] == ["{"] and not before.args[0].free)
