"""What outlives its block: assumptions, definitions, and what the running text says of a symbol."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from verify.document.context.records import Account, Fact, Link, before, enclosing
from verify.document.context.symbols import INDICES, symbols
from verify.document.source.paper import Block, Paper, Sentence

_NEXT = re.compile(r"\+1\)?$")
_ANALYSES = re.compile(
    "analys|proof|converg|regret|bound|guarantee|rate|lemma|result|theor|propert|preliminar"
)
_WE_ASSUME = re.compile(
    r"(?=(.*\bthroughout)?)(throughout\b|we (will |shall |also |always |further )?assume)", re.I
)
_PART = re.compile(r"throughout (the|this) (?!(paper|article|work|thesis|book|chapter|notes)\b)", re.I)
_REPLACES = re.compile(r"\b(only|instead|now|merely)\b")
_EXCEPTS = re.compile(r"\b(without|not|fails?|violat\w+|instead|except|either|or|if in addition)\b", re.I)


class Standing:
    def __init__(self, paper: Paper, account: Account) -> None:
        self._paper, self._account = paper, account
        self.by_symbol: dict[str, list[Fact]] = defaultdict(list)
        self._uncited: dict[Block, list[Block]] = defaultdict(list)  # the assumptions of each chapter
        cited = {paper.labels.get(label) for sentence in paper.sentences for label in sentence.references}
        self._assumptions = [
            b for b in dict.fromkeys(s.block for s in paper.sentences) if b.kind == "assumption"
        ]
        for block in self._assumptions:
            self._uncited[enclosing(block, 0)] += [block] * (block not in cited)
        self._supposed: dict[Block, list[Fact]] = defaultdict(list)  # in the running text of each chapter
        self._inner: dict[tuple[Block, str], list[Fact]] = defaultdict(list)  # the definitions in proofs
        for sentence, facts in account.facts.items():
            block = sentence.block
            for fact in facts:
                if (
                    block.kind in ("paper", "section")
                    and fact.role == "hypothesis"
                    and fact.cue.startswith(("assum", "suppos", "throughout"))
                ):
                    self._supposed[enclosing(block, 0)].append(fact)
                if block.kind == "proof" and fact.is_naming and fact.role == "hypothesis":
                    self._inner[block, fact.defines].append(fact)
            if block.kind in ("paper", "section", "definition", "assumption", "algorithm"):
                for fact in facts:
                    if fact.role == "hypothesis" and (
                        fact.defines or block.kind not in ("definition", "algorithm")
                    ):
                        for name in fact.subjects:
                            self.by_symbol[name].append(fact)

    def assumed(self, link: Link) -> list[Fact]:
        """The assumptions that its lemma cites, or else one that nothing cites, and those of the text."""
        lemma = _lemma(link)
        start = lemma.sentences[0] if lemma and lemma.sentences else link.sentence
        uncited = [
            b
            for b in self._uncited.get(enclosing(start.block, 0), [])
            if b.sentences[-1].number < start.number
        ]
        local = [b for b in uncited if len(uncited) == 1 or enclosing(b, 1) is enclosing(start.block, 1)]
        sentences = [s for block in self._named(link) or local[-1:] for s in block.sentences]
        facts = [fact for fact in self._account.said_in(sentences) if fact.role == "hypothesis"]
        return [*facts, *self._throughout(start)]

    def _throughout(self, start: Sentence) -> Iterator[Fact]:
        """What "we assume" in its section, or throughout the chapter, until the text supposes anew."""
        facts = self._supposed.get(enclosing(start.block, 0), [])
        end, anew = bisect_left(facts, start.number, key=lambda fact: fact.number), set[str]()
        own = start.block.sentences if start.block.kind == "claim" else []
        introduced = {name for fact in self._account.said_in(own) for name in fact.subjects}
        ranges = [part for s in own for part in self._account.parts.get(s, []) if part.is_narrowed]
        anew = anew.union(*[symbols(part.clause.sides[0].latex) - INDICES for part in ranges])
        for fact in reversed(facts[max(end - 30, 0) : end]):
            assert fact.sentence
            said = _WE_ASSUME.match(fact.sentence.text)
            is_wide = bool(said and said[1]) and not _PART.search(fact.sentence.text)
            if (
                not said
                or fact.sentence.block is start.block
                or (fact.about & introduced and "text" not in fact.latex)
            ):
                anew |= fact.symbols
            elif (is_wide or fact.sentence.block in start.block.lineage()) and not fact.symbols & anew:
                yield fact
                anew |= fact.symbols if _REPLACES.search(fact.sentence.text) else set()

    def _named(self, link: Link) -> list[Block]:
        """With those between, as in "Assumptions 1 to 3"."""
        lemma, found = _lemma(link), list[Block]()
        for sentence in lemma.sentences if lemma else ():
            cited = [self._paper.labels.get(label) for label in sentence.references]
            blocks = [block for block in cited if isinstance(block, Block) and block in self._assumptions]
            if len(blocks) == 2 and re.search(r"#\)? ?(-+|–|to|through) ?\(?#", sentence.text):
                first, last = map(self._assumptions.index, blocks)
                blocks = self._assumptions[first : last + 1]
            found += [] if _EXCEPTS.search(sentence.text) else blocks
        return found

    def far_back(self, name: str, link: Link) -> list[Fact]:
        """The only definition of a symbol in the link's proof, if it is too far back to have been seen."""
        block = link.sentence.block
        facts = self._inner.get((block, name), [])
        if len(facts) != 1 or facts[0].number >= link.sentence.number:
            return []
        return facts * (facts[0].sentence not in before(block, link.sentence))

    def updates(self, name: str, link: Link) -> list[Fact]:
        """The rule that gives the next iterate, from the same section. An analysis may use the only rule."""
        sections = {
            enclosing(block, 1) for block in (link.sentence.block, link.sentence.block.proves) if block
        }
        rules = [
            fact
            for fact in self.by_symbol.get(name, [])
            if fact.sentence and fact.sentence.number < link.sentence.number
            if _NEXT.search(fact.defined)
        ]
        if len(rules) > 1 or not _ANALYSES.search(enclosing(link.sentence.block, 1).heading):
            rules = [
                rule for rule in rules if rule.sentence and enclosing(rule.sentence.block, 1) in sections
            ]
        return [rule for rule in rules[-1:] if _may_reach(rule, link)]

    def about(self, name: str, link: Link) -> list[Fact]:
        """The last sentence of the running text about a symbol. A plain letter is not defined for long."""
        facts, block = self.by_symbol.get(name, []), link.sentence.block
        end = bisect_left(facts, link.sentence.number, key=lambda fact: fact.number)
        last = facts[end - 1].sentence if end else None
        if last is None or last in before(block, link.sentence):  # what is near was judged as such
            return []
        if last.block.kind == "assumption" and last.block not in (self._named(link) or [last.block]):
            return []
        is_local = enclosing(last.block, 1) in (enclosing(block, 1), enclosing(block.proves or block, 1))
        found = [fact for fact in facts[max(end - 4, 0) : end] if fact.sentence is last]
        if is_local and all(fact.is_type or r"\text{ is" in fact.latex for fact in found):
            found += _assumed_before(facts[max(end - 12, 0) : end], last)
        distinctive = len(name) > 1 and not re.fullmatch(r"\\[a-z]+", name)
        is_alone, in_chapter = len(facts) == len(found), enclosing(last.block, 0) is enclosing(block, 0)
        return [
            fact
            for fact in found
            if not fact.pins and not _is_initial(fact) and _may_reach(fact, link)
            if is_local
            or (distinctive and (is_alone or in_chapter))
            or (
                in_chapter
                and (fact.is_type or (is_alone and (len(name) > 1 or not _is_about_a_letter(fact))))
            )
        ]


def _assumed_before(facts: list[Fact], last: Sentence) -> Iterator[Fact]:
    """The properties of a function that the same text has assumed since it was last introduced."""
    for fact in reversed(facts):
        if fact.sentence is not last:
            if fact.defines or fact.is_bare or not fact.sentence or fact.sentence.block is not last.block:
                return
            yield from [fact] * (fact.cue.startswith("assum") and r"\text{ is" in fact.latex)


def _may_reach(fact: Fact, link: Link) -> bool:
    """An update rule does not reach a section that may be about another method."""
    if not (fact.sentence and _NEXT.search(fact.defined)):
        return True
    here = enclosing(_lemma(link) or link.sentence.block, 3)
    return here.level < 1 or here in fact.sentence.block.lineage() or bool(_ANALYSES.search(here.heading))


def _lemma(link: Link) -> Block | None:
    """The one in whose statement or proof it stands."""
    blocks = [block.proves or block for block in link.sentence.block.lineage()]
    return next((block for block in blocks if block.kind == "claim"), None)


def _is_about_a_letter(fact: Fact) -> bool:
    """Whether it defines or bounds a plain letter in the running text. The next section may use it anew."""
    is_passing = fact.sentence is not None and fact.sentence.block.kind != "assumption"
    return is_passing and any(
        re.match(rf"{re.escape(name)} *([=<>]|\\[lg]e\b)", fact.latex) for name in fact.subjects
    )


def _is_initial(fact: Fact) -> bool:
    """Whether it gives one value to a member such as U_n, which may be the start of a loop."""
    index = re.search(r"_([a-z])$", fact.defined)
    return bool(index and index[1] not in symbols(fact.latex.partition("=")[2]))
