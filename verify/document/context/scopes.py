"""The facts that are in force at a link: those of its sentence, its citations, its proof and its lemma."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from verify.document.context.lifetimes import SUPPOSES, Lifetimes, current
from verify.document.context.records import Account, Fact, Link, enclosing
from verify.document.context.symbols import squeezed, symbols
from verify.document.source.paper import ITEM, Block, Formula, Paper, Sentence

LOOK_BACK = 25  # sentences of the same proof or section

_EXPLAINS = re.compile(
    r"\W*(where|here|(in |for )?(the|this) (\w+ ){0,3}((in)?equalit|step|line|follows|holds))", re.I
)
_OPENS_CASE = re.compile(
    r"^\W*(\w+[,)]? ){0,3}(if|when|suppose|assume|assuming|case|consider the|example|instance|base)\b|"
    r".*\b(so|first) assume\b",
    re.I,
)
_ENDS_CASE = re.compile(
    r"\b(otherwise|else|converse(ly)?|remains to (treat|handle|consider)|instead|other hand|"
    r"other direction|general|cases?|contradict\w*|"
    r"induct\w+ step|for the step|(now|next|second(ly)?|third(ly)?),? (we )?(suppose|assume)|"
    r"(suppose|assume) (now|next))\b|"
    r"^\W*((now|next|finally|similarly|and),? )?(if|when)\b|"
    rf"^({ITEM}|\(?\w{{1,3}}\))\W*(suppose|assume)\b",
    re.I,
)
_EXCEPTS = re.compile(r"\b(without|not|fails?|violat\w+|instead|except|either|or|if in addition)\b", re.I)
_SETS = re.compile("let|set|tak|choos|pick|fix|suppos|assum|put|defin")
_LIKELY = re.compile(r"with (high )?prob|w\.(h\.)?p\b|on (the|this) event", re.I)
_MEAN = re.compile(r"\\math(bb|bf)\W*[EP]\b|\\Pr\b")


class Scopes:
    def __init__(self, paper: Paper, account: Account) -> None:
        self._paper, self._account = paper, account
        self.lasting = Lifetimes(account, paper.sentences).lasting
        self._proofs: dict[Block, Block] = {}
        cited = {paper.labels.get(label) for sentence in paper.sentences for label in sentence.references}
        self._uncited: dict[Block, list[Block]] = defaultdict(list)  # the assumptions of each section
        for block in dict.fromkeys(sentence.block for sentence in account.facts):
            if block.kind == "assumption" and block not in cited:
                self._uncited[enclosing(block, 1)].append(block)
            if block.kind == "proof" and block.proves:
                self._proofs.setdefault(block.proves, block)

    def in_force(self, link: Link) -> list[Fact]:
        """The nearest come first."""
        sentence, block = link.sentence, link.sentence.block
        following = self._paper.sentences[sentence.number + 1 : sentence.number + 3]
        reasons = [s for s in following if s.block is block and _EXPLAINS.match(s.text)]
        reasons = reasons if link.clause.formula.display else []
        own, earlier = list(self._beside(link, reasons)), self.lasting(self._earlier(link), link)
        near = current(list(dict.fromkeys([*own, *earlier, *self._assumed(link)])))
        labels = [label for s in (sentence, *reasons, *before(block, sentence)[:1]) for label in s.references]
        labels += [label for clause in sentence.clauses for label, _ in clause.formula.references]
        granted = {squeezed(fact.latex) for fact in near if not fact.links}
        cited = [fact for label in labels for fact in self._cited(label, link, granted)]
        defined = {fact.defined: squeezed(fact.latex) for fact in reversed(near) if fact.defines}
        defined = {name: fact.latex for fact in near if fact.is_bare for name in fact.about} | defined
        cited = [fact for fact in cited if not self._is_outdated(fact, defined)]
        if _MEAN.search(link.latex):  # what holds on a likely event says nothing of a mean
            near, cited = ([f for f in facts if f in own or not _is_likely(f)] for facts in (near, cited))
        count = sum(fact in own for fact in near)
        return list(dict.fromkeys([*near[:count], *cited, *near[count:]]))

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
            if block.kind != "proof" or not (block.parent and block.parent.kind == "proof"):
                return

    def _assumed(self, link: Link) -> list[Fact]:
        """The assumptions that its lemma cites, and the last of its section that nothing cites by name."""
        blocks = [*link.sentence.block.lineage()]
        lemmas = [b for b in (*blocks, *[block.proves for block in blocks]) if b and b.kind == "claim"]
        sentences = [s for lemma in lemmas[:1] for s in lemma.sentences if not _EXCEPTS.search(s.text)]
        cited = [self._paper.labels.get(label) for sentence in sentences for label in sentence.references]
        found = [block for block in cited if isinstance(block, Block) and block.kind == "assumption"]
        place = lemmas[0] if lemmas else link.sentence.block
        start = place.sentences[0].number if lemmas and place.sentences else link.sentence.number
        found += [b for b in self._uncited.get(enclosing(place, 1), []) if b.sentences[-1].number < start][
            -1:
        ]
        facts = self._facts(sentence for block in found for sentence in block.sentences)
        return self.lasting((fact for fact in facts if fact.role == "hypothesis"), link)

    def _so_far(self, block: Block, sentence: Sentence | None) -> Iterator[Fact]:
        """What a proof or a section has said, but for what it said in a case that is over."""
        sentences = before(block, sentence) if sentence else block.sentences[: -LOOK_BACK - 1 : -1]
        openings = [number for number, other in enumerate(sentences) if _OPENS_CASE.match(other.text)]
        is_over = sentence is None or bool(_ENDS_CASE.search(sentence.text))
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
            is_over = is_over or bool(_ENDS_CASE.search(other.text))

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

    def _cited(self, label: str, link: Link, granted: set[str]) -> Iterator[Fact]:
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
            return
        blocks = list(link.sentence.block.lineage())
        served = {block.proves for block in blocks} | {block for block in blocks if block.kind == "claim"}
        for fact in facts:
            assert fact.sentence
            block = fact.sentence.block
            if not (fact.links or fact.is_conclusion):
                yield fact
            elif block not in served and fact.sentence.number < link.sentence.number:
                needs = [need.latex for need in self._needs(fact) if squeezed(need.latex) not in granted]
                latex = r" \text{ and } ".join(needs) + rf" \implies \left({fact.latex}\right)"
                yield replace(fact, latex=latex) if needs else fact

    def _needs(self, claim: Fact) -> list[Fact]:
        """What was granted of its symbols where a claim was made, but for their types and definitions."""
        assert claim.sentence
        block = claim.sentence.block
        lemma = block if block.kind == "claim" else block.proves
        then = (
            current([*self._facts([claim.sentence]), *self._earlier(claim.links[0])]) if claim.links else []
        )
        return [
            need
            for need in dict.fromkeys([*(self._hypotheses(lemma) if lemma else ()), *then])
            if need.role == "hypothesis" and need.symbols & claim.symbols
            if not (need.defines or need.is_type or need.is_bare or need.is_conclusion)
        ]

    def _is_outdated(self, fact: Fact, defined: dict[str, str]) -> bool:
        """Whether one of its symbols had another definition where it was stated."""
        assert fact.sentence
        then = [*self._facts([fact.sentence, *before(fact.sentence.block, fact.sentence)])]
        definitions = {f.defined: f for f in reversed(then) if f.defines in fact.symbols}
        return any(
            defined.get(name, text := squeezed(definition.latex)) != text
            for name, definition in definitions.items()
        )


def before(block: Block, sentence: Sentence) -> list[Sentence]:
    end = bisect_left(block.sentences, sentence.number, key=lambda other: other.number)
    return block.sentences[max(end - LOOK_BACK, 0) : end][::-1]


def _is_likely(fact: Fact) -> bool:
    said = fact.sentence and _LIKELY.search(fact.sentence.text)
    return bool(said and (fact.links or ("event" in said[0] and SUPPOSES.match(fact.cue))))
