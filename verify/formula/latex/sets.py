"""From a form to a set."""

from dataclasses import replace

from verify.formula.latex.binding import bound_names, run_of
from verify.formula.latex.forms import Form, Misreading
from verify.formula.latex.symbols import Typed, letter_of
from verify.formula.latex.values import Values
from verify.formula.operations import INTEGERS, REALS, type_of
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    Node,
    call,
    negated,
    number,
)

_SETS = {r"\mathbb{R}": REALS, r"\mathbb{Z}": INTEGERS, r"\mathbb{N}": call("range", number(1), INFINITY)}
for _marks, _sign in ((r"_+ ^+ _{\ge0}", "<="), ("_{++} _{>0}", "<")):
    _SETS |= {
        rf"\mathbb{{R}}{mark}": Node("interval", args=(number(0), INFINITY), signs=(_sign, "<"))
        for mark in _marks.split()
    }
_SETS |= {
    rf"\mathbb{{{c}}}{mark}": _SETS[r"\mathbb{N}"]
    for c in "NZ"
    for mark in ("_+", "^+", "_{>0}", r"_{\ge1}", "^*")
}
_SETS |= dict.fromkeys((r"\mathbb{N}_0", r"\mathbb{Z}_{\ge0}"), call("range", number(0), INFINITY))


class Sets(Values):
    def collection(self, form: Form) -> Node:
        scope = dict(self.scope)
        try:
            if self.lenient and self.scope and form.is_letter and self.with_words_hiding(form) != form:
                form = self.with_words_hiding(Form("group", "", (form,), span=form.span))
            return self.known_set(form)
        except Misreading as error:
            if not self.lenient or error.kind != "other":
                raise
            self.scope = scope
            return self.unknown_set(form, error)

    def known_set(self, form: Form) -> Node:
        base = form.args[0] if form.kind == "power" else form
        if base.text == r"\Delta" and len(base.args) + (base is not form) == 1:
            size = base.args[0] if base.args else form.args[1]
            if (
                size.kind == "sum"
                and base is not form
                and size.signs == ("+", "-")
                and size.args[1].text == "1"
            ):
                size = size.args[0]
            elif size.signs == ("+", "-") and size.args[1].text == "1":
                self.doubt(r"write \Delta_d for the probability vectors with d entries", form)
            return call("simplex", self.dimension(size))
        if form.kind == "power":
            above = form.args[1]
            sizes = above.args if above.kind == "row" and r"\times" in self.spelled(above) else (above,)
            if (
                base.kind == "name"
                and not base.text.startswith(r"\mathbb")
                and base.text not in self.survey.declared
            ):
                self.doubt(rf"say what {self.quoted(base)} is, or write a ball or a sphere with a norm", form)
            entries = self.known_set(base)
            if len(sizes) > 2 or type_of(entries).parts[0].kind != "number":
                self.fail("this set is not read", form)
            return call("cube", entries, *map(self.dimension, sizes))
        if form.kind == "name" and form.text.startswith(r"\mathbb"):
            marks = "".join(f"_{arg.text}" for arg in form.args)
            return _SETS.get(form.text.replace(" ", "") + marks) or self.fail("this set is not read", form)
        if form.kind == "name" and form.text not in self.scope:
            customary = form.text == r"\Delta" or (form.args and letter_of(form.text) in "BP")
            if customary and form.text not in self.survey.declared:
                self.doubt(rf"say what {self.quoted(form)} is: write \Delta_d, or a bound on a norm", form)
            return self.set_symbol(form)
        if form.kind == "binder" and form.text in ("argmin", "argmax"):
            return self.understood(form).node
        if form.kind == "group" and form.text == r"\{\}" and form.args:
            return self.listed(form)
        if form.kind == "group" and len(form.args) == 1 and form.text in ("[]", "()", "{}"):
            return (
                call("range", number(1), self.whole(form.args[0]))
                if form.text == "[]"
                else self.collection(form.args[0])
            )
        if form.kind == "group" and len(form.args) == 2 and form.text in ("[]", "()", "(]", "[)"):
            ends = tuple(map(self.number, form.args))
            signs = tuple(
                "<" if c in "()" or INFINITY in (end, *end.args) else "<="
                for c, end in zip(form.text, ends, strict=True)
            )
            return Node("interval", args=ends, signs=signs)
        self.fail(f"{self.quoted(form)} is not read as a set", form)

    def dimension(self, form: Form) -> Node:
        if self.lenient and form.is_letter and form.text in self.survey.sets - self.scope.keys():
            return replace(self.stand_in(form, r"\#", type_=INTEGER).node, span=None)
        if form.free & self.scope.keys() or any(
            part.kind == "name" and part.args and part.args[0].free for part in form.walk()
        ):
            self.fail("a dimension that varies is not read", form)
        return replace(self.whole(form), span=None)

    def listed(self, form: Form) -> Node:
        items = list(form.args)
        if items[0].kind == "such":
            first, body = items[0].args
            limits = Form("limits", "", (first,), bound_names([first]), first.span)
            if len(limits.signs) != 1 or not (first.is_letter or first.signs == (r"\in",)):
                self.fail("this set is not read", form)
            return self.bind(
                Form("binder", "such", (limits, body), span=form.span), lambda: Typed(self.truth(body))
            ).node
        if len(items) > 2 and items[-2].kind == "dots":
            run = run_of(items[:-2], items[-1])
            counted = run is not None and run[0] == len(items) - 2 and run[2].is_letter
            if not counted and len(items) > 3:
                self.fail("these dots are not read", items[-2])
            return call("range", self.whole(items[0]), self.whole(items[-1]))
        if len(items) == 1 and items[0].signs == (r"\pm",):
            value = self.number(items[0].args[0])
            return call("listed", negated(value), value)
        return call("listed", *self.alike(tuple(items))[0])

    def element(self, typed: Typed, over: Node, form: Form) -> Node:
        """The node as a possible member of the set. A set without a type learns it from the node."""
        if over.kind in ("variable", "indexed"):
            return self.agree(self.slots[over.text], typed, form)
        if over.kind == "binder":
            return self.agree(self.bound_slots[over.args[0].text], typed, form)
        return self.demand(typed, type_of(over).parts[0], form)
