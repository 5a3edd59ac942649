"""From a form to a number, a vector or a matrix, with operators over a range and expectations."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

from verify.formula.latex.applications import Applications
from verify.formula.latex.forms import Form, Misreading, is_truth
from verify.formula.latex.products import rank
from verify.formula.latex.symbols import Slot, Typed, is_capital, letter_of
from verify.formula.operations import is_random, type_of
from verify.formula.tree import INFINITY, NUMBER, Node, call, minus, times

_WHOLES = ("binder", "entry", "call", "applied", "norm", "mean")  # a clash of types inside one stays there
_ROUNDED = {r"\lfloor\rfloor": "floor", r"\lceil\rceil": "ceil"}


class Values(Applications):
    @abstractmethod
    def bind(self, form: Form, body: Callable[[], Typed]) -> Typed: ...

    @abstractmethod
    def integral(self, form: Form) -> Typed: ...

    def value(self, form: Form) -> Typed:
        scope, by_chance = dict(self.scope), self.by_chance
        try:
            typed = self.understood(form)
        except Misreading as error:
            if not (
                self.lenient and (error.kind == "other" or (error.kind == "type" and form.kind in _WHOLES))
            ):
                raise
            self.scope, self.by_chance = scope, by_chance
            self.doubts.append(error)
            typed = self.stand_in(self.with_words_hiding(form) if form.text == "indicator" else form)
        node = typed.node
        if node.span:
            return typed
        return Typed(
            Node(node.kind, node.text, node.args, node.signs, node.declared, form.span), typed.open, typed.row
        )

    def understood(self, form: Form) -> Typed:
        match form.kind:
            case "number":
                return Typed(Node("number", form.text))
            case "infinity":
                return Typed(INFINITY)
            case "name" if self.lenient and form.text in (r"\mathrm{const}", r"\mathrm{constant}"):
                return self.unlike_any_other(form)
            case "name":
                return self.name(form)
            case "sum":
                return self.total(form)
            case "row":
                return self.row(form)
            case "power":
                return self.power(form)
            case "norm":
                return self.norm(form)
            case "call":
                return self.known_function(form)
            case "applied":
                return self.application(form)
            case "mean":
                return self.mean(form)
            case "binder" if not is_truth(form):
                return self.bind(form, lambda: self.body(form))
            case "unknown" if self.lenient and len(form.args) > 1 and form.args[0].text == "integral":
                return self.integral(form)
            case "unknown" if self.lenient and (applied := self.partial_derivative(form)):
                return self.application(applied)
            case "entry" if form.args[0].text == r"\langle\rangle":
                is_plain = self.lenient and form.args[1] == self.survey.hilbert_space
                if not is_plain and form.args[1].text not in ("2", "F", r"\mathrm{F}"):
                    self.fail(r"this inner product is not read: write x^\top A y", form)
                return self.inner(form.args[0])
            case "entry":
                whole = (
                    self.shaped(self.value(form.args[0]), len(form.args) - 1, form.args[0])
                    if len(form.args) < 4 and all(map(self.counts, form.args[1:]))
                    else self.fail("this subscript is not read", form)
                )
                return Typed(self.entry_of(whole, [self.whole(index) for index in form.args[1:]]))
            case "group" if form.text == r"\langle\rangle":
                return self.inner(form)
            case "group" if len(form.args) == 1 and form.text in _ROUNDED:
                return Typed(call(_ROUNDED[form.text], self.number(form.args[0])))
            case "group" if len(form.args) == 1 and form.text:
                if form.text not in ("()", "{}") and form.args[0].is_letter:
                    self.fail(r"write \lfloor \rfloor for the floor, or leave these brackets out", form)
                return self.value(form.args[0])
        self.fail(
            form.text if form.kind == "unknown" else f"{self.quoted(form)} is not read as a value", form
        )

    def body(self, binder: Form) -> Typed:
        form = binder.args[1]
        typed = self.arithmetic(self.value(form), form)
        if rank(typed) and binder.text in ("integral", "prod"):
            self.fail(f"this {binder.text.replace('prod', 'product')} is read of numbers only", binder)
        return typed if binder.text == "sum" else Typed(self.demand(typed, NUMBER, form))

    def mean(self, form: Form) -> Typed:
        body, *below = form.args
        if below and not self.lenient:
            self.fail("leave this subscript out, and say in the conditions what is random", below[0])
        items = list(body.args) if body.kind == "group" else [body]
        given: list[Form] = []
        if len(items) == 1 and items[0].kind in ("given", "such"):
            items, given = ([*side.args] if side.kind == "all" else [side] for side in items[0].args)
        self.by_chance += 1
        typed = self.averaged(form, items)
        self.make_given_random(given)
        known = [
            self.truth(g)
            if is_truth(g) or self.symbols.kind(Slot(g.text, len(g.args))) == "truth"
            else self.arithmetic(self.value(g), g).node
            for g in given
        ]
        events = [node for node in known if type_of(node).kind == "truth"]
        if events and len(events) < len(known):
            self.fail("give either events or random variables after the bar", form)
        known = [Node("all", args=tuple(events))] if len(events) > 1 else known
        if below:  # the mean over a part of the chance is the mean given the rest
            known.append(self.stand_in(below[0], r"\text{all but }").node)
        self.by_chance -= 1
        node = replace(typed.node, args=typed.node.args + tuple(known))
        if form.text == "covariance" and known:
            self.fail("a conditional covariance is not read", form)
        if not any(part.declared.random for part in node.walk()):
            self.fail(r"nothing here is random: add a condition such as X \text{ is a random variable}", form)
        for part in node.walk():
            name = part.text.rstrip("_@")
            if (
                part.kind in ("variable", "indexed")
                and letter_of(name) in "XYZ"
                and is_capital(name)
                and part.declared.kind != "set"
                and not is_random(part)
                and name not in self.survey.declared
            ):
                self.doubt(rf"say whether {name} is a random variable, or is in \mathbb{{R}}", form)
        return replace(typed, node=node)

    def make_given_random(self, given: list[Form]) -> None:
        """To be given a symbol, such as a history, tells nothing unless it is random."""
        for form in given:
            if form.kind == "name" and form.text not in self.scope and form.text not in self.survey.declared:
                slot = self.located(*self.indices(form))[0]
                if slot not in self.symbols.random:
                    self.symbols.random.add(slot)
                    raise self.symbols.again()
                if (
                    form.args
                    and letter_of(form.text) in "FGH"
                    and form.text.startswith("\\")
                    and not self.lenient
                ):
                    self.doubt("a filtration is not read: name the random variables that are given", form)

    def averaged(self, form: Form, items: list[Form]) -> Typed:
        if form.text == "probability":
            return Typed(call(form.text, self.truth(Form("group", "()", tuple(items), span=form.span))))
        if len(items) != 1 + (form.text == "covariance"):
            self.fail(f"this {form.text} has {len(items)} arguments", form)
        if any(part.text == form.text == "covariance" for item in items for part in item.walk()):
            self.fail("one covariance inside another is not read", form)
        if form.text == "expectation":
            typed = self.arithmetic(self.value(items[0]), items[0])
            return replace(typed, node=call(form.text, typed.node))
        nodes = [self.value(item) for item in items]
        if any(map(rank, nodes)):
            self.fail(f"the {form.text} of vectors is not read", form)
        numbers = [self.demand(typed, NUMBER, item) for typed, item in zip(nodes, items, strict=True)]
        if form.text == "variance":
            return Typed(call(form.text, *numbers))
        return Typed(call("expectation", times(*[minus(x, call("expectation", x)) for x in numbers])))
