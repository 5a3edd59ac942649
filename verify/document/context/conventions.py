"""Where a paper departs from the usual reading of a norm, a logarithm, a constant or a minimiser."""

import re

from verify.document.context.records import Account, Fact, Link, enclosing
from verify.document.context.symbols import squeezed
from verify.document.source.paper import Block, Paper, Sentence

ANY_NORM = r"\|\cdot\| \text{ is any norm}"
OTHER_BASE = r"\log \text{ has another base}"
IS_A_NAME = r" \text{ is a name}"

_ANY_NORM = re.compile(r"\b(any|arbitrary|general|some|be a) norm\b|Banach|normed (\w+ )?space")
_NAMED_NORM = re.compile(r"\$(\d+)\$ (?:to )?(?:denotes?|is|be|for) the (?!Euclid)(\$\d+\$|\w+)[- ]?norm")
_OTHER_BASE = re.compile(r"(\$|[Ll]ogarithms?|logs)( \w+){1,3} (base[- ](2|two|10|\$)|binary$)")
_CONSTRAINED = re.compile(r"feasible|(?<!un)constrain|projection|function (on|over) (an? |the |\$)")
_UNCONSTRAINED_OPTIMUM = re.compile(r"arg\W*(min|max)_\w\\?\w+(_\w)?\(\w\)$")


class Conventions:
    def __init__(self, paper: Paper, account: Account) -> None:
        self._norms = [(s, s.block) for s in account.facts if _ANY_NORM.search(s.text)]
        self._norms += [
            (s, s.block if s.block.kind != "section" else paper.top)
            for s in account.facts
            if _names_a_norm(s)
        ]
        self._has_other_base = any(_gives_a_base(sentence) for sentence in paper.sentences)
        self._constrained = {enclosing(s.block, 1) for s in paper.sentences if _limits_a_domain(s)}
        self._names: set[tuple[Block, str]] = {
            (enclosing(sentence.block, 0), name)
            for sentence, facts in account.facts.items()
            for fact in facts
            if fact.is_bare or fact.defined in ("e", r"\pi")
            for name in fact.subjects & {"e", r"\pi"}
        }

    def departures(self, link: Link) -> list[Fact]:
        """No proof uses these. They keep a link from being proved in the wrong sense."""
        block, found = link.sentence.block, list[str]()
        blocks = [*block.lineage(), block.proves]
        if re.search(r"\\\||Vert", link.latex):
            found += [ANY_NORM] * any(
                b in blocks and s.number <= link.sentence.number for s, b in self._norms
            )
        if self._has_other_base and re.search(r"\\log(?!_)", link.latex):
            found.append(OTHER_BASE)
        for name in re.findall(r"(?<![\\a-zA-Z])e(?![a-zA-Z^_])|\\pi\b", link.latex):
            found += [name + IS_A_NAME] * ((enclosing(block, 0), name) in self._names)
        return [Fact(latex, link.place, link.sentence) for latex in dict.fromkeys(found)]

    def hides_a_domain(self, fact: Fact) -> bool:
        """Whether it speaks of a minimiser without a set, in a section where points are constrained."""
        is_constrained = fact.sentence is not None and enclosing(fact.sentence.block, 1) in self._constrained
        return is_constrained and bool(_UNCONSTRAINED_OPTIMUM.search(squeezed(fact.latex)))


def _names_a_norm(sentence: Sentence) -> bool:
    """Whether it says that a norm without a subscript is some other than the Euclidean one."""
    if not (said := _NAMED_NORM.search(sentence.text)):
        return False
    name = sentence.clauses[int(said[2].strip("$"))].whole.latex if "$" in said[2] else said[2]
    is_plain = re.fullmatch(
        r"(\\\||\\l?Vert)\\cdot(\\\||\\r?Vert)", squeezed(sentence.clauses[int(said[1])].whole.latex)
    )
    return bool(is_plain) and not re.search("2|spectral|operator|usual|standard", name)


def _gives_a_base(sentence: Sentence) -> bool:
    said = _OTHER_BASE.search(sentence.text)
    is_natural = any(clause.whole.latex == "e" for clause in sentence.clauses)
    return bool(
        said
        and not is_natural
        and (said[1] != "$" or any(c.whole.latex == r"\log" for c in sentence.clauses))
    )


def _limits_a_domain(sentence: Sentence) -> bool:
    domains = (re.search(r":(.*?)\\to", squeezed(c.whole.latex)) for c in sentence.clauses)
    is_limited = any(d and not re.fullmatch(r"\\mathbbR(\^\w)?", d[1]) for d in domains)
    return is_limited or bool(_CONSTRAINED.search(sentence.text))
