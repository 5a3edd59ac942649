"""Where a paper departs from the usual reading of a norm, a logarithm, a constant or a minimiser."""

import re
from collections import defaultdict

from verify.document.context.records import Account, Fact, Link, enclosing
from verify.document.context.symbols import squeezed
from verify.document.source.paper import Block, Paper, Sentence

ANY_NORM = r"\|\cdot\| \text{ is any norm}"
OWN_SENSE = r" \text{ has a sense of the paper's own}"
IS_A_NAME = r" \text{ is a name}"

_BARS = r"(?:\\\||\\[lr]?Vert)"
_ANY_NORM = re.compile(r"\b(any|arbitrary|general|some|a|dual|primal) norms?\b|Banach|normed (\w+ )?space")
_EQUIPS = re.compile(r"\b(equip|endow)\w* .*\bnorm|\bnorms (are|will be)\b")
_EUCLIDEAN = re.compile(r"Euclid|\b(spectral|operator|usual|standard)\b")
_PLAIN_NORM = re.compile(rf"{_BARS}\\cdot{_BARS}(?!_)|{_BARS}(\\?[a-z]+){_BARS}:?=.*\1")
_SQUARES = re.compile(r"(\\ell|L|\||Vert)[_^]2|^2$|=\\sqrt(?!.*(?<!\^)[A-Z])")
_OTHER_BASE = re.compile(r"\bbase[- ](2|two|10|ten|\$)|\b(binary|decimal) log|\bare binary|\bin bits\b")
_LOGS = (r"\\log", r"\\(lg|log_(2|10))")
_OTHER_PROJECTION = re.compile(
    r"(Bregman|entropic|KL|weighted|generali[sz]ed|Mahalanobis|oblique|information)[- ]projection|"
    r"projection\b.*\b(in|with respect to|under|w\.r\.t\.?) (the |an? )?(?!Euclid)(\S+ )?(norm|diverg|metric)"
)
_CONSTRAINED = re.compile(
    r"feasible|(?<!un)constrain|project(ion|ed)|function (on|over) (an? |the |\$)|"
    r"(minimi|maximi|optimi|ERM)\w* (\S+ ){0,8}(over|on|within|among) (an?|the)\b"
)
_OPTIMISED_OVER = re.compile(r"\b[Ww]e (?:\w+ ){0,2}(?:minimi|maximi|optimi)\w* (?:\S+ ){0,8}over \$(\d+)\$")
_ENTRYWISE = re.compile(
    r"^(?=.*\b(operations?|division|root)s?\b).*\b(element|entry|coordinate|component)[- ]?wise"
)
_ROOT_OF_A_VECTOR = r"\\sqrt\W*(\\(hat|tilde|bar|mathbf|boldsymbol)\W*)*[gGhsuvV]|(/|\}\{)\s*[vV](?![a-z])"
_LIMITED_OPTIMUM = re.compile(r"\\(?:min|max)_\\?\w+\\in(?!\\mathbbR).*?(\\?[a-zA-Z])(?:_\w)?\(")
_UNCONSTRAINED_OPTIMUM = re.compile(r"arg\W*(?:min|max)_\w\\?\w*(\w)(?:_\w)?\(\w\)$")


class Conventions:
    def __init__(self, paper: Paper, account: Account) -> None:
        self._norms = [(s, s.block) for s in paper.sentences if _ANY_NORM.search(s.text)]
        self._norms += [
            (s, s.block if s.block.kind != "section" else paper.top)
            for s in paper.sentences
            if _names_a_norm(s)
        ]
        self._own_senses: dict[Block, dict[str, str]] = defaultdict(dict)  # each notation, and its pattern
        self._constrained: dict[Block, set[str]] = defaultdict(set)  # the functions, or "" for all
        for sentence in paper.sentences:
            section, said = enclosing(sentence.block, 1), _formulas(sentence)
            if _gives_a_base(sentence):
                self._own_senses[paper.top][r"\log"] = r"\\log(?!_)"
            if any(re.match(r"\[\w\]:?=\\0,", formula) for formula in said):
                self._own_senses[paper.top]["[n]"] = r"\\in\s*(\\left)?\[[^,\]]*\]"
            if _OTHER_PROJECTION.search(sentence.text):
                self._own_senses[section][r"\Pi"] = r"\\Pi|[Pp]roj"
            if _ENTRYWISE.search(sentence.text):
                self._own_senses[paper.top][r"\div"] = _ROOT_OF_A_VECTOR
            self._constrained[section].update(f for one in said for f in _LIMITED_OPTIMUM.findall(one))
            self._constrained[section].update([""] * _limits_a_domain(sentence))
        self._names: set[tuple[Block, str]] = {
            (enclosing(sentence.block, 0), name)
            for sentence, facts in account.facts.items()
            for fact in facts
            if fact.is_bare or fact.defined in ("e", r"\pi")
            for name in fact.subjects & {"e", r"\pi"}
        }

    def departures(self, link: Link, premises: list[Fact]) -> list[Fact]:
        """No proof uses these. They keep a link from being proved in the wrong sense."""
        block, found = link.sentence.block, list[str]()
        blocks = [*block.lineage(), block.proves]
        if re.search(r"\\\||Vert", link.latex):
            found += [ANY_NORM] * any(
                b in blocks and s.number <= link.sentence.number for s, b in self._norms
            )
        text = " ".join([link.latex, *[fact.latex for fact in premises if fact.defines]])
        for senses in (self._own_senses.get(other, {}) for other in block.lineage()):
            found += [name + OWN_SENSE for name, use in senses.items() if re.search(use, text)]
        for name in re.findall(r"(?<![\\a-zA-Z])e(?![a-zA-Z^_])|\\pi\b", link.latex):
            found += [name + IS_A_NAME] * ((enclosing(block, 0), name) in self._names)
        return [Fact(latex, link.place, link.sentence) for latex in dict.fromkeys(found)]

    def hides_a_domain(self, fact: Fact) -> bool:
        """Whether it speaks of a minimiser without a set, in a section where points are constrained."""
        if not (fact.sentence and (said := _UNCONSTRAINED_OPTIMUM.search(squeezed(fact.latex)))):
            return False
        return not self._constrained[enclosing(fact.sentence.block, 1)].isdisjoint(["", said[1]])


def _formulas(sentence: Sentence) -> list[str]:
    return [squeezed(clause.whole.latex) for clause in sentence.clauses]


def _names_a_norm(sentence: Sentence) -> bool:
    """Whether it speaks of the norm without a subscript, and does not call it Euclidean."""
    said = _formulas(sentence)
    if not (_EQUIPS.search(sentence.text) or any(map(_PLAIN_NORM.match, said))):
        return False
    is_definition = any(re.search(r"\\cdot(\\\||\\r?Vert)|=\\(max|sup|sum|int|sqrt)", one) for one in said)
    is_usual = _EUCLIDEAN.search(sentence.text) or any(map(_SQUARES.search, said))
    return (is_definition or "norm" in sentence.text) and not is_usual


def _gives_a_base(sentence: Sentence) -> bool:
    """Whether it says that a logarithm without a subscript is not the natural one."""
    said = _formulas(sentence)
    if any(re.fullmatch(r"\\log[^_]{0,5}:?=\\log_(2|10).{0,5}", one) for one in said):
        return True
    is_plain, is_marked = (any(re.fullmatch(rf"{log}(\(?\w\)?)?", one) for one in said) for log in _LOGS)
    if is_plain and is_marked:
        return "natural" not in sentence.text
    is_about_logs = is_plain or (not is_marked and re.search(r"\b([Ll]ogarithms?|logs)\b", sentence.text))
    return bool(is_about_logs and _OTHER_BASE.search(sentence.text) and "e" not in said)


def _limits_a_domain(sentence: Sentence) -> bool:
    said = _formulas(sentence)
    domains = [domain for formula in said for domain in re.findall(r":(.*?)\\to", formula)[:1]]
    domains += [said[int(number)].split(r"\in")[-1] for number in _OPTIMISED_OVER.findall(sentence.text)]
    is_limited = any(not re.fullmatch(r"\\mathbbR(\^\w)?", domain) for domain in domains)
    return is_limited or bool(_CONSTRAINED.search(sentence.text))
