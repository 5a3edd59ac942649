"""Properties in words, such as "convex" and "independent"."""

from dataclasses import replace
from itertools import combinations

from verify.formula.latex.binding import run_of
from verify.formula.latex.declarations import Declarations
from verify.formula.latex.forms import Form, spanning
from verify.formula.latex.survey import subjects
from verify.formula.latex.symbols import Typed
from verify.formula.operations import INTEGERS, type_of
from verify.formula.tree import (
    INTEGER,
    TRUE,
    Node,
    call,
    divided,
    minus,
    number,
    relation,
)

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">="}
_OF_FUNCTIONS = ("convex", "concave", "increasing", "decreasing", "differentiable")
_WITH_CONSTANT = ("smooth", "lipschitz", "strongly_convex")


def together(nodes: list[Node]) -> Node:
    nodes = [part for node in nodes for part in (node.args if node.kind == "all" else (node,))]
    return nodes[0] if len(nodes) == 1 else Node("all", args=tuple(nodes))


class Properties(Declarations):
    def listing(self, form: Form) -> tuple[Form, ...]:
        """The members of a list. X_1, ..., X_n is one form, of the kind `each`."""
        items = subjects(form)
        if len(items) > 2 and items[-2].kind == "dots":
            run = run_of(items[:-2], items[-1])
            if run is None or run[0] != len(items) - 2:
                self.fail("these dots are not read", items[-2])
            return (Form("binder", "each", run[1:], span=form.span),)
        return items

    def predicate(self, group: Form, said: Form, sentence: Form) -> Node:
        items, word = self.listing(group), said.text
        if bool(said.args) != (word in (*_WITH_CONSTANT, "member")):
            self.fail(
                r"a constant goes with smooth, Lipschitz and strongly convex, as in L\text{-smooth}", said
            )
        if word in ("independent", "identical", "iid"):
            if any(part.text == "event" for part in sentence.args):
                nodes = [call("indicator", self.event(item)) for item in items]
            else:
                nodes = [self.random(item) for item in items]
            if any(part.text == "pairwise" for part in sentence.args):
                if word != "independent" or len(nodes) < 2 or any(node.text == "each" for node in nodes):
                    self.fail("pairwise independence is read of a list without dots only", said)
                return together([call(word, *pair) for pair in combinations(nodes, 2)])
            names = ("independent", "identical") if word == "iid" else (word,)
            return together([call(name, *nodes) for name in names])
        if word == "disjoint":
            if len(items) < 2 or not all(item.text in self.survey.events for item in items):
                self.fail("only a list of events is read as disjoint", said)
            pairs = combinations(map(self.event, items), 2)
            return together([Node("not", args=(Node("all", args=pair),)) for pair in pairs])
        if items[0].kind == "binder" and items[0].text == "each":
            inner = spanning("group", [items[0].args[1]])
            return self.bind(
                replace(items[0], text="forall"), lambda: Typed(self.predicate(inner, said, sentence))
            ).node
        others = {part.text for part in sentence.args[1:]}
        return together([self.quality(item, said, others) for item in items])

    def quality(self, form: Form, said: Form, others: set[str]) -> Node:
        word = said.text
        if word in ("closed", "finite") or (word == "convex" and form.text in self.survey.sets):
            return call(word, self.collection(form))
        if word.endswith("creasing") and len(form.args) == 1 and not self.survey.is_applied(form.text):
            following = Form("sum", "", (form.args[0], Form("number", "1")), ("+", "+"), form.span)
            sides = self.number(form), self.number(replace(form, args=(following,)))
            return relation(sides[0], "<=" if word == "increasing" else ">=", sides[1])
        if word in (*_OF_FUNCTIONS, *_WITH_CONSTANT):
            if form.text in self.survey.bare - self.survey.ends and not self.survey.is_applied(form.text):
                self.doubt(f"{self.quoted(form)} is used as a value, so it cannot be {word}", said)
            function, (place, result) = self.function(form)
            self.symbols.settle((result, place) if word.endswith("creasing") else (result,))
            if function.text in self.symbols.partial:
                self.doubt(rf"{word} on a subset is not read: state it with \forall x, y \in K", said)
            if type_of(function).parts[1].shape:
                self.fail(f"{self.quoted(form)} must have numbers as its values", form)
            return call(word, function, *map(self.number, said.args))
        if word == "invertible":
            return relation(call("det", self.square(form)), "!=", number(0))
        if word in ("symmetric", "definite", "semidefinite"):
            matrix = self.square(form)
            if word != "symmetric":
                signs = ("≺", "⪯") if "negative" in others else ("≻", "⪰")
                return relation(matrix, signs[word != "definite"], call("zeros", *type_of(matrix).shape))
            return call(word, matrix)
        if word in _SIGNS and not others & {"definite", "semidefinite"}:
            return relation(self.number(form), _SIGNS[word], number(0))
        if word in ("integer", "even", "odd"):
            self.declare(form, INTEGER)
            node = self.number(form)
            if word != "integer":
                return call(
                    "member", divided(minus(node, number(1)) if word == "odd" else node, number(2)), INTEGERS
                )
            return TRUE if type_of(node).whole else call("member", node, INTEGERS)
        if word == "rademacher":
            self.random(form)
            return call(word, self.number(form))
        if word == "normal":
            if "standard" not in others or others & {"vector", "member"}:
                self.fail(r"give this law as in Z \sim N(0, 1) or Z \sim N(0, I_d)", said)
            self.random(form)
            return call(word, self.number(form), number(0), number(1))
        if word == "member":
            return self.member(form, said.args[0])
        if not self.declaring:
            self.fail("this can be assumed, but not claimed", said)
        if word == "random":
            self.random(form)
        elif word == "event":
            self.event(form)
        elif word in ("vector", "matrix") and "member" not in others:
            self.shaped(self.value(form), 1 + (word == "matrix"), form)
        elif word == "real" and not others & {"vector", "matrix", "function", "symmetric"}:
            self.number(form)
        return TRUE
