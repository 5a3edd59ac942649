"""Where a paper may mean a formula to be false, or true in a sense of its own."""

import re

from verify.document.context.records import Fact, Link, before
from verify.document.context.symbols import symbols
from verify.document.source.paper import Block, Paper, Sentence

_DENIAL = re.compile(
    r"contradict|absurd|impossib|incorrect|mistake|erroneous|disprove|"
    r"\b(false|wrong|fails?|not (true|hold)|would|modulo|binary|field|characteristic|degrees|"
    r"mod|roughly|approximately|by convention|floating.point|integer division|"
    r"clock|round(ed|ing)|quotient|(student|answer|author)s? (claims?|says?|writes?|gives?|gave|wrote))\b|"
    r"(first|second|leading).order (approx|expans)|to (first|second|leading).order|"
    r"line to line|neglecting|ignoring|up to (\w+ ){0,3}(constant|factor|term)|"
    r"anti-?symmetric|skew|"
    r"neglect|ignoring|rescaling|by symmetry|up to (an? )?(\w+ )?(constant|factor|term)|"
    r"\b(small|large) enough|sufficiently (small|large)|\bfor (small|large)\b|"
    r"\bbase[- ][$\d]",
    re.I,
)
_EQUATES = re.compile(  # words that stand for an equation
    r"idempoten|indicator|Bernoulli|exchangeab|ghost|(same|identical)(ly)? (distribut|law)|fixed.point|"
    r"Bellman (\w+ )?equation|\b(is|are) constant\b"
)
_GENERIC = re.compile(
    r"line to line|generic (\w+ )?constant|[Aa]bsorb\w* .*constant|"
    r"constants?\b.*\b(change|differ|vary)\w* (\w+ ){1,2}(occurrence|appearance|line|place|instance)"
)
_SINCE = re.compile(r"\b(?:[Ss]ince|[Aa]s|[Bb]ecause) \$(\d+)\$ (?:and \$\d+\$ )?(?:is|are)\b")
_CONSTANT = re.compile(r"(?<![\\a-zA-Z])e(?![a-zA-Z^])|\\pi\b")  # which a paper may use as a name
_FINITE_RING = re.compile(r"mathbb\W*(F|Z\W*_\W*[1-9a-z])")
_UNIT = re.compile(r"\W*(?!(and|or|where|if|for|so|with|since|by|as|when|then|thus|hence|because)\b)[a-zA-Z]")


def is_denied(sentence: Sentence, paper: Paper) -> bool:
    """By its own words, or by a sentence without formulas that follows it."""
    sequel = [s for s in paper.sentences[sentence.number + 1 : sentence.number + 2] if not s.clauses]
    return any(_DENIAL.search(s.text) for s in (sentence, *sequel)) or _is_modular(sentence)


def _is_modular(sentence: Sentence) -> bool:
    return any(_FINITE_RING.search(clause.whole.latex) for clause in sentence.clauses)


def modular_blocks(paper: Paper) -> set[Block]:
    return {sentence.block for sentence in paper.sentences if _is_modular(sentence)}


def generic_constants(sentence: Sentence) -> set[str]:
    """The letters that it allows to change from line to line."""
    if not _GENERIC.search(sentence.text):
        return set()
    inline = [clause for clause in sentence.clauses if not clause.formula.display]
    return {"c", "C"}.union(*[symbols(clause.sides[0].latex) for clause in inline])


def rests_on_words(link: Link, facts: list[Fact]) -> bool:
    """Whether its reason is a property that no fact expresses, as in "since $P$ is a projection"."""
    known = {fact.clause for fact in facts if not re.search("may be|no real", fact.latex)}
    described = (link.sentence.clauses[int(number)] for number in _SINCE.findall(link.sentence.text))
    passage = [link.sentence, *before(link.sentence.block, link.sentence)[:1]]
    return any(_EQUATES.search(sentence.text) for sentence in passage) or any(
        clause not in known and symbols(clause.whole.latex) & symbols(link.latex) for clause in described
    )


def has_own_sense(link: Link, named: set[str], modular: set[Block]) -> bool:
    """Whether e or pi is one of the symbols `named`, or its numbers are residues or have units."""
    if named & set(_CONSTANT.findall(link.latex)):
        return True
    return not symbols(link.latex) and (link.sentence.block in modular or _has_unit(link))


def _has_unit(link: Link) -> bool:
    """Whether a word follows it within its formula, as in `2 \\cdot 512 = 1 \\text{ KB}`."""
    parts = link.clause.formula.parts
    sequel = parts[parts.index(link.clause) + 1 :][:1]
    return any(isinstance(part, str) and _UNIT.match(part) for part in sequel)
