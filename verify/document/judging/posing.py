"""A question as trees: the claim, and its conditions by where they come from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from verify.document.context.symbols import symbols
from verify.document.judging import declared, suppositions
from verify.document.judging.conditioning import mixes_laws
from verify.document.judging.engines import Proved, fails, is_possible, proved
from verify.document.judging.existence import existing, is_abstract
from verify.document.judging.questions import Answer, Premise
from verify.document.judging.roots import with_roots
from verify.document.judging.satisfying import is_satisfiable
from verify.errors import VerifyError
from verify.formula.latex.printing import declarations, latex
from verify.formula.reading import LenientReading, read_leniently
from verify.formula.tree import Assertion, Node, number, relation
from verify.prover.kernel.statements.extrema import EXTREMA
from verify.prover.kernel.statements.trees import is_binder

MOST_TRIES = 2


@dataclass(frozen=True)
class Posed:
    source: str
    reading: LenientReading
    premises: tuple[Premise, ...]
    is_whole: bool  # whether every premise was read

    @staticmethod
    def read(claim: str, premises: tuple[Premise, ...]) -> "Posed":
        """A premise may use a letter in another sense. Then the claim is read alone."""
        particular = [number for number, premise in enumerate(premises) if not premise.general]
        try:
            reading = read_leniently(claim, [_usable(premise, premises) for premise in premises], particular)
        except VerifyError:
            if not premises:
                raise
            return Posed(claim, with_roots(read_leniently(claim)), premises, False)
        return Posed(claim, with_roots(reading), premises, not reading.dropped)

    @property
    def claim(self) -> Node:
        return self.reading.assertion.claim

    @property
    def is_mistyped(self) -> bool:
        premises = [premise.latex for premise in self.premises]
        hides = self._hides_a_bound_variable() or _suppresses_an_argument(self.claim)
        return hides or declared.is_mistyped(self.claim, self.source, premises)

    def _hides_a_bound_variable(self) -> bool:
        """Whether y, defined as i^2, stands in a sum over i, where it was read as a constant."""
        equations = [body.args for body in map(_body, self.granted) if body.signs == ("==",)]
        return any(
            name.kind == "variable" and name.text in part.free and part.args[0].text in value.free
            for part in self.claim.walk()
            if part.kind == "binder"
            for name, value in equations
        )

    @cached_property
    def origins(self) -> dict[Node, int | None]:
        """The conditions that bear on the claim, each with its premise, or None if convention gave it.

        A claim is not its own premise, however often the paper makes it.
        """
        pairs = [
            (node, origin)
            for node, origin in zip(self.reading.assertion.conditions, self.reading.origins, strict=True)
            if origin is None or not (self.premises[origin].claimed and _is_copy(node, self.claim))
            if not _suppresses_an_argument(node)
        ]
        bearing = _connected([node for node, _ in pairs], frozenset(Assertion(self.claim).symbols))
        return {node: origin for node, origin in pairs[::-1] if node in bearing}

    @property
    def is_repeated(self) -> bool:
        """Whether the paper has compared these two sides before."""
        return any(_is_copy(node, self.claim) for node in self.reading.assertion.conditions)

    @cached_property
    def everything(self) -> list[Node]:
        return list(reversed(self.origins))

    @cached_property
    def granted(self) -> list[Node]:
        return [
            n for n in self.everything if (at := self.origins[n]) is None or not self.premises[at].claimed
        ]

    @cached_property
    def _signed(self) -> set[str]:
        return declared.signed([premise.latex for premise in self.premises])

    def may_be_negative(self, symbol: Node) -> bool:
        return bool(symbols(symbol.text) & self._signed)

    def supposed(self, claim: Node) -> list[Node]:
        """That the claim is defined, and that its parameters are positive, unless that is what it says."""
        formulas = [claim, *[n for n in self.everything if n.signs == ("==",) or n.text == "forall"]]
        signs = [sign for node in formulas for sign in suppositions.positive(node)]
        zero = declared.nonnegative([premise.latex for premise in self.premises])
        signs = [s for s in signs if not (self.may_be_negative(s.args[0]) or symbols(s.args[0].text) & zero)]
        signs = [sign for sign in signs if not sign.free & self.reading.opaque]
        signs = [sign for sign in signs if not suppositions.turns_on(claim, sign.args[0])]
        signs = [sign for sign in signs if relation(sign.args[0], ">=", number(1)) not in self.origins]
        positive = {sign.args[0] for sign in signs}
        needs = [need for node in formulas for need in suppositions.defined(node)]
        needs = [need for need in needs if need.kind == "binder" or need.args[0] not in positive]
        needs = [
            n
            for n in needs
            if n.signs not in ((">",), (">=",)) or n.args[0].args or not self.may_be_negative(n.args[0])
        ]
        return [node for node in dict.fromkeys([*signs, *needs]) if node not in self.origins]

    def conditions(self, claim: Node) -> list[Node]:
        return [*self.everything, *self.supposed(claim)]

    def bounds(self, claim: Node) -> list[Node]:
        """What is granted or supposed of the claim's own symbols, but for equations."""
        names = set(Assertion(claim).symbols)
        return [
            n for n in (*self.granted, *self.supposed(claim)) if n.free <= names and _body(n).signs != ("==",)
        ]

    def likeliest(self, claim: Node) -> Iterator[list[Node]]:
        """All the conditions, and then fewer. Each number is positive: no hypothesis is missed more often."""
        conditions = self.conditions(claim)
        terms = {part.text: part for part in claim.walk() if part.kind in ("variable", "indexed")}
        defined = {_body(node).args[0].text for node in conditions if _body(node).signs == ("==",)}
        signs = [
            suppositions.positive_everywhere(term)
            for name, term in terms.items()
            if term.declared.kind == "number" and name in claim.free - defined
            if not self.may_be_negative(term)
        ]
        for tier in dict.fromkeys((tuple(conditions), tuple(self.bounds(claim)))):
            yield list(dict.fromkeys([*tier, *signs]))

    def attempt(self, claim: Node, extra: tuple[Node, ...] = (), thorough: bool = False) -> Proved | None:
        """From as little as will do. The first conditions under which the claim seems true get most work."""
        tries, defined = 0, existing(claim, self.everything)
        for tier in self._tiers(claim):
            if is_false := fails(claim, given := [*tier, *extra]):
                continue
            proof = proved(claim, [*given, *defined], thorough and is_false is False)
            if proof and self._is_faithful(claim, proof):
                return proof
            tries, thorough = tries + 1, thorough and is_false is None
            if tries == MOST_TRIES:
                break
        return None

    def _tiers(self, claim: Node) -> Iterator[list[Node]]:
        """Bounds on its symbols, all that is said of them alone, their definitions too, and then all."""
        conventions = [node for node in self.everything if self.origins[node] is None]
        own = [node for node in self.everything if node.free <= set(Assertion(claim).symbols)]
        defining = [
            n
            for n in self.everything
            if _body(n).signs == ("==",) and _body(n).args[0].free <= claim.free | _body(n).free - n.free
        ]
        names = claim.free.union(*[node.free for node in defining])
        near = [node for node in self.everything if node.free <= names]
        supposed, seen = self.supposed(claim), set()
        for tier in (
            self.bounds(claim),
            own,
            [node for node in near if node in self.granted],
            near,
            self.everything,
        ):
            names = frozenset(Assertion(claim, tuple(tier)).symbols)
            given = [*tier, *[node for node in (*conventions, *supposed) if node.free <= names]]
            if frozenset(given) not in seen:
                seen.add(frozenset(given))
                yield list(dict.fromkeys(given))

    def _is_faithful(self, claim: Node, proof: Proved) -> bool:
        """The premises must be satisfiable. What is supposed or claimed must also fit what is granted."""
        if mixes_laws([claim, *proof.used], [premise.latex for premise in self.premises]):
            return False
        used = tuple(node for node in proof.used if not is_abstract(node))
        if not is_satisfiable(used):
            return False
        doubtful = [node for node in used if node not in self.granted]
        granted = _connected(self.granted, frozenset[str]().union(*[node.free for node in doubtful]))
        both = tuple(dict.fromkeys([*used, *granted]))
        if len(both) == len(used) or is_possible(both) or not is_possible(tuple(granted)):
            return True
        return is_satisfiable(both)

    def repeats(self, proof: Proved) -> bool:
        """Whether the claim is a hypothesis or a definition over again."""
        return any(self.origins.get(node) is not None and _is_copy(node, self.claim) for node in proof.used)

    def answer(self, proof: Proved) -> Answer:
        origins = [self.origins.get(node) for node in proof.used]
        supposed = [node for node, at in zip(proof.used, origins, strict=True) if at is None]
        return Answer(
            "proved",
            reading=latex(self.claim),
            types=declarations(Assertion(self.claim, proof.used)),
            used=sorted({origin for origin in origins if origin is not None}),
            supposed=suppositions.worded(supposed, proof.used),
            proof=proof.outline,
        )


def _usable(premise: Premise, premises: tuple[Premise, ...]) -> str:
    """Reading a claim about all functions f would part the f of the link from what is said of it."""
    names = re.findall(r"\\forall (\w)\b", premise.latex) if premise.claimed else []
    shaped = r" \\text\{ is .*(?:convex|concave|smooth|Lipschitz)"
    is_lost = any(re.match(name + shaped, other.latex) for name in names for other in premises)
    return "" if is_lost else premise.latex


def _suppresses_an_argument(formula: Node) -> bool:
    """Whether an integral or an extremum over x has f for f(x): x is not in it, and f only in such places."""
    binders = [part for part in formula.walk() if is_binder(part, "integral", *EXTREMA, "argmin", "argmax")]
    idle = [part for part in binders if part.args[0].text not in part.args[2].free]

    def outside(node: Node) -> frozenset[str]:
        return node.args[1].free if node in idle else frozenset([node.text]).union(*map(outside, node.args))

    return any(part.args[2].free - outside(formula) for part in idle)


def _connected(conditions: list[Node], names: frozenset[str]) -> list[Node]:
    while (more := names.union(*[node.free for node in conditions if node.free & names])) != names:
        names = more
    return [node for node in conditions if node.free & names]


def _body(condition: Node) -> Node:
    return (
        _body(condition.args[2]) if condition.kind == "binder" and condition.text == "forall" else condition
    )


def _is_copy(condition: Node, claim: Node) -> bool:
    """Also with its sides the other way round. An equation is no copy of an inequality."""
    body = _body(condition)
    if body.kind != "relation" or claim.kind != "relation":
        return body == claim
    return set(body.args) == set(claim.args) and (body.signs == ("==",)) == (claim.signs == ("==",))
