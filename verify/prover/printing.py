"""Trees as text and as LaTeX, and the helpers that work on formulas in text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from verify.errors import VerifyError
from verify.formula.text import parse
from verify.formula.tree import Node, number, substituted
from verify.formula.writing import LEVELS, written
from verify.prover.kernel.terms import HALF, ONE, Term, factors, summands

GREEK = {
    unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda"): c for c in "αβγδεζηθικλμνξπρστυφχψω"
}
GREEK |= {name.title(): c.upper() for name, c in GREEK.items() if c in "γδθλξπσυφψω"}
_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_LATEX_CALLS = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left\lvert %s \right\rvert",
    "floor": r"\left\lfloor %s \right\rfloor",
    "ceil": r"\left\lceil %s \right\rceil",
    "binomial": r"\binom{%s}{%s}",
}
_LATEX_NAMES = {
    **{
        name: "\\" + name
        for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max")
    },
    "gamma": r"\Gamma",
    "loggamma": r"\log\Gamma",
    "Phi": r"\Phi",
    "log2": r"\log_2",
    "log10": r"\log_{10}",
}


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
    return _latex(parse(text))


def _summands(node: Node) -> list[tuple[Node, int]]:
    """Each argument of a sum, with the level below which it needs brackets."""
    pairs = enumerate(zip(node.signs, node.args, strict=True))
    return [
        (arg, 2 if sign == "-" or (index and arg.signs[:1] == ("-",)) else 1) for index, (sign, arg) in pairs
    ]


def _signed(parts: list[str], signs: tuple[str, ...]) -> str:
    rest = "".join(f" {sign} {part}" for sign, part in zip(signs[1:], parts[1:], strict=True))
    return signs[0].strip("+") + parts[0] + rest


def _latex(node: Node, level: int = -4) -> str:
    match node.kind:
        case "number":
            return re.sub(r"[eE]\+?(.*)", r" \\times 10^{\1}", node.text)
        case "constant":
            return {"pi": r"\pi", "e": "e", "inf": r"\infty"}[node.text]
        case "variable":
            return _latex_name(node.text)
        case "call":
            args = tuple(map(_latex, node.args))
            if node.text == "factorial":
                return _latex(node.args[0], 4) + "!"
            if node.text in _LATEX_CALLS:
                return _LATEX_CALLS[node.text] % args
            name = _LATEX_NAMES.get(node.text, rf"\operatorname{{{node.text}}}")
            if node.text == "log" and len(args) == 2:
                name, args = rf"\log_{{{args[1]}}}", args[:1]
            return rf"{name}\left({', '.join(args)}\right)"
        case "all" | "any" | "implies":
            joint = {"all": r",\ ", "any": r" \text{ or } ", "implies": r" \implies "}[node.kind]
            text = joint.join(_latex(arg, -1) for arg in node.args)
        case "not":
            text = rf"\neg {_latex(node.args[0], 1)}"
        case "relation":
            pairs = zip(node.signs, node.args[1:], strict=True)
            text = _latex(node.args[0]) + "".join(f" {_LATEX_SIGNS.get(s, s)} {_latex(a)}" for s, a in pairs)
        case "sum":
            text = _signed([_latex(arg, level) for arg, level in _summands(node)], node.signs)
        case "product":
            # Only what comes before the last division goes into the fraction.
            cut = max((i + 1 for i, sign in enumerate(node.signs) if sign == "/"), default=0)
            top, bottom = (
                [a for s, a in zip(node.signs, node.args[:cut], strict=False) if s == w] for w in "*/"
            )
            fraction = [rf"\frac{{{_latex_row(top)}}}{{{_latex_row(bottom)}}}"] if cut else []
            text = _joined(fraction + [_latex(arg, 2) for arg in node.args[cut:]])
        case _:
            base = _latex(node.args[0], 4)
            base = rf"\left({base}\right)" if r"\times" in base and node.args[0].kind == "number" else base
            text = f"{base}^{{{written(node.args[1]) if _is_ratio(node.args[1]) else _latex(node.args[1])}}}"
    return rf"\left({text}\right)" if LEVELS[node.kind] < level else text


def _is_ratio(node: Node) -> bool:
    return node.signs == ("*", "/") and all(arg.text.isdigit() for arg in node.args)


def _latex_row(nodes: list[Node]) -> str:
    return _joined([_latex(node, 2 if len(nodes) > 1 else 0) for node in nodes])


def _joined(parts: list[str]) -> str:
    joints = [r" \cdot " if re.match(r"[0-9.]|\\frac", part) else " " for part in parts[1:]]
    return parts[0] + "".join(joint + part for joint, part in zip(joints, parts[1:], strict=True))


def _latex_name(name: str) -> str:
    head, _, tail = re.sub(r"^([^\W\d_]+)(\d+)$", r"\1_\2", name).partition("_")
    head = next((word for word, letter in GREEK.items() if letter == head), head)
    head = "\\" + head if head in GREEK else head if len(head) == 1 else rf"\mathrm{{{head}}}"
    return f"{head}_{{{tail if tail.isdigit() else _latex_name(tail)}}}" if tail else head


def shown(term: Term) -> str:
    """A term of the kernel as text."""
    return written(tree_of(term)) if term.size < 2000 else "(a very long expression)"


def tree_of(term: Term) -> Node:
    if term.op in ("variable", "pi"):
        return Node("variable", term.name) if term.name else Node("constant", "pi")
    if term.op == "sum" and len(term.args) > 1:
        pairs = sorted(summands(term), key=lambda pair: pair[1] < 0)
        signs = tuple("+" if weight > 0 else "-" for _, weight in pairs)
        return Node("sum", "", tuple(tree_of(part * abs(weight)) for part, weight in pairs), signs)
    if term.op in ("number", "sum", "product"):
        return _product_tree(term)
    args = tuple(map(tree_of, term.args))
    if term.op == "pow":
        return Node("power", args=args)
    if term.op == "psi" and term.weights[0] > 0:
        return Node("call", "polygamma", (number(int(term.weights[0].p)), *args))
    if term.op == "psi":
        return Node("call", "loggamma" if term.weights[0] < 0 else "digamma", args)
    if term.op == "max" and term.args[0] is -term.args[1]:
        return Node("call", "abs", args[:1])
    return Node("constant", "E") if term.op == "exp" and term.args[0] is ONE else Node("call", term.op, args)


def _product_tree(term: Term) -> Node:
    scale, parts = factors(term)
    rows = []
    for integer, side in ((abs(scale.p), 1), (scale.q, -1)):
        digits = str(integer)
        short = digits.rstrip("0") if digits.endswith("0" * 7) else digits
        row = [Node("number", short + f"e{len(digits) - len(short)}" * (short != digits))] * (integer != 1)
        for base, exponent in parts:
            if (size := exponent * side) == HALF:
                row.append(Node("call", "sqrt", (tree_of(base),)))
            elif size > 0:
                inner, power = tree_of(base), number(Fraction(int(size.p), int(size.q)))
                row.append(inner if size == 1 else Node("power", args=(inner, power)))
        rows.append(row)
    top, bottom = rows[0] or [number(1)], rows[1]
    if len(bottom) > 1:
        bottom = [Node("product", "", tuple(bottom), ("*",) * len(bottom))]
    signs = ("*",) * len(top) + ("/",) * len(bottom)
    node = Node("product", "", (*top, *bottom), signs) if len(signs) > 1 else top[0]
    return Node("sum", "", (node,), ("-",)) if scale < 0 else node
