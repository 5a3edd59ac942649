"""Plain text cut into tokens. A character is replaced by another only where the two mean the same."""

import re
import unicodedata
from typing import NamedTuple

_SIGNS = {
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("×·⋅∗∙", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys(("&", "&&"), "and"),
    **dict.fromkeys(("=>", "==>", "->", "⇒", "⟹", "→"), "implies"),
    "**": "^",
    "=": "==",
    "≠": "!=",
    "∈": "in",
    "∣": "|",
    "¬": "not",
}
WORDS = ("and", "or", "not", "implies", "in")
# One letter, in the form that a PDF or a keyboard happens to give.
_SAME = str.maketrans("\u2206\u00b5\u2126\u210e\u212f\u2147", "\u0394\u03bc\u03a9hee")
_VARIANTS = str.maketrans("ϵϑϰϕϱ", "εθκφρ")
# Greek and Cyrillic letters that are drawn as Latin ones are.
_TWINS = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсух", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyx")
_RAISED, _FRACTIONS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "¼½¾⅐-⅞"
_MODULES = r"(?:np|numpy|jnp|math|mp|mpmath|sp|sympy|scipy|special|stats|torch)\."
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-−+]?[0-9]+)?)
    |(?P<raised>⁻?[{_RAISED}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?P<code>(?:{_MODULES})*norm\.cdf|(?:{_MODULES})+[a-zA-Z]\w*)
    |(?P<name>[^\W\d{_RAISED}{_FRACTIONS}](?:[^\W{_RAISED}{_FRACTIONS}]|[\u0300-\u036f])*|∞)
    |(?P<sign>\*\*|//|<=>|==>|<=|>=|==|!=|=>|->|&&|[^\s\ufeff\u200b\u2061])""",
    re.VERBOSE,
)
_IN_LATEX = "text has only numbers: write {} in LaTeX, such as {}"
ADVICE = {
    "\\": r"LaTeX is not read here: write log(x) for \log x, and a/b for \frac{a}{b}",
    **dict.fromkeys("‖∥⟨⟩∇", _IN_LATEX.format("vectors", r"\|u\| or \langle u, v \rangle")),
    **dict.fromkeys("∑∏∫", _IN_LATEX.format("sums, products and integrals", r"\sum_{t=1}^T")),
    **dict.fromkeys("'′’∂", "write a derivative in LaTeX, such as f'(x), or use a name such as x_next"),
    **dict.fromkeys("∧∨", "this sign has two meanings: write and, or, min(a, b) or max(a, b)"),
    **dict.fromkeys("₊₋", "write max(x, 0) for a positive part, and a name such as a_next for a subscript"),
    **dict.fromkeys("≈≃∼~≲≳≪≫", "this is no exact comparison: use <= with a constant"),
    **dict.fromkeys("±∓", "state the claim once for each sign"),
    **dict.fromkeys(("⇔", "⟺", "<=>", "iff"), "write (A implies B) and (B implies A)"),
    **dict.fromkeys(("∀", "for", "forall", "if", "where", "when"), "give the conditions apart, with where"),
    "//": "write floor(a/b)",
    "%": "write a - b*floor(a/b) for a remainder, and a/100 for a percentage",
    "∉": "write not (x in [a, b])",
}


class Token(NamedTuple):
    kind: str  # number, raised, fraction, code (such as np.exp), name, sign or end
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(plain(text)):
        kind, word = str(match.lastgroup), _SIGNS.get(match[0], match[0])
        if kind in ("raised", "fraction"):
            word = unicodedata.normalize("NFKC", word).replace("−", "-")
        elif kind == "name":
            kind, word = "sign" if word in WORDS else kind, _name(word)
        found.append(Token(kind, word, *match.span()))
    return [*found, Token("end", "", len(text), len(text))]


def plain(text: str) -> str:
    """The text with ordinary characters for italic and wide ones, each in its place."""
    return text if text.isascii() else "".join(map(_upright, text)).translate(_SAME)


def _upright(character: str) -> str:
    if unicodedata.name(character, "").startswith(("MATHEMATICAL ITALIC", "FULLWIDTH")):
        return chr(int(unicodedata.decomposition(character).split()[-1], 16))
    return character


def _name(word: str) -> str:
    """x₁ is x1, and pᵢ is p_i and not pi. Script and bold letters stay, as they are other symbols."""
    name, lowered = "", False
    for character in unicodedata.normalize("NFC", word):
        low = unicodedata.decomposition(character).startswith("<sub>")
        name += "_" * (low and not lowered and character.isalpha())
        name, lowered = name + (unicodedata.normalize("NFKC", character) if low else character), low
    return name.translate(_VARIANTS)


def lookalikes(text: str) -> tuple[str, str] | None:
    """Two names that differ only in the style of a letter, as ℓ and l do. They may or may not be one."""
    seen: dict[str, str] = {}
    for token in tokens(text) if not text.isascii() else ():
        typed = plain(text[token.start : token.end])
        key = unicodedata.normalize("NFKC", token.text).translate(_TWINS)
        if token.kind == "name" and seen.setdefault(key, typed) != typed:
            return seen[key], typed
    return None
