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
from verify.formula.tree import Node, minus, number, relation

MOST_EDITS = 200  # of each side
MOST_REPAIRS = 6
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
    loses_symbol: bool = False  # one of them no longer matters
    is_tight: bool = False  # the repaired sides are equal
    is_sharp: bool = False  # no term has room to spare
    mends_neighbour: bool = False
    breaks_neighbour: bool = False


def repairs(posed: Posed, question: Question, instances: Instances) -> list[Repair]:
    """The edits after which the link holds at every instance, the likeliest first. None is proved yet."""
    found = _candidates(posed, instances)
    found.sort(key=lambda r: (r.loses_symbol, not r.is_tight, not r.is_sharp, _RANKS.index(r.kind)))
    found = [r for r in found if r.is_sharp or r.is_tight][:MOST_REPAIRS]
    neighbours = {side: _Neighbour.of(question, side) for side in {r.side for r in found} if side is not None}
    return [n.judge(r) if r.side is not None and (n := neighbours[r.side]) else r for r in found]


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
            repair = Repair(
                mended,
                edit.kind,
                _words(edit, side),
                side,
                frozenset(part.text for part in changed),
                bool(gone) and (edit.kind != "index" or sign != "=="),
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
    is_false: bool

    @staticmethod
    def of(question: Question, side: int) -> "_Neighbour | None":
        if not (question.before, question.after)[side]:
            return None
        text = f"{question.right} {question.after}" if side else f"{question.before} {question.left}"
        try:
            posed = Posed.read(text, question.premises)
        except VerifyError:
            return None
        is_false = fails(posed.claim, next(posed.likeliest(posed.claim)))
        return _Neighbour(posed, 1 - side, bool(is_false)) if len(posed.claim.signs) == 1 else None

    def judge(self, found: Repair) -> Repair:
        sides = list(self.posed.claim.args)
        old, sides[self.shared] = sides[self.shared], found.claim.args[1 - self.shared]
        edited = replace(self.posed.claim, args=tuple(sides))
        if not _is_typed_alike(old, sides[self.shared]):
            return found
        is_false = bool(fails(edited, self.posed.conditions(edited)))
        mends = self.is_false and not is_false and sides[0] != sides[1] and bool(self.posed.attempt(edited))
        return replace(found, mends_neighbour=mends, breaks_neighbour=is_false and not self.is_false)


def _is_typed_alike(first: Node, second: Node) -> bool:
    """Two links are read apart, and may not agree on what a symbol is."""
    types = {part.text: part.declared for part in first.walk() if part.kind in ("variable", "indexed")}
    return type_of(first).shape == type_of(second).shape and all(
        types.get(part.text, part.declared) == part.declared
        for part in second.walk()
        if part.kind in ("variable", "indexed")
    )
