"""A question as trees: the claim, and its conditions by where they come from."""

from dataclasses import dataclass
from functools import cached_property

from verify.document.judging import suppositions
from verify.document.judging.engines import Proved, proved
from verify.document.judging.questions import Answer, Premise
from verify.errors import VerifyError
from verify.formula.latex.printing import declarations, latex
from verify.formula.reading import LenientReading, read_leniently
from verify.formula.tree import Assertion, Node


@dataclass(frozen=True)
class Posed:
    reading: LenientReading
    premises: tuple[Premise, ...]
    is_whole: bool  # whether every premise was read

    @staticmethod
    def read(claim: str, premises: tuple[Premise, ...]) -> "Posed":
        """A premise may use a letter in another sense. Then the claim is read alone."""
        particular = [number for number, premise in enumerate(premises) if not premise.general]
        try:
            reading = read_leniently(claim, [premise.latex for premise in premises], particular)
        except VerifyError:
            if not premises:
                raise
            return Posed(read_leniently(claim), premises, False)
        return Posed(reading, premises, not reading.dropped)

    @property
    def claim(self) -> Node:
        return self.reading.assertion.claim

    @cached_property
    def origins(self) -> dict[Node, int | None]:
        """The conditions that bear on the claim, each with its premise, or None if convention gave it."""
        pairs = list(zip(self.reading.assertion.conditions, self.reading.origins, strict=True))
        names = set(Assertion(self.claim).symbols)
        for _ in pairs:
            names = names.union(*[node.free for node, _ in pairs if node.free & names])
        return {node: origin for node, origin in reversed(pairs) if node.free & names}

    @cached_property
    def granted(self) -> list[Node]:
        return [n for n, at in reversed(self.origins.items()) if at is None or not self.premises[at].claimed]

    @cached_property
    def everything(self) -> list[Node]:
        return list(reversed(self.origins))

    def supposed(self, claim: Node) -> list[Node]:
        """Nothing is supposed about the sign of a symbol that the paper itself compares with a number."""
        definitions = [n for n in self.everything if n.signs == ("==",) or n.text == "forall"]
        signs = [s for node in (claim, *definitions) for s in suppositions.positive(node)]
        bounded = {
            n.free for n in self.everything if n.signs[:1] in (("<",), ("<=",)) and not n.args[-1].free
        }
        negative = {n.free for n in self.everything if n.free in bounded and _is_negative(n)}
        needs = [s for node in (claim, *definitions) for s in suppositions.defined(node)]
        signs = [sign for sign in signs if sign.free not in negative]
        implied = {sign.args[0] for sign in signs}
        needs = [need for need in needs if need.kind == "binder" or need.args[0] not in implied]
        return [node for node in dict.fromkeys([*signs, *needs]) if node not in self.origins]

    def attempt(self, claim: Node, extra: tuple[Node, ...] = ()) -> Proved | None:
        """From as little as will do: conventions, then what is granted, then what was claimed before."""
        conventions = [node for node, origin in self.origins.items() if origin is None]
        simple = [node for node in self.granted if node.free <= claim.free and node.signs != ("==",)]
        supposed = self.supposed(claim)
        for conditions in dict.fromkeys(map(tuple, (simple, self.granted, self.everything))):
            names = claim.free.union(*[node.free for node in conditions])
            needed = [
                *conditions,
                *extra,
                *[node for node in (*conventions, *supposed) if node.free <= names],
            ]
            needed = list(dict.fromkeys([*needed, *conventions]))
            if proof := proved(claim, needed):
                return proof
        return None

    def answer(self, proof: Proved) -> Answer:
        origins = [self.origins.get(node) for node in proof.used]
        return Answer(
            "proved",
            reading=latex(self.claim),
            types=declarations(Assertion(self.claim, proof.used)),
            used=sorted({origin for origin in origins if origin is not None}),
            supposed=[
                latex(node) for node, origin in zip(proof.used, origins, strict=True) if origin is None
            ],
            proof=proof.outline,
        )


def _is_negative(bound: Node) -> bool:
    top = bound.args[-1]
    return top.text == "0" or top.signs == ("-",)
