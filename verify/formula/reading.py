"""A claim and its conditions in LaTeX, read into one assertion."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from verify.errors import VerifyError
from verify.formula.definitions import as_definition, unfolded
from verify.formula.latex.closing import Closing
from verify.formula.latex.customs import refuse_customary_names
from verify.formula.latex.forms import Misreading
from verify.formula.latex.indices import subscripts, uses
from verify.formula.latex.inference import Inference
from verify.formula.latex.lengths import within_lengths
from verify.formula.latex.opening import opened
from verify.formula.latex.printing import latex
from verify.formula.latex.quantifiers import refuse_missing_quantifiers
from verify.formula.latex.scopes import Scopes
from verify.formula.latex.sentences import parse
from verify.formula.latex.survey import defined_by
from verify.formula.operations import type_of, whole_space
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    TRUE,
    Assertion,
    Node,
    binder,
    call,
    links,
    number,
    relation,
    substituted,
    variable,
)

MAX_CONDITIONS = 64


def is_latex(*formulas: object) -> bool:
    return any(isinstance(formula, str) and re.search(r"[\\{}$]", formula) for formula in formulas)


def read(
    claim: str, where: Sequence[str] = (), definitions: Sequence[str] = (), within: str = ""
) -> Assertion:
    """Refuses whatever has two readings. Of `definitions`, those count that the statement needs.

    A step of the proof of the claim `within` shares that claim's types and ranges.
    """
    where = [*where, *_needed(definitions, [claim, *where])]
    if len(where) > MAX_CONDITIONS:
        raise VerifyError(f"there are {len(where)} conditions, and the limit is {MAX_CONDITIONS}")
    try:
        inference = Inference([claim, *where], lenient=False, beside=within)
        inference.refuse_doubts()
        assertion = _Assembly(inference, strict=True).assertion
        refuse_customary_names(assertion, inference.survey.declared)
        return assertion
    except RecursionError:
        raise VerifyError("the formula is nested too deeply") from None


@dataclass(frozen=True)
class LenientReading:
    assertion: Assertion
    origins: tuple[int | None, ...]  # of each condition: its premise, or None if convention supplied it
    dropped: dict[int, Misreading]  # the premises that could not be read, or only in part
    guesses: tuple[Misreading, ...]  # where the claim has another reading, or a part that is not understood
    opaque: frozenset[str]  # the symbols that stand for such parts, in any of the formulas


def read_leniently(
    claim: str, premises: Sequence[str] = (), particular: Collection[int] = ()
) -> LenientReading:
    """Takes the likeliest reading of a paper's notation. Raises Misreading if the claim has none.

    A premise with a free subscript holds for all its values, unless its position is in `particular`.
    """
    try:
        inference = Inference([claim, *premises], lenient=True)
        first, *others = inference.pieces
        if first.error:
            raise first.error
        assembly = _Assembly(inference, strict=False, particular=particular)
    except RecursionError:
        raise Misreading("the formula is nested too deeply", (0, 0), source=claim) from None
    dropped = {at: error for at, piece in enumerate(others) if (error := piece.error or piece.lost)}
    opaque = frozenset[str]().union(*[piece.opaque for piece in inference.pieces])
    return LenientReading(assembly.assertion, assembly.origins, dropped, first.doubts, opaque)


def _needed(definitions: Sequence[str], formulas: Sequence[str]) -> list[str]:
    """The definitions whose first name occurs in a formula that does not define it, or in one so found."""

    def subject(source: str) -> str:
        form = parse(source).form
        while form.kind == "binder":
            form = form.args[1]
        return next((part.text for part in form.walk() if part.kind == "name"), "")

    if not definitions:
        return []
    own = {name for source in formulas[1:] for name in defined_by(parse(source).form)}
    found, pending = set[str](), list(formulas)
    while pending:
        names = {part.text for part in parse(pending.pop()).form.walk() if part.kind == "name"}
        pending += (new := [d for d in definitions if d not in found and subject(d) in names - own])
        found.update(new)
    return [definition for definition in definitions if definition in found]


class _Assembly:
    def __init__(self, inference: Inference, strict: bool, particular: Collection[int] = ()) -> None:
        self.strict, self.inference = strict, inference
        self.claim, *nodes = (piece.node for piece in inference.pieces)
        self.whole = nodes.pop() if inference.beside else TRUE
        self.parts: list[tuple[int | None, Node]] = [
            (at, part) for at, node in enumerate(nodes) for part in _separated(node)
        ]
        self.define_functions(particular)
        if strict:
            self.count_in_integers()
        self.claim, supposed = opened(self.claim, [part for _, part in self.parts])
        self.parts += [(None, part) for part in supposed[len(self.parts) :]]
        rounds = self.rounds()
        if strict:
            Scopes(self.claim, self.whole, [part for _, part in self.parts], inference).refuse_unclear()
        fixed = [k for k, (at, _) in enumerate(self.parts) if at is None or at in particular]
        widest = Node("all", args=(self.whole, rounds)) if inference.beside else self.claim
        closing = Closing(widest, [part for _, part in self.parts], fixed, strict)
        self.parts = [
            (at, part)
            for (at, _), node in zip(self.parts, closing.closed, strict=True)
            for part in _separated(node)
        ]
        implied = [*closing.implied, *self.constants(), *self.beginnings(closing)]
        implied += opened(rounds, [])[1]
        self.parts += [(None, part) for part in dict.fromkeys(implied) if part not in closing.closed]
        self.origins = tuple(at for at, _ in self.parts)
        self.assertion = Assertion(self.claim, tuple(part for _, part in self.parts))
        if strict:
            refuse_missing_quantifiers(self.assertion, self.whole.free)
            self.assertion = within_lengths(self.assertion)
            self.origins += (None,) * (len(self.assertion.conditions) - len(self.origins))

    def rounds(self) -> Node:
        """A step for every round t, if the claim that it serves runs over t."""
        node, given = self.claim, {name for _, part in self.parts for name in part.free - subscripts(part)}
        ranges = {
            part.args[0].text: part.args[:2]
            for part in reversed(list(self.whole.walk()))
            if part.kind == "binder" and part.args[1].free <= self.whole.free
        }
        reals = {part.text for part in node.walk() if part == variable(part.text)} & node.free
        counters = {name for name in reals & ranges.keys() if ranges[name][1].text == "range"}
        names = sorted(((subscripts(node) | counters) & ranges.keys()) - given - self.whole.free)
        self.claim = node = substituted(node, {name: ranges[name][0] for name in names if name in counters})
        for name in names:
            node = Node("binder", "forall", (*ranges[name], node))
        return node

    def count_in_integers(self) -> None:
        """What the formula of a function has put in an index or a limit is an integer."""
        for last in (False, True):
            formulas = (self.claim, *[node for _, node in self.parts])
            places = [
                arg
                for formula in formulas
                for part in formula.walk()
                if part.kind == "indexed" or (part.kind, part.text) == ("call", "range")
                for arg in part.args
                if INFINITY not in arg.walk() and not type_of(arg).whole
            ]
            if places and last:
                raise VerifyError(f"{latex(places[0])} must be an integer here: say so, or write its floor")
            whole = {
                x.text: variable(x.text, INTEGER) for at in places for x in at.walk() if x == variable(x.text)
            }
            self.claim = substituted(self.claim, whole)
            self.parts = [(at, substituted(node, whole)) for at, node in self.parts]

    def define_functions(self, particular: Collection[int]) -> None:
        """f(x) = ... speaks of every x. Where f is only ever applied, its formula takes its place."""
        at = 0
        while at < len(self.parts):
            origin, node = self.parts[at]
            at += 1
            stated, equation = set(), node
            while equation.text == "forall" and equation.args[1] == whole_space(type_of(equation.args[0])):
                stated.add(equation.args[0].text)
                equation = equation.args[2]
            if not (definition := as_definition(equation)) or (origin in particular and not stated):
                continue
            names = {p.text for p in definition.parameters}
            points = [p for p in equation.args[0].args[1:] if p.text not in stated]
            if (
                stated - names
                or not all(p.text.lstrip("\\").isalpha() for p in points)
                or not (stated or definition.body.free & {p.text for p in points})
            ):
                continue
            if any(p.text in name for p in points for name in definition.body.free if name[0] == "{"):
                continue  # a part that is not understood may depend on the point
            others = [*self.parts[: at - 1], *self.parts[at:]]
            formulas = [unfolded(part, definition) for part in (self.claim, *[part for _, part in others])]
            qualified = any(
                part.kind == "call" and part.args[0].text == definition.name for _, part in others
            )
            if points and qualified and self.strict and self.claim.free & {p.text for p in points}:
                raise VerifyError(
                    rf"{definition.name}(...) = ... may hold at one point or at all: say \forall"
                )
            if self.strict and (done := [f for f in formulas if f]) and len(done) == len(formulas):
                self.claim, self.parts = done[0], [(o, f) for (o, _), f in zip(others, done[1:], strict=True)]
                at -= 1
            else:
                for point in reversed(points):
                    node = binder("forall", point, whole_space(type_of(point)), node)
                self.parts[at - 1] = origin, node

    def constants(self) -> Iterator[Node]:
        """The constant of a property, and a standard deviation, are positive unless said otherwise."""
        parts = [part for _, node in self.parts for part in node.walk()]
        compared = {
            side
            for part in parts
            if part.kind == "relation"
            for link in links(part)
            for side in link.args
            if number(0) in link.args
        }
        for part in parts:
            constant = (
                part.args[1]
                if part.kind == "call" and part.text in ("smooth", "lipschitz", "strongly_convex")
                else TRUE
            )
            if part.kind == "call" and part.text == "normal":
                spread = part.args[2].args if part.args[2].kind == "product" else part.args[2:]
                squares = (p.args[0] for p in spread if p.kind == "power" and p.args[1] == number(2))
                constant = next(squares, TRUE)
            if constant.kind == "variable" and constant not in compared:
                yield relation(constant, ">", number(0))

    def beginnings(self, closing: Closing) -> Iterator[Node]:
        """A sequence that is random only through its recursion starts from a point that is not."""
        driven = {slot.name for slot in self.inference.symbols.driven}
        for _, node in self.parts if self.strict else ():
            for part in node.walk():
                if part.signs == ("==",) and (new := part.args[0]).kind == "indexed" and len(new.args) == 1:
                    axis = new.text, 0
                    given = any(
                        other.signs == ("==",) and other.args[0].text == new.text for _, other in self.parts
                    )
                    if (
                        new.text.rstrip("_") in driven
                        and not given
                        and any(use.axis == axis for use in uses(part.args[1]))
                    ):
                        first = replace(new, args=(number(closing.starts.get(axis, 1)),))
                        yield relation(first, "==", call("expectation", first))


def _separated(node: Node) -> list[Node]:
    """The conjuncts, also from under a quantifier."""
    if node.kind == "binder" and node.text == "forall":
        return [replace(node, args=(*node.args[:2], part)) for part in _separated(node.args[2])]
    return [part for arg in node.args for part in _separated(arg)] if node.kind == "all" else [node]
