"""Choose, for a link, the few facts of the paper that it may rest on."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.document.context.links import Account, Fact, Link
from verify.document.context.symbols import squeezed, subject, subjects, symbols
from verify.document.source.paper import Block, Formula, Notes, Paper, Sentence

MOST_GRANTED, MOST_CLAIMED = 12, 5  # premises of one link
LOOK_BACK = 25  # sentences of the same proof or section
LONGEST_PREMISE = 600  # characters

_EXPLAINS = re.compile(
    r"\W*(where|here|(in |for )?(the|this) (\w+ ){0,3}((in)?equalit|step|line|follows))", re.I
)


class Context:
    def __init__(self, paper: Paper, account: Account, assumptions: list[Fact]) -> None:
        self._paper, self._account, self._assumptions = paper, account, assumptions
        self._standing: dict[str, list[Fact]] = defaultdict(list)  # by symbol: what outlives its block
        self._proofs: dict[Block, Block] = {}
        for sentence, facts in account.facts.items():
            block = sentence.block
            if block.kind == "proof" and block.proves:
                self._proofs.setdefault(block.proves, block)
            if block.kind in ("paper", "section", "definition", "assumption", "algorithm"):
                for fact in facts:
                    if fact.role == "hypothesis" and (
                        fact.defines or block.kind not in ("definition", "algorithm")
                    ):
                        for name in {fact.defines} if fact.defines else fact.about:
                            self._standing[name].append(fact)

    def _notes(self, formula: Formula) -> list[Notes]:
        """The author's comments that cover a formula. Those of a lemma cover its proof."""
        blocks = [*formula.block.lineage()]
        blocks += [block.proves for block in blocks if block.proves]
        in_file = self._paper.file_notes.get(formula.first.file, Notes())
        return [formula.notes, *[block.notes for block in blocks], in_file]

    def skips(self, formula: Formula) -> bool:
        return any(notes.skip for notes in self._notes(formula))

    def is_complete(self, link: Link) -> bool:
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
        near = list(dict.fromkeys(self._near(link)))
        if not self.is_complete(link):
            near = [fact for fact in near if len(fact.latex) <= LONGEST_PREMISE]
        granted = _current([fact for fact in near if not fact.links])
        own = symbols(link.latex)
        claimed = _best_claims([fact for fact in near if fact.links], link)
        wanted, chosen = own.union(*[fact.symbols for fact in claimed[:2]]), list[Fact]()
        introduced = self._introduced(link, granted)
        text = squeezed(" ".join([link.latex, *[fact.latex for fact in claimed[:2]]]))
        for _ in range(2):  # the definitions of its symbols, and of theirs
            granted += [f for name in sorted(wanted - introduced) for f in self._from_afar(name, link)]
            introduced |= wanted
            chosen += [
                fact
                for fact in granted
                if fact.defines in wanted and fact not in chosen and _is_used(fact, text)
            ][:4]
            text += squeezed(" ".join(fact.latex for fact in chosen))
            wanted = wanted.union(*[fact.symbols for fact in chosen])
        others = [f for f in granted if not f.defines and (f.about & wanted or _is_within(f, wanted))]
        others.sort(key=lambda fact: not (fact.about or fact.symbols) & own)
        if self.is_complete(link):  # a counterexample has to meet all of it
            facts = [*self.stated(link), *granted, *claimed]
        else:
            facts = [*_connected(self.stated(link), wanted), *[*chosen, *others][:MOST_GRANTED], *claimed]
        distinct = {squeezed(fact.latex): fact for fact in reversed(facts)}
        return [fact for fact in facts if distinct[squeezed(fact.latex)] is fact]

    def _facts(self, sentences: Iterable[Sentence]) -> Iterator[Fact]:
        return (fact for sentence in sentences for fact in self._account.facts.get(sentence, []))

    def _near(self, link: Link) -> Iterator[Fact]:
        """The facts of its sentence, of what that cites, of its proof so far, and of its lemma."""
        sentence, block = link.sentence, link.sentence.block
        following = self._paper.sentences[sentence.number + 1 : sentence.number + 3]
        reasons = [s for s in following if s.block is block and _EXPLAINS.match(s.text)]
        reasons = reasons if link.clause.formula.display else []
        order = {clause: number for number, clause in enumerate(sentence.clauses)}
        given = {part.clause for part in self._account.parts[sentence] if part.is_reason}
        for fact in self._facts([sentence, *reasons]):
            if not fact.links:
                yield fact
            elif fact.clause and fact.clause is not link.clause and block.kind != "claim":
                if fact.sentence is not sentence:
                    yield from [fact] * (not fact.clause.formula.display)
                elif fact.clause in given or (
                    order[fact.clause] < order[link.clause] and link.clause not in given
                ):
                    yield replace(fact, latex=fact.plain)
        earlier = _before(block, sentence)
        for citing in (sentence, *reasons, *earlier[:1]):
            for label in citing.references:
                yield from self._cited(label, link)
        for inner in block.lineage():
            if inner.kind == "claim":
                yield from (fact for fact in self._facts(_before(inner, sentence)) if not fact.links)
                if proof := self._proofs.get(inner):
                    yield from (f for f in self._facts(proof.sentences[:-LOOK_BACK:-1]) if f.links)
                return
            for fact in self._facts(_before(inner, sentence)):
                if fact.role == "hypothesis" or (fact.links and not _pins(fact)) or fact.is_type:
                    yield fact
            if inner.proves:
                yield from (fact for fact in self._facts(inner.proves.sentences[::-1]) if not fact.links)
            if inner.kind != "proof" or not (inner.parent and inner.parent.kind == "proof"):
                return

    def _cited(self, label: str, link: Link) -> list[Fact]:
        """What a label names. Nothing rests on itself, on the lemma that it proves, or on its sequel."""
        target = self._paper.labels.get(label)
        if isinstance(target, Formula):
            clauses = [c for c in target.clauses if label in c.labels] or target.clauses
            facts = [
                f for f in self._facts({c.sentence: 0 for c in clauses if c.sentence}) if f.clause in clauses
            ]
        elif target and target.kind in ("claim", "assumption", "definition"):
            facts = [
                f
                for f in self._facts(target.sentences)
                if f.links or f.defines or target.kind == "assumption"
            ]
        else:
            return []
        blocks = list(link.sentence.block.lineage())
        proved = {block.proves for block in blocks} | {block for block in blocks if block.kind == "claim"}
        return [
            fact
            for fact in facts
            if fact.sentence
            and not (fact.links and fact.sentence.block in proved)
            and (fact.sentence.number < link.sentence.number or not fact.links)
        ]

    def _introduced(self, link: Link, granted: list[Fact]) -> set[str]:
        """The symbols to which the link's own lemma or proof gives a meaning."""
        block = link.sentence.block
        sentences = [
            link.sentence,
            *_before(block, link.sentence),
            *(block.proves.sentences if block.proves else []),
        ]
        named = {
            subject(name)
            for sentence in sentences
            for part in self._account.parts.get(sentence, [])
            if part.role == "range" and block.kind != "section"
            for name in subjects(part.clause.sides[0].latex)
        }
        return named | {name for fact in granted for name in ({fact.defines} if fact.defines else fact.about)}

    def _from_afar(self, name: str, link: Link) -> list[Fact]:
        """The last sentence of the running text about a symbol. A plain letter is not defined for long."""
        facts, block = self._standing.get(name, []), link.sentence.block
        end = bisect_left(
            facts, link.sentence.number, key=lambda fact: fact.sentence.number if fact.sentence else 0
        )
        last = facts[end - 1].sentence if end else None
        if last is None:
            return []
        is_local = _section(last.block) in (_section(block), _section(block.proves or block))
        found = [fact for fact in facts[max(end - 4, 0) : end] if fact.sentence is last]
        distinctive = len(name) > 1 and not re.fullmatch(r"\\[a-z]+", name)
        is_alone, in_chapter = len(facts) == len(found), _chapter(last.block) is _chapter(block)
        return [
            fact
            for fact in found
            if len(fact.latex) <= LONGEST_PREMISE and not _pins(fact)
            if is_local
            or (distinctive and (is_alone or in_chapter))
            or (in_chapter and (fact.is_type or (is_alone and (fact.defined != name or len(name) > 1))))
        ]


def _pins(fact: Fact) -> bool:
    """Whether it gives a plain letter a value, as examples and special cases do."""
    return bool(re.fullmatch(r"\\?[a-zA-Z]+=[-\d.]+", squeezed(fact.plain or fact.latex)))


def _is_used(definition: Fact, text: str) -> bool:
    """Whether the defined symbol is in the text, with or without a subscript as in its definition."""
    name = re.escape(definition.defines.rstrip("*'"))
    ending = (
        r"(\^[^_]{0,8})?_" if "_" in definition.defined else r"(?!_)" if "(" not in definition.defined else ""
    )
    return bool(re.search(name + ending, text.replace("wide", "")))


def _before(block: Block, sentence: Sentence) -> list[Sentence]:
    end = bisect_left(block.sentences, sentence.number, key=lambda other: other.number)
    return block.sentences[max(end - LOOK_BACK, 0) : end][::-1]


def _section(block: Block) -> Block:
    return next(b for b in block.lineage() if b.kind == "paper" or (b.kind == "section" and b.level <= 1))


def _chapter(block: Block) -> Block:
    return next(b for b in block.lineage() if b.kind == "paper" or (b.kind == "section" and b.level == 0))


def _is_within(fact: Fact, wanted: frozenset[str]) -> bool:
    """Whether it has the link's symbols, and few others."""
    return len(fact.symbols & wanted) > 2 * len(fact.symbols - wanted) - 1 and bool(fact.symbols & wanted)


def _current(nearest_first: list[Fact]) -> list[Fact]:
    """Without what a later definition or bound of the same symbol has replaced."""
    latest: dict[object, Sentence | None] = {}
    kept = []
    for fact in nearest_first:
        key = fact.defined or (fact.about and not fact.is_type and r"\text" not in fact.latex and fact.about)
        in_statement = fact.sentence is not None and fact.sentence.block.kind == "claim" and not fact.defined
        if not key or in_statement or latest.setdefault(key, fact.sentence) is fact.sentence:
            kept.append(fact)
    return kept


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
        return len(shared) / max(len(symbols(fact.plain)), 1) + quoted / 2

    ranked = [(merit(fact) - number / 50, fact) for number, fact in enumerate(nearest_first[:60])]
    ranked.sort(key=lambda pair: -pair[0])
    return [fact for score, fact in ranked if score > 0.6 and squeezed(fact.plain) != text][:MOST_CLAIMED]


def _connected(facts: list[Fact], wanted: frozenset[str]) -> list[Fact]:
    for _ in range(3):
        wanted = wanted.union(*[fact.symbols for fact in facts if fact.symbols & wanted])
    return [fact for fact in facts if fact.symbols & wanted]
