"""What a formula means: its value as a term, and the conditions under which it has one."""

import functools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from flint import fmpq

from verify.errors import VerifyError
from verify.formula.conventions import vanishing
from verify.formula.functions import FUNCTIONS
from verify.formula.tree import Node, number, relation
from verify.prover.kernel.algebra import angles_expanded, normal
from verify.prover.kernel.balls import constant_sign, exact
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.functions import atan, cos, erfc, exp, log, maximum, power, psi, sin
from verify.prover.kernel.logic import membership, spread
from verify.prover.kernel.terms import (
    HALF,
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

Point = Mapping[str, Term]
# The signs of left - right that each relation allows.
_ALLOWED = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_KINDS = ("number", "constant", "sum", "product", "power", "relation", "all", "any", "not", "implies")
_OPEN_ENDS = (("<", -1, 0), ("<", 0, 1), (">", 1, 0), (">", 0, -1))


class Condition(NamedTuple):
    """A fact that is necessary for `node` to have a value, or only sufficient, or that defines a floor."""

    fact: Fact
    node: Node
    role: Literal["necessary", "sufficient", "definition"]
    given: tuple[Fact, ...] = ()  # the fact is needed only where these hold


def exact_sign(term: Term) -> int:
    """The sign of a constant, from Arb or from exact algebra."""
    if (value := term.rational) is not None:
        return int(value > 0) - int(value < 0)
    if (side := constant_sign(term)) is not None:
        return side
    simple = normal(angles_expanded(normal(term, Domain())), Domain())
    if (side := constant_sign(simple, (128, 8000, 120_000))) is None:
        raise Rejected("a number could not be told from zero")
    return side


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
    known = node.text in FUNCTIONS or node.text == "indicator" if node.kind == "call" else node.kind in _KINDS
    return (
        known
        and (node.kind != "relation" or set(node.signs) <= set(_ALLOWED))
        and all(map(is_scalar, node.args))
    )


def switches(node: Node) -> list[Node]:
    """The statements on whose truth a value depends: an indicator's, and p == 0 for each p*log(p)."""
    if node.kind == "call" and node.text == "indicator":
        return [node.args[0]]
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
        floors: dict[Term, str] | None = None,
        on: frozenset[Node] = frozenset(),
    ) -> None:
        self.values, self.on_the_spot, self.on = values or {}, on_the_spot, on
        self.conditions: list[Condition] = []
        self.floors = {} if floors is None else floors  # the integer variable that stands for each floor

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
        if node.kind == "call" and node.text == "indicator":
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
                return self.call(node, *args)
            case "constant":
                raise VerifyError("infinity is used as a number")
        raise VerifyError(f"the scalar prover cannot take {node.text or node.kind!r} as a number")

    def inverse(self, u: Term, node: Node) -> Term:
        self.need(u**2, True, node)
        return 1 / u

    def root(self, u: Term, node: Node) -> Term:
        self.need(u, False, node)
        return multiply([(u, HALF)])

    def log(self, u: Term, node: Node) -> Term:
        self.need(u, True, node)
        return log(u)

    def power(self, base: Term, exponent: Term, node: Node) -> Term:
        """A negative base needs an integer exponent, and 0^0 is 1."""
        value = exponent.rational
        if value is None and not exponent.variables and not base.variables and exact_sign(base) < 0:
            value = _as_integer(exponent)
        if value is not None:
            if value.q != 1 or value < 0:
                self.need(base if value.q != 1 else base**2, bool(value < 0), node)
            if value.height_bits() <= 10 or (not self.on_the_spot and not _near_one(base, value)):
                return multiply([(base, value)])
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

    def gamma(self, u: Term, node: Node) -> Term:
        if not u.variables and exact_sign(u) <= 0:
            return PI * self.inverse(sin(PI * u) * self.gamma(1 - u, node), node)
        if (value := u.rational) is not None and value.q == 1 and value <= 1000:
            return lift(math.factorial(int(value.p) - 1))
        self.need(u, True, node, necessary=False)
        return exp(psi(-1, u))

    def binomial(self, n: Term, k: Term, node: Node) -> Term:
        count, top = (None if u.variables else _as_integer(u) for u in (k, n))
        if count is not None and (count < 0 or (top is not None and 0 <= top < count)):
            return ZERO
        if count is not None and count <= (30 if n.variables else 1000):
            return multiply([((n - j) / (j + 1), UNIT) for j in range(int(count.p))])
        if count is not None and top is not None and top < 0:
            return self.binomial(k - n - 1, k, node) * (-1 if count.p % 2 else 1)
        gap = None if (n - k).variables else _as_integer(n - k)
        if gap is not None and gap < 0:
            return self.gamma(n + 1, node) * 0
        if top is not None and top < 0 and k.variables:
            raise Rejected("binomial(n, k) with a variable k is handled for n > -1 only")
        return self.gamma(n + 1, node) / (self.gamma(k + 1, node) * self.gamma(n - k + 1, node))

    def floor(self, u: Term, node: Node) -> Term:
        if u.variables:
            n = variable(self.floors.setdefault(u, f"floor#{len(self.floors) + 1}"))
            self.conditions += [
                Condition(f, node, "definition") for f in (Fact(u - n, False), Fact(n + 1 - u, True))
            ]
            return n
        nearest = _nearest_integer(u)
        return lift(nearest - int(exact_sign(u - nearest) < 0))

    def call(self, node: Node, u: Term, *others: Term) -> Term:
        def over(top: Term, bottom: Term) -> Term:
            return top * self.inverse(bottom, node)

        def ln(v: Term) -> Term:
            return self.log(v, node)

        def positive(v: Term) -> Term:
            if not v.variables and exact_sign(v) < 0 and _as_integer(v) is None:
                raise Rejected(f"{node.text} is handled for positive arguments only")
            self.need(v, True, node, necessary=False)
            return v

        def asin() -> Term:
            return 2 * atan(u / (1 + self.root(1 - u**2, node)))

        meanings: dict[str, Callable[[], Term]] = {
            "exp": lambda: exp(u),
            "expm1": lambda: exp(u) - 1,
            "log": lambda: over(ln(u), ln(others[0])) if others else ln(u),
            "log1p": lambda: ln(1 + u),
            "log2": lambda: ln(u) / log(lift(2)),
            "log10": lambda: ln(u) / log(lift(10)),
            "sqrt": lambda: self.root(u, node),
            "abs": lambda: maximum(u, -u),
            "max": lambda: functools.reduce(maximum, others, u),
            "min": lambda: -functools.reduce(maximum, [-v for v in others], -u),
            "floor": lambda: self.floor(u, node),
            "ceil": lambda: -self.floor(-u, node),
            "erf": lambda: 1 - erfc(u),
            "erfc": lambda: erfc(u),
            "Phi": lambda: erfc(-u / lift(2) ** HALF) / 2,
            "sin": lambda: sin(u),
            "cos": lambda: cos(u),
            "tan": lambda: over(sin(u), cos(u)),
            "cot": lambda: over(cos(u), sin(u)),
            "sec": lambda: over(ONE, cos(u)),
            "csc": lambda: over(ONE, sin(u)),
            "asin": asin,
            "acos": lambda: PI / 2 - asin(),
            "atan": lambda: atan(u),
            "sinh": lambda: (exp(u) - exp(-u)) / 2,
            "cosh": lambda: (exp(u) + exp(-u)) / 2,
            "tanh": lambda: 1 - 2 / (exp(2 * u) + 1),
            "coth": lambda: 1 + over(lift(2), exp(2 * u) - 1),
            "sech": lambda: 2 / (exp(u) + exp(-u)),
            "asinh": lambda: log(u + (u**2 + 1) ** HALF),
            "acosh": lambda: log(u + self.root(u - 1, node) * (u + 1) ** HALF),
            "atanh": lambda: (ln(1 + u) - ln(1 - u)) / 2,
            "gamma": lambda: self.gamma(u, node),
            "factorial": lambda: self.gamma(u + 1, node),
            "loggamma": lambda: psi(-1, positive(u)),
            "digamma": lambda: psi(0, positive(u)),
            "binomial": lambda: self.binomial(u, others[0], node),
        }
        return meanings[node.text]()


def _infinity(node: Node) -> int:
    if node.signs == ("-",):
        return -_infinity(node.args[0])
    return int((node.kind, node.text) == ("constant", "inf"))


def _nearest_integer(u: Term) -> fmpq:
    if u.rational is not None:
        return fmpq((u.rational + HALF).floor())
    reach = Domain().range(u)
    if not (reach.high - reach.low < 0.25):
        raise Rejected("a number is too large")
    return fmpq((exact(reach.low) + HALF).floor()) if abs(reach.low) > 0.25 else fmpq(0)


def _as_integer(u: Term) -> fmpq | None:
    nearest = _nearest_integer(u)
    return None if exact_sign(u - nearest) else nearest


def _near_one(base: Term, exponent: fmpq) -> bool:
    """Whether a large power of a rational has a moderate value, though too many digits to write out."""
    return base.rational is not None and bool(abs((base.rational - 1) * exponent) < 100)
