"""Go through a paper's sentences, and take down their links and facts."""

import re
from collections import defaultdict

from verify.document.context.conditions import carried, conditions_of, opening_ranges
from verify.document.context.denials import (
    generic_constants,
    has_own_sense,
    is_denied,
    modular_blocks,
    rests_on_words,
)
from verify.document.context.facts import descriptions, facts_of, mark_conclusions
from verify.document.context.records import Account, Link, enclosing
from verify.document.context.symbols import squeezed, subject, symbols
from verify.document.context.wording import Part, parts_of
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES, TENDS
from verify.document.source.paper import Block, Excerpt, Paper, Sentence

_ROLES = {
    "hypothesis": "a hypothesis",
    "condition": "a condition",
    "range": "the range of a variable",
    "mention": "a goal, a constraint or an alternative",
}


def account_of(paper: Paper) -> Account:
    account, known, defined = Account(), set[str](), defaultdict[Block, set[str]](set)
    last_side, named, modular = Excerpt([]), set[str](), modular_blocks(paper)
    ranges: dict[tuple[Block, int], list[Part]] = {}  # those that may reach a sentence
    generic = set[str]()
    for sentence in paper.sentences:
        generic |= generic_constants(sentence)
        if not sentence.clauses:
            continue
        in_chapter, denied = defined[enclosing(sentence.block, level=0)], is_denied(sentence, paper)
        parts = account.parts[sentence] = parts_of(sentence, known, in_chapter)
        inherited = carried(ranges.get((sentence.block, sentence.number), []), sentence, parts)
        if sentence.block.kind in ("proof", "section", "paper"):
            ranges[sentence.block, sentence.number + 1] = [*inherited, *opening_ranges(parts)]
        account.conditions |= {clause: [*inherited, *own] for clause, own in conditions_of(parts).items()}
        facts = account.facts[sentence] = []
        for part in parts:
            known |= symbols(part.clause.whole.latex)
            in_chapter.add(part.defines)
            links = account.links_of[part.clause] = _links(part, sentence, last_side)
            for link in links:
                link.is_denied = denied or has_own_sense(link, named, modular)
            named.add(part.defines or subject(part.clause.whole.latex))
            account.links += links
            own = facts_of(part, links, account.conditions.get(part.clause, []))
            facts += [fact for fact in own if not (fact.links and denied)]
            if links and part.clause.formula.display:
                last_side = links[-1].right
        facts += descriptions(sentence, parts)
        for link in (link for part in parts for link in account.links_of[part.clause]):
            link.is_denied |= rests_on_words(link, facts) or not generic.isdisjoint(symbols(link.latex))
        cues = {part.clause: part.cue for part in parts}
        for fact in facts:
            fact.cue = cues.get(fact.clause, "") if fact.clause else ""
    for block in {sentence.block: None for sentence in account.facts if sentence.block.kind == "claim"}:
        mark_conclusions(block, account)
    return account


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
        elif sign == r"\in" and re.match(r"\\mathbbR(\^|$)", squeezed(link.right.latex)):
            link.assumed = "a declaration"
        if links and links[-1].position == position - 1:
            link.before, links[-1].after = links[-1], link
        links.append(link)
    return links
