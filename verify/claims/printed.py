"""Evidence about a claim's own LaTeX, and about what it follows from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.claims import proofs
from verify.claims.settings import by_effort, current, derived_seed
from verify.errors import VerifyError
from verify.formula.latex.printing import declarations, latex
from verify.formula.reading import read
from verify.formula.tree import Assertion, Node
from verify.models import looks_false
from verify.prover.answering import answer, is_about_numbers
from verify.prover.matching import instances
from verify.prover.weighing import taken_to_exist, weigh
from verify.prover.work import budget
from verify.verdicts import Evidence, Standing, Verdict, weakest

SEARCH_SHARE = 1 / 8  # of the work, for a claim that is not expected to be false


def assertion_of(claim: Standing) -> Assertion:
    settings = current()
    if not claim.latex:
        raise VerifyError(f"{claim.title} has no LaTeX to decide")
    where, definitions = (
        [*map(settings.expand, texts)]
        for texts in (claim.assuming, (*claim.definitions, *settings.definitions))
    )
    if claim.within:
        with suppress(VerifyError):
            return read(settings.expand(claim.latex), where, definitions, settings.expand(claim.within))
    return read(settings.expand(claim.latex), where, definitions)


def read_as(assertion: Assertion) -> str:
    conditions = ", ".join(f"${x}$" for x in (*declarations(assertion), *map(latex, assertion.conditions)))
    return f"Read as ${latex(assertion.claim)}$" + (f", where {conditions}." if conditions else ".")


def decide(claim: Standing, uses: Sequence[str]) -> Evidence:
    """`uses` are the ids of the claims that its proof may take for true."""
    assertion = assertion_of(claim)
    expected_false = bool(claim.erratum) or claim.role == "control"
    lemmas = {} if expected_false else dict(_instances(assertion, premises(uses)))
    with budget(None, proofs.steps()):
        result = answer(assertion) if is_about_numbers(assertion) else None
    if result is None or (result.verdict == "undecided" and result.undefined_at is None):
        search = proofs.steps() * (1 if expected_false else SEARCH_SHARE * by_effort(1 / 4, 1, 2))
        with budget(None, 2 * proofs.steps()):
            result = weigh(assertion, list(lemmas), derived_seed() % 2**32, int(search))
    found = proofs.evidence(result)
    if result.searched:
        found = Evidence(Verdict.CHECKED, result.searched, details=[f"No proof was found: {result.reason}"])
    used = list({lemmas[node].id: lemmas[node] for node in result.used}.values())
    if loose := [p for p in used if not p.cited and not is_general(p)]:
        remark = f" The evidence for {loose[0].title} is about code, and not about its printed formula."
        found = replace(found, verdict=Verdict.CHECKED, summary=found.summary + remark)
    found = replace(found, details=[read_as(assertion), *found.details], follows_from=[p.id for p in used])
    return with_what_is_granted(found, assertion, result.used)


def with_what_is_granted(found: Evidence, assertion: Assertion, facts: Sequence[Node]) -> Evidence:
    """A proof that passes through something that may not exist is only evidence."""
    with budget(None, 2 * proofs.steps()):
        parts = taken_to_exist(assertion, facts)
    if not parts:
        return found
    names = ", ".join(f"${latex(part)}$" for part in parts)
    summary = f"{found.summary} The existence of {names} is taken for granted."
    return replace(found, summary=summary, verdict=weakest([found.verdict, Verdict.CHECKED]))


def is_general(claim: Standing) -> bool:
    """Whether its verdict is about its printed formula, for all values of the symbols."""
    return any(check.general for check in claim.checks)


def premises(ids: Sequence[str]) -> list[Standing]:
    """A claim that is wrong in print is used as repaired."""
    found = []
    for id in ids:
        lemma = current().claims.get(id)
        while lemma and lemma.erratum:
            lemma = lemma.repair
        if lemma and lemma.latex:
            found.append(lemma)
    return found


def _instances(assertion: Assertion, lemmas: Sequence[Standing]) -> Iterator[tuple[Node, Standing]]:
    for lemma in lemmas:
        try:
            statement = assertion_of(lemma)
        except VerifyError:
            continue
        if not looks_false(statement):
            yield from ((node, lemma) for node in instances(statement, assertion))
