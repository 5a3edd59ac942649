"""Walk through a paper's tokens, and build its blocks and formulas."""

import re

from verify.document.source.clauses import split
from verify.document.source.comments import apply_comment
from verify.document.source.displays import END_OF_FOOTNOTE, OPENINGS, take_formula
from verify.document.source.files import Source, shown
from verify.document.source.headings import (
    DECLARATIONS,
    ENDS_OF_PROOFS,
    declared,
    kind_of,
    proof_heading,
    proved_by,
)
from verify.document.source.paper import (
    ITEM,
    TITLED,
    Block,
    BlockKind,
    Excerpt,
    Formula,
    Paper,
)
from verify.document.source.prose import DEEPEST_BLOCK, Prose
from verify.document.source.tidying import commands, tidied
from verify.formula.tex.tokens import END_OF_NOTE, NOTE, PARAGRAPH, Place, Stream, Token, written

_PICTURES = (
    "tikzpicture",
    "tikzcd",
    "pgfpicture",
    "circuitikz",
    "forest",
    "picture",
    "pspicture",
    "thebibliography",
)
_SECTIONS = {r"\part": 0, r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_REFERENCES = commands("ref eqref cref Cref autoref vref labelcref")
_SILENT = commands("cite citep citet color textcolor includegraphics vspace hspace lean uses begin end")
_RUNNING_TEXT = ("paper", "section")
_TYPED_PROOF = "typed proof"  # in the place of an environment's name


def outline(source: Source) -> Paper:
    return _Walk(source).paper


class _Walk(Prose):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._root = shown(source.root)
        self._kinds: dict[str, BlockKind] = {}
        self._last_claim: Block | None = None
        self._claims: list[Block] = []
        self._restated: dict[str, Block] = {}  # by the command that states it again
        self._proofs: list[tuple[Block, str]] = []  # each with its heading
        while self._stream.stack:
            self._read(*self._stream.stack.pop())
        self._place_notes(None)
        self._end_sentence()
        while self._interrupted:
            self._end_footnote()
        for proof, heading in self._proofs:
            proof.proves = proved_by(proof, heading, self._claims, self.paper)

    def _read(self, text: str, place: Place) -> None:
        stream = self._stream
        if text in DECLARATIONS:
            self._kinds.update([declared(text, stream)])
        elif text == NOTE:
            self._note([(text, place), *stream.through(END_OF_NOTE)])
        elif self._in_preamble or place.file.endswith((".sty", ".cls")):
            self._in_preamble &= text != r"\begin{document}"
        elif text in OPENINGS:
            self._formula(text, place)
        elif (
            text == "Proof"
            and not self._sentence.text.strip(f" {TITLED}")
            and self._block.kind in _RUNNING_TEXT
        ):
            self._typed_proof()
        elif text[0] != "\\":
            self._words(text)
        elif text.startswith(r"\begin{"):
            self._begin(text[7:-1])
        elif text == r"\end{document}" and place.file == self._root:
            stream.stack.clear()
        elif text.startswith(r"\end{"):
            self._end(text[5:-1])
        elif text in ENDS_OF_PROOFS:
            self._end(_TYPED_PROOF)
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
        elif text == END_OF_FOOTNOTE:
            self._end_footnote()
        elif text == PARAGRAPH and self._goes_on():
            self._words(" ")
        elif text in (PARAGRAPH, r"\item", r"\paragraph"):
            self._end_sentence()
            self._sentence.text = {r"\item": ITEM, r"\paragraph": TITLED}.get(text, "")
        elif not text[1:].isalpha():
            self._words(" ")

    def _begin(self, name: str) -> None:
        stream = self._stream
        if name.startswith("tabular") or name == "longtable":  # its columns may hold a dollar sign
            stream.optional()
            for _ in range(1 + (name[7:] in ("x", "y", "*"))):
                stream.argument()
        if name in _PICTURES:
            stream.through(rf"\end{{{name}}}")
            return
        known_as, command, heading = name, "", None
        if name.startswith("restatable"):
            heading, known_as, command = stream.optional(), stream.name(), stream.name()
        kind = self._kinds.get(known_as) or kind_of(known_as)
        if kind is None or len(self._open) >= DEEPEST_BLOCK:
            return
        if kind not in ("aside", "algorithm"):
            self._end(_TYPED_PROOF)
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

    def _typed_proof(self) -> None:
        """A proof without an environment ends at its box, or with the next result or section."""
        if (heading := proof_heading(self._stream)) is None:
            return self._words("Proof")
        self._open.append((_TYPED_PROOF, self._block))
        self._enter(Block("proof", self._block, "proof", proves=self._last_claim))
        self._proofs.append((self._block, heading.strip()))
        return None

    def _follows_claim(self) -> bool:
        return self._last_claim is not None and self._last_claim.parent is self._block

    def _end(self, name: str) -> None:
        if any(name == opened for opened, _ in self._open):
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
        self._end(_TYPED_PROOF)
        if self._open:
            return self._end_sentence()
        self._place_notes(None)
        parent = next(b for b in self._block.lineage() if b.kind == "paper" or b.level < level)
        block = Block("section", parent, heading=written(heading).lower(), level=level)
        if re.search(r"[Pp]roof of\b", words := written(heading)):
            self._proofs.append((block, words))
        self._last_claim = None
        return self._enter(block)

    def _enter(self, block: Block) -> None:
        self._block = block
        self._end_sentence()

    def _formula(self, opening: str, first: Place) -> None:
        tokens, display, last, notes = take_formula(self._stream, opening, first)
        formula = Formula(Excerpt([]), display, first, last, self._block, references=_references(tokens))
        try:
            formula.whole = Excerpt(tidied(tokens))
            formula.parts = split(formula.whole.tokens, formula)
        except Exception as error:  # whatever goes wrong costs this formula only
            self.paper.warnings.append(f"{first}: this formula could not be read ({type(error).__name__})")
        self._place_notes(formula.notes if display else None)
        for note in notes:
            apply_comment(note, formula.notes, self.paper)
        self._add(formula)
        if not ENDS_OF_PROOFS.isdisjoint(text for text, _ in tokens[-3:]):
            self._end(_TYPED_PROOF)


def _references(tokens: list[Token]) -> list[tuple[str, Place]]:
    return [
        (label, place)
        for at, (text, place) in enumerate(tokens)
        if text in _REFERENCES
        for label in Stream(tokens[at + 1 : at + 200]).name().replace(" ", "").split(",")
    ]
