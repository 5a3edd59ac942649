"""A claim, those that hang from it, and the evidence that comes from its own LaTeX."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, get_args

from verify import folders
from verify.claims.chains import chain_links
from verify.claims.code_checks import CodeChecks, Function, function_name
from verify.claims.holder import Texts, check_name, listed, unused
from verify.claims.paper import for_paper
from verify.claims.prover_checks import ProverChecks
from verify.claims.registry import slug
from verify.claims.settings import Settings
from verify.errors import VerifyError
from verify.verdicts import (
    Check,
    Erratum,
    ErratumKind,
    Evidence,
    Note,
    NoteKind,
    Role,
    Standing,
)

if TYPE_CHECKING:
    from verify.claims.statement import Statement


def _choice(kind: str, kinds: Any) -> None:
    if kind not in get_args(kinds):
        raise VerifyError(f"the kind must be one of {', '.join(map(repr, get_args(kinds)))}, not {kind!r}")


class Claim(CodeChecks, ProverChecks):
    """Something with a verdict of its own: a statement, or a step, variant, control or repair of one."""

    def __init__(self, statement: "Statement", result: Standing, above: "Claim | None" = None) -> None:
        super().__init__(statement, result)
        self._above = above
        self._settled = False  # whether its conditions are final

    def step(self, title: str, latex: str = "", *, assuming: Texts = ()) -> "Claim":
        """A step of the proof, or a special case. It does not count towards this claim's verdict."""
        return self._part("step", title, latex, assuming)

    def variant(self, title: str, latex: str = "", *, assuming: Texts = ()) -> "Claim":
        """A claim that is not in the source, such as a sharper bound. The report marks it as ours."""
        return self._part("variant", title, latex, assuming)

    def false_variant(self, title: str, latex: str = "", *, assuming: Texts = ()) -> "Claim":
        """A control: false on purpose, so each of its checks must refute it."""
        return self._part("control", title, latex, assuming)

    def erratum(self, kind: ErratumKind, summary: str, *, repair: str, assuming: Texts = ()) -> "Claim":
        """Mark this claim as wrong in print, so each of its checks must refute it. Returns the repair."""
        _choice(kind, ErratumKind)
        if self._result.erratum:
            raise VerifyError(f"{self._result.title} has an erratum already; put the next on a step")
        self._result.erratum = Erratum(kind, summary)
        return self._part("repair", "Repair", repair, assuming)

    def note(self, kind: NoteKind, text: str) -> Self:
        """Something for the reader that has no verdict."""
        _choice(kind, NoteKind)
        self._result.notes.append(Note(kind, text))
        return self

    def cite(self, source: str) -> Self:
        """Take the claim from elsewhere, unchecked."""
        self._result.cited = source
        return self

    def undecided(self, reason: str) -> Self:
        """Let `undecided` pass the run. A refutation still fails it."""
        self._result.known_undecided = reason
        return self

    def control(self, cases: Any = None, /, **options: Any) -> Callable[[Function], Function]:
        """`check` on a new false variant, named after the function."""

        def register(function: Function) -> Function:
            title = inspect.getdoc(function) or function_name(function).replace("_", " ")
            return self.false_variant(title).check(cases, **options)(function)

        return self._decorator(cases, register)

    def decide(self, *, inherit: bool = True) -> Self:
        """Take the evidence from this claim's own LaTeX: a proof, a witness, or a search that found none.

        A step or a repair adds its conditions to those of the claim above it. A variant or a control takes
        those if it has none. With `inherit=False`, only its own count.
        """
        self._settle(inherit)

        def work() -> Evidence:
            from verify.claims import printed

            return printed.decide(self._result, self._premises())

        self._add(Check(check_name(self._result), "proof or search", about="formula", general=True), work)
        return self

    def deduce(self, *, inherit: bool = True) -> Self:
        """Prove this claim's LaTeX from that of its steps and of the statements used, and search for nothing.

        For claims about things that no condition can define. A name means the same in all the formulas.
        """
        self._settle(inherit)

        def work() -> Evidence:
            from verify.claims import deduction

            return deduction.deduce(self._result, self._premises())

        self._add(Check(check_name(self._result), "deduction", about="formula", title="From its steps"), work)
        return self

    def proof(self, chain: str, *, assuming: Texts = (), title: str = "Link") -> list["Claim"]:
        """A step for each link of a chain, decided from its LaTeX. `decide` may use them."""
        expand = for_paper(Settings(), folders.marked(self._statement.home)).expand
        count = sum(part.title.startswith(f"{title} ") for part in self._result.parts)
        links = enumerate(chain_links(expand(chain)), count + 1)
        return [self.step(f"{title} {number}", link, assuming=assuming).decide() for number, link in links]

    def _settle(self, inherit: bool) -> None:
        own, whole = self._result, self._inherited() if inherit else self._result
        own.latex, own.assuming, own.within = whole.latex, whole.assuming, whole.within
        self._settled = True

    def _inherited(self) -> Standing:
        """This claim with what it takes from those above."""
        own = self._result
        if self._above is None or self._settled:
            return own
        above = self._above._inherited()
        adds = own.role in ("step", "repair") or not own.assuming
        return replace(
            own,
            latex=own.latex or above.latex,
            assuming=list(dict.fromkeys([*above.assuming, *own.assuming])) if adds else own.assuming,
            within=above.within or above.latex * (own.role == "step"),
        )

    def _premises(self) -> list[str]:
        """Its own steps, for a repair those of the printed claim, and what is used."""
        holders = [self, *([self._above] if self._above and self._result.role == "repair" else [])]
        steps = [part for claim in holders for part in claim._result.parts if part.role == "step"]
        usable = [s for s in steps if s.cited or any(not check.stand_in for check in s.checks)]
        return [*(step.id for step in usable), *self._statement.uses]

    def _part(self, role: Role, title: str, latex: str, assuming: Texts) -> "Claim":
        taken = {claim.id for claim in self._statement._result.walk()}
        id = unused(f"{self._statement.id}#{slug(title) or role}", "-", taken)
        self._result.parts.append(Standing(title, latex, listed(assuming), role, id=id))
        self._result.parts[-1].definitions = self._result.definitions
        return Claim(self._statement, self._result.parts[-1], self)
