"""Several formulas, read together until their types agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.formula.latex.demands import described
from verify.formula.latex.forms import Form, Misreading
from verify.formula.latex.names import FUNCTION_MARK, INDEX_MARK
from verify.formula.latex.sentences import parse
from verify.formula.latex.spellings import GREEK, TWINS
from verify.formula.latex.survey import Survey
from verify.formula.latex.symbols import UNNAMED, Learned, Symbols, letter_of
from verify.formula.latex.truths import Truths
from verify.formula.linear import in_scope
from verify.formula.tree import INTEGER, TRUE, Assertion, Node, fresh, variable

MAX_NAMES = 150
_PASSES = 12
_LESSONS = 2_000
_SIZE_LETTERS = frozenset("dnmNTK")
# What a paper is taken to use for numbers, where a bracket after it may be a factor or an argument.
_COEFFICIENTS = frozenset([*"cdkmnCT", r"\varepsilon", *(GREEK[c] for c in "αβγδεηκλμρτ")])


@dataclass(eq=False)
class Piece:
    """One formula. It has a `node` or an `error`."""

    source: str
    form: Form = Form("all")  # noqa: RUF009
    node: Node = TRUE
    error: Misreading | None = None
    lost: Misreading | None = None  # why its node is only a part of it
    parser_doubts: tuple[Misreading, ...] = ()
    doubts: tuple[Misreading, ...] = ()
    opaque: frozenset[str] = frozenset()
    lessons: int = -1  # how much had been learned when its last reading began

    def parse(self, factors: frozenset[str]) -> None:
        try:
            parsed = parse(self.source, factors)
            if len({part for part in parsed.form.walk() if part.kind == "name"}) > MAX_NAMES:
                raise Misreading(f"the formula has more names than the limit of {MAX_NAMES}", (0, 0))
            self.form, self.parser_doubts = parsed.form, parsed.doubts
        except Misreading as error:
            self.form, self.error = Form("all"), error


class Inference:
    """The claim is `pieces[0]`, and the others are its conditions, and then any claim `beside` it."""

    def __init__(self, sources: Sequence[str], lenient: bool, beside: str = "") -> None:
        self.pieces = [Piece(source) for source in (*sources, *[beside] * bool(beside))]
        self.beside = self.pieces[-1] if beside else None
        for piece in self.pieces:
            piece.parse(frozenset())
        first = self.surveyed()
        factors = first.factors | (
            (first.unsure.keys() & _COEFFICIENTS) - first.functions - first.recurrences if lenient else set()
        )
        for piece in self.pieces:
            if own := factors & {part.text for part in piece.form.walk()}:
                piece.parse(frozenset(own))
        self.survey, self.symbols = self.surveyed(), Symbols()
        self.typist = Truths(self.survey, self.symbols, lenient)
        # Declarations come first, and then the claim of a paper, whose own use of a symbol counts most.
        claim, *conditions = self.pieces
        declarations = [piece for piece in conditions if _declares(piece.form)]
        others = [piece for piece in conditions if not _declares(piece.form)]
        self.order = [*declarations, *([claim, *others] if lenient else [*others, claim])]
        self.settle()
        self.unnamed = self.name_sizes()
        if self.unnamed:
            self.symbols.again()
            self.settle()
        self.unmark()

    def surveyed(self) -> Survey:
        claims = [piece for piece in self.pieces if piece is self.pieces[0] or piece is self.beside]
        return Survey([p.form for p in claims], [p.form for p in self.pieces if p not in claims])

    def settle(self) -> None:
        live = [piece for piece in self.order if piece.form.args or piece.form.kind != "all"]
        for _ in range(_PASSES):
            before = self.symbols.lessons
            for piece in live:
                if piece.lessons != self.symbols.lessons:
                    self.read(piece)
            if self.symbols.lessons == before:
                return
        for piece in live:
            piece.error = Misreading(
                "the types of these symbols could not be settled", (0, 0), "other", piece.source
            )

    def read(self, piece: Piece) -> None:
        while self.symbols.lessons < _LESSONS:
            self.typist.begin(piece.source, piece.form)
            piece.lessons = self.symbols.lessons
            try:
                node = (
                    self.typist.truth(piece.form)
                    if piece is self.pieces[0] or piece is self.beside
                    else self.typist.condition(piece.form)
                )
            except Learned:
                continue
            except Misreading as error:
                piece.node, piece.error = TRUE, error
            else:
                piece.node, piece.error, piece.opaque = node, None, frozenset(self.typist.opaque)
                piece.lost = self.typist.lost
                piece.doubts = (*piece.parser_doubts, *self.typist.doubts)
            return
        piece.node, piece.error = (
            TRUE,
            Misreading("there are too many symbols", (0, 0), "other", piece.source),
        )

    def name_sizes(self) -> list[str]:
        """Gives a name to each dimension or length that has none."""
        whole = Assertion(TRUE, tuple(piece.node for piece in self.pieces))
        unnamed = sorted({name for name in whole.symbols if name.startswith(UNNAMED)})
        taken = {form.text for form in self.survey.names}
        lengths = {
            self.symbols.size(size).text
            for key, size in self.symbols.ranges.items()
            if isinstance(key, tuple)
        }
        for name in unnamed:
            taken.add(letter := fresh("n" if name in lengths else "d", taken))
            self.symbols.sizes[name] = variable(letter, INTEGER)
        return [self.symbols.sizes[name].text for name in unnamed]

    def unmark(self) -> None:
        """A name keeps its marks only where two different symbols share it."""
        marked = {
            part.text
            for piece in self.pieces
            for part in piece.node.walk()
            if part.kind in ("variable", "indexed")
        }
        stems = [name.rstrip(FUNCTION_MARK + INDEX_MARK) for name in marked]
        self.names = {
            name: stem
            for name, stem in zip(marked, stems, strict=True)
            if stems.count(stem) == 1 and stem != name
        }
        for piece in self.pieces:
            piece.node = self.renamed(piece.node)

    def renamed(self, node: Node) -> Node:
        if node.free.isdisjoint(self.names):
            return node
        text = self.names.get(node.text, node.text) if node.kind in ("variable", "indexed") else node.text
        return replace(node, text=text, args=tuple(map(self.renamed, node.args)))

    def refuse_double_roles(self) -> None:
        """One name that is a set here and an event or a number there."""
        kinds: dict[str, str] = {}
        for piece in self.pieces:
            for node, scope in in_scope(piece.node, {}):
                free = node.kind in ("variable", "indexed") and node.text in piece.node.free - scope.keys()
                name, kind = node.text.rstrip(FUNCTION_MARK), node.declared.kind
                if free and kind != "function" and kinds.setdefault(name, kind) != kind:
                    problem = f"{name} is used in two senses: as {described(node.declared)}, and otherwise"
                    raise Misreading(problem, node.span or (0, 0), "type", piece.source)

    def refuse_doubts(self) -> None:
        """Raises the first fault of any formula."""
        for piece in (*self.pieces[1:], self.pieces[0]):  # the claim may fail for want of a condition
            if piece.error:
                raise next((doubt for doubt in piece.parser_doubts if doubt.kind == "other"), piece.error)
        for piece in self.pieces:
            for doubt in piece.doubts:
                raise doubt
        self.refuse_double_roles()
        letters = {letter_of(form.text) for form in self.survey.names}
        for piece in self.pieces:
            for form in (part for part in piece.form.walk() if part.kind == "name"):
                if (twin := TWINS.get(form.text)) in letters:
                    raise Misreading(
                        f"both {form.text} and {twin} occur: use one spelling",
                        form.span,
                        "ambiguity",
                        piece.source,
                    )
                loose = (
                    form.is_letter
                    and form.text in piece.node.free
                    and form.text not in self.survey.dimensions | self.survey.sets | self.survey.functions
                )
                sized = any(
                    size.text == form.text
                    for type_ in self.symbols.types.values()
                    for size in map(self.symbols.size, type_.shape)
                )
                counts = form.text in self.survey.counters | self.survey.ends | {"T"}
                counts |= form.text in ("m", "K") and form.text in self.survey.stated  # a constant
                counted = counts and not any(name[0] == "n" for name in self.unnamed)
                if self.unnamed and loose and form.text in _SIZE_LETTERS and not sized and not counted:
                    advice = r"as in x \in \mathbb{R}^d or \sum_{i=1}^n"
                    raise Misreading(
                        f"{form.text} may be a size that is left out: give every size, {advice}",
                        form.span,
                        "ambiguity",
                        piece.source,
                    )


def _declares(form: Form) -> bool:
    if form.kind == "all":
        return any(map(_declares, form.args))
    return form.kind in ("property", "signature") or (form.kind == "relation" and form.signs[0][0] == "\\")
