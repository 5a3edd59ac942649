"""What the places of a name in all the formulas say of it, before any type is inferred."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from verify.formula.latex.forms import UNPARSED, Form
from verify.formula.latex.habits import Habits
from verify.formula.latex.symbols import is_capital, letter_of

_INDEX_LETTERS = frozenset([*"ijklmnrsthTNKM", r"\tau", r"\ell"])
_INVERTIBLE = ("f", "F", r"\Phi", r"\phi", r"\psi")  # before a bracket, f^{-1} is no reciprocal
_OF_SETS = (r"\mathrm{vol}", r"\mathrm{Vol}", r"\mathrm{diam}")
_WHOLE_SETS = (r"\mathbb{Z}", r"\mathbb{N}")
_OF_FUNCTIONS = ("smooth", "lipschitz", "strongly_convex", "differentiable", "concave", "function")


def subjects(form: Form) -> tuple[Form, ...]:
    """The members of a list without brackets, or the one thing that is no such list."""
    return form.args if form.kind == "group" and not form.text else (form,)


def head(applied: Form) -> Form:
    form = applied.args[0]
    return form.args[0] if form.kind in ("power", "nabla") else form


def defined_by(form: Form) -> Iterator[str]:
    """The functions that a condition gives a formula for, in terms of their arguments."""
    if form.kind == "all" or (form.kind == "binder" and form.text == "forall"):
        yield from (name for part in form.args for name in defined_by(part))
    elif form.kind == "relation" and form.signs in (("==",), (":=",)) and form.args[0].kind == "applied":
        left, right = form.args
        points = [part for arg in left.args[1:] for part in (arg.args if arg.kind == "given" else (arg,))]
        used = {part.text for part in right.walk()}
        if all(point.is_letter for point in points) and used & {point.text for point in points}:
            yield head(left).text


def is_projection(form: Form) -> bool:
    name = form.text.partition("_")[0]
    return (
        form.kind == "name" and name in (r"\Pi", r"\mathrm{proj}", r"\mathrm{Proj}") and len(form.args) == 1
    )


class Survey(Habits):
    def __init__(self, claims: Sequence[Form], conditions: Sequence[Form]) -> None:
        self.bare: set[str] = set()  # stand somewhere as a value
        self.functions: set[str] = set()  # certainly functions
        self.unsure: dict[str, Form] = {}  # stand before a bracket that a product would need too
        self.likely: set[str] = set()  # functions, unless they also stand as a value
        self.ends: set[str] = set()  # stand in the limits of an operator
        self.declared: set[str] = set()  # are the subject of a declaration
        self.defined = {name for form in conditions for name in defined_by(form)}
        self.sets: set[str] = set()
        self.events: set[str] = set()
        self.normed: set[str] = set()  # are a term inside a norm or an inner product
        self.dimensions: set[str] = set()
        self.reals: set[str] = set()  # are declared to run over something other than integers
        self.counters: set[str] = set()  # are bound by a sum, end one, or are declared integers
        self.names: list[Form] = []
        self.exponents = 0  # how often a lone T stands above something
        self.arrays: set[str] = set()  # are declared to be vectors or matrices
        self.chance: set[str] = set()  # are declared to be random
        self.convex: set[str] = set()
        self.forms = (*claims, *conditions)
        super().__init__(self.forms)
        for form in self.forms:
            self._visit(form)
        self.functions |= self.likely - self.bare
        self.sets |= {
            name for name in self.convex & self.bare if is_capital(name) and not self.is_applied(name)
        }
        self.sets -= self.events
        self.stated = {part.text for form in conditions for part in form.walk() if part.kind == "name"}
        self.families = {
            name.text for name in self.names if any(self.is_index(arg) and arg.free for arg in name.args)
        }

    @cached_property
    def coded(self) -> set[str]:
        """The functions that belong to a set over which a function runs."""
        parts = self._parts
        bound = {name for part in parts if part.kind == "limits" for name in part.signs} & self.functions
        members = [(part.args[0].text, part.args[1]) for part in parts if part.signs == (r"\in",)]
        classes = {over for name, over in members if name in bound}
        return {name for name, over in members if over in classes} & self.functions

    @property
    def factors(self) -> frozenset[str]:
        return (
            frozenset(((self.unsure.keys() | self.likely) & self.bare) - self.functions)
            | {"e"} - self.functions
        )

    @property
    def has_horizon(self) -> bool:
        """Whether T is used other than as a superscript."""
        return self.names.count(Form("name", "T")) > self.exponents

    def is_applied(self, name: str) -> bool:
        return (
            name in self.functions
            or name in self.unsure
            or name in self.likely
            or name + "'" in self.functions
        )

    def is_index(self, form: Form) -> bool:
        """Whether a subscript counts something, and is not a mere label like the X of a sigma."""
        if form.kind == "name" and not form.args:
            stem = form.text.partition("^")[0].rstrip("'")
            usual = stem in _INDEX_LETTERS or stem in self.counters
            return (usual or form.text in self.counters) and form.text not in self.reals | self.sets
        if form.kind == "row" and all(arg.is_letter for arg in form.args):
            known = all(arg.text in self.counters for arg in form.args)
            return known or (len(form.args) == 2 and all(map(self.is_index, form.args)))
        return form.kind != "number" or form.text.isdigit()

    def _visit(self, form: Form, as_value: bool = True) -> None:
        heads: list[Form] = []
        match form.kind:
            case "name":
                self.names.append(form)
                if as_value and form.signs != UNPARSED:
                    self.bare.add(form.text)
                self.counters.update(name for arg in form.args if arg.kind == "sum" for name in arg.free)
            case "applied":
                heads = [head(form)]
                self._application(form)
            case "nabla":
                heads = [form.args[0]]
                self.functions.add(form.args[0].text)
            case "property" | "signature":
                heads = list(form.args[0].args)
                self._declaration(form, {subject.text for subject in heads})
            case "relation":
                self._relation(form)
            case "power":
                self.exponents += form.args[1] == Form("name", "T")
            case "limits":
                self.bare.update(form.signs)
                self.ends |= form.free
            case "norm" | "group" if form.kind == "norm" or form.text == r"\langle\rangle":
                operands = form.args[: 1 if form.kind == "norm" else 2]
                self.normed.update(
                    t.text for arg in operands for t in (arg.args if arg.kind == "sum" else [arg])
                )
            case "binder" if form.text in ("sum", "prod"):
                limits = form.args[0]
                indices = {a.text for part in form.args[1].walk() if part.kind == "name" for a in part.args}
                self.counters.update(indices.intersection(limits.signs))
                if not any(r"\in" in item.signs and item.args[1].kind == "name" for item in limits.args):
                    self.counters.update(limits.signs)
                self.counters.update(
                    item.args[0].text
                    for item in limits.args
                    if item.kind == "above" and item.args[0].is_letter
                )
        for part in self._below(form, heads):
            self._visit(part, not any(part is name for name in heads))

    def _below(self, form: Form, heads: list[Form]) -> Iterator[Form]:
        """The arguments, looking through whatever holds one of the heads."""
        for arg in form.args:
            holds = arg.kind != "nabla" and any(part is name for part in arg.args for name in heads)
            yield from arg.args if holds else (arg,)

    def _application(self, form: Form) -> None:
        name, (first, *others) = head(form), form.args[1:] or (form,)
        powered = form.args[0].kind == "power"
        self.exponents += powered and form.args[0].args[1] == Form("name", "T")
        if name.text in _OF_SETS:
            self.sets.update(p.text for p in first.walk() if p.kind == "name" and letter_of(p.text) in "BKS")
        if is_projection(name):
            self.sets.add(name.args[0].text)
            self.functions.add(name.text)
        elif powered and name.text in _INVERTIBLE and form.args[0].args[1].signs == ("-",):
            self.functions.add(name.text)
        elif powered and (
            name.text == "e" or form.args[0].args[1].text == "T" or first.kind in ("sum", "row")
        ):
            self.bare.add(name.text)
            self.unsure.setdefault(name.text, form)
        elif others or first.kind in ("name", "number", "given") or form.args[0].kind == "nabla":
            self.functions.add(name.text)
        elif first.kind not in ("sum", "row"):
            self.likely.add(name.text)
        else:
            self.unsure.setdefault(name.text, form)

    def _declaration(self, form: Form, names: set[str]) -> None:
        said = {part.text for part in form.args[1:]}
        self.declared |= names
        self.arrays |= names if said & {"vector", "matrix", "member"} else set()
        self.chance |= names if "random" in said else set()
        self.convex |= names if "convex" in said else set()
        if form.kind == "signature" or said.intersection(_OF_FUNCTIONS):
            self.functions |= names
        elif "event" in said:
            self.events |= names
        elif said & {"closed", "finite", "set"}:
            self.sets |= names
        elif said & {"integer", "even", "odd"}:
            self.counters |= names

    def _relation(self, form: Form) -> None:
        for left, sign, right in zip(form.args, form.signs, form.args[1:], strict=False):
            names = {subject.text for subject in subjects(left) if subject.kind == "name"}
            base = right.args[0] if right.kind == "power" else right
            sign = sign.removesuffix("iid")
            if sign in (r"\in", r"\subseteq", r"\sim"):
                self.declared |= names
            if sign == r"\subseteq":
                self.sets |= names
            if sign in (r"\in", r"\notin", r"\subseteq"):
                simplex = base.text == r"\Delta"
                if right.kind == "power":
                    self.dimensions |= right.args[1].free
                    self.arrays |= names
                elif simplex:
                    self.dimensions.update(*[arg.free for arg in right.args])
                elif right.kind == "name" and not right.text.startswith(r"\mathbb"):
                    self.sets.add(right.text)
                counts = right.kind == "group" and (len(right.args) == 1 or right.text == r"\{\}")
                if right.kind != "power" and (counts or base.text.startswith(_WHOLE_SETS)):
                    self.counters |= names
                elif right.kind != "name" or simplex or right.text.startswith(r"\mathbb"):
                    self.reals.update(subject.text for subject in subjects(left) if subject.is_letter)
            elif sign == r"\sim" and (right.kind == "name" or _is_counted(right.args[-1:])):
                self.counters |= names


def _is_counted(forms: tuple[Form, ...]) -> bool:
    """Whether the one form is [n] or {1, ..., n}."""
    return any(
        (form.text == "[]" and len(form.args) == 1) or any(part.kind == "dots" for part in form.args)
        for form in forms
    )
