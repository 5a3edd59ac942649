"""A paper's sums, suprema and integrals over what is not understood.

Whatever a sum runs over, it has a first term, a second and so on. So it is read as a sum over k = 1, ..., N,
in which each of its variables is the k-th member of an unknown family. A supremum runs over an unknown
function of a real number instead, and an integral is a sum with unknown weights that are not negative.
"""

from collections.abc import Callable
from dataclasses import replace

from verify.formula.latex.forms import UNPARSED, Form, Misreading
from verify.formula.latex.names import POINT_MARK
from verify.formula.latex.ranges import Ranges
from verify.formula.latex.symbols import Slot, Typed, is_capital, letter_of
from verify.formula.operations import REALS, whole_space
from verify.formula.tree import (
    INTEGER,
    NUMBER,
    binder,
    call,
    fresh,
    number,
    substituted,
    times,
    variable,
)

_COUNTED, _EXTREMES = ("sum", "prod"), ("max", "min", "sup", "inf")
_FUNCTIONS = frozenset([*"abcfghruvwxyzBMWXYZ", r"\alpha", r"\phi", r"\varphi", r"\psi"])  # and no measures
_PATHS = (r"\gamma", r"\Gamma", "C", "z")  # along which dz has a sign


class Measures(Ranges):
    def bind(self, form: Form, body: Callable[[], Typed]) -> Typed:
        scope = dict(self.scope)
        try:
            if self.lenient and form.text in _EXTREMES and any(map(_has_tuple, form.args[0].args)):
                self.fail("a tuple is not read", form.args[0])
            return super().bind(form, body)
        except Misreading as error:
            self.scope = scope
            is_value = self.lenient and error.kind == "other" and form.text in (*_COUNTED, *_EXTREMES)
            if not is_value or not (names := self.running(form)):
                raise
            self.doubts.append(error)
        limits = form.args[0]
        return self.enumerated(
            form, Form("binder", "", (replace(limits, signs=names),), span=limits.span), body
        )

    def running(self, form: Form) -> tuple[str, ...]:
        """The variables of an operator. To take a letter for one is safe: its family may be constant."""
        limits, body = form.args
        if not limits.args:
            loose = body.free - self.scope.keys() - _outside_operators(self.form)
            indices = {
                name for name in _indices(body) & loose if self.counts(Form("name", name)) and name.islower()
            }
            return tuple(indices) if len(indices) == 1 else ()
        written = _subjects(limits)
        used = {part.text for part in body.walk() if part.kind == "name"}
        if any((name.args or name.signs == UNPARSED) and name.text in used for name in written):
            return ()
        names = [name.text for name in written if name.is_letter and name.text not in self.scope]
        names = [name for name in dict.fromkeys([*limits.signs, *names]) if name in body.free]
        is_rebound = any(letter_of(other) in names and other not in names for other in body.free)
        return () if is_rebound else tuple(names)

    def integral(self, form: Form) -> Typed:
        """`form` holds the integral, and what follows its d."""
        integral, differential, *rest = form.args
        limits, body = integral.args
        letter = differential.args[-1] if differential.kind == "applied" else differential
        is_plain = letter.is_letter and letter.text in body.free and len(differential.args) in (0, 2)
        if rest or not is_plain or is_capital(letter.text) or "^" in self.quoted(limits).partition("_")[0]:
            self.fail(form.text, form)
        if len(limits.args) > 1 or letter.text in _outside_operators(self.form) | self.scope.keys():
            self.fail(form.text, form)
        is_signed = differential is not letter and letter_of(differential.args[0].text) in _FUNCTIONS
        if is_signed or any(letter_of(name) in _PATHS for name in limits.free):
            self.fail(form.text, form)
        self.doubts.append(Misreading(form.text, form.span, "other", self.source))
        where = Form("limits", "", (*limits.args, differential), (letter.text,), limits.span)
        return self.enumerated(
            integral,
            Form("binder", "", (where,), span=limits.span),
            lambda: self.arithmetic(self.value(body), body),
            rf"\,d{self.spelled(differential)}",
        )

    def enumerated(self, form: Form, where: Form, body: Callable[[], Typed], measure: str = "") -> Typed:
        """`where` is what is written below the operator, as a form that binds the variables."""
        outer, names = dict(self.scope), where.args[0].signs
        where = self.with_words_hiding(where)
        slots = {name: Slot(name, 0, f"enumerated in {self.source} at {where.span}") for name in names}
        for name, slot in slots.items():
            if name in _indices(form.args[1]) and form.text in _COUNTED and not self.symbols.kind(slot):
                self.symbols.learn(slot, INTEGER)  # nothing has used it yet, so the reading goes on
            self.scope[name] = slot, whole_space(self.symbols.type(slot))
        typed = body()
        self.scope = outer
        taken = {
            *outer,
            *[name.text for name in self.survey.names],
            *[part.text for part in typed.node.walk()],
        }
        k = variable(fresh("k", taken), NUMBER if form.text in _EXTREMES else INTEGER)
        points = {
            name: self.stand_in(where, name + POINT_MARK, measure, k, self.symbols.type(slot)).node
            for name, slot in slots.items()
        }
        term = substituted(typed.node, points)
        if form.text in _EXTREMES:
            return replace(typed, node=binder(form.text, k, REALS, term))
        if measure:
            term = times(call("abs", self.stand_in(where, "", measure, k, NUMBER).node), term)
        count = self.stand_in(where, r"\#", measure, type_=INTEGER).node
        over = call("range", number(1), call("abs", count))
        return replace(typed, node=binder("prod" if form.text == "prod" else "sum", k, over, term))


def _has_tuple(item: Form) -> bool:
    return item.signs == (r"\in",) and item.args[0].text == "()" and len(item.args[0].args) > 1


def _indices(form: Form) -> set[str]:
    names = (part for part in form.walk() if part.kind == "name")
    return {letter for name in names for index in name.args for letter in index.free}


def _subjects(form: Form) -> list[Form]:
    """The names in limits, but for those of an upper end or of a set that is run over."""
    if form.kind in ("name", "above"):
        return [form] * (form.kind == "name")
    parts = (
        form.args[:-1] if form.kind == "relation" and form.signs[-1] in (r"\in", r"\subseteq") else form.args
    )
    return [name for part in parts for name in _subjects(part)]


def _outside_operators(form: Form) -> set[str]:
    if form.kind == "binder" or (form.kind == "unknown" and form.args and form.args[0].kind == "binder"):
        return set()
    return {form.text} if form.is_letter else set().union(*map(_outside_operators, form.args))
