"""When a link that fails is a slip, and not a step that rests on something unread.

Most links that fail only lack a hypothesis, and many of those are mended by some edit too. So the edit must
be one that no hypothesis could stand in for.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import permutations

from verify.document.judging.edits import is_symbol
from verify.document.judging.neighbours import Neighbour
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Question
from verify.document.judging.repairs import Repair
from verify.document.judging.suppositions import ANY_REAL
from verify.formula.latex.printing import latex
from verify.formula.operations import MEANS
from verify.formula.tree import NUMBER, Node
from verify.prover.kernel.statements.trees import is_binder

RARELY = 0.2  # a share of the instances
WEAK = 0.45  # the certainty when an inequality is sharp after the edit, and nothing else speaks for it
_PIECEWISE = ("min", "max", "inf", "sup", "abs", "sign", "floor", "ceil", "norm1", "norminf")
_ARITHMETIC = ("sign", "constant", "exponent")
_NUMERIC = (*_ARITHMETIC, "index")


@dataclass(frozen=True)
class Case:
    """A repair, and what speaks for or against it."""

    repair: Repair
    share: float  # of the instances at which the link holds as printed
    is_one_sided: bool  # the same side is the larger at every instance
    mended: tuple[Posed, Node] | None = None  # the link beside it, if that fails too but holds after the edit
    breaks: bool = False  # the link beside it holds only as printed
    echo: int = 0  # of the edit, in the far side of that link

    def beside(self, neighbour: Neighbour | None) -> "Case":
        if not neighbour:
            return self
        case = replace(self, echo=self.repair.echo(neighbour.far_parts))
        if not (edited := neighbour.edited(self.repair)):
            return case
        if not neighbour.accepts(edited):
            return replace(case, breaks=neighbour.holds)
        if neighbour.holds or not (self.repair.is_sharp or neighbour.is_sharp(edited)):
            return case
        return replace(case, mended=(neighbour.posed, edited))

    @property
    def is_backed(self) -> bool:
        return self.echo > 0 and not self.breaks


def certainty(case: Case, question: Question, posed: Posed) -> float:
    """From 0, for no finding, to 1."""
    repair, kind, claim = case.repair, case.repair.edit.kind, posed.claim
    is_equation, is_rare = claim.signs == ("==",), case.share < RARELY
    if case.mended and (repair.is_tight or not repair.erases):
        return 0.95 - 0.02 * (not repair.is_sharp) - 0.01 * (kind not in _NUMERIC)
    if question.denied or (repair.is_vacuous and kind != "constant"):
        return 0
    if not claim.free:
        return 0.9 - 0.01 * (repair.side == 0) if repair.is_tight else 0.85 * (kind == "relation")
    if _only_drops_terms(claim) and (is_equation or kind not in ("relation", "sign")):
        return 0  # they may be zero, or have a sign
    sets = is_symbol(claim.args[1]) or is_symbol(claim.args[0]) or claim.args[0].kind == "apply"
    if question.inline and (not is_equation or sets or (repair.erases and not case.is_backed)):
        return 0  # it may be a condition, set a parameter, or state how two things are related
    if kind == "relation" and is_equation:
        return 0.5 * (claim.args[0].free == claim.args[1].free and not _may_telescope(claim))
    if kind == "relation":
        return 0.65 * (is_rare and not _is_tuned(claim))
    if not case.is_backed and _has_an_excuse(case, posed.reading.opaque):
        return 0
    doubt = 0.15 * case.breaks + 0.1 * (kind not in _NUMERIC) + 0.1 * repair.erases - 0.05 * case.echo
    doubt += 0.01 * (repair.side == 0)  # the right side was written later
    if is_equation:
        return (0.85 - doubt) * (is_rare or case.is_backed or not _has_cases(claim))
    if repair.is_tight and (case.is_backed or kind == "sign" or (is_rare and kind in _NUMERIC)):
        return 0.8 - doubt
    if case.is_backed or (kind in _ARITHMETIC and _is_mirrored(repair, posed)):
        return (0.65 if repair.is_sharp else 0.6 * (kind in _ARITHMETIC)) * (1 - doubt)
    is_telling = kind in _NUMERIC or kind.endswith("factor") or bool(repair.touches - claim.free)
    return (WEAK - doubt) * (repair.is_sharp and is_telling and posed.is_whole and not posed.is_repeated)


def _is_tuned(claim: Node) -> bool:
    """Whether one side trades off a parameter that the other lacks. It may have its best value."""
    return any(
        count > 1 and part.declared == NUMBER and part.text in side.free - other.free - ANY_REAL
        for side, other in permutations(claim.args)
        for part, count in Counter(part for part in side.walk() if part.kind == "variable").items()
    )


def _may_telescope(claim: Node) -> bool:
    """Whether a sum has a term such as x_{t-1}, which may be zero at one end by convention."""
    terms = [term for part in claim.walk() if is_binder(part, "sum") for term in part.args[2].walk()]
    return any(term.kind == "indexed" and any(index.kind == "sum" for index in term.args) for term in terms)


def _only_drops_terms(claim: Node) -> bool:
    """Whether one side is the other without some terms, none of them a constant."""
    fewer, more = sorted(map(_terms, claim.args), key=len)
    return fewer < more and all(term.free for _, term in more - fewer)


def _terms(side: Node) -> set[tuple[str, Node]]:
    return set(zip(side.signs, side.args, strict=True)) if side.kind == "sum" else {("+", side)}


def _has_cases(claim: Node) -> bool:
    """Otherwise an equation holds at many instances only by chance, as when a count is 1."""
    return any(
        part.kind == "relation" or part.text in _PIECEWISE for side in claim.args for part in side.walk()
    )


def _has_an_excuse(case: Case, opaque: frozenset[str]) -> bool:
    """Whether a hypothesis of a common kind would do what the edit does."""
    repair, kind = case.repair, case.repair.edit.kind
    *around, old = [part for part, _ in repair.edit.surroundings(repair.printed)]
    new = repair.edit.new
    functions = [part.args[0] if part.kind == "apply" else part for part in around]
    if repair.touches & opaque or any(is_symbol(part) and part.text in opaque for part in functions):
        return True  # what is not understood may be anything
    if around and around[-1].kind == "apply" and kind in ("sign", "constant", "operation"):
        return True  # a function may be even or linear
    if around and around[-1].kind == "apply" and kind == "symbol" and repair.printed.signs != ("==",):
        return True  # or monotone
    if kind in ("missing term", "extra term") and not case.is_one_sided:
        return True  # a term that takes both signs may be zero
    if kind.endswith("term") and any(map(_is_a_start, {*old.walk()} ^ {*new.walk()})):
        return True  # a sequence may start at zero
    if any(part.text == "such" for part in around):
        return True  # the terms that a condition leaves out may be zero
    if kind == "index" and any(part.text in MEANS for part in around):
        return True  # the members of a family may have one law
    if repair.erases and any(map(is_symbol, repair.printed.args)):
        return True  # it may define that symbol
    return repair.printed.signs != ("==",) and (case.breaks or (repair.erases and kind != "index"))


def _is_a_start(part: Node) -> bool:
    return is_symbol(part) and latex(part).endswith(("_0", "_1"))


def _is_mirrored(repair: Repair, posed: Posed) -> bool:
    """Whether the other side or a premise has the edited place as it is repaired."""
    others = [repair.claim.args[not repair.side], *posed.everything]
    return repair.echo({latex(part) for other in others for part in other.walk() if part.free}) > 0
