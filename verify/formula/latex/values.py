"""From a form to a number, a vector or a matrix: functions, operators over a range, and expectations."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from zlib import crc32

from verify.formula.functions import COMMANDS, FUNCTIONS
from verify.formula.latex.algebra import Algebra, rank
from verify.formula.latex.atoms import script
from verify.formula.latex.forms import Form, Misreading
from verify.formula.latex.sentences import is_truth
from verify.formula.latex.survey import is_projection
from verify.formula.latex.symbols import Slot, Typed, is_capital, letter_of
from verify.formula.operations import array, is_random, type_of
from verify.formula.tree import INFINITY, NUMBER, Node, call, minus, times

_ROUNDED = {r"\lfloor\rfloor": "floor", r"\lceil\rceil": "ceil"}
_EIGENVALUES = {r"\lambda_{\max}": "eigmax", r"\lambda_{\min}": "eigmin"}
_DIVERGENCES = (r"\mathrm{KL}", r"D_{\mathrm{KL}}")
_ORDERS_OF_GROWTH = ("O", "o", r"\Omega", r"\Theta", r"\omega", "poly", "polylog")


class Values(Algebra):
    @abstractmethod
    def bind(self, form: Form, body: Callable[[], Typed]) -> Typed: ...

    @abstractmethod
    def collection(self, form: Form) -> Node: ...

    def value(self, form: Form) -> Typed:
        scope, by_chance = dict(self.scope), self.by_chance
        try:
            typed = self.understood(form)
        except Misreading as error:
            if not self.lenient or error.kind != "other":
                raise
            self.scope, self.by_chance = scope, by_chance
            self.doubts.append(error)
            typed = self.stand_in(form)
        return typed if typed.node.span else replace(typed, node=replace(typed.node, span=form.span))

    def understood(self, form: Form) -> Typed:
        match form.kind:
            case "number":
                return Typed(Node("number", form.text))
            case "infinity":
                return Typed(INFINITY)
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
                if form.text != "()" and form.text != "{}" and form.args[0].is_letter:
                    self.doubt(r"write \lfloor \rfloor for the floor, or leave these brackets out", form)
                return self.value(form.args[0])
        self.fail(
            form.text if form.kind == "unknown" else f"{self.quoted(form)} is not read as a value", form
        )

    def body(self, binder: Form) -> Typed:
        form = binder.args[1]
        return self.arithmetic(self.value(form), form) if binder.text == "sum" else Typed(self.number(form))

    def known_function(self, form: Form) -> Typed:
        name, args = form.text, form.args
        if name in ("max", "min") and len(args) > 1:
            return Typed(call(name, *map(self.number, args)))
        least, most = FUNCTIONS[name].arity if name in FUNCTIONS else (1, 1)
        if name == "indicator" and args[0].kind == "group":
            return Typed(call(name, self.truth(args[0])))
        if not least <= len(args) <= most:
            self.fail(f"{name} cannot have {len(args)} argument{'s' * (len(args) != 1)}", form)
        if name == "abs":
            return self.bars(form)
        if name == "indicator":
            return Typed(call(name, self.truth(args[0])))
        if name in ("trace", "det", "eigmax", "eigmin"):
            return Typed(call(name, self.square(args[0])))
        values = [self.value(arg) for arg in args]
        if name == "diag":
            return Typed(
                call(
                    name,
                    self.shaped(values[0], 1, args[0])
                    if rank(values[0]) < 2
                    else self.fail("diag is read of a vector only", form),
                )
            )
        if any(map(rank, values)):
            self.fail(f"{name} is read of numbers only", form)
        return Typed(call(name, *[self.demand(v, NUMBER, arg) for v, arg in zip(values, args, strict=True)]))

    def application(self, form: Form) -> Typed:
        head, *args = form.args
        if head.kind == "power":
            name, above = head.args
            if above.kind == "number" and not self.lenient:
                applied = replace(form, args=(name, *args))
                return Typed(Node("power", args=(self.number(applied), self.number(above))))
            if not self.lenient or above.free & self.scope.keys() or above.text == "2":
                self.fail(f"{self.quoted(head)} may be a power, an inverse or another function", head)
            head = replace(name, text=name.text + script("^", self.spelled(above)))
        if len(args) == 1 and args[0].kind == "given":
            args = [part for side in args[0].args for part in (side.args if side.kind == "all" else (side,))]
        if special := self.special(head, args, form):
            return special
        order = int(head.text) if head.kind == "nabla" else 0
        name = head.args[0] if order else head
        primes = len(name.text) - len(stem := name.text.rstrip("'"))
        is_own = name.text in self.survey.declared and stem not in self.survey.declared
        if primes and not is_own and len(args) == 1:
            name, order = replace(name, text=stem), order + primes
        if not args or (order and len(args) > 1):
            self.fail("a derivative is read of a function of one argument only", form)
        if name.text in self.survey.unsure and name.text not in self.survey.functions | self.survey.declared:
            self.doubt(rf"{name.text} may be a function or a factor: declare it, or write \cdot", form)
        function, (*places, result) = self.function(name, len(args))
        nodes = [
            self.agree(place, self.arithmetic(self.value(arg), arg), arg)
            for place, arg in zip(places, args, strict=True)
        ]
        if not order:
            return Typed(Node("apply", args=(function, *nodes)), self.symbols.opened(result))
        self.symbols.settle((result,))
        if order == 2 and head.kind == "nabla" and self.lenient and self.symbols.opened(*places):
            raise self.symbols.learn(places[0], array((self.symbols.new_size(),)))
        if type_of(function).parts[-1].shape or order * len(type_of(nodes[0]).shape) > 2:
            self.fail("this derivative is not read", form)
        for _ in range(order):
            function = call("gradient", function)
        return Typed(Node("apply", args=(function, *nodes)), self.symbols.opened(*places))

    def special(self, head: Form, args: list[Form], form: Form) -> Typed | None:
        """What a name means unless the author has given it another meaning."""
        if (
            letter_of(head.text) in _ORDERS_OF_GROWTH
            and not head.args
            and head.text not in self.survey.declared | self.survey.defined
        ):
            if not self.lenient:
                self.fail("an order of growth cannot be checked: write it with an explicit constant", form)
            place = crc32(f"{form.span}{self.source}".encode(errors="replace"))  # no two are the same
            return self.stand_in(form, f"{self.spelled(form)}^{{[{place}]}}")
        if head.kind != "name":
            return None
        own = self.survey.declared | self.survey.defined
        slot = self.located(*self.indices(head))[0] if not is_projection(head) else Slot("")
        if self.symbols.kind(slot) == "vector" and len(args) == 1 and self.counts(args[0]):
            return Typed(self.entry_of(self.name(head).node, [self.whole(args[0])]))
        if head.text in self.survey.bare and slot in self.symbols.types:
            self.doubt(
                rf"{self.quoted(head)} is used as a function and as a value: write \cdot for a product", form
            )
        if head.text in own:
            return None
        if is_projection(head) and len(args) == 1:
            target, typed = self.collection(head.args[0]), self.value(args[0])
            self.shaped(typed, 1, args[0]) if typed.open and target.kind != "interval" else None
            return Typed(call("project", target, self.element(typed, target, args[0])))
        name = head.text.replace(r"\mathrm{max}", r"\max").replace(r"\mathrm{min}", r"\min")
        if name in _EIGENVALUES:
            return self.known_function(Form("call", _EIGENVALUES[name], tuple(args), span=form.span))
        if (
            name in COMMANDS
            and not head.args
            and name not in self.survey.bare
            and not (self.lenient and name != r"\Gamma")
        ):
            return self.known_function(Form("call", COMMANDS[name], tuple(args), span=form.span))
        if (name in _DIVERGENCES or self.spelled(head) == "D_{KL}") and len(args) == 2 and not self.lenient:
            nodes, model = self.alike(tuple(args))
            self.shaped(model, 1, args[0])
            return Typed(call("KL", *nodes))
        return None

    @abstractmethod
    def element(self, typed: Typed, over: Node, form: Form) -> Node: ...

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
            known.append(self.stand_in(below[0], f"all but {self.spelled(below[0])}").node)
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
