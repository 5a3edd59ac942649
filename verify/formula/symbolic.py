"""SymPy objects as syntax trees. SymPy is imported only if the caller has already used it."""

import sys
from fractions import Fraction
from typing import Any

from verify.errors import VerifyError
from verify.formula.functions import FUNCTIONS, SYMPY_CLASSES
from verify.formula.text import parse
from verify.formula.tree import MAX_DEPTH, MAX_DIGITS, Node, number

_SIGNS = {"negative": "<", "zero": "=", "positive": ">"}
_RELATIONS = {"<": "<", "<=": "<=", "=": "==", "=>": ">=", ">": ">", "<>": "!="}
_CONNECTIVES = {"And": "all", "Or": "any", "Not": "not", "Implies": "implies"}
_UNSUPPORTED = ("even", "odd", "prime", "composite", "rational", "algebraic", "imaginary", "infinite")


def read(formula: Any) -> Node:
    """The tree of a formula that is text or SymPy."""
    if isinstance(formula, str):
        return parse(formula)
    if isinstance(formula, bool):
        raise VerifyError(
            f"Python has already reduced a comparison to {formula}: use text, or sympy.Eq for =="
        )
    if not is_symbolic(formula):
        raise VerifyError(f"expected text or a SymPy expression, not {type(formula).__name__}")
    return _tree(formula, 0)


def is_symbolic(formula: object) -> bool:
    return "sympy" in sys.modules and isinstance(formula, sys.modules["sympy"].Basic)


def assumptions(formulas: list[Any], trees: list[Node]) -> tuple[list[Node], set[str]]:
    """What the symbols were declared to be: conditions on their signs, and the names of the integers."""
    sympy: Any = sys.modules.get("sympy")
    symbols = {s for formula in formulas if is_symbolic(formula) for s in formula.free_symbols}
    # A reduced condition no longer says which symbol it was about. That loses nothing only if every
    # variable still occurs somewhere as a symbol, with its assumptions.
    harmless = all(tree.free <= {s.name for s in symbols} for tree in trees)
    for index, formula in enumerate(formulas):
        if is_symbolic(formula) and formula in (sympy.true, sympy.false) and not (index and harmless):
            raise VerifyError(f"SymPy has already reduced a comparison to {formula}: give it as text")
    if len({s.name for s in symbols}) < len(symbols):
        raise VerifyError("two different SymPy symbols have the same name")
    conditions = []
    for symbol in sorted(symbols, key=str):
        plain = sympy.Symbol("x", real=True, **{"integer": True} if symbol.is_integer else {})
        facts = symbol.assumptions0
        if facts.get("complex") and not facts.get("real"):
            raise VerifyError(f"{symbol.name} is complex, and only real variables can be assumed")
        signs = "".join(
            sign
            for kind, sign in _SIGNS.items()
            if False not in (facts.get(kind), facts.get(f"extended_{kind}"))
        )
        known = [kind for kind in (*_UNSUPPORTED, "integer") if kind in facts and signs != "="]
        if not signs or any(facts[kind] != plain.assumptions0.get(kind) for kind in known):
            raise VerifyError(f"only the sign of {symbol.name}, and its being an integer, can be assumed")
        if signs in _RELATIONS:
            zero = (Node("variable", symbol.name), number(0))
            conditions.append(Node("relation", "", zero, (_RELATIONS[signs],)))
    return conditions, {s.name for s in symbols if s.is_integer}


def _tree(e: Any, depth: int) -> Node:
    import sympy

    if depth > MAX_DEPTH:
        raise VerifyError(f"the expression is nested more than {MAX_DEPTH} deep")
    if e is sympy.true or e is sympy.false:
        return Node("relation", "", (number(0), number(0)), ("<=" if e else "<",))
    if e in (sympy.pi, sympy.E, sympy.oo):
        return Node("constant", "pi" if e is sympy.pi else "e" if e is sympy.E else "inf")
    if e is -sympy.oo:
        return Node("sum", "", (Node("constant", "inf"),), ("-",))
    if e.is_Symbol:
        if "#" in e.name or not e.name:  # kept for the prover's own variables
            raise VerifyError(f"a variable cannot be named {e.name!r}")
        return Node("variable", e.name)
    if e.is_Float:  # the decimal that SymPy shows, as text would be read
        if e._prec <= 53 and float(f"{float(e):.15g}") != float(e):
            raise VerifyError(f"{float(e)!r} looks like a rounded number: use sympy.Rational, or text")
        return parse(f"{float(e):.15g}" if e._prec <= 53 and 1e-300 < abs(e) < 1e300 else str(e))
    if e.is_Rational:
        if max(abs(e.p), e.q) >= 10**MAX_DIGITS:
            raise VerifyError(f"a number may have at most {MAX_DIGITS:,} digits")
        return number(Fraction(e.p, e.q))
    args = tuple(_tree(arg, depth + 1) for arg in e.args)
    if type(e).__module__ == "sympy.logic.boolalg" and type(e).__name__ in _CONNECTIVES:
        return Node(_CONNECTIVES[type(e).__name__], args=args)
    if e.is_Relational:
        return Node("relation", args=args, signs=(e.rel_op,))
    if e.is_Add or e.is_Mul:
        return Node(
            "sum" if e.is_Add else "product", args=args, signs=("+" if e.is_Add else "*",) * len(args)
        )
    if isinstance(e, sympy.polygamma) and e.args[0] in (0, 1):
        return Node("call", "trigamma" if e.args[0] else "digamma", args[1:])
    if e.is_Pow:
        return Node("power", args=args)
    name = SYMPY_CLASSES.get(type(e).__name__)
    if name and len(args) <= FUNCTIONS[name].arity[1] and type(e) is getattr(sympy, type(e).__name__, None):
        return Node("call", name, args)
    raise VerifyError(f"{type(e).__name__} is not supported")
