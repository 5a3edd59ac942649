"""The facts that a clause grants or claims, each under the conditions of its sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.document.context.adjectives import described, introduced, is_asserted
from verify.document.context.nouns import classified
from verify.document.context.records import IN_WORDS, TYPE, Account, Fact, Link
from verify.document.context.symbols import INDICES, named, recurs, squeezed, subject, symbols
from verify.document.context.wording import Part
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES, INEXACT, TENDS
from verify.document.source.paper import Block, Clause, Sentence

_ORDERS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\succeq", r"\prec", r"\succ")
_WITHIN = ([r"\in", r"\subseteq"], [r"\in", r"\subset"])
_WHOLE_RANGE = re.compile(r"\\in\[\w\]$|(=|\\in\\?)[01],(2,)?\\[lc]?dots|\\ge[01]$|^[01]\\le\w\\le\w$")
_FINITE_RANGE = re.compile(r"\\in\[\w\]$|dots\w?,|\\ge[01]$|^[01]\\le\w\\le\w$")
_EXISTENCE = re.compile(
    r"\b(there (exists?|is|are)|some|outputs?|returns?|finds?|produces?|satisfies)\b", re.I
)
_VAGUE = re.compile(  # what may stand for another value each time that it is written
    r"((?<![a-zA-Z])[Oo](_\w)?|\\(Omega|Theta|mathcalO|tildeO))[(\[]|(^|[-+])\\[lc]?dots\w?$|"
    r"\\(text|mathrm)\w*?(const|order|terms|w\.p|withprob)"
)
_DECLARED = re.compile(r"\b(integer|function|\w+ity|\w+ion|constant|parameter)s? $")
_KIND = re.compile("random variable|no real number")
_EITHER_SIGN = re.compile(r"\\(pm|mp)\b")


def facts_of(part: Part, links: list[Link], conditions: list[Part]) -> list[Fact]:
    clause = part.clause
    if part.role == "mention" or not clause.signs:
        return []
    if clause.signs[0][0] == TENDS and ":" in clause.sides[0].latex:  # the type of a function
        role = "hypothesis" if part.role == "claim" else part.role
        about = named(clause.sides[0].latex.split(":")[0])
        return [
            Fact(clause.whole.latex, clause.formula.first, clause.sentence, role, about=about, clause=clause)
        ]
    if part.defines and re.fullmatch(r"\\pm1", squeezed(clause.sides[-1].latex)) and len(clause.signs) == 1:
        latex = rf"{clause.sides[0].latex} \in \{{-1, 1\}}"
        return [
            Fact(
                latex,
                clause.formula.first,
                clause.sentence,
                about=named(clause.sides[0].latex),
                clause=clause,
            )
        ]
    facts = [fact for link in links if _is_exact(link) for fact in _restated(link, part)]
    if len(links) > 1 and not any(link.assumed for link in links[1:]) and (sign := _overall(links)):
        ends = f"{links[0].left.latex} {sign} {links[-1].right.latex}"
        claimed = tuple(link for link in links if not link.assumed)
        facts.append(Fact(ends, links[0].place, clause.sentence, "claim", links=claimed, clause=clause))
    if [sign for sign, _ in clause.signs] in _WITHIN and all(link.assumed for link in links) and facts:
        latex = rf"{clause.sides[0].latex} \in {clause.sides[2].latex}"
        facts += [replace(facts[0], latex=latex)] * bool(TYPE.search(latex))
    for fact in facts:
        if fact.links:
            fact.plain, fact.provisos = fact.latex, tuple(conditions)
            fact.latex = qualified(fact.plain, conditions)
        elif fact.role == "hypothesis" and not fact.is_type:
            conditions = [p for p in conditions if p.clause.sentence is clause.sentence]
            ranges = [p for p in conditions if _FINITE_RANGE.search(squeezed(p.clause.whole.latex))]
            limits = [p for p in conditions if _narrows(p, fact)]
            if ranges:
                fact.ranged = qualified(fact.latex, [p for p in conditions if p in ranges or p in limits])
            fact.plain, fact.latex = fact.latex, qualified(fact.latex, limits)
    return facts


def _is_exact(link: Link) -> bool:
    if link.sign in (*INEXACT, TENDS) or any(
        _VAGUE.search(squeezed(s.latex)) for s in (link.left, link.right)
    ):
        return False
    return not (link.sign in (*_ORDERS, DEFINES) and _EITHER_SIGN.search(link.latex))


def _restated(link: Link, part: Part) -> list[Fact]:
    """An assignment is a definition only if it is to the next member of a sequence."""
    left, right = link.left.latex, link.right.latex
    is_step = subject(left) and re.search(r"[+-]1\)?$", squeezed(left))
    if (link.sign == BECOMES and not is_step) or (part.defines and link.assumed and recurs(left, right)):
        return [in_words(left, link.clause)] * bool(subject(left))
    role = "claim" if not link.assumed else "hypothesis" if part.role == "claim" else part.role
    fact = Fact(link.latex, link.place, link.sentence, role, clause=link.clause)
    if link.sign in (DEFINED_BY, BECOMES) or (part.defines and link.position == 0):
        name, value = (right, left) if link.sign == DEFINED_BY else (left, right)
        fact.defines, fact.defined, fact.latex = subject(name), squeezed(name), f"{name} = {value}"
    elif link.assumed:
        fact.about = named((left if symbols(left) else right).strip("| "))
    else:
        fact.links = (link,)
    return [fact]


def qualified(claim: str, provisos: Sequence[Part]) -> str:
    """A claim as it holds outside its sentence: under its conditions, and for all that it ranges over."""
    ranges = [p.clause for p in provisos if p.role == "range" and _quantifies(p, claim)]
    conditions = [
        p.clause.whole.latex
        for p in provisos
        if p.clause.signs and p.clause not in ranges and not TYPE.search(p.clause.whole.latex)
        if p.role == "condition" or symbols(p.clause.whole.latex) & symbols(claim)
    ]
    if conditions:
        claim = r" \text{ and } ".join(conditions) + rf" \implies {claim}"
    for clause in reversed(ranges):
        if symbols(clause.whole.latex) & symbols(claim):
            claim = rf"\forall {clause.whole.latex} : {claim}"
    return claim


def _quantifies(part: Part, claim: str) -> bool:
    """Whether "for" runs through values of plain letters. In "for n = 1" and "for a convex f" it does not."""
    clause = part.clause
    if part.is_narrowed and not (clause.signs and _DECLARED.search(part.lead)):
        return False
    if clause.signs:
        if "_" in clause.sides[len(clause.sides) == 3].latex and clause.signs[0][0] != r"\in":
            return False
        return clause.signs[0][0] != "=" or "," in clause.sides[1].latex
    letters = [letter.strip() for letter in clause.whole.latex.split(",")]
    return part.cue != "for" and all(
        subject(letter) == squeezed(letter) and f"{letter}(" not in squeezed(claim) for letter in letters
    )


def in_words(latex: str, clause: Clause) -> Fact:
    """That something was said of these symbols, which no premise expresses."""
    text = rf"{latex} \text{{ is {IN_WORDS}}}"
    about = named(latex) or symbols(latex)
    return Fact(text, clause.formula.first, clause.sentence, about=about, clause=clause, is_bare=True)


def descriptions(sentence: Sentence, parts: list[Part]) -> Iterator[Fact]:
    roles = {part.clause: part.role for part in parts}
    for clause, latex in (*described(sentence), *classified(sentence)):
        role = "hypothesis" if "may be" in latex else roles.get(clause, "mention")  # a doubt does no harm
        if role != "mention":
            about = named(clause.sides[0].latex.split(":")[0]) or named(latex.partition(r" \text")[0])
            fact = Fact(latex, clause.formula.first, sentence, role, about=about, clause=clause)
            if role == "claim":
                is_stated = sentence.block.kind == "claim" and is_asserted(clause, sentence)
                fact.role, fact.is_conclusion = (
                    "hypothesis",
                    is_stated and not fact.is_type and not _KIND.search(latex),
                )
            yield fact
    for part in parts:  # "for every x" frees x of what was granted of it, unless x is an index
        about = named(part.clause.sides[0].latex) - INDICES
        is_free = not part.clause.signs or TYPE.search(part.clause.whole.latex)
        if about and is_free and part.role == "range" and part.cue != "for" and not part.is_narrowed:
            latex = rf"{part.clause.sides[0].latex} \text{{ is introduced}}"
            yield Fact(
                latex,
                part.clause.formula.first,
                sentence,
                "range",
                about=about,
                clause=part.clause,
                is_bare=True,
            )
    for clause, is_understood in introduced(sentence):
        about = named(clause.whole.latex)
        latex = rf"{clause.whole.latex} \text{{ is {'introduced' if is_understood else IN_WORDS}}}"
        yield Fact(latex, clause.formula.first, sentence, about=about, clause=clause, is_bare=True)


def mark_conclusions(statement: Block, account: Account) -> None:
    """What follows "there is an x such that" is worded as a hypothesis, but the proof must show it."""
    facts = list(account.said_in(statement.sentences))
    for sentence in statement.sentences:
        is_promised = False
        for part in account.parts.get(sentence, []):
            is_promised |= bool(_EXISTENCE.search(part.lead))
            is_promised &= not re.match("suppos|assum|if|when|provided|for (all|any|every)", part.cue)
            is_granted = re.match(r"\W*(let|suppose|assume|given|fix|consider)\b", sentence.text, re.I)
            for fact in facts:
                if fact.clause is part.clause and not (fact.links or fact.is_type or fact.defines):
                    fact.is_conclusion |= is_promised and not is_granted
    promised = {
        fact.clause for fact in facts if fact.is_conclusion and fact.clause and fact.clause.formula.display
    }
    for link in (link for clause in promised for link in account.links_of[clause]):
        link.assumed, link.is_denied = "", True  # it is claimed, though only for some value of a symbol
    if not any(fact.links or fact.is_conclusion for fact in facts):
        last = [fact for fact in facts if fact.clause and fact.clause.formula.display and not fact.is_type]
        last = last or [fact for fact in facts if not fact.is_type and not fact.defines]
        for fact in facts:
            fact.is_conclusion = bool(last and fact.clause) and fact.clause is last[-1].clause


def _narrows(part: Part, hypothesis: Fact) -> bool:
    """Whether it limits where a hypothesis holds, as "for i < 3" does, and "for all i in [n]" does not."""
    if part.role == "condition":
        if hypothesis.sentence and hypothesis.sentence.block.kind == "assumption":
            return True
        return hypothesis.clause is not None and _follows(part.clause, hypothesis.clause)
    name = subject(part.clause.sides[0].latex) or (
        len(part.clause.sides) > 2 and subject(part.clause.sides[1].latex)
    )
    use = name and part.clause.signs and re.search(rf"([_^(])\W*{re.escape(name)}\b", hypothesis.latex)
    limits = squeezed(part.clause.whole.latex)
    return bool(use and r"\in\mathbb" not in limits and (use[1] == "(" or not _WHOLE_RANGE.search(limits)))


def _follows(later: Clause, earlier: Clause) -> bool:
    clauses = later.sentence.clauses if later.sentence else []
    return clauses.index(later) > clauses.index(earlier)


def _overall(links: list[Link]) -> str:
    """The sign between the two ends of a chain, if there is one."""
    signs = {link.sign for link in links} - {"=", DEFINES}
    if len(links) != len(links[0].clause.signs):
        return ""
    for strict, weak in (("<", r"\le"), (">", r"\ge"), (r"\prec", r"\preceq"), (r"\succ", r"\succeq")):
        if signs and signs <= {strict, weak}:
            return strict if strict in signs else weak
    return "" if signs else "="
