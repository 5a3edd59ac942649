"""What an edit of one side does to the link before or after, which shares that side."""

from dataclasses import dataclass, replace
from functools import cached_property

from verify.document.judging.edits import is_symbol
from verify.document.judging.engines import fails
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Question
from verify.document.judging.repairs import Repair, is_sharp
from verify.document.judging.settings import Setting
from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.operations import type_of
from verify.formula.tree import INTEGER, Node, substituted


@dataclass(frozen=True)
class Neighbour:
    posed: Posed
    shared: int  # its side

    @staticmethod
    def of(question: Question, side: int) -> "Neighbour | None":
        if not (other := (question.before, question.after)[side]):
            return None
        try:
            posed = Posed.read(other.claim, other.premises)
        except VerifyError:
            return None
        is_link = posed.claim.kind == "relation" and len(posed.claim.signs) == 1
        return Neighbour(posed, 1 - side) if is_link else None

    @cached_property
    def _setting(self) -> Setting | None:
        return None if self.posed.is_mistyped else Setting.of(self.posed)

    @cached_property
    def holds(self) -> bool:
        """As it is printed. A search finds a failure that random instances miss."""
        claim, setting = self.posed.claim, self._setting
        return setting is not None and self.accepts(claim) and not fails(claim, setting.conditions)

    @cached_property
    def far_parts(self) -> set[str]:
        """Those of its other side."""
        return {latex(part) for part in self.posed.claim.args[1 - self.shared].walk()}

    def edited(self, repair: Repair) -> Node | None:
        """None if the two links, which are read apart, do not agree on what the symbols are."""
        claim, sides = self.posed.claim, list(self.posed.claim.args)
        counts = {part.text: part for part in claim.walk() if part.declared == INTEGER and not part.args}
        old, new = sides[self.shared], substituted(repair.claim.args[1 - self.shared], counts)
        types = {part.text: part.declared for part in claim.walk() if is_symbol(part)}
        sides[self.shared] = new
        if (
            sides[0] == sides[1]
            or type_of(old).shape != type_of(new).shape
            or any(types.get(p.text, p.declared) != p.declared for p in new.walk() if is_symbol(p))
        ):
            return None
        return replace(claim, args=tuple(sides))

    def accepts(self, claim: Node) -> bool:
        return self._setting is not None and self._setting.instances.always(claim)

    def is_sharp(self, edited: Node) -> bool:
        return self._setting is not None and is_sharp(edited, self._setting.instances)
