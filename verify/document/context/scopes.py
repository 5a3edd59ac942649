"""The facts that are in force at a link: those of its sentence, its citations, its proof and its lemma."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from verify.document.context.citations import Citations
from verify.document.context.cues import ENDS_CASE, OPENS_CASE
from verify.document.context.lifetimes import SUPPOSES, Lifetimes, current
from verify.document.context.records import LOOK_BACK, Account, Fact, Link, before
from verify.document.context.standing import Standing
from verify.document.context.symbols import squeezed, symbols
from verify.document.source.paper import ITEM, Block, Paper, Sentence

_EXPLAINS = re.compile(
    r"\W*(where|here|above|we (have |also )?used|this is (because|due)|"
    r"(step \W*)?\w{1,3}\) (follows|holds|uses)|"
    r"(in |for )?(the|this) (\w+ ){0,3}((in)?equalit|step|line|follows|holds))",
    re.I,
)
_BORROWS = re.compile(
    r"\b(under|in|with|assume|suppose)( that)? the (same )?(conditions|assumptions|hypotheses|setting|setup) "
    r"(of|in|as in) \w* ?#",
    re.I,
)
_ADDS = re.compile(r"\b(in particular|in addition|additionally|moreover|further(more)?|also)\b", re.I)
_SETS = re.compile("let|set|tak|choos|pick|fix|suppos|assum|put|defin")
_LIKELY = re.compile(
    r"with (high )?prob|w\. ?(h\. ?)?p\b|(on|under|outside) (the|this|that|an?) (\w+ )?event|"
    r"event (\$\d+\$ )?(holds|occurs)|condition(ed|ing|al(ly)?) on \$|except on|\$ on \W*\$",
    re.I,
)
_ON_AN_EVENT = re.compile(r"(on|under) (the|this) (\w+ )?event", re.I)
_RISK = re.compile(r"with (high )?probability(?! one)|w\. ?(h\. ?)?p\b", re.I)
_CHANCE = re.compile(rf"{_RISK.pattern}|probability one|almost surely", re.I)
_MEAN = re.compile(r"\\math(bb|bf)\W*[EP]\b|\\Pr\b")


class Scopes:
    def __init__(self, paper: Paper, account: Account, standing: Standing) -> None:
        self._paper, self._account, self._standing = paper, account, standing
        self.lasting = Lifetimes(account, paper).lasting
        self._citations = Citations(paper, account, self._hypotheses, self._earlier)
        self._proofs: dict[Block, Block] = {}
        for block in dict.fromkeys(sentence.block for sentence in account.facts):
            if block.kind == "proof" and block.proves:
                self._proofs.setdefault(block.proves, block)

    def in_force(self, link: Link) -> list[Fact]:
        """The nearest come first."""
        sentence, block = link.sentence, link.sentence.block
        following = self._paper.sentences[sentence.number + 1 : sentence.number + 3]
        reasons = [s for s in following if s.block is block and _EXPLAINS.match(s.text)]
        reasons = reasons if link.clause.formula.display else []
        own, earlier = list(self._beside(link, reasons)), self.lasting(self._earlier(link), link)
        under = {squeezed(part.clause.whole.latex) for part in self._account.conditions.get(link.clause, [])}
        earlier = [replace(fact, latex=fact.plain) if _is_met(fact, under) else fact for fact in earlier]
        near = current(
            list(dict.fromkeys([*own, *earlier, *self.lasting(self._standing.assumed(link), link)]))
        )
        cited = self.lasting(self._citations.of(link, reasons, near), link)
        chances = _CHANCE.findall(sentence.text)
        if chances or _MEAN.search(link.latex):  # a likely event says nothing of a mean, or of another event
            sure = [] if chances[1:] or re.search(r"w\. ?h\. ?p\. [A-Z]|\beach with", sentence.text) else own
            near, cited = (
                [f for f in facts if f in sure or not self._is_likely(f)] for facts in (near, cited)
            )
        count = sum(fact in own for fact in near)
        return list(dict.fromkeys([*near[:count], *cited, *near[count:]]))

    def _is_likely(self, fact: Fact) -> bool:
        """Whether it may hold on an event only, as its sentence says or, for a claim, an earlier one."""
        if not (sentence := fact.sentence):
            return False
        if fact.links:
            earlier = [] if _MEAN.search(fact.plain) else before(sentence.block, sentence)
            return any(_LIKELY.search(other.text) for other in (sentence, *earlier))
        if _ON_AN_EVENT.search(sentence.text) and SUPPOSES.match(fact.cue):
            return True
        is_about_a_claim = any(other.links for other in self._facts([sentence]))
        is_sure = fact.is_naming or fact.is_type or any(c.whole.latex == "1" for c in sentence.clauses)
        return bool(_RISK.search(sentence.text)) and not (is_about_a_claim or is_sure)

    def conceivable(self, link: Link) -> list[Fact]:
        """Everything granted in and around the link's block, in force or not, the nearest first."""
        blocks = [*link.sentence.block.lineage()]
        blocks += [block.proves for block in blocks if block.proves]
        last = link.sentence.number + 2
        sentences = [
            s for block in blocks for s in block.sentences if s.number <= last or block.kind == "claim"
        ]
        sentences.sort(key=lambda sentence: abs(sentence.number - link.sentence.number))
        return [fact for fact in self._facts(sentences) if not (fact.links or fact.is_conclusion)]

    def _facts(self, sentences: Iterable[Sentence]) -> Iterator[Fact]:
        return (fact for sentence in sentences for fact in self._account.facts.get(sentence, []))

    def _beside(self, link: Link, reasons: list[Sentence]) -> Iterator[Fact]:
        """From the link's sentence, and from the sentences that explain it."""
        sentence, conditions = link.sentence, self._account.conditions
        order = {clause: number for number, clause in enumerate(sentence.clauses)}
        given = {part.clause for part in self._account.parts[sentence] if part.is_reason}
        under = {part.clause for part in conditions.get(link.clause, [])}
        earlier = {clause.sentence for clause in under if clause.sentence} - {sentence}
        for fact in self._facts(sorted(earlier, key=lambda other: other.number)):
            yield from [fact] * (fact.clause in under)
        for fact in self._facts([sentence, *reasons]):
            if not fact.clause or (fact.clause is link.clause and not fact.defines):
                continue
            if fact.role in ("condition", "range"):
                yield from [fact] * (fact.clause in under or fact.is_type or not fact.clause.signs)
            elif not fact.links:
                yield from [fact] * (not fact.is_conclusion or fact.sentence is not sentence)
            elif sentence.block.kind == "claim":
                continue
            elif fact.sentence is not sentence:
                yield from [fact] * (not fact.clause.formula.display)
            elif fact.clause in given or (
                order[fact.clause] < order[link.clause] and link.clause not in given
            ):
                is_under = {part.clause for part in conditions.get(fact.clause, [])} <= under
                yield replace(fact, latex=fact.plain) if is_under else fact

    def _earlier(self, link: Link) -> Iterator[Fact]:
        sentence = link.sentence
        for block in sentence.block.lineage():
            if block.kind == "claim":
                yield from self._hypotheses(block, sentence)
                yield from self._borrowed(block)
                if proof := self._proofs.get(block):
                    names = symbols(link.latex) | {""}
                    yield from (f for f in self._so_far(proof, None) if f.links or f.defines not in names)
                return
            served = self._facts(block.proves.sentences if block.proves else [])
            goals = {squeezed(fact.plain) for fact in served if fact.links}
            yield from (
                f for f in self._so_far(block, sentence) if not (f.links and squeezed(f.plain) in goals)
            )
            if block.proves:
                yield from self._hypotheses(block.proves)
                yield from self._borrowed(block.proves)
            if block.kind != "proof" or not (block.parent and block.parent.kind == "proof"):
                return

    def _borrowed(self, statement: Block) -> Iterator[Fact]:
        """As in "under the conditions of Theorem 1"."""
        for sentence in statement.sentences[:1]:
            if said := _BORROWS.search(sentence.text):
                for label in sentence.references[sentence.text[: said.end()].count("#") - 1 :][:1]:
                    if isinstance(other := self._paper.labels.get(label), Block) and other.kind == "claim":
                        yield from (f for f in self._hypotheses(other) if f.role == "hypothesis")

    def _so_far(self, block: Block, sentence: Sentence | None) -> Iterator[Fact]:
        """What a proof or a section has said, but for what it said in a case that is over."""
        sentences = before(block, sentence) if sentence else block.sentences[: -LOOK_BACK - 1 : -1]
        openings = [number for number, other in enumerate(sentences) if OPENS_CASE.match(other.text)]
        is_over = sentence is None or bool(ENDS_CASE.search(sentence.text))
        for number, other in enumerate(sentences):
            is_closed = is_over and bool(openings) and number <= openings[-1]
            for fact in self._facts([other]):
                if fact.is_type or (fact.defines and not fact.pins):
                    yield from [fact] * (
                        fact.is_type or not is_closed or (fact.is_naming and number not in openings)
                    )
                elif fact.pins and (not _SETS.match(fact.cue) or (block.kind != "proof" and number > 1)):
                    continue
                elif fact.role == "hypothesis":
                    yield from [fact] * (
                        not is_closed
                        or (fact.cue.startswith("let") and not fact.pins and number not in openings)
                    )
                elif fact.links:
                    yield from [fact] * (not is_closed or fact.is_conditional)
            is_over = is_over or bool(ENDS_CASE.search(other.text))

    def _hypotheses(self, statement: Block, sentence: Sentence | None = None) -> Iterator[Fact]:
        """What a lemma grants before one of its sentences, or to its proof, but not to one part alone."""
        sentences = before(statement, sentence) if sentence else statement.sentences[::-1]
        claiming = [s for s in statement.sentences if any(fact.links for fact in self._facts([s]))]
        items = dict(
            zip(statement.sentences, accumulate(s.text[0] == ITEM for s in statement.sentences), strict=True)
        )
        parts = {items[s] for s in claiming} - {0}
        others_parts = parts - {items[sentence] if sentence else 0} if len(parts) > 1 else set()
        for fact in self._facts(s for s in sentences if items[s] not in others_parts):
            if fact.links or fact.is_conclusion:
                continue
            if sentence is None and claiming and fact.number > claiming[0].number and _is_addition(fact):
                continue
            if fact.role == "hypothesis" or fact.sentence not in claiming or fact.is_type:
                yield fact
            elif sentence is None:
                claims = [f.clause for f in self._facts(claiming) if f.links and f.clause]
                lists = [[part.clause for part in self._account.conditions.get(c, [])] for c in claims]
                others = [
                    f for f in self._facts(claiming) if f.role == fact.role and f.clause is not fact.clause
                ]
                is_alone = fact.role == "range" and not any(f.about & fact.about for f in others)
                yield from [fact] * (is_alone or all(fact.clause in clauses for clauses in lists))


def _is_met(claim: Fact, under: set[str]) -> bool:
    """Whether it has conditions, and the link stands under them too."""
    return bool(claim.provisos) and all(
        part.role == "condition" and part.clause.signs and squeezed(part.clause.whole.latex) in under
        for part in claim.provisos
    )


def _is_addition(fact: Fact) -> bool:
    """Whether a lemma, having made one claim, supposes it for the sake of another."""
    is_added = fact.sentence and _ADDS.search(fact.sentence.text) and fact.role == "hypothesis"
    return bool(is_added and not fact.is_type and not re.match("let|where|defin|denot", fact.cue))
