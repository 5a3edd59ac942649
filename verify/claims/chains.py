"""A chain of comparisons, as pasted from an align, cut into its links."""

import re
from itertools import pairwise

from verify.errors import VerifyError
from verify.formula.latex.forms import Form
from verify.formula.latex.sentences import parse
from verify.formula.latex.tokens import tokens

_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_REMARKS = re.compile(
    rf"(?<!\\)%.*|\\(?:label|tag\*?|begin|end){_BRACED}|\\no(?:number|tag)\b|(?:&\s*&|\\qq?uad)[\s&]*\\text{_BRACED}(?=\s*(?:\\\\|\\end|$))"
)
_ANNOTATED = re.compile(rf"\\(?:overset|stackrel){_BRACED}\s*\{{([^{{}}]*)\}}")
_LAYOUT = re.compile(r"\\\\(?:\[[^\]]*(?:pt|em|ex|mm)\])?|&|\\qq?uad\b")


def chain_links(chain: str) -> list[str]:
    """The LaTeX of each link, in the author's own spelling."""
    source = _ANNOTATED.sub(r" \1 ", _REMARKS.sub(" ", chain)).strip().strip("$")
    form, found = parse(source).form, tokens(source)

    def between(start: int, end: int) -> str:
        return " ".join(_LAYOUT.sub(" ", source[start:end]).split()).rstrip(".,")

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
