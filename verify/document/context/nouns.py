"""What a noun says of a symbol, whatever adjectives precede it: that it is a matrix, or may be random."""

import re
from collections.abc import Iterator

from verify.document.context.adjectives import SUBJECTS, is_number, names_in
from verify.document.context.symbols import subjects
from verify.document.source.paper import Clause, Sentence

_COUNTED = (  # what is usually fixed beforehand
    "(?:(?:round|iteration|step|sample|arm|expert|action|state|node|edge|point|example|parameter|coordinate|"
    "row|column|trial|player|element|feature|observation|variable|dimension)s|vertices|classes)"
)
_RANDOM_TIME = r"(?:hitting|exit|return|passage|waiting|arrival|random|stopping) times?"
_AFTER_IS = {
    "may be negative": r"(?:mean|average|drift|difference|slope|sign|logarithm|log-\w+|natural parameter)s?|"
    r"(?:smallest|least|minimum|minimal|an) eigenvalue|derivative|inner product|perturbation|correlation|"
    r"[\w$-]*(?:Gaussian|normal)|\(?possibly negative",
    "is no real number": r"maps?|mappings?|operators?|projections?(?! of)|sets(?! of)|transition kernels?",
    "may be nonlinear": r"Bellman|resolvent|prox\w*|non-?linear|"
    r"projection (?:operator )?on(?:to)?(?!.*(?:space|span|kernel|range|image|complement))",
    "is a matrix": r"matri(?:x|ces)|Hessians?|Jacobians?|preconditioners?",
    "is a random variable": r"random(?! (?:vec|matri))|drawn|sampled|number of (?:pulls|times|visits)|"
    r"noise(?! (?:level|var|scale|rate|param))|stopping times?",
    "may be random": rf"{_RANDOM_TIME}|(?:first|last) (?:time|round|step|iteration|index)|"
    r"(?:found|chosen|selected|returned|learned|estimated) (?:by|from)|data-dependent|adaptive(?:ly)?|"
    r"set of \w+ (?:that|which|where|[aio][nt] which)|(?:mini-?)?batch(?:es)?(?! size)|"
    rf"number of (?!(?:\w+ )?{_COUNTED}\b(?!,? (?:until|before|that|which|in which|where|need)))\w+",
    "may be an event": "events?",
}
_IN_FRONT = {"may be random": _RANDOM_TIME, "may be an event": "events?"}
_ADJECTIVES = r"(?:(?!(?:of|in|on|for|with|by|to|from|at|and|not|no|non|that|than|as)\b)[\w$-]+ ){0,4}?"
_IS = rf"({SUBJECTS}) (?:is|are|be|denotes?) {_ADJECTIVES}(?:%s)(?![\w-])(?! (?:norm|size|dim))"
_WORDINGS = [
    *[(re.compile(_IS % noun), said) for said, noun in _AFTER_IS.items()],
    *[(re.compile(rf"\b(?:{noun}) ({SUBJECTS})"), said) for said, noun in _IN_FRONT.items()],
    (
        re.compile(rf"({SUBJECTS}) (?:may )?depends? on the (?:\w+ )?(?:sample|data|history|past)"),
        "may be random",
    ),
]


def classified(sentence: Sentence) -> Iterator[tuple[Clause, str]]:
    """Each subject of such a noun, with what the noun says of it."""
    for wording, said in _WORDINGS:
        for match in wording.finditer(sentence.text):
            for clause in (sentence.clauses[int(number)] for number in re.findall(r"\d+", match[1])):
                if not is_number(clause):
                    names = names_in(clause) or subjects(clause.whole.latex.partition("^")[0])  # as in T^\pi
                    yield from ((clause, rf"{name} \text{{ {said}}}") for name in names)
