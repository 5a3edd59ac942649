"""Comparisons, and the logic that joins them."""

from dataclasses import replace

from verify.formula.latex.forms import Form, Misreading, is_truth, spanning
from verify.formula.latex.properties import Properties, together
from verify.formula.latex.survey import subjects
from verify.formula.latex.symbols import Slot, Typed
from verify.formula.operations import array, type_of
from verify.formula.tree import (
    LOEWNER,
    NUMBER,
    TRUE,
    Node,
    number,
    relation,
)

_OF_EVENTS = {r"\bigcup": "exists", r"\cup": "exists", r"\bigcap": "forall", r"\cap": "forall"}


class Truths(Properties):
    def condition(self, form: Form) -> Node:
        if form.kind == "all":
            return together([self.conjunct(arg) for arg in form.args])
        if (
            form.kind == "binder"
            and form.text == "forall"
            and self.lenient
            and _binds_no_letter(form.args[0])
        ):
            return self.condition(form.args[1])
        if form.kind == "binder" and form.text == "forall":
            return self.bind(form, lambda: Typed(self.condition(form.args[1]))).node
        return self.truth(form, declaring=True)

    def conjunct(self, form: Form) -> Node:
        """Of a paper's premise, the parts that can be read still hold, unless another may limit an index."""
        scope = dict(self.scope)
        try:
            return self.condition(form)
        except Misreading as error:
            is_guard = any(self.survey.is_index(Form("name", name)) for name in form.free)
            if not self.lenient or is_guard or not is_truth(form):
                raise
            self.scope, self.by_chance, self.lost = scope, 0, error
            return TRUE

    def truth(self, form: Form, declaring: bool = False) -> Node:
        outer, self.declaring = self.declaring, declaring
        scope, by_chance = dict(self.scope), self.by_chance
        try:
            node = self.said(form)
        except Misreading as error:
            if not (self.lenient and by_chance and error.kind == "other"):
                raise
            self.scope, self.by_chance = scope, by_chance
            self.doubts.append(error)
            event = self.with_words_hiding(Form("group", "", (form,), span=form.span))
            node = relation(self.stand_in(event, r"\text{whether }", type_=NUMBER).node, ">", number(0))
        finally:
            self.declaring = outer
        return replace(node, span=form.span)

    def said(self, form: Form) -> Node:
        match form.kind:
            case "all" if len(form.args) == 1:
                return self.truth(form.args[0])
            case "all" | "any" | "not" | "implies":
                return Node(form.kind, args=tuple(map(self.truth, form.args)))
            case "group" if form.args and form.text in ("()", "[]", "{}", r"\{\}"):
                return together([self.truth(arg) for arg in form.args])
            case "binder" if form.text in ("forall", "exists"):
                return self.bind(form, lambda: Typed(self.truth(form.args[1]))).node
            case "relation":
                return self.chain(form)
            case "property":
                return together([self.predicate(form.args[0], said, form) for said in form.args[1:]])
            case "signature":
                return together([self.signature(name, *form.args[1:]) for name in form.args[0].args])
            case "row" if set(form.signs[1:]) in ({r"\cap"}, {r"\land"}, {r"\cup"}, {r"\lor"}):
                return Node(
                    "all" if form.signs[1] in (r"\cap", r"\land") else "any",
                    args=tuple(map(self.truth, form.args)),
                )
            case "row" if form.signs[1:] == (r"\setminus",):
                first, second = map(self.truth, form.args)
                return Node("all", args=(first, Node("not", args=(second,))))
            case "unknown" if form.args and form.args[0].text in _OF_EVENTS and self.by_chance:
                return self.said(replace(form.args[0], text=_OF_EVENTS[form.args[0].text]))
            case "power" if form.args[1].text in ("c", r"\complement"):
                return Node("not", args=(self.truth(form.args[0]),))
            case "name" if self.by_chance or self.symbols.kind(Slot(form.text, len(form.args))) == "truth":
                if self.lenient and self.scope and not form.args and self.with_words_hiding(form) != form:
                    self.fail("this event may depend on the variables around it", form)
                primed = form.text.endswith("'") and form.text not in self.survey.declared
                if primed or form.text.startswith((r"\bar", r"\neg")) or form.text.endswith(r"^{\mathrm{c}}"):
                    self.doubt("write A^c for the complement of an event", form)
                return self.event(form)
        self.fail(rf"{self.quoted(form)[:80]} needs a comparison, such as \le, > or =", form)

    def chain(self, form: Form) -> Node:
        if form.signs == (r"\simiid",):
            said = Form(
                "property", "", (spanning("group", list(subjects(form.args[0]))), Form("said", "independent"))
            )
            return together([self.chain(replace(form, signs=(r"\sim",))), self.said(said)])
        signs = [{":=": "==", "=:": "=="}.get(sign, sign) for sign in form.signs]
        plain = not any(side.kind == "group" and not side.text for side in form.args)
        if len(signs) > 1 and ("!=" in signs or {"<", ">"} <= {sign[0] for sign in signs}):
            self.doubt("a chain must run in one direction", form)
        sides = zip(form.args, signs, form.args[1:], strict=False)
        if (
            plain
            and len(signs) > 1
            and all(sign[0] != "\\" for sign in signs)
            and not any(map(_is_optimiser, form.args))
        ):
            return self.compared(form.args, signs, form)
        return together(
            [
                self.link(a, sign, b)
                for left, sign, right in sides
                for a in self.listing(left)
                for b in self.listing(right)
            ]
        )

    def link(self, left: Form, sign: str, right: Form) -> Node:
        if left.text == "each" and left.kind == "binder":
            return self.bind(
                replace(left, text="forall"), lambda: Typed(self.link(left.args[1], sign, right))
            ).node
        if sign in (r"\to", r"\simiid"):
            self.fail("this is not read in a chain" if sign != r"\to" else "a limit is not read", right)
        if sign == r"\subseteq" and any(part.text in self.survey.events for part in left.walk()):
            self.by_chance += 1
            sides = self.truth(left), self.truth(right)
            self.by_chance -= 1
            return Node("implies", args=sides)
        if sign == r"\sim":
            return self.law(left, right)
        if sign == r"\notin":
            self.declaring = False
            return Node("not", args=(self.member(left, right),))
        if sign == "==" and _is_optimiser(left):
            if _is_optimiser(right):
                return self.subset(left, sign, right)
            left, right = right, left
        if sign == r"\in" or (sign == "==" and _is_optimiser(right)):
            return self.member(left, right)
        if sign == r"\subseteq" or (sign == "==" and left.kind == "name" and left.text in self.survey.sets):
            return self.subset(left, sign, right)
        return self.compared((left, right), [sign], spanning("relation", [left, right]))

    def compared(self, sides: tuple[Form, ...], signs: list[str], form: Form) -> Node:
        for side in sides if self.declaring and form.free <= {"e", r"\pi"} else ():
            if side.is_letter and self.constant(side):
                self.doubt(
                    rf"{side.text} is the constant unless you say {side.text} \in \mathbb{{R}}",
                    side,
                )
        if set(signs) - {"==", "!=", *LOEWNER}:
            return Node("relation", args=tuple(map(self.number, sides)), signs=tuple(signs))
        nodes, model = self.alike(sides)
        self.arithmetic(model, form)
        if set(signs) & set(LOEWNER):
            matrix = self.shaped(model, 2, sides[0])
            self.demand(Typed(matrix), array(type_of(matrix).shape[:1] * 2), sides[0])
        elif self.declaring and signs == ["=="]:
            if sides[0].kind == "power" and sides[0].args[1].kind == "sum" and nodes[0].kind == "power":
                self.doubt(
                    r"if this counts steps, write x_{k+1} or x^{(k+1)}; if not, swap the sides", sides[0]
                )
            self.driven(*nodes)
        return Node("relation", args=tuple(nodes), signs=tuple(signs))


def _binds_no_letter(limits: Form) -> bool:
    """As in "for all a_1, ..., a_n". What holds for all of them holds for those at hand."""
    return (
        not limits.signs
        and all(item.kind in ("name", "dots", "group") for item in limits.args)
        and not any(map(is_truth, limits.walk()))
    )


def _is_optimiser(form: Form) -> bool:
    return form.kind == "binder" and form.text in ("argmin", "argmax")
