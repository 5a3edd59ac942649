"""The formulas around a formula, in which its symbols may get their meaning."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any, TypeVar

from verify.document.notation.written import Chain, letters, stem
from verify.document.source.paper import Block, Clause, Formula, Paper
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import letter_of

BEFORE, AFTER = 60, 10  # formulas, inline ones included
LONGEST_FORMULA, MOST_PARTS = 10_000, 200  # tokens, and clauses or words; the work grows with their square
Key = TypeVar("Key", bound=Hashable)


def free_letters(chain: Chain) -> list[str]:
    return [use.letter for _, use in chain.uses() if use.is_free]


def is_examined(formula: Formula) -> bool:
    return len(formula.whole.tokens) <= LONGEST_FORMULA and len(formula.parts) <= MOST_PARTS


class Surroundings:
    def __init__(self, paper: Paper) -> None:
        self._formulas = paper.formulas
        self._positions = {formula: at for at, formula in enumerate(paper.formulas)}
        self._of_block: dict[Block | None, list[Formula]] = defaultdict(list)
        self._of_proof: dict[Block, list[Formula]] = defaultdict(list)
        for formula in paper.formulas:
            self._of_block[formula.block].append(formula)
            if formula.block.proves:
                self._of_proof[formula.block.proves].append(formula)
        self.chain, self.formulas = cache(Chain), cache(self._formulas_around)
        self._tallies: dict[tuple[object, Formula], Counter[Any]] = {}

    def _formulas_around(self, formula: Formula, before: int = BEFORE, after: int = AFTER) -> list[Formula]:
        """Itself, its neighbours, and the statement to which it belongs or that it proves."""
        at, block = self._positions[formula], formula.block
        statement = self._of_block[block if block.kind == "claim" else block.proves][:BEFORE]
        near = dict.fromkeys([*self._formulas[max(at - before, 0) : at + after + 1], *statement])
        return [other for other in near if is_examined(other)]

    def proof(self, formula: Formula) -> list[Formula]:
        """The last formulas of the proof of the statement in which it stands."""
        return list(filter(is_examined, self._of_proof[formula.block][-BEFORE:]))

    def tally(self, listing: Callable[[Chain], Iterable[Key]], formula: Formula) -> Counter[Key]:
        """How often the chains of a formula list each thing."""
        if (listing, formula) not in self._tallies:
            listed = (key for clause in formula.clauses for key in listing(self.chain(clause)))
            self._tallies[listing, formula] = Counter(listed)
        return self._tallies[listing, formula]

    def count(self, listing: Callable[[Chain], Iterable[Key]], key: Key, formulas: Iterable[Formula]) -> int:
        return sum(self.tally(listing, formula).get(key, 0) for formula in formulas)

    def others(self, formula: Formula, before: int = BEFORE, after: int = AFTER) -> list[Formula]:
        return [other for other in self.formulas(formula, before, after) if other is not formula]

    def is_current(self, chain: Chain, letter: str, before: int = 0, after: int = 0) -> bool:
        """Whether the letter is free in another clause of the sentence, or in one of these neighbours."""
        if self.tally(free_letters, chain.formula)[letter] > free_letters(chain).count(letter):
            return True
        close = {clause.formula for clause in _sentence(chain)} - {chain.formula}
        close.update(self.others(chain.formula, before, after) if before else ())
        return self.count(free_letters, letter, filter(is_examined, close)) > 0

    def chains(self, formula: Formula, having: str) -> list[Chain]:
        """Those nearby in which a letter occurs."""
        near = [other for other in self.formulas(formula) if _has(other.whole.latex, having)]
        return [self.chain(clause) for other in near for clause in other.clauses]

    def mentions(self, chain: Chain, name: str) -> bool:
        """Whether the name's letter is in another formula of the sentence or statement, or one close by."""
        close = [*self.formulas(chain.formula, 3, 2), *[clause.formula for clause in _sentence(chain)]]
        return any(_has(other.whole.latex, name) for other in close if other is not chain.formula)

    def in_sentence(self, chain: Chain, name: str) -> bool:
        return any(_has(other.whole.latex, name) for other in _sentence(chain) if other is not chain.clause)

    def introduces(self, chain: Chain, name: str) -> bool:
        """Whether the name stands by itself there, as in "for all $t$" or "$1 \\le t \\le T$"."""
        close = [clause for formula in self.formulas(chain.formula, 3, 2) for clause in formula.clauses]
        sides = (
            side
            for clause in (*close, *_sentence(chain))
            if clause is not chain.clause and _has(clause.whole.latex, name)
            for side in self.chain(clause).sides
        )
        return any(Form("name", name) in (s.form.args if s.form.kind == "all" else [s.form]) for s in sides)

    def ties(self, chain: Chain, name: str, others: set[str]) -> bool:
        """Whether an equation or a law nearby gives the name in terms of the others, or one of them by it."""
        for near in self.chains(chain.formula, name):
            for left, sign, right in near.links() if near is not chain else ():
                head = left.form.args[0] if left.form.kind == "applied" else left.form
                if sign in ("=", ":=", r"\sim") and head.kind == "name":
                    defined = stem(head.text)
                    if (defined in others and name in right.free) or (
                        defined == name and others & right.free
                    ):
                        return True
        return False


def _sentence(chain: Chain) -> list[Clause]:
    return chain.clause.sentence.clauses if chain.clause.sentence else []


def _has(latex: str, name: str) -> bool:
    letter = letter_of(name)
    return letter in latex and letter in map(letter_of, letters(latex))
