"""Gather words and formulas into sentences, and give each comment to what it is about."""

import re

from verify.document.source.comments import apply_comment
from verify.document.source.displays import DISPLAY_OPENINGS, END_OF_FOOTNOTE
from verify.document.source.files import Source
from verify.document.source.frames import LABEL
from verify.document.source.paper import (
    Block,
    Clause,
    Excerpt,
    Formula,
    Notes,
    Paper,
    Sentence,
)
from verify.formula.tex.tokens import PARAGRAPH, Place, Stream, Token

DEEPEST_BLOCK = 50
LONGEST_SENTENCE = 60  # clauses; a longer one is cut

_ABBREVIATION = re.compile(r"(\b[a-zA-Z]|\b(?:[Ee]qn?s?|cf|resp|Fig|Sec|Thm|al|vs))$")


class Prose:
    def __init__(self, source: Source) -> None:
        self.paper = Paper(warnings=list(source.warnings))
        self._stream = Stream(source.tokens)
        self._block = self.paper.top
        self._open: list[tuple[str, Block]] = []  # each environment that is a block, and the block around it
        self._sentence = Sentence(self._block)
        self._interrupted: list[Sentence] = []  # by a footnote
        self._waiting: list[list[Token]] = []  # comments for whatever comes next
        self._in_preamble = source.has_class and any(text == r"\begin{document}" for text, _ in source.tokens)

    def _goes_on(self) -> bool:
        """Whether a blank line only sets a display apart from the rest of its sentence."""
        following, sentence = self._stream.peek(), self._sentence
        if sentence.clauses and sentence.clauses[-1].formula.display and re.search(r"\$\W*$", sentence.text):
            return following.isalpha() and following.islower()
        is_doubled = [text for text, _ in self._stream.stack[-2:]] == ["$", "$"]
        return is_doubled or following == PARAGRAPH or following in DISPLAY_OPENINGS

    def _footnote(self, place: Place) -> None:
        """It is an aside, after which the sentence goes on."""
        self._stream.optional()
        if len(self._interrupted) < DEEPEST_BLOCK:
            self._stream.push([*self._stream.argument(), (END_OF_FOOTNOTE, place)])
            self._interrupted.append(self._sentence)
            self._block = Block("aside", self._block, "footnote")
            self._sentence = Sentence(self._block)

    def _end_footnote(self) -> None:
        self._end_sentence()
        self._sentence = self._interrupted.pop()
        self._block = self._sentence.block

    def _words(self, text: str) -> None:
        if text in "{}":
            return None
        if self._waiting and text.strip():
            self._place_notes(None)
        sentence = self._sentence
        in_word = bool(self._stream.stack) and self._stream.stack[-1][0].isalnum()
        if text in ".?!" and not in_word and not _ABBREVIATION.search(sentence.text[-6:]):
            return self._end_sentence()
        sentence.text += " " if text == "~" else text
        return self._end_sentence() if len(sentence.text) > 5000 else None

    def _end_sentence(self) -> None:
        sentence = self._sentence
        sentence.text = " ".join(sentence.text.split())
        if sentence.text:
            sentence.number = len(self.paper.sentences)
            sentence.block.sentences.append(sentence)
            self.paper.sentences.append(sentence)
        self._sentence = Sentence(self._block)

    def _add(self, formula: Formula) -> None:
        self.paper.formulas.append(formula)
        for text, _ in formula.whole.tokens:
            if text.startswith(LABEL):
                self.paper.labels[text.removeprefix(LABEL)] = formula
        formula.whole = Excerpt([token for token in formula.whole.tokens if not token[0].startswith(LABEL)])
        for part in formula.parts:
            sentence = self._sentence
            if isinstance(part, Clause):
                part.sentence = sentence
                sentence.text += f"{' ' * formula.display}${len(sentence.clauses)}$"
                sentence.clauses.append(part)
            elif part == "." or len(sentence.clauses) > LONGEST_SENTENCE:
                self._end_sentence()
            else:
                sentence.text += " " + re.sub(r"#\{.*?\}", "#", part) + " "
        if formula.display:
            following = self._stream.peek()
            self._words(" ")
            if following.istitle() or len(self._sentence.clauses) > LONGEST_SENTENCE:
                self._end_sentence()

    def _note(self, note: list[Token]) -> None:
        """A comment is about the formula on its line, or the block that it opens, or what follows it."""
        formulas, block = self.paper.formulas, self._block
        if self._in_preamble:
            apply_comment(note, self.paper.top.notes, self.paper)
        elif formulas and formulas[-1].last == note[0][1]:
            apply_comment(note, formulas[-1].notes, self.paper)
        elif self._open and not block.sentences and not self._sentence.text.strip():
            apply_comment(note, block.notes, self.paper)
        else:
            self._waiting.append(note)

    def _place_notes(self, notes: Notes | None) -> None:
        for note in self._waiting:
            in_file = self.paper.file_notes.setdefault(note[0][1].file, Notes())
            apply_comment(note, notes or (self._block.notes if self._open else in_file), self.paper)
        self._waiting.clear()
