"""Walk through a paper's tokens, and build its blocks, sentences and formulas."""

import re

from verify.document.source.chains import split
from verify.document.source.files import Source, shown
from verify.document.source.paper import (
    ITEM,
    Block,
    BlockKind,
    Clause,
    Excerpt,
    Formula,
    Notes,
    Paper,
    Sentence,
)
from verify.document.source.tidying import LABEL, commands, tidied
from verify.formula.tex.tokens import END_OF_NOTE, NOTE, PARAGRAPH, Place, Stream, Token, written

DEEPEST_BLOCK = 50
LONGEST_SENTENCE = 60  # clauses; a longer one is cut

_DISPLAY = re.compile(
    r"\\begin\{((equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq)\*?)\}"
)
_CLOSINGS = {"$": "$", r"\(": r"\)", r"\[": r"\]", r"\begin{math}": r"\end{math}"}
_PICTURES = ("tikzpicture", "tikzcd", "picture", "pspicture", "thebibliography")
_SECTIONS = {r"\part": 0, r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_REFERENCES = commands("ref eqref cref Cref autoref vref labelcref")
_SILENT = commands("cite citep citet color textcolor includegraphics vspace hspace lean uses begin end")
_DECLARATIONS = commands("newtheorem spnewtheorem newmdtheoremenv declaretheorem newtcbtheorem")
_KINDS: dict[BlockKind, str] = {
    "proof": r"proof|^pf$|^solution|preuve",
    "claim": r"theorem|thm|lemma|^lem|^prop|corollary|^cor|claim|fact|observation",
    "definition": r"^def|notation",
    "assumption": r"^ass|^asm|hypothes|condition",
    "algorithm": r"^algo|protocol",
    "aside": r"remark|^rem|example|exercise|^xca|problem|conjecture|question|figure|table|abstract",
}
_END_OF_FOOTNOTE = r"\end footnote"
_PROOF_OF = re.compile(r"\bof\b.*?ref\*?\s*[{\[]([^{}\]]*)")
_RESULT = re.compile(r"theorem|thm|lemma|proposition|corollary|result")
_ABBREVIATION = re.compile(r"(\b[a-zA-Z]|\b(?:[Ee]qn?s?|cf|resp|Fig|Sec|Thm|al|vs))$")


def outline(source: Source) -> Paper:
    return _Walk(source).paper


class _Walk:
    def __init__(self, source: Source) -> None:
        self.paper = Paper(warnings=list(source.warnings))
        self._root, self._stream = shown(source.root), Stream(source.tokens)
        self._block = self.paper.top
        self._open: list[tuple[str, Block]] = []  # each environment that is a block, and the block around it
        self._kinds: dict[str, BlockKind] = {}
        self._sentence = Sentence(self._block)
        self._last_claim: Block | None = None
        self._claims: list[Block] = []
        self._restated: dict[str, Block] = {}  # by the command that states it again
        self._proofs: list[tuple[Block, str]] = []  # each with its heading
        self._interrupted: list[Sentence] = []  # by a footnote
        self._waiting: list[list[Token]] = []  # comments for whatever comes next
        self._in_preamble = any(text == r"\begin{document}" for text, _ in source.tokens)
        while self._stream.stack:
            self._read(*self._stream.stack.pop())
        self._place_notes(None)
        self._end_sentence()
        while self._interrupted:
            self._end_footnote()
        for proof, heading in self._proofs:
            proof.proves = self._proved_by(proof, heading)

    def _proved_by(self, proof: Block, heading: str) -> Block | None:
        """What its heading names. Without a name it is the last claim, or that of the proof around it."""
        if cited := _PROOF_OF.search(heading):
            claim = self.paper.labels.get(cited[1])
            return claim if isinstance(claim, Block) and claim.kind == "claim" else None
        said = re.search(r"(?:^|proof\W+)of (?:the )?(.*\w)", heading.lower())
        if named := [claim for claim in self._claims if said and claim.heading == said[1]]:
            return named[0] if len(named) == 1 else None
        if said and (kind := _RESULT.search(said[1])):
            is_last = proof.proves and kind[0] == said[1] and kind[0][0] == proof.proves.title[0].lower()
            return proof.proves if is_last else None
        return next((block.proves for block in proof.lineage() if block.proves), None)

    def _read(self, text: str, place: Place) -> None:
        stream = self._stream
        if text in _DECLARATIONS:
            self._declare(text)
        elif text == NOTE:
            self._note([(text, place), *self._through(END_OF_NOTE)])
        elif self._in_preamble or place.file.endswith((".sty", ".cls")):
            self._in_preamble &= text != r"\begin{document}"
        elif text in _CLOSINGS or (text[0] == "\\" and _DISPLAY.fullmatch(text)):
            self._formula(text, place)
        elif text[0] != "\\":
            self._words(text)
        elif text.startswith(r"\begin{"):
            self._begin(text[7:-1])
        elif text.startswith(r"\end{"):
            self._end(text[5:-1], place)
        elif text in _SECTIONS:
            self._section(_SECTIONS[text])
        elif text == r"\label":
            self.paper.labels[stream.name()] = self._block
        elif text in _REFERENCES:
            self._sentence.references += stream.name().replace(" ", "").split(",")
            self._words("#")
        elif text in _SILENT:
            stream.optional()
            stream.argument()
        elif text in self._restated:
            stream.take("*")
            self._last_claim = self._restated[text]
        elif text == r"\footnote":
            self._footnote(place)
        elif text == _END_OF_FOOTNOTE:
            self._end_footnote()
        elif text == PARAGRAPH and self._goes_on():
            self._words(" ")
        elif text in (PARAGRAPH, r"\item", r"\paragraph"):
            self._end_sentence()
            self._sentence.text = ITEM * (text == r"\item")
        elif not text[1:].isalpha():
            self._words(" ")

    def _goes_on(self) -> bool:
        """Whether a blank line only sets a display apart from the rest of its sentence."""
        following, sentence = self._stream.peek(), self._sentence
        if sentence.clauses and sentence.clauses[-1].formula.display and re.search(r"\$\W*$", sentence.text):
            return following.isalpha() and following.islower()
        is_doubled = [text for text, _ in self._stream.stack[-2:]] == ["$", "$"]
        return is_doubled or following in (r"\[", PARAGRAPH) or bool(_DISPLAY.fullmatch(following))

    def _footnote(self, place: Place) -> None:
        """It is an aside, after which the sentence goes on."""
        self._stream.optional()
        if len(self._interrupted) < DEEPEST_BLOCK:
            self._stream.push([*self._stream.argument(), (_END_OF_FOOTNOTE, place)])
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

    def _through(self, closing: str) -> list[Token]:
        stack, taken = self._stream.stack, []
        while stack and (token := stack.pop())[0] != closing:
            taken.append(token)
        return taken

    def _declare(self, command: str) -> None:
        stream = self._stream
        stream.take("*")
        options, name = written(stream.optional() or []), stream.name()
        options += written(stream.optional() or [])
        title = options if command == r"\declaretheorem" else stream.name()
        named = re.search(r"(?:name|title)\s*=\W*(\w+)", title)
        words = re.sub(r"\\protect|\\|name\b", "", named[1] if named else title)
        self._kinds[name] = _kind(words) or _kind(name) or "aside"

    def _begin(self, name: str) -> None:
        stream = self._stream
        if name in _PICTURES:
            self._through(rf"\end{{{name}}}")
            return
        known_as, command, heading = name, "", None
        if name.startswith("restatable"):
            heading, known_as, command = stream.optional(), stream.name(), stream.name()
        kind = self._kinds.get(known_as) or _kind(known_as)
        if kind is None or len(self._open) >= DEEPEST_BLOCK:
            return
        words = written(heading or stream.optional() or []).replace("~", " ")
        block = Block(kind, self._block, known_as.rstrip("*"), words.lower().strip())
        if kind == "proof":
            is_inner = self._block.kind == "proof" and not self._follows_claim()
            block.proves = None if is_inner else self._last_claim
            self._proofs.append((block, words))
        elif kind == "claim":
            self._claims.append(block)
            self._restated |= {f"\\{command}": block} if command else {}
        self._place_notes(block.notes)
        self._open.append((name, self._block))
        self._enter(block)

    def _follows_claim(self) -> bool:
        return self._last_claim is not None and self._last_claim.parent is self._block

    def _end(self, name: str, place: Place) -> None:
        if name == "document" and place.file == self._root:
            self._stream.stack.clear()
        elif any(name == opened for opened, _ in self._open):
            self._place_notes(None)
            while True:
                if self._block.kind == "claim":
                    self._last_claim = self._block
                opened, outer = self._open.pop()
                self._enter(outer)
                if opened == name:
                    break

    def _section(self, level: int) -> None:
        self._stream.take("*")
        self._stream.optional()
        heading = self._stream.argument()
        if self._open:
            return self._end_sentence()
        self._place_notes(None)
        parent = next(b for b in self._block.lineage() if b.kind == "paper" or b.level < level)
        block = Block("section", parent, level=level)
        if re.search(r"[Pp]roof of\b", words := written(heading)):
            self._proofs.append((block, words))
        self._last_claim = None
        return self._enter(block)

    def _enter(self, block: Block) -> None:
        self._block = block
        self._end_sentence()

    def _formula(self, opening: str, first: Place) -> None:
        stack = self._stream.stack
        doubled = opening == "$" and bool(stack) and stack[-1][0] == "$"
        if doubled:
            stack.pop()
        if re.search("alignat|IEEEeqnarray|empheq", opening):
            self._stream.optional()
            self._stream.argument()
        closing = _CLOSINGS.get(opening) or opening.replace("begin", "end", 1)
        tokens, depth, last, notes = list[Token](), 0, first, []
        while stack:
            text, last = token = stack.pop()
            if text == closing and (depth <= 0 or closing != "$"):
                break
            if (text == PARAGRAPH and opening == "$") or text in _SECTIONS or _starts_anew(text):
                stack.append(token)  # the formula was never closed
                break
            if text == NOTE:
                notes.append([token, *self._through(END_OF_NOTE)])
            else:
                depth += (text == "{") - (text == "}")
                tokens.append(token)
        if doubled and stack and stack[-1][0] == "$":
            stack.pop()
        display = doubled or opening not in ("$", r"\(", r"\begin{math}")
        last = last if last.file == first.file else first
        formula = Formula(Excerpt(tidied(tokens)), display, first, last, self._block)
        formula.references = _references(tokens)
        self._place_notes(formula.notes if display else None)
        for note in notes:
            self._apply(note, formula.notes)
        self._add(formula)

    def _add(self, formula: Formula) -> None:
        formula.parts = split(formula.whole.tokens, formula)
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
            self._apply(note, self.paper.top.notes)
        elif formulas and formulas[-1].last == note[0][1]:
            self._apply(note, formulas[-1].notes)
        elif self._open and not block.sentences and not self._sentence.text.strip():
            self._apply(note, block.notes)
        else:
            self._waiting.append(note)

    def _place_notes(self, notes: Notes | None) -> None:
        for note in self._waiting:
            in_file = self.paper.file_notes.setdefault(note[0][1].file, Notes())
            self._apply(note, notes or (self._block.notes if self._open else in_file))
        self._waiting.clear()

    def _apply(self, note: list[Token], notes: Notes) -> None:
        place, stream = note[0][1], Stream(note[1:])
        word = stream.stack.pop()[0] if stream.peek() else ""
        stream.take(":")
        condition = (
            tidied([token for token in stream.stack[::-1] if token[0] != "$"]) if stream.peek() else []
        )
        if word == "assume" and condition:
            notes.assumptions.append(Excerpt(condition))
            self.paper.assumptions.append(notes.assumptions[-1])
        elif word in ("complete", "skip"):
            setattr(notes, word, True)
        else:
            self.paper.warnings.append(
                f"{place}: this comment was passed over. After `% verify:` write `assume` and a condition, "
                "`complete` or `skip`"
            )


def _references(tokens: list[Token]) -> list[tuple[str, Place]]:
    return [
        (label, place)
        for at, (text, place) in enumerate(tokens)
        if text in _REFERENCES
        for label in Stream(tokens[at + 1 : at + 200]).name().replace(" ", "").split(",")
    ]


def _starts_anew(text: str) -> bool:
    return text in (r"\[", r"\end{document}", r"\end{proof}", _END_OF_FOOTNOTE) or bool(
        text[0] == "\\" and _DISPLAY.fullmatch(text)
    )


def _kind(name: str) -> BlockKind | None:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name.strip().lower())), None)
