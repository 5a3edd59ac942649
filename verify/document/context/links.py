"""The links of a paper, and the facts that its sentences grant or claim."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from verify.document.context.adjectives import described, introduced
from verify.document.context.symbols import squeezed, subject, subjects, symbols
from verify.document.context.wording import Part, conditions_of, parts_of
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES, INEXACT, TENDS
from verify.document.source.paper import Block, Clause, Excerpt, Paper, Sentence
from verify.formula.tex.tokens import Place

ORDERS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\succeq", r"\prec", r"\succ")
_TYPE = re.compile(r"\\(in|to) \W*\\mathbb\W*R\}*(\^|$)|is a (vector|matrix)")
_DENIAL = re.compile(
    r"contradict|absurd|impossib|incorrect|mistake|erroneous|disprove|"
    r"\b(false|wrong|fails?|not (true|hold)|would|modulo|binary|field|characteristic|degrees|"
    r"mod|roughly|approximately|by convention|floating.point|integer division)\b|\bbase[- ][$\d]",
    re.I,
)
_CONSTANT = re.compile(r"(?<![\\a-zA-Z])e(?![a-zA-Z^])|\\pi\b")  # which a paper may use as a name
_WHOLE_RANGE = re.compile(r"\\in\[\w\]$|(=|\\in\\?)[01],(2,)?\\[lc]?dots|\\ge[01]$|^[01]\\le\w\\le\w$")
_FINITE_RANGE = re.compile(r"\\in\[\w\]$|dots\w?,|^[01]\\le\w\\le\w$")
_SUPPOSED = re.compile("suppos|assum")
_EXISTENCE = re.compile(
    r"\b(there (exists?|is|are)|some|outputs?|returns?|finds?|produces?|satisfies)\b", re.I
)
_VAGUE = re.compile(  # what may stand for another value each time that it is written
    r"((?<![a-zA-Z])[Oo](_\w)?|\\(Omega|Theta|mathcalO|tildeO))[(\[]|(^|[-+])\\[lc]?dots\w?$|"
    r"\\(text|mathrm)\w*?(const|order|terms|w\.p|withprob)"
)
_EITHER_SIGN = re.compile(r"\\(pm|mp)\b")
_FINITE_RING = re.compile(r"mathbb\W*(F|Z\W*_\W*[1-9a-z])")
_UNIT = re.compile(r"\W*(?!(and|or|where|if|for|so|with|since|by|as|when|then|thus|hence|because)\b)[a-zA-Z]")
IN_WORDS = "described in words"
_ROLES = {
    "hypothesis": "a hypothesis",
    "condition": "a condition",
    "range": "the range of a variable",
    "mention": "a goal, a constraint or an alternative",
}


@dataclass(eq=False)
class Link:
    """Two neighbouring sides of a chain, and the sign between them."""

    clause: Clause
    position: int
    left: Excerpt
    sentence: Sentence = field(repr=False)
    assumed: str = ""  # what it is, if it is no claim
    is_denied: bool = False  # the paper may mean it to be false, as on the way to a contradiction
    before: Link | None = field(default=None, repr=False)
    after: Link | None = field(default=None, repr=False)

    @property
    def sign(self) -> str:
        return self.clause.signs[self.position][0]

    @property
    def right(self) -> Excerpt:
        return self.clause.sides[self.position + 1]

    @cached_property
    def latex(self) -> str:
        return (
            f"{self.left.latex} {'=' if self.sign in (DEFINES, DEFINED_BY) else self.sign} {self.right.latex}"
        )

    @cached_property
    def place(self) -> Place:
        """A link begins at its sign, and the first link of a chain at its left side."""
        sign = self.clause.signs[self.position][1]
        own = self.clause.sides[0].tokens if self.position == 0 else []
        return min([sign, *[place for _, place in own if place.file == sign.file]])

    @cached_property
    def end_line(self) -> int:
        places = [self.clause.signs[self.position][1], *[place for _, place in self.right.tokens]]
        return max(place.line for place in places if place.file == self.place.file)


@dataclass(eq=False)
class Fact:
    """Something that a link may rest on."""

    latex: str
    place: Place
    sentence: Sentence | None = field(default=None, repr=False)  # None if it is from a comment or an option
    role: str = "hypothesis"
    defines: str = ""  # the name that it defines, and then
    defined: str = ""  # that name with its indices or arguments
    about: frozenset[str] = frozenset()  # the symbols that it declares, describes or bounds
    links: tuple[Link, ...] = ()  # the claims that it restates
    clause: Clause | None = field(default=None, repr=False)
    plain: str = ""  # of a claim: itself, without the conditions of its sentence
    ranged: str = ""  # of a hypothesis: itself, with a range such as "for all t in [T]"
    cue: str = ""  # the words that gave it its role
    is_bare: bool = False  # it only introduces its symbols, and is no premise
    is_conclusion: bool = False  # a lemma says that something with this property exists

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols(self.latex)

    @property
    def subjects(self) -> frozenset[str]:
        return frozenset([self.defines]) if self.defines else self.about

    @cached_property
    def pins(self) -> bool:
        """Whether it gives a plain letter a value, as examples and special cases do."""
        return bool(
            re.fullmatch(r"\\?[a-zA-Z]+(\^(\*|\\star|\\ast))?=[-\d.]+", squeezed(self.plain or self.latex))
        )

    @property
    def is_conditional(self) -> bool:
        return r"\implies" in self.latex

    @property
    def is_general(self) -> bool:
        """Whether it holds for all values of a free subscript. One of an induction does not."""
        if self.sentence is None or self.defines:
            return True
        kind = self.sentence.block.kind
        if self.links:
            return kind == "claim"
        is_passing = kind == "proof" or (kind in ("section", "paper") and bool(_SUPPOSED.match(self.cue)))
        return self.is_type or not is_passing

    @cached_property
    def is_type(self) -> bool:
        return bool(self.about and _TYPE.search(self.latex))


@dataclass
class Account:
    """What a paper says, in its order."""

    links: list[Link] = field(default_factory=list)
    facts: dict[Sentence, list[Fact]] = field(default_factory=dict)
    parts: dict[Sentence, list[Part]] = field(default_factory=dict)
    conditions: dict[Clause, list[Part]] = field(default_factory=dict)  # those of its sentence that govern it


def account_of(paper: Paper) -> Account:
    account, known, defined = Account(), set[str](), defaultdict[Block, set[str]](set)
    last_side, named, modular = Excerpt([]), set[str](), set[Block]()
    for sentence in paper.sentences:
        if not sentence.clauses:
            continue
        in_chapter = defined[enclosing(sentence.block, level=0)]
        parts = account.parts[sentence] = parts_of(sentence, known, in_chapter)
        account.conditions |= conditions_of(parts)
        facts = account.facts[sentence] = []
        sequel = paper.sentences[sentence.number + 1 : sentence.number + 2]
        is_denied = any(_DENIAL.search(s.text) for s in (sentence, *[s for s in sequel if not s.clauses]))
        is_denied |= any(re.search(r"mathbb\W*(F|Z\W*_)", clause.whole.latex) for clause in sentence.clauses)
        if any(_FINITE_RING.search(clause.whole.latex) for clause in sentence.clauses):
            modular.add(sentence.block)
        for part in parts:
            known |= symbols(part.clause.whole.latex)
            in_chapter.add(part.defines)
            links = _links(part, sentence, last_side)
            for link in links:
                link.is_denied = is_denied or bool(named & set(_CONSTANT.findall(link.latex)))
                if not symbols(link.latex):
                    link.is_denied |= sentence.block in modular or _has_unit(link)
            named.add(part.defines or subject(part.clause.whole.latex))
            account.links += links
            own = _facts(part, links, account.conditions.get(part.clause, []))
            facts += [fact for fact in own if not (fact.links and is_denied)]
            if links and part.clause.formula.display:
                last_side = links[-1].right
        facts += _descriptions(sentence, parts)
        cues = {part.clause: part.cue for part in parts}
        for fact in facts:
            fact.cue = cues.get(fact.clause, "") if fact.clause else ""
    for block in {sentence.block: None for sentence in account.facts if sentence.block.kind == "claim"}:
        _mark_conclusions(block, account)
    return account


def _has_unit(link: Link) -> bool:
    """Whether a word follows it within its formula, as in `2 \\cdot 512 = 1 \\text{ KB}`."""
    parts = link.clause.formula.parts
    sequel = parts[parts.index(link.clause) + 1 :][:1]
    return any(isinstance(part, str) and _UNIT.match(part) for part in sequel)


def enclosing(block: Block, level: int) -> Block:
    """The chapter, at level 0, or the section, at level 1."""
    return next(b for b in block.lineage() if b.kind == "paper" or (b.kind == "section" and b.level <= level))


def in_words(latex: str, clause: Clause) -> Fact:
    """That something was said of these symbols, which no premise expresses."""
    text = rf"{latex} \text{{ is {IN_WORDS}}}"
    about = frozenset(map(subject, subjects(latex))) or symbols(latex)
    return Fact(text, clause.formula.first, clause.sentence, about=about, clause=clause, is_bare=True)


def _descriptions(sentence: Sentence, parts: list[Part]) -> Iterator[Fact]:
    roles = {part.clause: part.role for part in parts}
    for clause, latex in described(sentence):
        if (role := roles.get(clause, "mention")) != "mention":
            about = frozenset(map(subject, subjects(clause.sides[0].latex.split(":")[0])))
            role = "hypothesis" if role == "claim" else role
            yield Fact(latex, clause.formula.first, sentence, role, about=about, clause=clause)
    for clause, is_understood in introduced(sentence):
        about = frozenset(map(subject, subjects(clause.whole.latex)))
        latex = rf"{clause.whole.latex} \text{{ is {'introduced' if is_understood else IN_WORDS}}}"
        yield Fact(latex, clause.formula.first, sentence, about=about, clause=clause, is_bare=True)


def _mark_conclusions(statement: Block, account: Account) -> None:
    """What follows "there is an x such that" is worded as a hypothesis, but the proof must show it."""
    facts = [fact for sentence in statement.sentences for fact in account.facts.get(sentence, [])]
    for sentence in statement.sentences:
        is_promised = False
        for part in account.parts.get(sentence, []):
            is_promised |= bool(_EXISTENCE.search(part.lead))
            is_promised &= not re.match("suppos|assum|if|when|provided|for (all|any|every)", part.cue)
            is_granted = re.match(r"\W*(let|suppose|assume|given|fix|consider)\b", sentence.text, re.I)
            for fact in facts:
                if fact.clause is part.clause and not (fact.links or fact.is_type or fact.defines):
                    fact.is_conclusion = is_promised and not is_granted
    if not any(fact.links or fact.is_conclusion for fact in facts):
        last = [fact for fact in facts if fact.clause and fact.clause.formula.display and not fact.is_type]
        last = last or [fact for fact in facts if not fact.is_type and not fact.defines]
        for fact in facts:
            fact.is_conclusion = bool(last and fact.clause) and fact.clause is last[-1].clause


def _links(part: Part, sentence: Sentence, last_side: Excerpt) -> list[Link]:
    """A display that begins with a sign goes on from the last one. Other lone signs are no links."""
    clause, links = part.clause, list[Link]()
    for position, (sign, _) in enumerate(clause.signs):
        left = clause.sides[position]
        if (
            not left.tokens
            and position == 0
            and clause.formula.display
            and clause is clause.formula.clauses[0]
        ):
            left = last_side
        if not left.tokens or not clause.sides[position + 1].tokens or (sign == TENDS and position == 0):
            continue
        link = Link(clause, position, left, sentence)
        if not part.claims(position):
            defining = part.defines or sign in (DEFINES, DEFINED_BY, BECOMES)
            link.assumed = "a definition" if defining else _ROLES[part.role]
        if links and links[-1].position == position - 1:
            link.before, links[-1].after = links[-1], link
        links.append(link)
    return links


def _facts(part: Part, links: list[Link], conditions: list[Part]) -> list[Fact]:
    clause = part.clause
    if part.role == "mention" or not clause.signs:
        return []
    facts = []
    if clause.signs[0][0] == TENDS and ":" in clause.sides[0].latex:
        about = frozenset(map(subject, subjects(clause.sides[0].latex.split(":")[0])))
        role: str = "hypothesis" if part.role == "claim" else part.role
        return [
            Fact(clause.whole.latex, clause.formula.first, clause.sentence, role, about=about, clause=clause)
        ]
    for link in links:
        sides = [squeezed(side.latex) for side in (link.left, link.right)]
        if link.sign in (*INEXACT, TENDS) or any(map(_VAGUE.search, sides)):
            continue
        if link.sign in (*ORDERS, DEFINES) and _EITHER_SIGN.search(link.latex):
            continue
        if link.sign == BECOMES and not (subject(link.left.latex) and re.search(r"[+-]1\)?$", sides[0])):
            facts += [in_words(link.left.latex, clause)] * bool(subject(link.left.latex))
            continue
        role = part.role if link.assumed else "claim"
        fact = Fact(
            link.latex, link.place, link.sentence, "hypothesis" if role == "claim" and link.assumed else role
        )
        fact.clause = clause
        named = link.right if link.sign == DEFINED_BY else link.left
        if link.sign in (DEFINED_BY, BECOMES) or (part.defines and link.position == 0):
            fact.defines, fact.defined = subject(named.latex), squeezed(named.latex)
            fact.latex = f"{named.latex} = {(link.left if named is link.right else link.right).latex}"
        elif link.assumed:
            bounded = link.left if symbols(link.left.latex) else link.right
            fact.about = frozenset(map(subject, subjects(bounded.latex)))
        else:
            fact.links = (link,)
        facts.append(fact)
    if len(links) > 1 and not any(link.assumed for link in links[1:]) and (sign := _overall(links)):
        ends = f"{links[0].left.latex} {sign} {links[-1].right.latex}"
        claimed = tuple(link for link in links if not link.assumed)
        facts.append(Fact(ends, links[0].place, clause.sentence, "claim", links=claimed, clause=clause))
    for fact in facts:
        if fact.links:
            fact.plain, fact.latex = fact.latex, _qualified(fact.latex, conditions)
        elif fact.role == "hypothesis" and not fact.is_type:
            ranges = [p for p in conditions if _FINITE_RANGE.search(squeezed(p.clause.whole.latex))]
            if ranges and not fact.defines:
                fact.ranged = _qualified(
                    fact.latex, [p for p in conditions if p in ranges or _narrows(p, fact)]
                )
            fact.plain, fact.latex = (
                fact.latex,
                _qualified(fact.latex, [p for p in conditions if _narrows(p, fact)]),
            )
    return facts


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


def _qualified(claim: str, parts: list[Part]) -> str:
    """A claim as it holds outside its sentence: under its conditions, and for all that it ranges over."""
    conditions = [p.clause for p in parts if p.role == "condition" and p.clause.signs]
    conditions = [c for c in conditions if not _TYPE.search(c.whole.latex)]
    if conditions:
        claim = r" \text{ and } ".join(c.whole.latex for c in conditions) + rf" \implies {claim}"
    for part in reversed(parts):
        if part.role == "range" and symbols(part.clause.whole.latex) & symbols(claim):
            claim = rf"\forall {part.clause.whole.latex} : {claim}"
    return claim
