"""A caller's arguments, checked and gathered into a problem."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

from verify.errors import VerifyError
from verify.formula.ambiguity import outer_comma
from verify.formula.characters import lookalikes, tokens
from verify.formula.functions import FUNCTIONS
from verify.formula.latex import spellings
from verify.formula.reading import MAX_CONDITIONS
from verify.formula.symbolic import assumptions, read
from verify.formula.text import CONSTANTS, is_statement, parse
from verify.formula.tree import INTEGER, Assertion, Node, conjuncts, substituted, variable
from verify.formula.writing import written
from verify.prover.kernel.problems import Problem

MAX_VARIABLES = 16
GREEK = {command[1:]: letter for letter, command in spellings.GREEK.items()}


def listed(items: Any) -> list[Any]:
    if items is None:
        return []
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]


def names_in(items: Any) -> list[str]:
    """Variables given as names, as one text with commas, or as SymPy symbols."""
    names = []
    for item in listed(items):
        for node in map(parse, item.replace(",", " ").split()) if isinstance(item, str) else [read(item)]:
            if node.kind != "variable":
                raise VerifyError(f"{written(node)} is not a variable")
            names.append(node.text)
    return names


def pose(claim: Any, where: Any, integer: Any) -> Problem:
    return Problem.of(asserted(claim, where, integer))


def asserted(claim: Any, where: Any, integer: Any) -> Assertion:
    """What the arguments of `prove` say, if they are text or SymPy."""
    where = listed(where)
    formulas, trees = [claim, *where], [read(formula) for formula in (claim, *where)]
    declared, integers = assumptions(formulas, trees)
    hypotheses = [node for tree in trees[1:] for node in conjuncts(tree)]
    for node in (trees[0], *hypotheses):
        if not is_statement(node):
            raise VerifyError(f"{written(node)[:80]} needs a comparison, such as <=, > or ==")
    names = sorted(frozenset[str]().union(*[tree.free for tree in trees]))
    for items, most, what in (
        (names, MAX_VARIABLES, "variables"),
        (hypotheses, MAX_CONDITIONS, "conditions"),
    ):
        if len(items) > most:
            raise VerifyError(f"there are {len(items)} {what}, and the limit is {most}")
    integers |= {*names_in(integer), *filter(None, map(_declared_integer, hypotheses))}
    for name in sorted(integers.difference(names)):
        raise VerifyError(f"{name} is declared an integer but does not occur")
    if isinstance(claim, str):
        _refuse_condition_in_claim(trees[0], claim)
    for formula, tree in zip(where, trees[1:], strict=True):
        for node in conjuncts(tree) if isinstance(formula, str) else ():
            refuse_constant_as_variable(node)
    if texts := [formula for formula in formulas if isinstance(formula, str)]:
        symbolic = [tree for f, tree in zip(formulas, trees, strict=True) if not isinstance(f, str)]
        _refuse_symbol_unlike_text(frozenset[str]().union(*[tree.free for tree in symbolic]), texts)
        refuse_doubtful_names(names, hypotheses, texts)
    whole = {name: variable(name, INTEGER) for name in integers}
    claimed, *conditions = (substituted(node, whole) for node in (trees[0], *hypotheses, *declared))
    return Assertion(claimed, tuple(conditions))


def _declared_integer(node: Node) -> str | None:
    whole = node.text == "member" and node.args[1].text == "integers" and node.args[0].kind == "variable"
    return node.args[0].text if whole else None


def _refuse_condition_in_claim(claim: Node, text: str) -> None:
    """In `log(1+x) <= x, x > -1` the second part is hardly claimed."""
    parts = claim.args if claim.kind == "all" and outer_comma(tokens(text)) else ()
    ranges = [p for p in parts if {a.kind for a in p.args if a.free} == {"variable"}]
    if 0 < len(ranges) < len(parts):
        advice = "give it with where if so, and otherwise join the claims with and"
        raise VerifyError(f"{written(ranges[0])[:80]} may be a condition: {advice}")


def refuse_constant_as_variable(condition: Node) -> None:
    """A condition that compares e or pi with numbers alone, as abs(e) <= 5 does, means it as a variable."""
    for node in [condition] if not condition.free else condition.walk():
        pairs = itertools.pairwise(node.args) if node.kind == "relation" else ()
        bare = [side for pair in pairs if not any(side.free for side in pair) for side in pair]
        for constant in bare if condition.free else node.walk():
            if constant.kind == "constant" and constant.text != "inf":
                name = "e and E stand" if constant.text == "e" else "pi stands"
                raise VerifyError(
                    f"in {written(node)}, {name} for the constant: give the variable another name"
                )


def _refuse_symbol_unlike_text(symbols: frozenset[str], texts: list[str]) -> None:
    """Text must mean a SymPy symbol where it spells it, and does not if the name is e or has a backslash."""
    words = {token.text for text in texts for token in tokens(text) if token.kind == "name"}
    for name in sorted(symbols):
        typed = "".join(token.text for token in tokens(re.sub(r"[\\{}]", "", name)))
        if (typed in words and name in CONSTANTS) or not words.isdisjoint({typed, GREEK.get(typed)} - {name}):
            raise VerifyError(f"text cannot name the SymPy symbol {name}: rename it, or use SymPy throughout")


def refuse_doubtful_names(
    names: list[str], hypotheses: list[Node], texts: list[str], sequences: Iterable[str] = ()
) -> None:
    """A name that is declared to be a sequence may look like another."""
    text = " ; ".join(texts)
    if (pair := lookalikes(text)) and set(pair).isdisjoint(sequences):
        raise VerifyError(f"both {pair[0]} and {pair[1]} occur: use one spelling, or rename one of them")
    for name in names:
        _refuse_misreading(name, names, hypotheses, text)


def _refuse_misreading(name: str, names: list[str], hypotheses: list[Node], text: str) -> None:
    """Read as a variable of its own, `xy` or `sqrt2` would give a verdict on a claim that nobody meant."""
    others = [other for other in names if other != name]
    for twin in (GREEK.get(name), name.replace("ell", "ℓ"), name.replace("_", "")):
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
    uses, trailing = (len(re.findall(rf"{lead}{re.escape(name)}\b", text)) for lead in (r"\b", r"[\d)]\s+"))
    if re.fullmatch("[A-Za-z]{3,}", name) and uses == trailing > 0:  # as in n >= 1 integer
        raise VerifyError(f"{name} may be a word and no factor: remove it, or write * before it")
    free = all(name not in h.free for h in hypotheses)
    constants = ["pi", "π"] + ["e"] * free
    factor, function = "|".join(map(re.escape, others + constants)), "|".join([*FUNCTIONS, "ln", "lg"])
    product = rf"({factor}){{2,}}|({factor})*(?i:{function})({factor}|\d)+"
    if free:  # with no condition on it, a name needs less to look like a product or a power
        product += rf"|({'|'.join(map(re.escape, others)) or '#'})[a-z2-9]|(?i:{function})\d*(pi|π)?[a-zA-Z]"
    if re.fullmatch(product, name):
        raise VerifyError(f"{name} may be several names run together: add * or brackets, or rename it")
