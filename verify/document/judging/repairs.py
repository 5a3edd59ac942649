"""The small edits that mend a link, and what each does to the link beside it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

import numpy as np

from verify.document.judging.edits import Edit, edits, scaled_terms
from verify.document.judging.engines import Instances, fails
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Question
from verify.errors import VerifyError
from verify.formula.latex.printing import PRODUCT, latex
from verify.formula.operations import type_of
from verify.formula.tree import INTEGER, Node, minus, number, relation, substituted

MOST_EDITS = 200  # of each side
SHARP = 0.2
_OTHER_SIGNS = {"==": ("<=", ">="), "<=": (">=",), ">=": ("<=",), "<": (">",), ">": ("<",)}
_SPELLED = {"==": "=", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}
_RANKS = ["sign", "index", "exponent", "constant", "symbol", "missing factor", "extra factor", "relation"]


@dataclass(frozen=True)
class Repair:
    claim: Node
    kind: str
    words: str  # such as "$G^2$ for $G$ on the right side"
    side: int | None = None  # 0 or 1, or None if the sign is what changes
    touches: frozenset[str] = frozenset()  # the symbols that come or go
    is_tight: bool = False  # the repaired sides are equal
    is_sharp: bool = False  # no term has room to spare
    neighbour: tuple[Posed, Node] | None = (
        None  # the link beside it, if that fails too but holds after the edit
    )
    breaks_neighbour: bool = False


def repairs(posed: Posed, question: Question, instances: Instances) -> list[Repair]:
    """The edits after which the link holds at every instance, the likeliest first. None is proved yet."""
    found = _candidates(posed, instances)
    found.sort(key=lambda r: (not r.is_tight, not r.is_sharp, _RANKS.index(r.kind)))
    neighbours = {side: _Neighbour.of(question, side) for side in {r.side for r in found} if side is not None}
    found = [n.judge(r) if r.side is not None and (n := neighbours[r.side]) else r for r in found]
    return [r for r in found if r.is_sharp or r.is_tight or r.neighbour]


def _candidates(posed: Posed, instances: Instances) -> list[Repair]:
    claim, (sign,) = posed.claim, posed.claim.signs
    named = [
        arg for node in posed.granted if node.kind == "call" for arg in node.args if arg.kind == "variable"
    ]
    others = Node("all", args=(claim, *[arg for arg in named if arg.declared.kind == "number"]))
    found = []
    for side in (1, 0):
        for edit in [
            *islice(edits(claim.args[side], others), MOST_EDITS),
            *_rescalings(claim, side, instances),
        ]:
            left, right = (claim.args[0], edit.side) if side else (edit.side, claim.args[1])
            if left == right and edit.kind != "constant":  # the edit is all that the link says, as in P^2 = P
                return []
            if _cancels(edit) or not instances.always(mended := relation(left, sign, right)):
                continue
            before, after = (Counter(filter(_is_symbol, part.walk())) for part in (edit.old, edit.new))
            changed = (before - after) + (after - before)
            gone = {part for part in before - after if part not in set(mended.walk())}
            if gone and (
                edit.kind != "index" or sign != "=="
            ):  # a definition may say that old and new are equal
                continue
            repair = Repair(
                mended,
                edit.kind,
                _words(edit, side),
                side,
                frozenset(part.text for part in changed),
                sign == "==" or instances.always(relation(left, "==", right)),
                sign == "==" or _is_sharp(mended, instances),
            )
            found.append(repair)
    for other in _OTHER_SIGNS.get(sign, ()) if type_of(claim.args[0]).kind == "number" else ():
        if instances.always(mended := replace(claim, signs=(other,))):
            words = f"${_SPELLED[other]}$ for ${_SPELLED[sign]}$"
            found.append(Repair(mended, "relation", words, is_sharp=_is_sharp(mended, instances)))
    return found


def _is_symbol(node: Node) -> bool:
    return node.kind in ("variable", "indexed")


def _cancels(edit: Edit) -> bool:
    """Whether it gives something like x - x or r/r, which nobody meant to write."""
    parts = [part for part in edit.side.walk() if len(part.args) == 2 and part.signs[1:] in (("-",), ("/",))]
    return any(part.args[0] == part.args[1] and part.signs[0] in "+*" for part in parts)


def _is_sharp(claim: Node, instances: Instances) -> bool:
    """Whether every term matters: at some instance the gap between the sides is small beside it."""
    terms = [term for side in claim.args for term in (side.args if side.kind == "sum" else [side])]
    gaps = np.abs(instances.values(minus(*claim.args)))
    return all((gaps < SHARP * np.abs(instances.values(term))).any() for term in terms if term != number(0))


def _rescalings(claim: Node, side: int, instances: Instances) -> Iterator[Edit]:
    """Where the two sides differ by a fixed multiple of one term, whatever the multiple is."""
    gap = instances.values(minus(claim.args[1 - side], claim.args[side]))
    for term, sign, rescaled in scaled_terms(claim.args[side]):
        with np.errstate(all="ignore"):
            ratios = 1 + sign * gap / instances.values(term)
        if np.isfinite(ratios).all() and np.ptp(ratios) < 1e-7:
            ratio = Fraction(ratios[0]).limit_denominator(1000)
            if ratio not in (0, 1) and abs(ratio - ratios[0]) < 1e-9:
                yield rescaled(ratio)


def _words(edit: Edit, side: int) -> str:
    old, new, where = edit.old, edit.new, f"on the {('left', 'right')[side]} side"
    if edit.kind == "sign" and old.kind == new.kind == "sum" and old.args == new.args:
        at = next(k for k, sign in enumerate(old.signs) if sign != new.signs[k])
        return f"${new.signs[at]}$ for ${old.signs[at]}$ before ${latex(old.args[at], PRODUCT)}$ {where}"
    return f"${latex(new)}$ for ${latex(old)}$ {where}"


@dataclass(frozen=True)
class _Neighbour:
    """The link before or after, which shares a side with the one in hand."""

    posed: Posed
    shared: int  # its side
    instances: Instances
    holds: bool  # as it is printed

    @staticmethod
    def of(question: Question, side: int) -> "_Neighbour | None":
        if not (other := (question.before, question.after)[side]):
            return None
        try:
            posed = Posed.read(other.claim, other.premises)
        except VerifyError:
            return None
        if posed.claim.kind != "relation" or len(posed.claim.signs) != 1 or posed.is_mistyped:
            return None
        conditions = next(posed.likeliest(posed.claim))
        if not len(instances := Instances(posed.claim, conditions)):
            return None
        holds = instances.always(posed.claim) and not fails(posed.claim, conditions)
        return _Neighbour(posed, 1 - side, instances, holds)

    def judge(self, found: Repair) -> Repair:
        sides = list(self.posed.claim.args)
        counts = {
            part.text: part for part in self.posed.claim.walk() if part.declared == INTEGER and not part.args
        }
        old, sides[self.shared] = sides[self.shared], substituted(found.claim.args[1 - self.shared], counts)
        edited = replace(self.posed.claim, args=tuple(sides))
        if (
            sides[0] == sides[1]
            or not _is_typed_alike(old, sides[self.shared])
            or edited.free - self.posed.claim.free
        ):
            return found
        holds = self.instances.always(edited)
        if self.holds or not holds:
            return replace(found, breaks_neighbour=self.holds and not holds)
        is_telling = (
            found.is_tight or found.is_sharp or edited.signs == ("==",) or _is_sharp(edited, self.instances)
        )
        return replace(found, neighbour=(self.posed, edited)) if is_telling else found


def _is_typed_alike(first: Node, second: Node) -> bool:
    """Two links are read apart, and may not agree on what a symbol is."""
    types = {part.text: part.declared for part in first.walk() if part.kind in ("variable", "indexed")}
    return type_of(first).shape == type_of(second).shape and all(
        types.get(part.text, part.declared) == part.declared
        for part in second.walk()
        if part.kind in ("variable", "indexed")
    )
