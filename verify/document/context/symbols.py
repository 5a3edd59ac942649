"""The symbols of a formula, by their looks alone. This only chooses premises; no verdict rests on it."""

import re
from functools import lru_cache

_GREEK = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|(?:var)?theta|iota|kappa|lambda|mu|nu|xi|pi|(?:var)?rho|"
    "sigma|tau|upsilon|(?:var)?phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega|ell"
)
_DRESS = (
    "hat|widehat|bar|overline|underline|tilde|widetilde|vec|dot|check|math(?:bf|cal|scr|frak|sf)|boldsymbol"
)
_LETTER = rf"\\(?:{_GREEK})(?![a-zA-Z])|[a-zA-Z]"
_WORD = r"\\(?:mathrm|mathit|mathtt|operatorname|text[a-z]*|mbox)\s*\{+(?:\\text[a-z]*\{)?[^{}]*\}+"
_STAR = r"'|\^\{?(?:\*|\\star|\\ast)\}?"
_NAME = rf"(?:(?:\\(?:{_DRESS})(?![a-zA-Z])[\s{{]*)*(?:{_WORD}|{_LETTER})\}}*)(?:{_STAR})?"
_SYMBOL = re.compile(
    rf"\\mathbb\s*\{{?\w|\\math(?:bf|sf|rm)\{{[EP]\}}|\\(?:begin|end)\{{\w*\}}|({_NAME})|\\[a-zA-Z]+"
)
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_MARK = r"\^\{?[-+]\}?|\^\{[tk](?: ?[-+] ?1)\}|\^\{\\(?:text|math)[a-z]*\{[^{}]*\}\}"  # which is no power
_SCRIPTS = rf"(?:\s*(?:_\s*(?:{_GROUP}|\\[a-zA-Z]+(?:{_GROUP})?|\w)|\^\{{?\([^()]*\)\}}?|{_MARK}|{_STAR}))*"
_ARGUMENTS = rf"(?:\s*(?:\\left)?\((?:{_NAME}{_SCRIPTS}|[,;\s])*(?:\\right)?\))?"
_SUBJECT = re.compile(rf"\{{*({_NAME}){_SCRIPTS}{_ARGUMENTS}")
LONGEST_SUBJECT = 80
INDICES = frozenset("ijknst")  # by custom


def _plain(name: str) -> str:
    return re.sub(r"[\s{}]|wide", "", name).replace(r"\star", "*").replace(r"\ast", "*")


@lru_cache(maxsize=100_000)
def symbols(latex: str) -> frozenset[str]:
    return frozenset(_plain(name) for name in _SYMBOL.findall(latex) if name)


@lru_cache(maxsize=100_000)
def subject(latex: str) -> str:
    """The name in what could be defined, such as `x`, `w_{t+1}` or `f(x, y)`. Otherwise nothing."""
    found = len(latex) <= LONGEST_SUBJECT and _SUBJECT.fullmatch(latex.strip())
    return _plain(found[1]) if found else ""


def subjects(latex: str) -> list[str]:
    r"""The members of a list such as `x, y` or `X_1, \dots, X_n`, if all of them are subjects."""
    items = [item.strip() for item in re.split(r",(?![^{(]*[})])", latex[: 4 * LONGEST_SUBJECT])]
    named = [item for item in items if not re.fullmatch(r"\\[lc]?dots\w?|\.+", item)]
    return named if all(map(subject, named)) else []


@lru_cache(maxsize=100_000)
def squeezed(latex: str) -> str:
    """The same for two spellings that differ only in spaces, braces and the sizes of brackets."""
    return re.sub(r"\\left|\\right|\\[bB]igg?[lr]?|[\s{}]", "", latex)


def named(latex: str) -> frozenset[str]:
    """The names in such a list."""
    return frozenset(map(subject, subjects(latex)))


def recurs(name: str, value: str) -> bool:
    """Whether a plain name is given a value in terms of itself, as in `x := x + 1`."""
    alone = re.sub(rf"(?:{_NAME})\s*(?:[_(]|\^\{{?\()", "", value)
    return squeezed(name) == subject(name) and subject(name) in symbols(alone)
