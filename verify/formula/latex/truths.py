"""Comparisons, memberships, laws and properties. Those that declare a symbol also set its type."""

from dataclasses import replace

from verify.formula.latex.binding import run_of
from verify.formula.latex.forms import Form, spanning
from verify.formula.latex.ranges import Ranges
from verify.formula.latex.spellings import LAWS
from verify.formula.latex.survey import subjects
from verify.formula.latex.symbols import Slot, Typed
from verify.formula.operations import INTEGERS, REALS, array, is_random, type_of, whole_space
from verify.formula.tree import (
    INTEGER,
    LOEWNER,
    NUMBER,
    TRUE,
    Node,
    Type,
    binder,
    call,
    divided,
    minus,
    number,
    relation,
    variable,
)

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">="}
_OF_FUNCTIONS = ("convex", "concave", "increasing", "decreasing", "differentiable")
_WITH_CONSTANT = ("smooth", "lipschitz", "strongly_convex")


def together(nodes: list[Node]) -> Node:
    nodes = [part for node in nodes for part in (node.args if node.kind == "all" else (node,))]
    return nodes[0] if len(nodes) == 1 else Node("all", args=tuple(nodes))


class Truths(Ranges):
    declaring = False  # what is being read is assumed outright, so it may say what its symbols are

    def condition(self, form: Form) -> Node:
        if form.kind == "all":
            return together([self.condition(arg) for arg in form.args])
        if form.kind == "binder" and form.text == "forall":
            return self.bind(form, lambda: Typed(self.condition(form.args[1]))).node
        return self.truth(form, declaring=True)

    def truth(self, form: Form, declaring: bool = False) -> Node:
        outer, self.declaring = self.declaring, declaring
        try:
            node = self.said(form)
        finally:
            self.declaring = outer
        return replace(node, span=form.span)

    def said(self, form: Form) -> Node:
        match form.kind:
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
            case "power" if form.args[1].text in ("c", r"\complement"):
                return Node("not", args=(self.truth(form.args[0]),))
            case "name" if self.by_chance or self.symbols.kind(Slot(form.text, len(form.args))) == "truth":
                if form.text.startswith((r"\bar", r"\neg")) or form.text.endswith(r"^{\mathrm{c}}"):
                    self.doubt("write A^c for the complement of an event", form)
                return self.event(form)
        self.fail(rf"{self.quoted(form)[:80]} needs a comparison, such as \le, > or =", form)

    def chain(self, form: Form) -> Node:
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

    def listing(self, form: Form) -> tuple[Form, ...]:
        """The members of a list. X_1, ..., X_n is one form, of the kind `each`."""
        items = subjects(form)
        if len(items) > 2 and items[-2].kind == "dots":
            run = run_of(items[:-2], items[-1])
            if run is None or run[0] != len(items) - 2:
                self.fail("these dots are not read", items[-2])
            return (Form("binder", "each", run[1:], span=form.span),)
        return items

    def link(self, left: Form, sign: str, right: Form) -> Node:
        if left.text == "each" and left.kind == "binder":
            return self.bind(
                replace(left, text="forall"), lambda: Typed(self.link(left.args[1], sign, right))
            ).node
        if sign == r"\to":
            self.fail("a limit is not read", right)
        if sign == r"\sim":
            return self.law(left, right)
        if sign == r"\notin":
            self.declaring = False
            return Node("not", args=(self.member(left, right),))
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
            self.driven(*nodes)
        return Node("relation", args=tuple(nodes), signs=tuple(signs))

    def driven(self, symbol: Node, source: Node) -> None:
        """A symbol that equals something random is random."""
        symbol = symbol.args[0] if symbol.text == "entry" or symbol.kind == "apply" else symbol
        if (
            symbol.text in self.slots
            and not symbol.declared.random
            and is_random(source)
            and symbol.text not in self.scope
        ):
            self.symbols.driven.add(self.slots[symbol.text])
            self.make_random(self.slots[symbol.text])

    def make_random(self, slot: Slot) -> None:
        if slot not in self.symbols.random:
            self.symbols.random.add(slot)
            raise self.symbols.again()

    def slot(self, form: Form) -> Slot | None:
        """The slot of a form that is a free symbol."""
        node = self.value(form).node if form.kind == "name" else TRUE
        return (
            self.slots.get(node.text)
            if node.kind in ("variable", "indexed") and node.text not in self.scope
            else None
        )

    def declare(self, form: Form, type_: Type) -> None:
        if self.declaring and form.kind == "name" and form.text not in self.scope:
            slot = self.located(*self.indices(form))[0]
            known = self.symbols.type(slot)
            if (type_.shape and not self.symbols.kind(slot)) or (
                type_.whole and known == NUMBER and self.slot(form)
            ):
                raise self.symbols.learn(slot, type_)

    def member(self, left: Form, right: Form) -> Node:
        over = self.collection(right)
        self.declare(left, type_of(over).parts[0])
        node = self.element(self.value(left), over, left)
        if self.declaring:
            self.driven(node, over)
        return (
            TRUE
            if self.declaring and over in (REALS, whole_space(type_of(node))) and left.kind == "name"
            else call("member", node, over)
        )

    def subset(self, left: Form, sign: str, right: Form) -> Node:
        small, large = self.collection(left), self.collection(right)
        for one, other, form in ((small, large, left), (large, small, right)):
            element = type_of(other).parts[0]
            if (
                one.text in self.slots
                and self.symbols.opened(self.slots[one.text])
                and not (other.text in self.slots and self.symbols.opened(self.slots[other.text]))
            ):
                raise self.symbols.learn(self.slots[one.text], element)
            self.demand(Typed(variable("", type_of(one).parts[0])), element, form)
        if sign == "==":
            return Node("all", args=(call("subset", small, large), call("subset", large, small)))
        return (
            TRUE
            if self.declaring and large == whole_space(type_of(small).parts[0])
            else call("subset", small, large)
        )

    def signature(self, name: Form, domain: Form, target: Form) -> Node:
        parts = domain.args if domain.kind == "row" and r"\times" in self.spelled(domain) else (domain,)
        sets = [self.collection(part) for part in (*parts, target)]
        function, slots = self.function(name, len(parts))
        for slot, over in zip(slots, sets, strict=True):
            known = over.text not in self.slots or not self.symbols.opened(self.slots[over.text])
            if known and self.symbols.opened(slot):
                raise self.symbols.learn(slot, replace(type_of(over).parts[0], whole=False))
            self.element(Typed(variable("", self.symbols.type(slot)), self.symbols.opened(slot)), over, name)
        if any(over != whole_space(type_of(over).parts[0]) or over == INTEGERS for over in sets[:-1]):
            self.symbols.partial.add(function.text)
        if sets[-1] == whole_space(type_of(function).parts[-1]):
            return TRUE
        points = [variable(f"z{chr(39) * k}", type_of(over).parts[0]) for k, over in enumerate(sets[:-1], 2)]
        node = call("member", Node("apply", args=(function, *points)), sets[-1])
        for point, over in reversed(list(zip(points, sets, strict=False))):
            node = binder("forall", point, over, node)
        return node

    def random(self, form: Form) -> Node:
        if form.kind == "binder" and form.text == "each":
            return self.bind(form, lambda: Typed(self.random(form.args[1]))).node
        typed = self.value(form)
        symbol = typed.node.args[0] if typed.node.text == "entry" else typed.node
        if self.declaring and symbol.text in self.slots:
            self.make_random(self.slots[symbol.text])
        return typed.node

    def law(self, left: Form, right: Form) -> Node:
        node = self.random(left)
        head, *args = right.args if right.kind == "applied" else (right,)
        if right.kind == "row" and len(right.args) == 2:
            head, args = right.args[0], [right.args[1]]
        name = LAWS.get(head.text) if head.is_letter else None
        if name == "normal" and len(args) == 2:
            spread = self.value(args[1])
            if type_of(spread.node).shape or any(slot.name in ("I", r"\Sigma") for slot in spread.open):
                self.demand(self.value(left), array(type_of(self.shaped(spread, 2, args[1])).shape[:1]), left)
            (node, mean), model = self.alike((left, args[0]))
            self.symbols.settle(model.open)
            return call(name, node, mean, self.demand(spread, array(type_of(node).shape * 2), args[1]))
        if (name, len(args)) in (("bernoulli", 1), ("rademacher", 0)):
            return call(str(name), self.number(left), *map(self.number, args))
        if name == "uniform" and len(args) in (1, 2):
            over = self.collection(
                args[0] if len(args) == 1 else Form("group", "[]", tuple(args), span=right.span)
            )
            self.declare(left, type_of(over).parts[0])
            return call(name, self.element(self.value(left), over, left), over)
        if (
            right.kind != "name"
            or name
            or right.text.startswith(r"\mathcal")
            or (self.lenient and not self.symbols.type(Slot(right.text, len(right.args))).shape)
        ):
            self.fail("this law is not known", right)
        self.declare(left, INTEGER)
        return call("categorical", self.whole(left), self.shaped(self.value(right), 1, right))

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
            names = ("independent", "identical") if word == "iid" else (word,)
            return together([call(name, *nodes) for name in names])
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
        if word in (*_OF_FUNCTIONS, *_WITH_CONSTANT):
            function, (place, result) = self.function(form)
            self.symbols.settle((result, place) if word.endswith("creasing") else (result,))
            if function.text in self.symbols.partial:
                self.doubt(rf"{word} on a subset is not read: state it with \forall x, y \in K", said)
            if type_of(function).parts[1].shape:
                self.fail(f"{self.quoted(form)} must have numbers as its values", form)
            return call(word, function, *map(self.number, said.args))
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


def _is_optimiser(form: Form) -> bool:
    return form.kind == "binder" and form.text in ("argmin", "argmax")
