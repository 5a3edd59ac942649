"""Capitals that a paper treats as matrices without saying so. Their products may not commute."""

import re
from collections import defaultdict

from verify.document.context.records import Fact, Link, enclosing
from verify.document.context.symbols import squeezed, symbols
from verify.document.source.paper import Block, Paper

MAY_BE_MATRIX = r" \text{ may be a matrix}"
CUSTOMARY = frozenset([*"ABCHMPQSUVWX", r"\Sigma", r"\Lambda", r"\Phi", r"\Pi"])
_CAPITAL = r"(?<![\\^_])([A-Z]|\\(?:Sigma|Lambda|Phi|Psi|Pi|Gamma|Theta|Omega|Delta))(?:_\w)?"
_TRANSPOSED = r"\^(?:\\top|\\intercal|\\dagger|\\mathsfT)"
_USES = re.compile(
    rf"{_CAPITAL}(?:{_TRANSPOSED}|\\succ|\\prec|\\\|_(?:F|\W*[a-z]*op)|\\in[^=]{{1,20}}\^\w\\times|=\\nabla\^2|"
    rf"=[^=]*(?:\\lambdaI|{_TRANSPOSED}$))|(?<![\\^_])([ABMW])(?:_\w)?[xuvw](?![a-z(])|"
    rf"(?:{_TRANSPOSED}|(?:[Tt]r|det|rank|\\(?:lambda|sigma)_\\m(?:ax|in))\(){_CAPITAL}"
)
_SPEAKS_OF_MATRICES = re.compile(r"\b(matri(x|ces)|covariance|projection|operators?|Hessians?|commut\w+)\b")
_SCRIPT = r"(_\{[^{}]*\}|_\w|\^\{?\\[a-z]+'?|)"


class Matrices:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._used: dict[Block, set[str]] = defaultdict(set)  # by section
        for formula in paper.formulas:
            uses = _USES.findall(squeezed(formula.whole.latex))
            self._used[enclosing(formula.block, 1)].update(name for use in uses for name in use if name)

    def doubts(self, link: Link) -> list[Fact]:
        """One for each such capital of the link, if it has two, or one with two subscripts."""
        sentence, names = link.sentence, symbols(link.latex)
        found = names & self._used[enclosing(sentence.block, 1)]
        around = self._paper.sentences[max(sentence.number - 1, 0) : sentence.number + 2]
        if any(_SPEAKS_OF_MATRICES.search(other.text) for other in around):
            found |= {name for name in names if re.sub(r"^\\(hat|bar|tilde)", "", name) in CUSTOMARY}
        members = {
            (name, script) for name in found for script in re.findall(re.escape(name) + _SCRIPT, link.latex)
        }
        if len(found) < 2 and len(members) < 2:
            return []
        return [Fact(name + MAY_BE_MATRIX, link.place, sentence) for name in sorted(found)]
