"""What a formula means: its value as a term, and the conditions under which it has one."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from flint import fmpq

from verify.errors import VerifyError
from verify.formula.conventions import vanishing
from verify.formula.functions import FUNCTIONS
from verify.formula.tree import Node, number, relation
from verify.prover.kernel.balls import constant_sign
from verify.prover.kernel.constants import as_integer, exact_sign
from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import derivative, exp, log, power, put
from verify.prover.kernel.goals import conditions
from verify.prover.kernel.integrals import definite, holds_throughout
from verify.prover.kernel.logic import membership, spread
from verify.prover.kernel.terms import (
    BOUND,
    ONE,
    PI,
    UNIT,
    ZERO,
    Rejected,
    Term,
    Undefined,
    add,
    lift,
    multiply,
    variable,
)
from verify.prover.kernel.vocabulary import Vocabulary

Point = Mapping[str, Term]
# The signs of left - right that each relation allows.
_ALLOWED = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_BINDERS = ("integral", "derivative")
_KINDS = ("number", "constant", "sum", "product", "power", "relation", "all", "any", "not", "implies")
_OPEN_ENDS = (("<", -1, 0), ("<", 0, 1), (">", 1, 0), (">", 0, -1))


class Condition(NamedTuple):
    """A fact that is necessary for `node` to have a value, or only sufficient, or that its value obeys."""

    fact: Fact
    node: Node
    role: Literal["necessary", "sufficient", "definition"]
    given: tuple[Fact, ...] = ()  # the fact is needed only where these hold


class Sides(NamedTuple):
    left: Term
    relation: str
    right: Term

    def holds(self) -> bool:
        """For constant sides."""
        return exact_sign(self.left - self.right) in _ALLOWED[self.relation]

    def facts(self) -> tuple[Fact, ...]:
        gap, allowed = self.left - self.right, _ALLOWED[self.relation]
        if self.relation == "!=":
            return (Fact(gap**2, True),)
        return tuple(Fact(gap * side, 0 not in allowed) for side in (1, -1) if -side not in allowed)


def is_scalar(node: Node) -> bool:
    """Whether the tree holds only kinds and calls that have a meaning here."""
    if node.kind == "variable":
        return node.declared.kind == "number" and not node.declared.random
    if node.kind == "call" and node.text == "member":
        return (formula := membership(*node.args)) is not None and is_scalar(formula)
    if node.kind == "binder":
        parts = (*(node.args[1].args if node.args[1].kind == "interval" else node.args[1:2]), node.args[2])
        try:
            return node.text in _BINDERS and all(map(is_scalar, parts)) and bool(Translator().term(node))
        except (Rejected, VerifyError):
            return False
    known = node.text in FUNCTIONS or node.text == "indicator" if node.kind == "call" else node.kind in _KINDS
    signs = node.kind != "relation" or set(node.signs) <= set(_ALLOWED)
    return known and signs and all(map(is_scalar, node.args))


def switches(node: Node) -> list[Node]:
    """The statements on whose truth a value depends: an indicator's, and p == 0 for each p*log(p)."""
    if node.kind == "call" and node.text == "indicator":
        return [node.args[0]]
    if node.kind == "binder":
        return switches(node.args[1])
    own = [relation(p, "==", number(0)) for p, _ in vanishing(node) if p.free]
    return list(dict.fromkeys([*[s for arg in node.args for s in switches(arg)], *own]))


class Translator:
    """Translates trees, and gathers their conditions, inner ones first.

    `values` replace variables. If they replace all, each condition can be decided `on_the_spot`, and then
    Undefined means that the formula has no value there. Otherwise the switches in `on` are taken as true,
    and the others as false.
    """

    def __init__(
        self,
        values: Point | None = None,
        *,
        on_the_spot: bool = False,
        auxiliaries: dict[tuple[str, Term], str] | None = None,
        on: frozenset[Node] = frozenset(),
        depth: int = 0,
    ) -> None:
        self.values, self.on_the_spot, self.on = values or {}, on_the_spot, on
        self.conditions: list[Condition] = []
        self.auxiliaries = {} if auxiliaries is None else auxiliaries
        self.depth, self.smooth = depth, depth > 0  # under so many integrals and derivatives

    def comparison(self, link: Node) -> Sides:
        """Of a relation with two sides, or of its negation."""
        if link.kind == "not":
            left, sign, right = self.comparison(link.args[0])
            return Sides(left, _OPPOSITES[sign], right)
        (a, b), (sign,) = [_infinity(arg) or self.term(arg) for arg in link.args], link.signs
        if isinstance(a, Term) and isinstance(b, Term):
            return Sides(a, sign, b)
        if (sign[0], *[0 if isinstance(s, Term) else s for s in (a, b)]) not in _OPEN_ENDS:
            raise VerifyError("infinity may only be the open end of a range, as in 0 < x < inf")
        return Sides(ZERO, "<", ONE)

    def truth(self, switch: Node) -> bool:
        if switch.free and not self.on_the_spot:
            return switch in self.on
        if (formula := spread(switch)).kind in ("all", "any"):
            return (all if formula.kind == "all" else any)(map(self.truth, formula.args))
        return Translator(self.values, on_the_spot=True).comparison(formula).holds()

    def need(self, term: Term, strict: bool, node: Node, necessary: bool = True) -> None:
        if not term.variables and (self.on_the_spot or constant_sign(term) is not None):
            if exact_sign(term) < int(strict):
                raise Undefined(node)
        else:
            self.conditions.append(
                Condition(Fact(term, strict), node, "necessary" if necessary else "sufficient")
            )

    def term(self, node: Node) -> Term:
        if node.kind == "binder" and node.text in _BINDERS:
            return self.integral(node) if node.text == "integral" else self.derivative(node)
        if node.kind == "call" and node.text == "indicator":
            if self.smooth:
                raise Rejected("an indicator cannot be differentiated or integrated")
            return ONE if self.truth(node.args[0]) else ZERO
        for p, rest in vanishing(node):
            if self.truth(relation(p, "==", number(0))):
                return self.term(rest) * 0
        args = [self.term(arg) for arg in node.args]
        match node.kind:
            case "number":
                return lift(fmpq(*Fraction(node.text).as_integer_ratio()))
            case "variable":
                return self.values.get(node.text) or variable(node.text)
            case "constant" if node.text in ("pi", "e"):
                return PI if node.text == "pi" else exp(ONE)
            case "sum":
                return add((a, UNIT if s == "+" else -UNIT) for s, a in zip(node.signs, args, strict=True))
            case "product":
                pairs = zip(node.signs, args, strict=True)
                return multiply([(a if s == "*" else self.inverse(a, node), UNIT) for s, a in pairs])
            case "power":
                return self.power(args[0], args[1], node)
            case "call" if node.text in FUNCTIONS:
                return Vocabulary(self, node).value(node.text, *args)
            case "constant":
                raise VerifyError("infinity is used as a number")
        raise VerifyError(f"the scalar prover cannot take {node.text or node.kind!r} as a number")

    def inverse(self, u: Term, node: Node) -> Term:
        self.need(u**2, True, node)
        return 1 / u

    def power(self, base: Term, exponent: Term, node: Node) -> Term:
        """A negative base needs an integer exponent, and 0^0 is 1."""
        value = exponent.rational
        if value is None and not exponent.variables and not base.variables and exact_sign(base) < 0:
            value = as_integer(exponent)
        if value is not None:
            if value.q != 1 or value < 0:
                self.need(base if value.q != 1 else base**2, bool(value < 0), node)
            if value.height_bits() <= 10 or (not self.on_the_spot and not _near_one(base, value)):
                return multiply([(base, value)])
        if self.smooth:
            self.need(base, True, node, necessary=False)
            return exp(exponent * log(base))
        if not self.on_the_spot:
            self.conditions.append(Condition(Fact(base, False), node, "sufficient"))
            self.conditions.append(
                Condition(Fact(exponent, False), node, "sufficient", (Fact(-base, False),))
            )
            return power(base, exponent)
        side = exact_sign(base)
        if side == 0:
            self.need(exponent, False, node)
            return ZERO if exact_sign(exponent) else ONE
        if side < 0 and (value is None or value.q != 1):
            raise Undefined(node)
        return exp(exponent * log(base * side)) * (side if value is not None and value.p % 2 else 1)

    def auxiliary(self, function: str, u: Term) -> Term:
        """A new variable that stands for the function's value at u. That of a floor is an integer."""
        if self.smooth:
            raise Rejected(f"{function} cannot be differentiated or integrated")
        return variable(self.auxiliaries.setdefault((function, u), f"{function}#{len(self.auxiliaries) + 1}"))

    def define(self, node: Node, *facts: Fact) -> None:
        self.conditions += [Condition(fact, node, "definition") for fact in facts]

    def suffice(self, node: Node, fact: Fact, given: tuple[Fact, ...] = ()) -> None:
        """A condition without which the node may still have a value, but not one that is known here."""
        if not (self.on_the_spot or self.smooth):
            self.conditions.append(Condition(fact, node, "sufficient", given))
        elif self.smooth and not given:
            self.conditions.append(Condition(fact, node, "sufficient"))
        elif self.smooth or not holds_throughout(fact, given):
            raise Rejected("an integral or a derivative could not be shown to exist")

    def function_of(self, binder: Node, x: Term) -> tuple[Term, list[Fact]]:
        """The body with x for the bound variable, and facts that make it smooth in x."""
        inner = Translator({**self.values, binder.args[0].text: x}, depth=self.depth + 1)
        try:
            body = inner.term(binder.args[2])
        except Undefined:
            raise Rejected("the body of an integral or a derivative has no value") from None
        facts = [
            Fact(c.fact.term, c.fact.strict or x.name in c.fact.term.variables) for c in inner.conditions
        ]
        return body, facts

    def derivative(self, node: Node) -> Term:
        x, point = variable(f"#d{self.depth}"), self.term(node.args[1])
        body, facts = self.function_of(node, x)
        try:
            for term, strict in (*facts, *conditions(body, x.name)):
                self.suffice(node, Fact(put(term, x.name, point), strict))
            return put(derivative(body, x.name), x.name, point)
        except Undefined:
            raise Rejected("a derivative could not be shown to exist") from None

    def integral(self, node: Node) -> Term:
        if node.args[1].kind != "interval" or self.smooth:
            raise Rejected("only a single integral over an interval is handled")
        low, high = (_infinity(end) or self.term(end) for end in node.args[1].args)
        result, needs = definite(*self.function_of(node, BOUND), low, high)
        for fact, given in needs:
            self.suffice(node, fact, given)
        return result


def _infinity(node: Node) -> int:
    if node.signs == ("-",):
        return -_infinity(node.args[0])
    return int((node.kind, node.text) == ("constant", "inf"))


def _near_one(base: Term, exponent: fmpq) -> bool:
    """Whether a large power of a rational has a moderate value, though too many digits to write out."""
    return base.rational is not None and bool(abs((base.rational - 1) * exponent) < 100)
