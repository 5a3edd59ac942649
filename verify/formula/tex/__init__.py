"""An author's macros: read their definitions, and expand them in a formula. No TeX installation is needed."""

from verify.formula.tex.expansion import Expander
from verify.formula.tex.tokens import tokenize, written


class Macros:
    r"""The definitions in a piece of LaTeX, such as the text of a `macros.tex`. No other file is read.

    >>> Macros(r"\newcommand{\norm}[1]{\|#1\|}").expand(r"\norm x \ge 0")
    '\\|x\\| \\ge 0'
    """

    def __init__(self, definitions: str = "", file: str = "") -> None:
        self._expander = Expander()
        self._expander.run(tokenize(definitions, file))

    def expand(self, formula: str) -> str:
        """The formula without the author's macros. Raises VerifyError if one of them never ends."""
        return written(self._expander.run(tokenize(formula)))
