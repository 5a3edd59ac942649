"""A name before a bracket: a known function, an unknown one, or the derivative of one."""

import re
from abc import abstractmethod
from dataclasses import replace

from verify.formula.functions import COMMANDS, FUNCTIONS
from verify.formula.latex.atoms import ITERATE, script
from verify.formula.latex.forms import Form, Misreading
from verify.formula.latex.names import EVALUATION
from verify.formula.latex.norms import Norms
from verify.formula.latex.products import rank
from verify.formula.latex.spellings import CUSTOMARY, commands
from verify.formula.latex.survey import is_projection
from verify.formula.latex.symbols import Slot, Typed, is_bold_capital, is_capital, letter_of
from verify.formula.operations import array, is_random, type_of
from verify.formula.tree import NUMBER, Node, call, minus, number, relation

_EIGENVALUES = {r"\lambda_{\max}": "eigmax", r"\lambda_{\min}": "eigmin", r"\sigma_{\max}": "spectral"}
_FUNCTION_LETTERS = frozenset("fgF") | commands("phi varphi psi Phi Psi ell")  # in a paper
_OF_MATRICES = commands("sigma lambda rho kappa")
_SIGNS = (r"\mathrm{sign}", r"\mathrm{sgn}")
_DIVERGENCES = (r"\mathrm{KL}", r"D_{\mathrm{KL}}")
_ORDERS_OF_GROWTH = ("O", "o", r"\Omega", r"\Theta", r"\omega", "poly", "polylog", "negl")
_DRAWS = ("Lap", "Laplace", "Ber", "Bern", "Bernoulli", "Bin", "Poi", "Poisson", "Unif", "Uniform", "Geom")


class Applications(Norms):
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
        if name == "spectral":
            return Typed(call(name, self.shaped(self.value(args[0]), 2, args[0])))
        if name in ("trace", "det", "eigmax", "eigmin"):
            return Typed(call(name, self.square(args[0])))
        for arg in args if name in ("factorial", "binomial") else ():
            if arg.is_letter and arg.text in "ijkmn" and arg.text not in {*self.survey.reals, *self.scope}:
                self.whole(arg)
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
        is_matrix = rank(values[0]) == 2 or any(is_bold_capital(slot.name) for slot in values[0].open)
        if self.lenient and is_matrix and name in ("exp", "log", "sqrt") and len(args) == 1:
            return self.of_matrix(rf"\mathrm{{{name}}}", self.square(args[0], values[0]), form)
        if any(map(rank, values)):
            self.fail(f"{name} is read of numbers only", form)
        return Typed(call(name, *[self.demand(v, NUMBER, arg) for v, arg in zip(values, args, strict=True)]))

    def application(self, form: Form) -> Typed:
        head, *args = form.args
        if head.kind == "power":
            name, above = head.args
            if above.kind == "number" and (not self.lenient or self.is_squared(form)):
                applied = replace(form, args=(name, *args))
                return Typed(Node("power", args=(self.number(applied), self.number(above))))
            if self.lenient and name.kind == "name" and above.free and self.is_step(above):
                head = replace(name, text=name.text + ITERATE, args=(above, *name.args))
            elif not self.lenient or above.free & self.scope.keys() or above.text == "2":
                self.fail(f"{self.quoted(head)} may be a power, an inverse or another function", head)
            else:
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
        if self.lenient and order and (len(args) > 1) and name.text not in {*self.survey.coded, *self.scope}:
            self.doubts.append(Misreading("this derivative is not read", form.span, "other", self.source))
            name, order = _derived(name, rf"\nabla^{order}"), 0
        elif self.lenient and (name.text in self.survey.coded or name.text in self.scope) and not order:
            name, args = Form("name", EVALUATION, span=name.span), [name, *args]
        if not args or (order and len(args) > 1):
            self.fail("a derivative is read of a function of one argument only", form)
        usual = self.lenient and (
            letter_of(name.text) in _FUNCTION_LETTERS or name.text.startswith(r"\mathrm")
        )
        known = usual or name.text in self.survey.functions or name.text in self.survey.declared
        if name.text in self.survey.unsure and not known:
            self.doubt(rf"{name.text} may be a function or a factor: declare it, or write \cdot", form)
        function, (*places, result) = self.function(name, len(args))
        nodes = [self.agree(place, self.operand(arg), arg) for place, arg in zip(places, args, strict=True)]
        self.doubt_unknown(name, nodes, form)
        if not order:
            return Typed(Node("apply", args=(function, *nodes)), self.symbols.opened(result))
        self.symbols.settle((result,))
        if order == 2 and head.kind == "nabla" and self.symbols.opened(*places):
            raise self.symbols.learn(places[0], array((self.symbols.new_size(),)))
        if type_of(function).parts[-1].shape or order * len(type_of(nodes[0]).shape) > 2:
            self.fail("this derivative is not read", form)
        for _ in range(order):
            function = call("gradient", function)
        return Typed(Node("apply", args=(function, *nodes)), self.symbols.opened(*places))

    def is_squared(self, form: Form) -> bool:
        """Whether a paper's f^2(x) is the square of f(x), and not the second of several functions."""
        (name, above), *args = form.args[0].args, *form.args[1:]
        is_counted = name.text in self.survey.numbered | self.survey.stepped
        is_small = name.kind == "name" and not is_capital(name.text)
        return above.text == "2" and is_small and not is_counted and all(arg.kind == "name" for arg in args)

    def partial_derivative(self, form: Form) -> Form | None:
        r"""\nabla_x f(x, y) and \partial_i f(x), as unknown functions of their arguments."""
        sign = re.match(r"(\\nabla|\\partial)\s*_", self.quoted(form))
        if not sign or len(form.args) != 2 or form.args[0].kind != "applied" or not form.args[1].is_letter:
            return None
        applied, below = form.args
        name, *args = applied.args
        if name.kind != "name" or name.text in {*self.survey.coded, *self.scope}:
            return None
        uses = [at for at, arg in enumerate(args) if below.text in {letter_of(p.text) for p in arg.walk()}]
        if below.text in "ijk" and self.counts(below):
            name = _derived(replace(name, args=(*name.args, below)), sign[1])
        elif len(uses) == 1 and args[uses[0]].kind == "name" and below.text not in name.free:
            name = _derived(name, rf"{sign[1]}^{{[{uses[0] + 1}]}}")
        else:
            return None
        self.doubts.append(Misreading(form.text, form.span, "other", self.source))
        return replace(applied, args=(name, *args), span=form.span)

    def operand(self, form: Form) -> Typed:
        """In a paper, a number stands for a set that is an argument."""
        typed = self.value(form)
        if self.lenient and type_of(typed.node).kind == "set":
            self.doubts.append(Misreading("a function of a set is not read", form.span, "other", self.source))
            return self.stand_in(form, type_=NUMBER)
        return self.arithmetic(typed, form)

    def doubt_unknown(self, name: Form, arguments: list[Node], form: Form) -> None:
        """A function that is left arbitrary, although its looks say that a particular one is meant."""
        survey = self.survey
        if self.lenient or name.text in survey.stated:
            return
        if name.text in ("E", "P", "V") and any(map(is_random, arguments)):
            self.doubt(rf"write \mathbb{{{name.text}}}, or declare the function {name.text}", form)
        stem, described = name.text.partition("^")[0], survey.declared - survey.counters - survey.reals
        derived = {arg.text for arg in name.args} | ({stem} if name.text == stem + "^*" else set())
        spectral = letter_of(stem) in _OF_MATRICES and any(len(type_of(n).shape) == 2 for n in arguments)
        entropy = stem == "H" and any(type_of(node).shape and node.text in ("p", "q") for node in arguments)
        usual = name.text in (r"\sigma", r"\Pi") or (name.text == "P" and is_capital(arguments[0].text))
        if (
            stem in CUSTOMARY
            or entropy
            or (usual and not name.args)
            or derived & (survey.functions | survey.sets | described)
            or spectral
        ):
            advice = "give its formula as a condition, or say what it maps to what"
            self.doubt(f"the function {self.quoted(name)} is not known: {advice}", form)

    def special(self, head: Form, args: list[Form], form: Form) -> Typed | None:
        """What a name means unless the author has given it another meaning."""
        if (
            letter_of(head.text) in _ORDERS_OF_GROWTH
            and not head.args
            and head.text not in self.survey.declared | self.survey.defined
        ):
            if not self.lenient:
                self.fail("an order of growth cannot be checked: write it with an explicit constant", form)
            return self.unlike_any_other(form)
        is_normal = letter_of(head.text) == "N" and len(args) == 2 and args[0].text in ("0", r"\mu")
        if self.lenient and (is_normal or letter_of(head.text) in _DRAWS):
            return self.unlike_any_other(form)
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
        if name in _SIGNS and len(args) == 1:
            value = self.number(args[0])
            return Typed(minus(*[call("indicator", relation(value, sign, number(0))) for sign in "><"]))
        if name == r"\mathrm{ReLU}" and len(args) == 1:
            return Typed(call("max", self.number(args[0]), number(0)))
        if name in _EIGENVALUES:
            return self.known_function(Form("call", _EIGENVALUES[name], tuple(args), span=form.span))
        if (
            name in COMMANDS
            and not head.args
            and name not in self.survey.bare
            and not any(rank(self.value(arg)) for arg in args)
            and not (self.lenient and name != r"\Gamma")
        ):
            return self.known_function(Form("call", COMMANDS[name], tuple(args), span=form.span))
        if (name in _DIVERGENCES or self.spelled(head) == "D_{KL}") and len(args) == 2 and not self.lenient:
            if not any(part.text in self.survey.stated for arg in args for part in arg.walk()):
                self.doubt(r"say what these are, as in p, q \in \Delta_d", form)
            nodes, model = self.alike(tuple(args))
            self.shaped(model, 1, args[0])
            return Typed(call("KL", *nodes))
        return None

    @abstractmethod
    def element(self, typed: Typed, over: Node, form: Form) -> Node: ...


def _derived(name: Form, operator: str) -> Form:
    return replace(name, text=f"{{{operator} {name.text}}}")
