"""What a verifier module is written with: a claim, those that hang from it, and their checks."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args

from verify import folders
from verify.claims import exhibits, lengths, proofs
from verify.claims.chains import chain_links
from verify.claims.domain import CheckDomain
from verify.claims.paper import for_paper
from verify.claims.registry import home, slug
from verify.claims.sampling import sample
from verify.claims.search import search
from verify.claims.settings import Settings
from verify.claims.sources import source
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.verdicts import (
    Check,
    Display,
    Erratum,
    ErratumKind,
    Evidence,
    Exhibit,
    Note,
    NoteKind,
    Role,
    Standing,
)

if TYPE_CHECKING:
    from verify.claims.statement import Statement

Function = TypeVar("Function", bound=Callable[..., Any])
Texts = str | Sequence[str]


def listed(texts: Any) -> list[Any]:
    return list(texts) if isinstance(texts, list | tuple) else [texts]


def _choice(kind: str, kinds: Any) -> None:
    if kind not in get_args(kinds):
        raise VerifyError(f"the kind must be one of {', '.join(map(repr, get_args(kinds)))}, not {kind!r}")


class Claim:
    """Something with a verdict of its own: a statement, or a step, variant, control or repair of one."""

    def __init__(self, statement: "Statement", result: Standing, above: "Claim | None" = None) -> None:
        self._statement = statement
        self._result = result
        self._above = above
        self._settled = False  # whether its conditions are final

    @property
    def id(self) -> str:
        return self._result.id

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

    def check(
        self,
        cases: Any = None,
        /,
        *,
        examples: int = 200,
        polish: int = 2000,
        starting_from: Any = (),
        **inputs: Any,
    ) -> Callable[[Function], Function]:
        """Decorate a function that returns a comparison. Lists are enumerated, and spaces searched."""

        def register(function: Function) -> Function:
            domain = CheckDomain(function, cases, inputs)
            method = "search" if domain.searched else "enumeration"
            check = _written(function, method, domain.describe())
            self._add(
                check,
                lambda: search(domain, examples, polish, self._result.title, starting_from),
                function,
                inputs,
            )
            return function

        return self._decorator(cases, register)

    def control(self, cases: Any = None, /, **options: Any) -> Callable[[Function], Function]:
        """`check` on a new false variant, named after the function."""

        def register(function: Function) -> Function:
            title = inspect.getdoc(function) or _function_name(function).replace("_", " ")
            return self.false_variant(title).check(cases, **options)(function)

        return self._decorator(cases, register)

    def sample(self, cases: Any = None, /, **inputs: Any) -> Callable[[Function], Function]:
        """Decorate a function that compares an `expectation` or `probability`. Its inputs stay plain."""

        def register(function: Function) -> Function:
            domain = CheckDomain(function, cases, inputs)
            if domain.strategies:
                raise VerifyError("a simulation takes lists, sizes and spaces, not Hypothesis strategies")
            check = _written(function, "simulation", domain.describe())
            self._add(check, lambda: sample(domain), function, inputs)
            return function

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

    def prove(self, claim: Any, where: Any = (), *, integer: Texts = ()) -> Self:
        """Hand a formula to the prover: text, a SymPy relation, or a function that derives one."""
        derived = inspect.isfunction(claim)
        conditions, whole = listed(where), listed(integer)

        def work() -> Evidence:
            return proofs.proof(claim() if derived else claim, conditions, whole, self._result.latex)

        if derived:
            return self._formal("proof", source(claim), conditions, whole, work, function=claim)
        return self._formal("proof", str(claim), conditions, whole, work)

    def sharpen(self, claim: str, constant: str, where: Texts = (), *, integer: Texts = ()) -> Self:
        """Enclose the best value of a constant. It is `proved` once both ends are certified."""
        return self._formal(
            "best constant",
            f"the best {constant} in {claim}",
            listed(where),
            listed(integer),
            lambda: proofs.best_constant(claim, constant, listed(where), listed(integer)),
            measures=True,
        )

    def termwise(self, claim: str, where: Texts = ()) -> Self:
        """Prove a relation between two sums of any length, from the same relation between their terms."""
        work = partial(lengths.termwise, claim, listed(where))
        return self._formal("term by term", f"both sides summed: {claim}", listed(where), (), work)

    def summation(
        self, term: str, relation: str, total: str, *, sums: Mapping[str, str], where: Texts = ()
    ) -> Self:
        """Prove `sum of term_t  relation  total_T` for every T. `sums` maps names to their increments."""
        running = [f"{name} is the sum of {increment} up to the round" for name, increment in sums.items()]
        facts = [*listed(where), *running, "whatever else the right side names is constant"]
        return self._formal(
            "summation",
            f"the sum over rounds of {term} {relation} {total} at the last round",
            facts,
            (),
            lambda: lengths.summation(term, relation, total, sums, listed(where)),
        )

    def induction(
        self,
        claim: str,
        *,
        initial: Texts,
        step: Texts,
        where: Texts = (),
        index: str = "",
        start: int = 1,
        integer: Texts = (),
    ) -> Self:
        """Prove a claim at each index (`t` unless named) from `start`. In `step`, `a_next` follows `a`."""
        name = index or "t"
        texts = {"initial": listed(initial), "step": listed(step), "where": listed(where)}
        facts = [
            *texts["where"],
            *(f"at {name} = {start}: {text}" for text in listed(initial)),
            *listed(step),
        ]
        return self._formal(
            "induction",
            f"{claim} for every {name} >= {start}",
            [*facts, f"whatever the claim names, but for {name}, is constant unless it has a next value"],
            listed(integer),
            lambda: lengths.induction(claim, texts, index, start, listed(integer)),
        )

    def exhibit(self, function: Function) -> Function:
        """Decorate a function that returns a `Figure`, a `Table` or a list of them, for the report."""
        self._add(Exhibit(_function_name(function)), lambda: exhibits.display(function()), function)
        return function

    def _decorator(
        self, cases: Any, register: Callable[[Function], Function]
    ) -> Callable[[Function], Function]:
        if inspect.isfunction(cases):
            raise VerifyError(f"the decorator of {cases.__name__}() needs brackets, as in @lemma.check()")
        self._statement._unapplied[register] = self

        def apply(function: Function) -> Function:
            self._statement._unapplied.pop(register, None)
            return register(function)

        return apply

    def _part(self, role: Role, title: str, latex: str, assuming: Texts) -> "Claim":
        taken = {claim.id for claim in self._statement._result.walk()}
        id = _unused(f"{self._statement.id}#{slug(title) or role}", "-", taken)
        self._result.parts.append(Standing(title, latex, listed(assuming), role, id=id))
        self._result.parts[-1].definitions = self._result.definitions
        return Claim(self._statement, self._result.parts[-1], self)

    def _formal(
        self,
        method: str,
        text: str,
        where: Sequence[Any],
        integer: Sequence[str],
        work: Callable[[], Evidence],
        *,
        function: Callable[..., Any] | None = None,
        measures: bool = False,
    ) -> Self:
        domain = [*map(str, where), *(f"{name} is an integer" for name in integer)]
        self._add(Check(check_name(self._result), method, text, domain, measures=measures), work, function)
        return self

    def _add(
        self,
        item: Check | Exhibit,
        work: Callable[[], Evidence | Display],
        function: Callable[..., Any] | None = None,
        inputs: Mapping[str, Any] | None = None,
    ) -> None:
        claim, tasks = self._result, self._statement._tasks
        if isinstance(item, Check):
            tasks[:] = [t for t in tasks if not (t.claim is claim and getattr(t.check, "stand_in", False))]
            claim.checks = [*(check for check in claim.checks if not check.stand_in), item]
        else:
            claim.exhibits.append(item)
        item.name = _unused(item.name, "_", {task.check.name for task in tasks})
        tasks.append(Task(self._statement.id, claim, item, work, home(), function, inputs or {}))


def _unused(stem: str, joint: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}{joint}{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _function_name(function: Callable[..., Any]) -> str:
    name: str = getattr(function, "__name__", "")
    return name if name.isidentifier() else "unnamed"


def _written(function: Callable[..., Any], method: str, domain: Sequence[str]) -> Check:
    title = (inspect.getdoc(function) or "").partition("\n\n")[0] if inspect.isfunction(function) else ""
    return Check(_function_name(function), method, source(function), domain, title=title)


def check_name(claim: Standing) -> str:
    return "_".join(re.findall(r"[^\W_]+", claim.title.lower())[:8]) or "claim"
