"""Choose, for a link, the few facts of the paper that it may rest on."""

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.document.context.conventions import Conventions
from verify.document.context.cues import SOME
from verify.document.context.facts import in_words
from verify.document.context.indices import holds_for_all
from verify.document.context.matrices import Matrices
from verify.document.context.records import IN_WORDS, Account, Fact, Link, before
from verify.document.context.scopes import Scopes
from verify.document.context.standing import Standing
from verify.document.context.symbols import squeezed, subject, subjects, symbols
from verify.document.source.paper import Formula, Notes, Paper

MOST_GRANTED, MOST_CLAIMED = 12, 5  # premises of one link
LONGEST_PREMISE = 600  # characters


_BOUND = re.compile(r"\\(?:sum|prod|max|min)(?:\^\{[^{}]*\}|\^\w)?_\{?\s*([a-z])\b")
_LAYS_DOWN = ("let", "set", "defin", "where", "with", "suppos", "assum", "choos", "tak", "put", "pick")
_DESCRIBED = re.compile(rf"\bfor (all )?({SOME}|(an?|the|any|every|each)( \w+)+)( \w+)* $", re.I)


class Context:
    def __init__(self, paper: Paper, account: Account, assumptions: list[Fact]) -> None:
        self._paper, self._account, self._assumptions = paper, account, assumptions
        self._standing = Standing(paper, account)
        self._scopes = Scopes(paper, account, self._standing)
        self._matrices = Matrices(paper)
        self._conventions = Conventions(paper, account)

    def _notes(self, formula: Formula) -> list[Notes]:
        """The author's comments that cover a formula. Those of a lemma cover its proof."""
        blocks = [*formula.block.lineage()]
        blocks += [block.proves for block in blocks if block.proves]
        in_file = self._paper.file_notes.get(formula.first.file, Notes())
        return [formula.notes, *[block.notes for block in blocks], in_file]

    def skips(self, formula: Formula) -> bool:
        return any(notes.skip for notes in self._notes(formula))

    def is_complete(self, link: Link) -> bool:
        """The left side of an implication is not claimed by itself."""
        parts = link.clause.formula.parts
        if parts[parts.index(link.clause) + 1 :][:1] == ["implies"]:
            return False
        return any(notes.complete for notes in self._notes(link.clause.formula))

    def stated(self, link: Link | None = None) -> list[Fact]:
        """What comments and options ask to assume: for one link, or anywhere."""
        every = self._paper.assumptions
        found = (
            [a for notes in self._notes(link.clause.formula) for a in notes.assumptions] if link else every
        )
        return [*[Fact(a.latex, a.place(0), role="stated") for a in found], *self._assumptions]

    def premises(self, link: Link) -> list[Fact]:
        """The nearest come first, so that they settle what a symbol is."""
        near = [fact for fact in self._scopes.in_force(link) if len(fact.latex) <= LONGEST_PREMISE]
        granted = [fact for fact in near if not fact.links]
        own = symbols(link.latex)
        claimed = _best_claims([fact for fact in near if fact.links], link)
        wanted, chosen = own.union(*[fact.symbols for fact in claimed[:2]]), list[Fact]()
        introduced = self._introduced(link, granted)
        text = squeezed(" ".join([link.latex, *[fact.latex for fact in claimed[:2]]]))
        differing = symbols(link.left.latex) ^ symbols(link.right.latex)
        for _ in range(2):  # the definitions of its symbols, and of theirs
            far = [f for name in sorted(wanted - introduced) for f in self._standing.about(name, link)]
            far += [f for name in sorted(wanted - introduced) for f in self._standing.far_back(name, link)]
            granted += [f for f in self._scopes.lasting(far, link) if len(f.latex) <= LONGEST_PREMISE]
            granted += [
                f
                for name in sorted(wanted)
                for f in self._scopes.lasting(self._standing.updates(name, link), link)
                if f.defined not in {g.defined for g in granted}
            ]
            introduced |= wanted
            used = [f for f in granted if f.defines in wanted and f not in chosen and _is_used(f, text)]
            chosen += sorted(used, key=lambda fact: fact.defines not in differing)[:4]
            text += squeezed(" ".join(fact.latex for fact in chosen))
            wanted = wanted.union(*[fact.symbols for fact in chosen])
        others = [
            f for f in granted if not (f.defines or f.is_bare) and (f.about & wanted or _is_within(f, wanted))
        ]
        others.sort(key=lambda fact: (not (fact.about or fact.symbols) & own, not fact.is_type))
        facts = [*_connected(self.stated(link), wanted), *[*chosen, *others][:MOST_GRANTED], *claimed]
        facts = [fact for fact in facts if not self._conventions.hides_a_domain(fact)]
        facts += [*self._conventions.departures(link, facts), *self._matrices.doubts(link)]
        if _BOUND.search(link.latex):  # a sum may reach past the range
            facts = [replace(fact, latex=fact.ranged) if fact.ranged else fact for fact in facts]
        distinct = {squeezed(fact.latex): fact for fact in reversed(facts)}
        return [fact for fact in facts if distinct[squeezed(fact.latex)] is fact]

    def hypotheses(self, link: Link) -> list[Fact]:
        """All that a counterexample has to meet. One too many can only stand in the way of a refutation."""
        near = [
            *self.stated(link),
            *self.premises(link),
            *self._scopes.in_force(link),
            *self._scopes.conceivable(link),
            *self._passed_over(link),
        ]
        stated = frozenset[str]().union(*[fact.symbols for fact in self.stated(link)])
        near = [f for f in near if not f.is_bare or (IN_WORDS in f.latex and not f.about <= stated)]
        granted = [
            fact
            for fact in near
            if not fact.links
            or subject(fact.links[0].left.latex)
            or not fact.links[0].clause.formula.display
            or fact.sentence is link.sentence
        ]
        granted += [
            f
            for name in sorted(symbols(link.latex))
            for f in self._standing.by_symbol.get(name, [])
            if f.sentence and f.sentence.block.kind in ("assumption", "definition")
        ]
        return list(
            {squeezed(fact.latex): fact for fact in _connected(granted, symbols(link.latex))}.values()
        )

    def _passed_over(self, link: Link) -> Iterator[Fact]:
        """What may be a hypothesis, though it gave no fact: "a = O(b)", "x < 0 or y < 0", "for large n"."""
        block = link.sentence.block
        served = block.proves.sentences if block.proves else []
        for sentence in (link.sentence, *before(block, link.sentence), *served):
            told = {fact.clause for fact in self._account.facts.get(sentence, [])} | {link.clause}
            for part in self._account.parts.get(sentence, []):
                if part.clause in told or (part.clause.signs and part.role == "claim"):
                    continue
                if part.clause.signs or (sentence is link.sentence and _DESCRIBED.search(part.lead)):
                    yield in_words(part.clause.whole.latex, part.clause)

    def is_general(self, fact: Fact, link: Link) -> bool:
        """Whether a fact holds for all values of its subscripts. One about any t does, in a sum over t."""
        if not (fact.is_general or fact.symbols & set(_BOUND.findall(link.latex))):
            return False
        if fact.defines and not fact.cue.startswith(_LAYS_DOWN) and not symbols(fact.latex.partition("=")[2]):
            return False  # as in "the learner errs, and m_t = 1"
        return holds_for_all(fact, self._account)

    def _introduced(self, link: Link, granted: list[Fact]) -> set[str]:
        """The symbols to which the link's own lemma or proof gives a meaning."""
        block = link.sentence.block
        sentences = [
            link.sentence,
            *before(block, link.sentence),
            *(block.proves.sentences if block.proves else []),
        ]
        named = {
            subject(name)
            for sentence in sentences
            for part in self._account.parts.get(sentence, [])
            if part.role == "range" and block.kind != "section"
            for name in subjects(part.clause.sides[0].latex)
        }
        return named | {name for fact in granted for name in fact.subjects}


def _is_used(definition: Fact, text: str) -> bool:
    """Whether the defined symbol is in the text, with or without a subscript as in its definition."""
    name = re.escape(definition.defines.rstrip("*'"))
    ending = (
        r"(\^[^_]{0,8})?_" if "_" in definition.defined else r"(?!_)" if "(" not in definition.defined else ""
    )
    return bool(re.search(name + ending, text.replace("wide", "")))


def _is_within(fact: Fact, wanted: frozenset[str]) -> bool:
    """Whether it has the link's symbols, and few others."""
    return len(fact.symbols & wanted) > 2 * len(fact.symbols - wanted) - 1 and bool(fact.symbols & wanted)


def _best_claims(nearest_first: list[Fact], link: Link) -> list[Fact]:
    """Those that share most with the link. A claim is never its own premise, however often it is made."""
    own, text = symbols(link.latex), squeezed(link.latex)

    def merit(fact: Fact) -> float:
        shared = symbols(fact.plain) & own
        quoted = any(
            squeezed(side.latex) in text
            for side in (fact.links[0].left, fact.links[-1].right)
            if symbols(side.latex)
        )
        return len(shared) / max(len(symbols(fact.plain)), 1) + quoted / 2 + fact.is_cited * bool(shared) / 2

    ranked = [(merit(fact) - number / 50, fact) for number, fact in enumerate(nearest_first[:60])]
    ranked.sort(key=lambda pair: -pair[0])
    return [fact for score, fact in ranked if score > 0.6 and squeezed(fact.plain) != text][:MOST_CLAIMED]


def _connected(facts: list[Fact], wanted: frozenset[str]) -> list[Fact]:
    while (more := wanted.union(*[fact.symbols for fact in facts if fact.symbols & wanted])) != wanted:
        wanted = more
    return [fact for fact in facts if fact.symbols & wanted]
