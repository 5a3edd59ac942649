"""A chain of comparisons, as pasted from an align, cut into its links."""

import re
from itertools import pairwise

from verify.errors import VerifyError
from verify.formula.latex.forms import Form
from verify.formula.latex.sentences import parse
from verify.formula.latex.spellings import ROWS
from verify.formula.latex.tokens import tokens

_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ROWS = rf"\\(?:begin|end)\{{(?:{'|'.join(ROWS)})\*?\}}(?:\[[tcb]\]|\{{\d+\}})?"
_MARKS = re.compile(
    rf"(?<!\\)%.*|\\(?:label|tag\*?|(?:short)?intertext){_BRACED}|\\no(?:number|tag)\b|{_ROWS}"
)
_REMARK = re.compile(rf"(?:&\s*&|\\qq?uad)[\s&]*\\text({_BRACED})(?=\s*(?:\\\\|$))")
_PROVISO = re.compile(
    r"\W*(?:if|for|when|whenever|where|provided|assuming|unless|as long as)\b", re.IGNORECASE
)
_ANNOTATED = re.compile(rf"\\(?:overset|stackrel){_BRACED}\s*\{{([^{{}}]*)\}}")
_LAYOUT = re.compile(rf"(\\substack{_BRACED})|\\\\(?:\[[^\]]*(?:pt|em|ex|mm)\])?|&|\\qq?uad\b")


def _without_remark(remark: re.Match[str]) -> str:
    if _PROVISO.match(remark[1]):
        raise VerifyError(f"a row of the proof has the condition \\text{remark[1]}: give it in assuming=")
    return " "


def _without_note(annotated: re.Match[str]) -> str:
    """A note above a sign stays if it changes what the sign means."""
    noted, plain = ([token.text for token in tokens(text)] for text in annotated.group(0, 1))
    return f" {annotated[1]} " if noted == plain else annotated[0]


def chain_links(chain: str) -> list[str]:
    """The LaTeX of each link, in the author's own spelling."""
    source = _REMARK.sub(_without_remark, _MARKS.sub(" ", chain))
    source = _ANNOTATED.sub(_without_note, source).strip().strip("$")
    form, found = parse(source).form, tokens(source)
    if any(token.text == ":=" for token in found):
        raise VerifyError("a definition is no link of a proof: give it in assuming=, or to define()")

    def between(start: int, end: int) -> str:
        return " ".join(_LAYOUT.sub(lambda m: m[1] or " ", source[start:end]).split()).rstrip(".,")

    def widened(side: Form) -> tuple[int, int]:
        """With the \\left and the braces that belong to it."""
        start = max((token.span[1] for token in found if token.span[1] <= side.span[0]), default=0)
        return start, min(
            (token.span[0] for token in found if token.span[0] >= side.span[1]), default=len(source)
        )

    links = []
    for part in form.args if form.kind == "all" else (form,):
        if part.kind != "relation":
            raise VerifyError(r"a proof is a chain of comparisons, such as a = b \le c")
        spans = [widened(side) for side in part.args]
        links += [between(left[0], right[1]) for left, right in pairwise(spans)]
    return links
