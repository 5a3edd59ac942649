"""LaTeX as a list of tokens in one spelling, without what only serves the layout."""

import re
import unicodedata

from verify.formula.characters import plain
from verify.formula.functions import ALIASES, FUNCTIONS
from verify.formula.latex import spellings as sp
from verify.formula.latex.forms import Misreading, Span, Token
from verify.formula.latex.pruning import with_round_ends, without_idle_braces, without_idle_gaps
from verify.formula.tree import MAX_DEPTH, MAX_LENGTH

_MATH = re.compile(
    r"\s+|%[^\n]*|\\\\(?:\[[^\]]{1,12}(?:pt|em|ex|mm|cm)\])?|\\not\s*(?:=|\\in\b)|\\[a-zA-Z]+|\\."
    r"|(?:np|numpy|math|torch|jnp)\.(?=[a-z])|[⁰¹²³⁴-⁹⁺⁻ⁿ]+|[₀-₉₊₋ₐ-ₜᵢⱼ]+"
    r"|[0-9]{1,3}(?:(?:\{,\}|\\,)[0-9]{3})+(?![0-9])|[0-9]+(?:\.[0-9]+)?|\.[0-9]+|[a-zA-Z]+|\.\.\.|\*\*|<=|>=|==|:=|=:|(?<=\s)!=|.",
    re.DOTALL,
)
_PROSE = re.compile(
    r"\$+([^$]*)\$+|\\\((.*?)\\\)"
    r"|i\.i\.d\.?|a\.s\.|s\.t\.|\\[a-zA-Z]+|\\[, ]|(?:non-)?[a-zA-Z]+|[0-9]+|[^\s~]",
    re.DOTALL,
)
_ABBREVIATIONS = {"i.i.d.": "iid", "i.i.d": "iid", "a.s.": "surely", "s.t.": "with"}
_SMALL = {"<super>": ("^", "{"), "<sub>": ("_", "{"), "<fraction>": (r"\frac", "{")}


def tokens(source: str) -> list[Token]:
    """Mathematics, or prose with its mathematics between dollar signs."""
    if len(source) > MAX_LENGTH:
        raise Misreading(
            f"the formula has {len(source):,} characters, and the limit is {MAX_LENGTH:,}", (0, 0)
        )
    lexer = _Lexer(plain(source))
    in_prose = "$" in source and not re.search(r"\\(text[a-z]*|mbox|hbox)\b", source.partition("$")[0])
    (lexer.prose if in_prose else lexer.math)(0, len(source))
    found = with_round_ends(without_idle_gaps(without_idle_braces(lexer.found)))
    while found and (found[-1].kind == "gap" or found[-1].text in (".", ",", ";")):
        found.pop()
    return found


class _Lexer:
    def __init__(self, source: str) -> None:
        self.source, self.depth = source, 0
        self.found: list[Token] = []
        self.closing: dict[int, int] = {}
        opened = []
        for m in re.finditer(r"\\.|%[^\n]*|[{}]", source, re.DOTALL):
            if m[0] == "{":
                opened.append(m.start())
                if len(opened) > MAX_DEPTH:
                    raise Misreading(f"the formula is nested more than {MAX_DEPTH} deep", m.span())
            elif m[0] == "}":
                if not opened:
                    raise Misreading("this } closes nothing", m.span(), "bracket")
                self.closing[opened.pop()] = m.start()
        if opened:
            raise Misreading("this { is not closed", (opened[-1], opened[-1] + 1), "bracket")

    def add(self, kind: str, text: str, span: Span, side: str = "") -> None:
        self.found.append(Token(kind, text, span, side))

    def argument(self, at: int, end: int) -> tuple[int, int, int]:
        """Where the next argument starts and ends, and where what follows it starts."""
        while at < end and self.source[at] in " \t\r\n*":
            at += 1
        if at in self.closing:
            return at + 1, self.closing[at], self.closing[at] + 1
        m = re.compile(r"\\[a-zA-Z]+|\\?.", re.DOTALL).match(self.source, at, end)
        if m is None:
            raise Misreading("an argument is missing", (at, at))
        return at, m.end(), m.end()

    def math(self, at: int, end: int, font: str = "") -> None:
        side = ""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Misreading(f"the formula is nested more than {MAX_DEPTH} deep", (at, at))
        while at < end and (m := _MATH.match(self.source, at, end)):
            raw, at = m[0], m.end()
            text = sp.SYNONYMS.get(raw, raw)
            is_module = raw[-1] == "." and raw[0].isalpha()
            if raw.isspace() or raw[0] == "%" or raw in sp.INVISIBLE or raw[1:].isspace() or is_module:
                continue
            if raw in sp.SIZES:
                side = sp.SIZES[raw]
                continue
            if side and raw in ".<>":
                text = {".": "", "<": r"\langle", ">": r"\rangle"}[raw]
            if text in ("|", r"\|", r"\mid"):
                side = {r"\lv": "l", r"\rv": "r", r"\mi": "m", r"\pa": "m"}.get(raw[:3].lower(), side)
                self.add("sign", "|" if text == r"\mid" else text, m.span(), side)
            elif text:
                font = "" if text in "^_" else font
                at = self.piece(text, m.span(), end, font)
            side = ""
        self.depth -= 1

    def piece(self, text: str, span: Span, end: int, font: str) -> int:
        """Adds the tokens of one piece and of the arguments that it consumes. Returns where they end."""
        at = span[1]
        if text in sp.GAPS or text.startswith("\\\\"):
            self.add("gap", "", span)
        elif text in sp.FONTS or text in sp.TEXTS:
            switch = text in (r"\bf", r"\cal", r"\rm", r"\sf", r"\tt", r"\it")
            stop = min([close for start, close in self.closing.items() if start < at <= close] + [end])
            first, last, at = (at, stop, stop) if switch else self.argument(at, end)
            self.styled(text, first, last, (span[0], at), font)
        elif text in sp.REMARKS:
            first, last, at = self.argument(at, end)
            if text in (r"\overset", r"\stackrel"):
                at = self.annotated(self.source[first:last], span[0], at, end)
        elif text in (r"\underbrace", r"\overbrace"):
            first, last, at = self.argument(at, end)
            self.math(first, last)
            if note := re.compile(r"\s*[_^]").match(self.source, at, end):
                at = self.argument(note.end(), end)[2]
        elif text == r"\underset":
            below = self.argument(at, end)
            first, last, at = self.argument(below[2], end)
            self.math(first, last)
            if self.found and self.found[-1].text not in sp.RELATIONS:
                self.add("sign", "_", span)
                self.add("sign", "{", span)
                self.math(*below[:2])
                self.add("sign", "}", (at, at))
        elif text == r"\substack":
            first, last, at = self.argument(at, end)
            self.math(first, last)
        elif text in (r"\begin", r"\end"):
            first, last, at = self.argument(at, end)
            if (name := self.source[first:last]).rstrip("*") not in sp.ROWS:
                stop = self.source.find(rf"\end{{{name}}}", at, end)
                inside, at = (at, end if stop < 0 else stop), end if stop < 0 else stop + len(name) + 6
                self.add("unknown", f"the {name} environment", span)
                self.add("sign", "{", span)
                self.math(*inside)
                self.add("sign", "}", (at, at))
        elif text.startswith(r"\not") and text != r"\notin" and text != r"\not":
            self.add("sign", "!=" if text.endswith("=") else r"\notin", span)
        elif text in (r"\deg", r"\dim", r"\ker", r"\gcd"):
            self.word(text[1:], span)
        elif text.isascii() and text.isalpha():
            self.letters(text, span, font)
        elif text in sp.LETTERS or text.startswith(r"\mathbb{"):
            self.add("letter", f"{font}{{{text}}}" if font else text, span)
        elif not text.isascii() and (style := unicodedata.decomposition(text[0]).partition(" ")[0]) in _SMALL:
            self.small(text, style, span)
        elif text[-1] in "0123456789":
            text = re.sub(r"[^0-9.]", "", text) if text[0] != "\\" else text
            self.add(*(("letter", f"{font}{{{text}}}") if font else ("number", text)), span)
        else:
            self.add("sign", text, span)
        return at

    def annotated(self, note: str, start: int, at: int, end: int) -> int:
        """Most notes above a sign only give a reason. These change its meaning."""
        first, last, after = self.argument(at, end)
        sign, note = self.source[first:last].strip(), re.sub(r"\\(text|math)[a-z]*|[\s{}.]", "", note)
        if sign == "=" and re.search("def|triangle|Delta", note):
            self.add("sign", ":=", (start, after))
        elif sign == r"\sim" and note.lower() in ("iid", "ind", "indep"):
            self.add("sign", r"\simiid", (start, after))
        elif sign == "=" and note in ("d", "D", "L", "law", "dist"):
            self.add("sign", r"\equiv", (start, after))
        elif (re.fullmatch(r"[a-zA-Z]", sign) or sign in sp.LETTERS) and "{" in self.source[start:at]:
            self.add("sign", r"\overset", (start, at))  # an accent that is not known
            self.add("sign", "{", (start, at))
            self.math(self.source.index("{", start), after)
            self.add("sign", "}", (after, after))
        else:
            return at
        return after

    def small(self, text: str, style: str, span: Span) -> None:
        """Raised and lowered characters, and fractions such as one half, as a PDF gives them."""
        pieces = re.findall(r"[0-9]+|.", unicodedata.normalize("NFKC", text).replace("−", "-"))
        for piece in (*_SMALL[style], *" ".join(pieces).replace("⁄", "} {").split(), "}"):
            self.add("number" if piece.isdigit() else "letter" if piece.isalpha() else "sign", piece, span)

    def letters(self, run: str, span: Span, font: str) -> None:
        """A run of letters is their product, unless it is a name that lacks its backslash."""
        after_script = bool(self.found) and self.found[-1].text in ("^", "_")
        spaced = self.source[span[0] - 1 : span[0]] in (" ", "-") and not after_script
        if "\\" + run in sp.LETTERS and not (after_script and len(run) == 2):
            self.add("letter", "\\" + run, span)
        elif run == "in" and spaced and self.found and self.found[-1].text not in sp.ENGLISH:
            self.add("sign", r"\in", span)
        elif run.lower() in sp.ENGLISH and spaced and run[1:].islower():
            self.add("prose", run.lower(), span)
        elif (run in sp.WORDS or ALIASES.get(run, run) in FUNCTIONS) and (len(run) > 2 or run == "ln"):
            self.word(run, span)
        elif run == "eps" or (len(run) > 3 and run[1:].islower() and list(run) != sorted(run)):
            self.add("word", run, span)
        else:
            for at, c in enumerate(run, span[0]):
                self.add("letter", f"{font}{{{c}}}" if font else c, (at, at + 1))

    def word(self, word: str, span: Span) -> None:
        name = ALIASES.get(word, word)
        if word in sp.WORDS:
            self.add("letter" if word.startswith("Pr") else "sign", sp.WORDS[word], span)
        elif word in ("IE", "IP", "IR", "IN"):  # with the I moved close, to look like a double stroke
            self.add("letter", rf"\mathbb{{{word[1]}}}", span)
        elif name in FUNCTIONS:
            self.add("sign", r"\sqrt" if name == "sqrt" else f"\\call {name}", span)
        else:
            self.add("letter", word if word in ("d", "e") else rf"\mathrm{{{word}}}", span)

    def styled(self, command: str, first: int, last: int, span: Span, outer: str) -> None:
        content = self.source[first:last]
        word = re.sub(r"\\[,;! ]|\\(?:text|mathrm|rm)\b|[\s{}]", "", content)
        font = sp.FONTS.get(command, r"\mathrm")
        if command in (r"\mathit", r"\it") and len(word) == 1:
            self.math(first, last, outer)  # letters are italic anyway
            return
        is_word = re.fullmatch(r"[a-zA-Z][a-zA-Z0-9]*((-|\\_)[a-zA-Z0-9]+)*", word) is not None
        if command in sp.TEXTS:
            if (
                is_word
                and word == re.sub(r"\\(mathrm|rm)\b\s*|[{}]", "", content)
                and word.lower() not in sp.ENGLISH
                and "-" not in word
            ):
                self.word(word, span)
            else:
                self.prose(first, last)
        elif is_word and (
            (font == r"\mathrm" and not (outer and len(word) == 1)) or len(word) > 2 or word in sp.WORDS
        ):
            self.word(word, span)
        else:
            self.math(first, last, outer if font == r"\mathrm" else font)

    def prose(self, at: int, end: int) -> None:
        for m in _PROSE.finditer(self.source, at, end):
            word = _ABBREVIATIONS.get(m[0]) or m[0].replace("non-", "non")
            if m.lastindex:
                self.math(*m.span(m.lastindex))
            elif word.isdigit() or (len(word) == 1 and word.isalpha() and word != "a"):
                self.math(*m.span())
            elif word in ",:;.":
                self.add("sign", word, m.span())
            elif word not in sp.INVISIBLE and word not in sp.TEXTS and word not in "{}":
                self.add("prose", word.lower(), m.span())
