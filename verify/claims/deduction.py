"""A claim proved from other claims in one paper's notation, where a name means the same in all of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.claims import proofs
from verify.claims.printed import assertion_of, is_general, premises, read_as, with_what_is_granted
from verify.claims.settings import current
from verify.errors import VerifyError
from verify.formula.instances import supposing, surely
from verify.formula.latex.indices import subscripts
from verify.formula.latex.printing import latex
from verify.formula.latex.sentences import parse
from verify.formula.operations import whole_space
from verify.formula.tree import Assertion, Node, binder
from verify.prover.matching import instances
from verify.prover.weighing import follows
from verify.prover.work import budget
from verify.verdicts import Evidence, Standing, Verdict

_IN_WORDS = re.compile(r"\s*\\text\{(?:[^{}]|\{[^{}]*\})*\}\s*")


def deduce(claim: Standing, uses: Sequence[str]) -> Evidence:
    """`uses` are the ids of the claims that its proof may take for true."""
    assertion, words = _read(claim)
    found = premises(uses)
    facts, unusable = _in_this_notation(claim, assertion, words, [p for p in found if not is_general(p)])
    scene = Assertion(Node("all", args=(assertion.claim, *facts)), assertion.conditions)
    for lemma in filter(is_general, found):
        facts |= dict.fromkeys(instances(assertion_of(lemma), scene), lemma)
    with budget(None, 2 * proofs.steps()):
        result = follows(assertion, list(facts))
    if result.verdict != "proved":
        summary = f"It was not shown to follow from the claims that it uses: {result.reason}"
        idle = [f"{other.title} could not be used: {why}." for other, why in unusable]
        return Evidence(Verdict.UNDECIDED, summary, details=[read_as(assertion), *idle])
    used = list({facts[node].id: facts[node] for node in result.used}.values())
    summary, verdict = "The checker replayed a proof from the claims that it uses.", Verdict.PROVED
    if words or not all(map(is_general, used)):
        summary += " That each name means the same in all of them is taken on trust."
        verdict = Verdict.CHECKED
    details = [read_as(assertion), *result.outline]
    evidence = Evidence(verdict, summary, details=details, follows_from=[p.id for p in used])
    return with_what_is_granted(evidence, assertion, result.used)


def _read(claim: Standing) -> tuple[Assertion, set[str]]:
    """The formula without the conditions that are all words, and those."""
    words = set(filter(_IN_WORDS.fullmatch, claim.assuming))
    return assertion_of(
        replace(claim, assuming=[c for c in dict.fromkeys(claim.assuming) if c not in words])
    ), words


def _in_this_notation(
    claim: Standing, assertion: Assertion, words: set[str], others: Sequence[Standing]
) -> tuple[dict[Node, Standing], list[tuple[Standing, str]]]:
    """What the others say, and why some of them cannot serve."""
    facts, unusable = {}, []
    types = {name: symbol.declared for name, symbol in assertion.symbols.items()}
    own = {part.id for part in claim.walk()}
    for other in others:
        step = replace(other, assuming=[*claim.assuming, *other.assuming], within=claim.latex)
        try:
            said, asked = _read(step if other.id in own else other)
        except VerifyError as error:
            unusable.append((other, str(error).partition(", at column")[0]))
            continue
        names = {name: symbol.declared for name, symbol in said.symbols.items()}
        if asked - words:
            unusable.append((other, "it has a condition in words that this claim lacks"))
        elif clashes := [name for name, type_ in names.items() if types.get(name, type_) != type_]:
            unusable.append((other, f"${latex(said.symbols[clashes[0]])}$ has another type there"))
        else:
            types |= names
            extra = [surely(node) for node in said.conditions if node not in assertion.conditions]
            fact = supposing(extra, said.claim)
            for name in sorted(_general(other, said) - assertion.symbols.keys()):
                fact = binder("forall", said.symbols[name], whole_space(names[name]), fact)
            facts[fact] = other
    return facts, unusable


def _general(claim: Standing, said: Assertion) -> set[str]:
    """The names for all values of which it is stated: free subscripts, and those under a leading forall."""
    names, form = subscripts(said.claim), parse(current().expand(claim.latex)).form
    while (form.kind, form.text) == ("binder", "forall"):
        names |= set(form.args[0].signs)
        form = form.args[1]
    return names & said.symbols.keys()
