"""How long a fact lasts: an example ends, a case is closed, and a letter gets a new meaning."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from verify.document.context import turns
from verify.document.context.cues import GOES_ON
from verify.document.context.records import Account, Fact, Link, enclosing
from verify.document.context.symbols import INDICES, named, recurs, squeezed, subject, symbols
from verify.document.source.chains import BECOMES, TENDS
from verify.document.source.paper import ITEM, Block, Paper, Sentence

SUPPOSES = re.compile("suppos|assum|if|when|case|in ")
_INTRODUCES = re.compile("let|fix|consider|tak|choos|pick|for")


class Lifetimes:
    def __init__(self, account: Account, paper: Paper) -> None:
        self._account, sentences = account, paper.sentences
        self._ends: dict[Fact, int] = {}  # the number of the first sentence in which it no longer holds
        self._changes: dict[Block, list[tuple[int, frozenset[str]]]] = defaultdict(list)
        for block in dict.fromkeys(sentence.block for sentence in sentences):
            self._end_alternatives(block)
            if block.kind not in ("claim", "assumption", "definition"):
                self._end_passing(block)
                self._end_divisions(block)
        self._waived: dict[Block, list[tuple[int, object]]] = defaultdict(list)  # assumptions, and from when
        for sentence in sentences:
            if turns.WAIVES.search(sentence.text):
                self._waived[sentence.block] += [
                    (sentence.number, paper.labels.get(r)) for r in sentence.references
                ]
        last = {block: s.number for s in sentences for block in s.block.lineage() if block.kind == "section"}
        for sentence in account.parts:
            if sentence.block.kind in ("paper", "section") and turns.THIS_SECTION.search(sentence.text):
                is_part = "subsection" in sentence.text
                section = sentence.block if is_part else enclosing(sentence.block, 1)
                self._end(
                    [sentence],
                    last.get(section, sentence.block.sentences[-1].number) + 1,
                    but_definitions=True,
                )
        self._nonconvex = [*_where_nonconvex(sentences)]
        for sentence in account.parts:
            if names := frozenset(self._changed(sentence)):
                self._changes[sentence.block].append((sentence.number, names))

    def lasting(self, facts: Iterable[Fact], link: Link) -> list[Fact]:
        """Those that still hold at the link."""
        now = link.sentence.number
        changes = [
            change for block in link.sentence.block.lineage() for change in self._changes.get(block, [])
        ]
        blocks = [*link.sentence.block.lineage()]
        blocks += [block.proves for block in blocks if block.proves]
        waived = [what for block in blocks for then, what in self._waived.get(block, []) if then <= now]
        start = min([now, *[b.sentences[-1].number for b in blocks if b.kind == "claim" and b.sentences]])
        nonconvex = max(self._nonconvex[: bisect_right(self._nonconvex, start)][-1:], default=-1)
        return [
            fact
            for fact in facts
            if not (
                fact.sentence and fact.sentence.block.kind == "assumption" and fact.sentence.block in waived
            )
            if not (fact.number < nonconvex and re.search(r"convex\}", fact.latex) and not fact.links)
            if now < self._ends.get(fact, now + 1)
            if not any(fact.number < then <= now and _depends(fact, names) for then, names in changes)
        ]

    def _end(self, sentences: list[Sentence], end: int, but_definitions: bool = False) -> None:
        for fact in self._account.said_in(sentences):
            if not (fact.is_type or (but_definitions and fact.is_naming)):
                self._ends[fact] = min(end, self._ends.get(fact, end))

    def _end_passing(self, block: Block) -> None:
        """What is said in passing lasts while the following sentences draw conclusions from it."""
        passing = list[Sentence]()
        for sentence in block.sentences:
            if passing and not GOES_ON.match(sentence.text):
                self._end(passing, sentence.number, but_definitions=block.kind == "proof")
                passing = []
            if block.kind != "proof" and turns.HEARSAY.search(sentence.text):
                self._end([sentence], sentence.number + 1)
            elif (
                passing
                or turns.PASSING.search(sentence.text)
                or (block.kind != "proof" and turns.TRIAL.match(sentence.text))
            ):
                passing.append(sentence)
        if passing:
            self._end(passing, passing[-1].number + 1)

    def _end_alternatives(self, block: Block) -> None:
        """Each item after "one of the following holds" stands alone."""
        is_open = False
        for sentence in block.sentences:
            if not sentence.text.startswith(ITEM):
                is_open = bool(turns.ALTERNATIVES.search(sentence.text))
            elif is_open:
                self._end([sentence], sentence.number + 1)

    def _end_divisions(self, block: Block) -> None:
        """A numbered case or example lasts until the next, and so does an item that supposes and argues."""
        starts: dict[str, int] = {}
        withdrawn = 0
        for at, sentence in enumerate(block.sentences):
            if turns.WITHDRAWS.search(sentence.text):
                self._end(block.sentences[withdrawn:at], sentence.number, but_definitions=True)
                withdrawn = at
            if not (kind := _division(sentence)):
                continue
            over = block.sentences[starts.get(kind, at) : at]
            is_supposing = any(not (f.links or f.is_naming) for f in self._account.said_in(over[:1]))
            if kind != ITEM or (len(over) > 1 and is_supposing):
                self._end(over, sentence.number, but_definitions=kind == ITEM)
            starts[kind] = at

    def _changed(self, sentence: Sentence) -> Iterator[str]:
        """The symbols to which it gives a new value or meaning."""
        for match in turns.CHANGES.finditer(sentence.text):
            for number in re.findall(r"\d+", match[match.lastindex or 0]):
                yield from named(sentence.clauses[int(number)].sides[0].latex)
        for match in turns.ANEW.finditer(sentence.text):
            for number in re.findall(r"\d+", match[1]):
                letters = sentence.clauses[int(number)].sides[0].latex
                yield from named(letters) - INDICES if not re.search("[_^(]", letters) else ()
        for part in self._account.parts[sentence]:
            if (
                part.role == "hypothesis"
                and re.match("for some|there", part.cue)
                and not part.lead.endswith(("that ", "with "))
            ):
                yield from (
                    named(part.clause.sides[0].latex)
                    if not re.search("[_^(]", part.clause.sides[0].latex)
                    else ()
                )
            if part.clause.signs and (part.defines or part.clause.signs[0][0] in (BECOMES, TENDS)):
                left, right = (side.latex for side in part.clause.sides[:2])
                if recurs(left, right):
                    yield subject(left)


def _where_nonconvex(sentences: list[Sentence]) -> Iterator[int]:
    """The sentences at which the text or a heading turns from convex functions to others."""
    seen = set[Block]()
    for sentence in sentences:
        new = set(sentence.block.lineage()) - seen
        seen |= new
        if any(turns.NONCONVEX.search(text) for text in (sentence.text, *[block.heading for block in new])):
            yield sentence.number


def _depends(fact: Fact, names: frozenset[str]) -> bool:
    """Whether it is about one of them. A type stays, and so does what holds for all its values."""
    bound = re.findall(r"\\forall ([^:]*?)(?::|\\in\b)", fact.latex)
    return not fact.is_type and bool(
        names & fact.symbols - symbols(" ".join([*bound, fact.defined.partition("(")[2]]))
    )


def _division(sentence: Sentence) -> str:
    """The kind of the division that it begins, if any."""
    if heading := turns.HEADING.match(sentence.text):
        return heading[1].lower()
    if re.fullmatch(r"\W*(Lemma|Theorem|Proposition|Corollary) [\d.]+", sentence.text):  # typed by hand
        return "statement"
    if re.match(r"\W*(implies|iff)\b", sentence.text):  # an arrow by itself
        return "direction"
    return ITEM * sentence.text.startswith(ITEM)


def current(nearest_first: list[Fact]) -> list[Fact]:
    """Without a definition or bound that a later one has replaced, and without what was said under it."""
    kept, later, stale = list[Fact](), list[Fact](), set[Fact]()
    for fact in nearest_first:
        newer = None if fact.links else next((new for new in reversed(later) if _replaces(new, fact)), None)
        if newer:
            names = fact.subjects | {
                f.defines
                for f in nearest_first
                if f.defines and f.symbols & fact.subjects and fact.number <= f.number < newer.number
            }
            stale |= {
                other
                for other in nearest_first
                if fact.number <= other.number < newer.number and other.symbols & names
                if other.links or not (other.defines or other.is_type)
            }
        else:
            kept.append(fact)
        later += [fact] * (not fact.links)
    return [fact for fact in kept if fact not in stale]


def _replaces(new: Fact, old: Fact) -> bool:
    if (
        new.sentence is old.sentence
        or not new.subjects & old.subjects
        or squeezed(new.latex) == squeezed(old.latex)
    ):
        return False
    if new.is_bare:
        return not old.is_type and (old.defined.partition("(")[0] or old.about) in (old.defines, new.about)
    if old.defines:
        is_plain = old.defined == old.defines
        return new.defined == old.defined or (
            is_plain and not new.defines and bool(_INTRODUCES.match(new.cue))
        )
    if old.is_type or r"\text" in old.latex:
        return False
    if not (_INTRODUCES.match(new.cue) or (SUPPOSES.match(new.cue) and SUPPOSES.match(old.cue))):
        return False
    in_statement = old.sentence is not None and old.sentence.block.kind == "claim"
    return (
        not (in_statement or new.defines or new.is_type or r"\text" in new.latex) and new.about == old.about
    )
