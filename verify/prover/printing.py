"""Trees as text and as LaTeX, and the helpers that work on formulas in text."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from verify.errors import VerifyError
from verify.formula.latex import printing
from verify.formula.text import parse
from verify.formula.tree import Node, number, substituted
from verify.formula.writing import LEVELS, written
from verify.numbers.formatting import exactly
from verify.prover.kernel.functions import SPECIAL, exp
from verify.prover.kernel.terms import BOUND, HALF, ONE, ZERO, Term, add, factors, lift, summands


def variables(text: str) -> set[str]:
    """The names of the variables in an expression or a relation."""
    return parse(text).variables()


def substitute(text: str, replacements: Mapping[str, str]) -> str:
    """Replace variables by expressions, all at once. Nothing cancels, so what was undefined stays so."""
    trees = {name: parse(value) for name, value in replacements.items()}
    for name, tree in trees.items():
        if LEVELS.get(tree.kind, 1) <= 0:
            raise VerifyError(f"{name} must be replaced by an expression, not by a comparison")
    return written(_flattened(substituted(parse(text), trees)))


def _flattened(node: Node) -> Node:
    """Without the brackets around a sum that is added, or around a product that multiplies."""
    args = tuple(map(_flattened, node.args))
    if node.kind not in ("sum", "product"):
        return replace(node, args=args)
    pairs: list[tuple[str, Node]] = []
    for sign, arg in zip(node.signs, args, strict=True):
        loose = arg.kind == node.kind and sign in "+*" and not (pairs and arg.signs[0] == "-")
        pairs += zip(arg.signs, arg.args, strict=True) if loose else [(sign, arg)]
    return replace(node, args=tuple(arg for _, arg in pairs), signs=tuple(sign for sign, _ in pairs))


def latex(text: str) -> str:
    """An expression or a relation in LaTeX, without dollar signs."""
    return printing.latex(parse(text))


def shown(term: Term) -> str:
    """A term of the kernel as text."""
    return written(tree_of(term)) if term.size < 2000 else "(a very long expression)"


def tree_of(term: Term) -> Node:
    if term.op in ("variable", "pi"):
        return Node("variable", term.name) if term.name else Node("constant", "pi")
    if term.op == "sum" and len(term.args) > 1:
        pairs = sorted(summands(term), key=lambda p: (p[1] < 0, p[0].size, sorted(p[0].variables)))
        signs = tuple("+" if weight > 0 else "-" for _, weight in pairs)
        return Node("sum", "", tuple(tree_of(part * abs(weight)) for part, weight in pairs), signs)
    if term.op in ("number", "sum", "product"):
        return _product_tree(term)
    if term.op == "exp" and any(map(_as_power, summands(term.args[0]))):
        return _product_tree(term)
    args = tuple(map(tree_of, term.args))
    if term.op == "pow":
        return Node("power", args=args)
    if term.integrand:
        start = number(Fraction(int(term.integrand.start.p), int(term.integrand.start.q)))
        body = substituted(tree_of(term.integrand.body), {BOUND.name: Node("variable", "t")})
        return Node("call", "integral", (body, start, *args))
    if term.op in SPECIAL:
        return Node("call", term.op + "'" * int(term.weights[0].p), args)
    if term.op == "psi" and term.weights[0] == 1:
        return Node("call", "trigamma", args)
    if term.op == "psi" and term.weights[0] > 0:
        return Node("call", "polygamma", (number(int(term.weights[0].p)), *args))
    if term.op == "psi":
        return Node("call", "loggamma" if term.weights[0] < 0 else "digamma", args)
    if term.op == "max" and term.args[0] is -term.args[1]:
        return Node("call", "abs", args[:1])
    return Node("constant", "E") if term.op == "exp" and term.args[0] is ONE else Node("call", term.op, args)


def _as_power(summand: tuple[Term, fmpq]) -> tuple[Term, Term] | None:
    """An exponent's summand as a logarithm and its multiplier, if it has that form."""
    parts = factors(summand[0])[1]
    logs = [b for b, p in parts if p == 1 and (b.op == "log" or (b.op == "psi" and b.weights[0] < 0))]
    return (logs[-1], summand[0] / logs[-1] * summand[1]) if logs else None


def _powers(term: Term) -> list[tuple[Node, Term]]:
    """The factors with their exponents. The kernel keeps a^b as exp(b*log(a)), which nobody writes."""
    found = []
    for base, power in factors(term)[1]:
        pairs = summands(base.args[0]) if base.op == "exp" else []
        raised: dict[Term, Term] = {}
        for logarithm, multiplier in filter(None, map(_as_power, pairs)):
            raised[logarithm] = raised.get(logarithm, ZERO) + multiplier * power
        for logarithm, exponent in raised.items():
            inner = tree_of(logarithm.args[0])
            found.append((inner if logarithm.op == "log" else Node("call", "gamma", (inner,)), exponent))
        rest = exp(add(pair for pair in pairs if not _as_power(pair))) if raised else base
        found += [(tree_of(rest), lift(power))] * (rest is not ONE)
    return found


def _product_tree(term: Term) -> Node:
    scale, parts, rows = factors(term)[0], _powers(term), []
    plain = not parts and scale.height_bits() < 40 and abs(scale) > fmpq(1, 1000)
    if plain and scale.q >= 100 and 10**6 % scale.q == 0:
        decimal = Node("number", exactly(Fraction(abs(int(scale.p)), int(scale.q))))
        return Node("sum", "", (decimal,), ("-",)) if scale < 0 else decimal
    for integer, side in ((abs(scale.p), 1), (scale.q, -1)):
        digits = str(integer)
        short = digits.rstrip("0") if digits.endswith("0" * 7) else digits
        row = [Node("number", short + f"e{len(digits) - len(short)}" * (short != digits))] * (integer != 1)
        for base, exponent in parts:
            below = all(weight < 0 for _, weight in summands(exponent))
            if below == (side < 0):
                row.append(_raised(base, exponent * side))
        rows.append(row)
    top, bottom = rows[0] or [number(1)], rows[1]
    if len(bottom) > 1:
        bottom = [Node("product", "", tuple(bottom), ("*",) * len(bottom))]
    signs = ("*",) * len(top) + ("/",) * len(bottom)
    node = Node("product", "", (*top, *bottom), signs) if len(signs) > 1 else top[0]
    return Node("sum", "", (node,), ("-",)) if scale < 0 else node


def _raised(base: Node, exponent: Term) -> Node:
    if exponent.rational == HALF:
        return Node("call", "sqrt", (base,))
    return base if exponent is ONE else Node("power", args=(base, tree_of(exponent)))
