"""What a link cites, by a reference or by name, with the conditions under which it was stated."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from verify.document.context.lifetimes import current
from verify.document.context.records import IN_WORDS, Account, Fact, Link, before
from verify.document.context.symbols import squeezed, symbols
from verify.document.source.paper import Block, Formula, Paper, Sentence

_BY_NAME = re.compile(
    r"\b(?:by|from|using|applying) (?:the )?((?:[\w'-]+ ){1,3}(?:lemma|theorem|proposition|inequality))"
)
_GENERAL = re.compile(  # no other word, for it might single out one value
    r"(\W|\d|\b(let|if|for|all|any|every|then|we|have|and|be|real|numbers|it|holds|that)\b)*", re.I
)
_LAST = re.compile(r"(previous|preceding|above|last) (lem|the|pro)")


class Citations:
    def __init__(
        self,
        paper: Paper,
        account: Account,
        hypotheses: Callable[[Block], Iterator[Fact]],
        earlier: Callable[[Link], Iterator[Fact]],
    ) -> None:
        """`hypotheses` gives those of a lemma, and `earlier` what was said before a link."""
        self._paper, self._account, self._hypotheses, self._earlier = paper, account, hypotheses, earlier
        self._lemmas = [b for b in dict.fromkeys(s.block for s in paper.sentences) if b.kind == "claim"]

    def of(self, link: Link, reasons: list[Sentence], near: list[Fact]) -> list[Fact]:
        """`reasons` explain the link, and `near` is what else is in force."""
        sentence = link.sentence
        labels = [
            label
            for s in (sentence, *reasons, *before(sentence.block, sentence)[:1])
            for label in s.references
        ]
        labels += [label for clause in sentence.clauses for label, _ in clause.formula.references]
        targets = [
            *[(self._paper.labels.get(label), label) for label in labels],
            *[(b, "") for b in self._named(sentence)],
        ]
        granted = [fact for fact in near if not fact.links]
        defined = {fact.defined: squeezed(fact.latex) for fact in reversed(near) if fact.defines}
        defined = {name: fact.latex for fact in near if fact.is_bare for name in fact.about} | defined
        cited = (fact for target, label in targets for fact in self._cited(target, label, link, granted))
        return [fact for fact in cited if not self._is_outdated(fact, defined)]

    def _named(self, sentence: Sentence) -> Iterator[Block]:
        """As in "by the descent lemma" and "by the previous lemma"."""
        served = [block.proves or block for block in sentence.block.lineage()]
        for name in _BY_NAME.findall(sentence.text.lower()):
            earlier = [b for b in self._lemmas if b.sentences[0].number < sentence.number and b not in served]
            yield from [b for b in earlier if _LAST.match(name) or b.heading == name][-1:]

    def _cited(
        self, target: Block | Formula | None, label: str, link: Link, granted: list[Fact]
    ) -> Iterator[Fact]:
        """What a label names. Nothing rests on itself, on the lemma that it proves, or on its sequel."""
        if isinstance(target, Formula):
            clauses = [c for c in target.clauses if label in c.labels] or target.clauses
            facts = [
                f
                for f in self._account.said_in({c.sentence: 0 for c in clauses if c.sentence})
                if f.clause in clauses
            ]
        elif target and target.kind in ("claim", "assumption", "definition"):
            facts = [
                f
                for f in self._account.said_in(target.sentences)
                if f.links or f.defines or target.kind == "assumption"
            ]
        else:
            return
        blocks = list(link.sentence.block.lineage())
        served = {block.proves for block in blocks} | {block for block in blocks if block.kind == "claim"}
        retyped = {name for fact in granted if fact.is_type or fact.defines for name in fact.subjects}
        for fact in facts:
            assert fact.sentence
            block = fact.sentence.block
            if (
                fact.links
                and block.kind == "claim"
                and _described(self._hypotheses(block)) & fact.symbols & retyped
            ):
                continue
            if not (fact.links or fact.is_conclusion):
                yield fact
            elif block not in served and fact.sentence.number < link.sentence.number:
                yield replace(fact, latex=self._restated(fact, link, granted), is_cited=True)

    def _restated(self, claim: Fact, link: Link, granted: list[Fact]) -> str:
        """Under its hypotheses. A lemma about nothing but its own letters holds for other letters too."""
        needs = self._needs(claim, granted)
        if not needs:
            return claim.latex
        letters = _own_letters(claim, needs)
        latex = (
            r" \text{ and } ".join(need.latex for need in needs) + rf" \implies \left({claim.latex}\right)"
        )
        if (
            letters
            and not letters & symbols(link.latex)
            and len(needs) == len([*self._hypotheses(claim.links[0].sentence.block)])
        ):
            return "".join(rf"\forall {letter} : " for letter in sorted(letters)) + latex
        return latex

    def _needs(self, claim: Fact, granted: list[Fact]) -> list[Fact]:
        """What was granted of its symbols where a claim was made, unless it is granted here too."""
        assert claim.sentence
        block = claim.sentence.block
        lemma = block if block.kind == "claim" else block.proves
        then = (
            current([*self._account.said_in([claim.sentence]), *self._earlier(claim.links[0])])
            if claim.links
            else []
        )
        same = {squeezed(fact.latex) for fact in granted}
        names = claim.symbols.union(*[fact.subjects for fact in granted if not fact.is_type])
        return [
            need
            for need in dict.fromkeys([*(self._hypotheses(lemma) if lemma else ()), *then])
            if need.role == "hypothesis" or (need.sentence is claim.sentence and r"\text{ is" in need.latex)
            if (need.symbols & claim.symbols or need.about & names) and squeezed(need.latex) not in same
            if not (need.defines or need.is_type or need.is_bare or need.is_conclusion)
        ]

    def _is_outdated(self, fact: Fact, defined: dict[str, str]) -> bool:
        """Whether one of its symbols had another definition where it was stated."""
        assert fact.sentence
        then = [*self._account.said_in([fact.sentence, *before(fact.sentence.block, fact.sentence)])]
        definitions = {f.defined: f for f in reversed(then) if f.defines in fact.symbols}
        return any(
            defined.get(name, defined.get(definition.defines) if "(" in name else None)
            not in (None, squeezed(definition.latex))
            for name, definition in definitions.items()
        )


def _own_letters(claim: Fact, needs: list[Fact]) -> frozenset[str]:
    """The letters that a lemma's hypotheses bound, if all else in it is a function of all of them."""
    letters = frozenset[str]().union(*[need.about for need in needs])
    if (
        not claim.links
        or claim.links[0].sentence.block.kind != "claim"
        or re.search(r"_|\\text|\\mathbb", claim.latex)
    ):
        return frozenset()
    if not all(_GENERAL.fullmatch(sentence.text) for sentence in claim.links[0].sentence.block.sentences):
        return frozenset()
    text = squeezed(claim.latex)
    for name in claim.symbols - letters:
        uses = re.findall(rf"(?<![\\a-z]){re.escape(name)}(\([^()]*\))?", text)
        if not (uses and all(uses) and all(letter in "".join(uses) for letter in letters)):
            return frozenset()
    return letters if all(need.symbols <= letters for need in needs) else frozenset()


def _described(facts: Iterable[Fact]) -> set[str]:
    """The plain letters of which something is said in words alone."""
    return {name for fact in facts for name in fact.about if fact.latex == rf"{name} \text{{ is {IN_WORDS}}}"}
