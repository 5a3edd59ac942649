"""A caller's arguments, checked and gathered into a problem."""

import re
from collections.abc import Iterable
from typing import Any

from verify.errors import VerifyError
from verify.formula.functions import FUNCTIONS
from verify.formula.operations import type_of
from verify.formula.printing import written
from verify.formula.symbolic import assumptions, is_symbolic, read
from verify.formula.text import parse
from verify.formula.tree import INTEGER, Assertion, Node, conjuncts, substituted, variable
from verify.prover.kernel.problems import Problem
from verify.prover.printing import GREEK

MAX_VARIABLES = 16
MAX_CONDITIONS = 64


def _listed(items: Any) -> list[Any]:
    if items is None:
        return []
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]


def names_in(items: Any) -> list[str]:
    """Variables given as names, as one text with commas, or as SymPy symbols."""
    names = []
    for item in _listed(items):
        for node in map(parse, item.replace(",", " ").split()) if isinstance(item, str) else [read(item)]:
            if node.kind != "variable":
                raise VerifyError(f"{written(node)} is not a variable")
            names.append(node.text)
    return names


def pose(claim: Any, where: Any, integer: Any) -> Problem:
    return Problem.of(asserted(claim, where, integer))


def asserted(claim: Any, where: Any, integer: Any) -> Assertion:
    """What the arguments of `prove` say, if they are text or SymPy."""
    where = _listed(where)
    declared, integers = assumptions([claim, *where])
    hypotheses = []
    for formula in where:
        for node in conjuncts(read(formula)):
            if not is_symbolic(formula):
                _refuse_constant_as_variable(node)
            hypotheses.append(node)
    problem = Problem(read(claim), (*hypotheses, *declared), frozenset(integers.union(names_in(integer))))
    for node in (*conjuncts(problem.claim), *hypotheses):
        if type_of(node).kind != "truth":
            raise VerifyError(f"{written(node)[:80]} needs a comparison, such as <=, > or ==")
    names = sorted(problem.claim.free.union(*[h.free for h in problem.hypotheses]))
    for count, most, what in (
        (names, MAX_VARIABLES, "variables"),
        (hypotheses, MAX_CONDITIONS, "conditions"),
    ):
        if len(count) > most:
            raise VerifyError(f"there are {len(count)} {what}, and the limit is {most}")
    for name in sorted(problem.integers.difference(names)):
        raise VerifyError(f"{name} is declared an integer but does not occur")
    if texts := [formula for formula in (claim, *where) if isinstance(formula, str)]:
        for name in names:
            _refuse_misreading(name, problem, " ".join(texts))
    whole = {name: variable(name, INTEGER) for name in problem.integers}
    return Assertion(
        substituted(problem.claim, whole), tuple(substituted(h, whole) for h in problem.hypotheses)
    )


def _refuse_constant_as_variable(node: Node) -> None:
    for a, b in zip(node.args, node.args[1:], strict=False) if node.kind == "relation" else ():
        for constant, other in ((a, b), (b, a)):
            if constant.kind == "constant" and constant.text != "inf" and not other.variables():
                name = "e and E stand" if constant.text == "e" else "pi stands"
                raise VerifyError(
                    f"in {written(node)}, {name} for the constant: give the variable another name"
                )


def _refuse_misreading(name: str, problem: Problem, text: str) -> None:
    """Read as a variable of its own, `xy` or `sqrt2` would give a verdict on a claim that nobody meant."""
    others = [other for other in problem.variables if other != name]
    for twin in (GREEK.get(name), name.replace("_", "")):
        if twin in others:
            raise VerifyError(f"both {name} and {twin} occur: use one spelling")
    if name in ("Pi", "PI"):
        raise VerifyError(f"{name} is ambiguous: write pi for the constant, or rename the variable")
    if re.search(rf"\b{re.escape(name)}\s*\(", text):
        raise VerifyError(
            f"{name} is both a variable and a function: write {name}*(...), or rename the variable"
        )
    if name in GREEK or name == "eps" or len(name) > 24:
        return
    free = all(name not in h.variables() for h in problem.hypotheses)
    constants = ["pi", "π"] + ["e"] * free
    factor, function = "|".join(map(re.escape, others + constants)), "|".join([*FUNCTIONS, "ln", "lg"])
    product = rf"({factor}){{2,}}|({factor})*(?i:{function})({factor}|\d)+"
    if free:  # with no condition on it, a name needs less to look like a product or a power
        product += rf"|({'|'.join(map(re.escape, others)) or '#'})[a-z2-9]|(?i:{function})\d*(pi|π)?[a-zA-Z]"
    if re.fullmatch(product, name):
        raise VerifyError(f"{name} may be several names run together: add * or brackets, or rename it")
