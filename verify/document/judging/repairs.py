"""The small edits after which a link holds at every instance, and what is observed of each."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from verify.document.context.symbols import symbols
from verify.document.judging.edits import Edit, edits, is_symbol, replaced, scaled_terms
from verify.document.judging.engines import Instances
from verify.document.judging.posing import Posed
from verify.formula.latex.printing import PRODUCT, latex
from verify.formula.operations import type_of
from verify.formula.tree import NUMBER, Node, minus, number, relation

MOST_EDITS = 600  # that are tried at the instances
SHARP = 0.2
_LABELS = ("y", "Y", "s", r"\sigma", r"\epsilon", r"\varepsilon", r"\xi")
_OTHER_SIGNS = {"==": ("<=", ">="), "<=": (">=",), ">=": ("<=",), "<": (">", "<="), ">": ("<", ">=")}
_SPELLED = {"==": "=", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}


@dataclass(frozen=True)
class Repair:
    printed: Node
    claim: Node  # after the edit
    edit: Edit
    is_tight: bool  # the repaired sides are equal
    is_sharp: bool  # no term has room to spare

    @property
    def side(self) -> int | None:
        """0 or 1, or None if the relation is what changes."""
        return self.edit.path[0] if self.edit.path else None

    @property
    def is_vacuous(self) -> bool:
        """Whether the two sides are now the same formula, so that the edit is all that the link said."""
        return self.claim.args[0] == self.claim.args[1]

    @property
    def touches(self) -> set[str]:
        """The symbols that occur more or less often than before."""
        before, after = _names(self.edit.old), _names(self.edit.new)
        return set((before - after) + (after - before))

    @property
    def erases(self) -> bool:
        """Whether a symbol, or a member of a family, is gone. An unread definition may tell of it."""
        return bool(set(filter(is_symbol, self.edit.old.walk())) - set(self.claim.walk()))

    def echo(self, parts: Container[str]) -> int:
        """1 if these parts of other formulas have the edited place as repaired, and -1 if as printed."""
        for old, new in self.edit.surroundings(self.printed):
            has_old, has_new = (latex(part) in parts for part in (old, new))
            if has_new and new.args and not has_old and latex(new) not in map(latex, old.walk()):
                return 1
            if has_old and old.args and not has_new and latex(old) not in map(latex, new.walk()):
                return -1
        return 0

    @property
    def words(self) -> str:
        """Such as "$G^2$ for $G$ on the right side"."""
        if self.side is None:
            return f"${_SPELLED[self.claim.signs[0]]}$ for ${_SPELLED[self.printed.signs[0]]}$"
        pairs, where = self.edit.surroundings(self.printed), f"on the {('left', 'right')[self.side]} side"
        old, new = pairs[-1]
        if pairs[1:] and pairs[-2][0].text == "range":
            where = f"as the {('lower', 'upper')[self.edit.path[-1]]} limit {where}"
        elif pairs[1:] and (self.edit.kind == "index" or not old.args):
            old, new = pairs[-2]
        elif self.edit.kind == "sign" and old.kind == new.kind == "sum" and old.args == new.args:
            at = next(k for k, sign in enumerate(old.signs) if sign != new.signs[k])
            return f"${new.signs[at]}$ for ${old.signs[at]}$ before ${latex(old.args[at], PRODUCT)}$ {where}"
        return f"${latex(new)}$ for ${latex(old)}$ {where}"


def loose(claim: Node, posed: Posed) -> set[str]:
    """The symbols that occur once, and that no premise ties to anything else."""
    told = [node for node in posed.everything if posed.origins[node] is not None and not _is_a_sign(node)]
    counts = _names(claim)
    return {name for name in claim.free if counts[name] == 1 and not any(name in n.free for n in told)}


def _is_a_sign(node: Node) -> bool:
    return node.kind == "relation" and len(node.args) == 2 and number(0) in node.args and len(node.free) == 1


def _names(node: Node) -> Counter[str]:
    return Counter(part.text for part in node.walk() if is_symbol(part))


def may_be_mended(posed: Posed) -> bool:
    """Most equations that fail bring in new symbols, and that is seen without an instance."""
    return posed.claim.signs != ("==",) or not loose(posed.claim, posed) or any(_promising(posed))


def holds_for_signs(claim: Node, instances: Instances) -> bool:
    """Whether it holds if one of its symbols is a label, which is 1 or -1."""
    numbers = [part for part in dict.fromkeys(claim.walk()) if is_symbol(part) and part.declared == NUMBER]
    return any(
        all(instances.always(replaced(claim, symbol, number(sign))) for sign in (1, -1))
        for symbol in numbers
        if symbol.text.rstrip("_") in _LABELS
    )


def repairs(posed: Posed, instances: Instances) -> list[Repair]:
    """None is proved yet."""
    claim, (sign,) = posed.claim, posed.claim.signs
    turned = [replace(claim, signs=(other,)) for other in _OTHER_SIGNS.get(sign, ())]
    candidates = chain(
        [Edit("relation", claim, new, ()) for new in turned if type_of(claim.args[0]).kind == "number"],
        islice(_promising(posed), MOST_EDITS),
        *[_rescalings(claim, side, instances) for side in (1, 0)],
    )
    found = dict[Node, Repair]()
    for edit in candidates:
        mended = edit.applied(claim)
        if mended not in found and instances.always(mended) and not _is_silly(edit, claim):
            is_tight = mended.signs == ("==",) or instances.always(
                relation(mended.args[0], "==", mended.args[1])
            )
            found[mended] = Repair(claim, mended, edit, is_tight, is_tight or is_sharp(mended, instances))
    return list(found.values())


def _promising(posed: Posed) -> Iterator[Edit]:
    """A loose symbol can take any value, so that only a sign can be right whatever it is."""
    claim, needed = posed.claim, loose(posed.claim, posed)
    near = [
        node
        for node in posed.everything
        if len(node.free - claim.free) == 1 and posed.origins[node] is not None
    ]
    known = [
        p for node in near for p in node.walk() if p.kind == "variable" and p.text in node.free - claim.free
    ]
    written = symbols(" ".join([posed.source, *[premise.latex for premise in posed.premises]]))
    sizes = [part for part in (*claim.walk(), *known) if part.kind == "variable" and part.declared.whole]
    unwritten = {size.text for size in sizes if not symbols(size.text) <= written}
    for edit in edits(claim, list(dict.fromkeys(known))):
        if edit.old == edit.new or (edit.new.free - edit.old.free) & unwritten:
            continue
        if needed and not (edit.kind == "sign" and claim.signs != ("==",)):
            if not needed <= edit.old.free | edit.new.free:
                continue
            before, after = _names(edit.old), _names(edit.new)
            if any(before[name] == after[name] for name in needed):
                continue
        yield edit


def _is_silly(edit: Edit, claim: Node) -> bool:
    """Whether it gives something like x - x, r/r or a sum over i without i, which nobody meant to write."""
    return any(
        (new.signs in (("+", "-"), ("*", "/")) and new.args[0] == new.args[1])
        or (old.kind == new.kind == "binder" and old.args[0].text in old.args[2].free - new.args[2].free)
        for old, new in edit.surroundings(claim)
    )


def is_sharp(claim: Node, instances: Instances) -> bool:
    """Whether every term matters: at some instance the gap between the sides is small beside it."""
    if claim.signs == ("==",):
        return True
    terms = [term for side in claim.args for term in (side.args if side.kind == "sum" else [side])]
    gaps = np.abs(instances.values(minus(*claim.args)))
    return all((gaps < SHARP * np.abs(instances.values(term))).any() for term in terms if term != number(0))


def _rescalings(claim: Node, side: int, instances: Instances) -> Iterator[Edit]:
    """Where the two sides differ by a fixed multiple of one term, whatever the multiple is."""
    gap = instances.values(minus(claim.args[1 - side], claim.args[side]))
    for term, sign, rescaled in scaled_terms(claim, side):
        with np.errstate(all="ignore"):
            ratios = 1 + sign * gap / instances.values(term)
        if np.isfinite(ratios).all() and np.ptp(ratios) < 1e-7:
            ratio = Fraction(ratios[0]).limit_denominator(1000)
            if ratio not in (0, 1) and abs(ratio - ratios[0]) < 1e-9:
                yield rescaled(ratio)
