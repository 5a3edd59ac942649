"""Hypotheses in words, such as "let $f$ be convex and $L$-smooth", as conditions that the reader knows."""

import re
from collections.abc import Iterator

from verify.document.context.symbols import squeezed, subject, subjects, symbols
from verify.document.source.paper import Clause, Sentence

_SMOOTH = r"S \text{ is } P\text{-smooth}"
# Each wording, and its condition. S is the subject, and P the parameter before the hyphen.
_PROPERTIES = {
    r"\$(\d+)\$-? ?strongly[- ]convex": r"S \text{ is } P\text{-strongly convex}",
    r"\$(\d+)\$-? ?(?:smooth|Lipschitz(?: continuous)? (?:gradients?|derivatives?|smooth))": _SMOOTH,
    r"\$(\d+)\$-? ?Lipschitz(?: continuous)?(?! (?:continuously )?diff)": r"S \text{ is } P\text{-Lipschitz}",
    r"(?:strictly |strongly )?convex(?:ity)?": r"S \text{ is convex}",
    r"(?:strictly |strongly )?concav(?:e|ity)": r"S \text{ is concave}",
    r"(?:strictly )?increasing|non-?decreasing": r"S \text{ is increasing}",
    r"(?:strictly )?decreasing|non-?increasing": r"S \text{ is decreasing}",
    r"positive[- ]semi-?definite|PSD": r"S \succeq 0",
    r"positive[- ]definite": r"S \succ 0",
    r"symmetric(?= matri|\W*$| and| positive)": r"S \text{ is symmetric}",
    r"matri(?:x|ces)": r"S \text{ is a matrix}",
    r"unit vectors?": r"\|S\| = 1",
    r"random(?: variables?|(?=\W*$))": r"S \text{ is a random variable}",
    r"vectors?": r"S \text{ is a vector}",
    r"(?:strictly )?positive": "S > 0",
    r"negative(?![- ](?:semi|def))": "S < 0",
    r"real numbers?|reals|real(?=\W*$| \$)|Rademacher|Gaussian(?=\W*$)": r"S \in \mathbb{R}",
    r"(?:linear )?operators?|group elements?|elements? of (?:a|the) group|"
    r"complex(?: numbers?)?": r"S \text{ is no real number}",
    r"non-?negative": r"S \ge 0",
    r"non-?positive": r"S \le 0",
    r"integers?|natural numbers?": r"S \in \mathbb{Z}",
}
_FILLERS = (
    r"an?|any|some|the|also|and|both|with(?! respect)|has|real|numbers?|constants?|functions?|sets?|closed|"
    r"compact|bounded|"
    r"twice|continuous(?:ly)?|differentiable|fixed|arbitrary|independent|i\.i\.d\.|sequence of|of|"
    r"parameters?|"
    r"scalars?|loss|non-?empty|two|square|invertible"
)
_WORD = re.compile("|".join(f"(?P<p{n}>{wording})" for n, wording in enumerate(_PROPERTIES)))
_ANY = re.sub(r"\((?=\\d)", "(?:", "|".join(_PROPERTIES))
_RUN = rf"(?:(?:{_ANY}|{_FILLERS})(?![\w-]),? ?){{1,12}}"
SUBJECTS = r"\$\d+\$(?:(?:,| and|, and) \$\d+\$){0,4}(?!-)"
_REST = r"(?=(?P<rest>.{0,40}))"
_AFTER = re.compile(rf"(?P<subjects>{SUBJECTS}) (?P<verb>is|are|be|has|with) (?P<said>{_RUN}){_REST}")
_BEFORE = re.compile(
    rf"(?<![\w-])(?<!not )(?<!non )(?<!ly )(?P<said>{_RUN})(?P<subjects>{SUBJECTS}) ?{_REST}"
)
_OPTIMUM = re.compile(
    r"\$(?P<point>\d+)\$ (?:(?:is|be|denotes?) (?:an?y?|the) (?:unique |global )*)?"
    r"(?P<kind>min|max)imi[sz]e(?:r of|s) \$(?P<function>\d+)\$(?: (?:over|on|in) \$(?P<set>\d+)\$)?"
    r"(?=$|;|,? (?:and|then|so|we|let)\b|, \$)"
)
_INTRODUCED = re.compile(rf"\b[Ll]et (?P<subjects>{SUBJECTS}) (?:be|denote) ")
_UNDERSTOOD = re.compile(rf"{_RUN}(?:$|\$|such that|[,;])")
_OF_ANOTHER = re.compile(  # the words are denied, or are about something else, as in "the domain of f is"
    r"((?<!each )(?<!all )(?<!both )\bof|\b(or|on|in|to|over|between)|\b(not|never|cannot)( \w+){1,3}) $"
)
_QUALIFIED = re.compile(
    r"\W*(?:in\b|on\b|over\b|near\b|around\b|with respect|w\.r\.t|combination|hull|or\b|if\b|only)"
)
_PARTLY = re.compile(  # what limits the shape of a function
    r"\W*(along|outside|inside|within|away|at|relative|under|up to|except|almost|locally|when|whenever|"
    r"provided|between|beyond|as a|(coordinate|block|component|piece)-?wise|"
    r"for(?! (some|all|any|every|each)))\b"
)
_ENDS = re.compile(r"\W|$|(and|then|so|we|it|such|with|where|satisf\w+|for|since|because|by|as|but)\b")
_SHAPE = re.compile("conv|conc|smooth|Lip|creasing")


def described(sentence: Sentence) -> Iterator[tuple[Clause, str]]:
    """Each subject that the sentence describes, with a condition on it."""
    for pattern in (_AFTER, _BEFORE):
        position = 0
        while match := pattern.search(sentence.text, position):
            position = max(match.end("said"), match.end("subjects"))
            said, lead = match["said"], sentence.text[: match.start()]
            if pattern is _AFTER and _OF_ANOTHER.search(lead):
                if lead.endswith("gradient of ") and (
                    constant := re.match(r"\$\d+\$(?=-? ?Lipschitz)", said)
                ):
                    said = f"{constant[0]}-smooth"
                else:
                    continue
            if pattern is _AFTER:
                said = _of_the_subject(match["verb"], said, match["rest"])
            elif re.search(r"(?<!ity )(?<!sequence )of $|(,|and|with|has) $", said):
                continue
            if (pattern is _AFTER or _SHAPE.search(said)) and _is_qualified(said, match["rest"], sentence):
                continue
            for number in re.findall(r"\d+", match["subjects"]):
                clause = sentence.clauses[int(number)]
                if is_number(clause) and re.search("conv|conc|matri|vector|smooth|Lip", said):
                    continue
                for name in names_in(clause):
                    yield from ((clause, text) for text in _conditions(said, name, sentence))
    yield from _optima(sentence)


def _optima(sentence: Sentence) -> Iterator[tuple[Clause, str]]:
    """As in "let $x$ be a minimiser of $f$ over $K$"."""
    for match in _OPTIMUM.finditer(sentence.text):
        clause = sentence.clauses[int(match["point"])]
        point, function = clause.whole.latex, sentence.clauses[int(match["function"])].whole.latex
        over = rf" \in {sentence.clauses[int(match['set'])].whole.latex}" if match["set"] else ""
        is_plain = subject(point) and subject(function) and "z" not in symbols(f"{point} {function}{over}")
        if (
            is_plain
            and not re.search(r"\(.*,", function)
            and not _OF_ANOTHER.search(sentence.text[: match.start()])
        ):
            name = re.sub(r"(?<!\^\{)(\\left)?\(.*\)$", "", function)
            yield clause, rf"{point} \in \arg\{match['kind']}_{{z{over}}} {name}(z)"


def is_asserted(clause: Clause, sentence: Sentence) -> bool:
    """Whether it is the subject of "is", so that a description of it may be the point of the sentence."""
    return bool(re.search(rf"\${sentence.clauses.index(clause)}\$ (is|are) ", sentence.text))


def introduced(sentence: Sentence) -> Iterator[tuple[Clause, bool]]:
    """Each symbol that follows "let" and precedes "be", and whether all that is said of it is understood."""
    for match in _INTRODUCED.finditer(sentence.text):
        for number in re.findall(r"\d+", match["subjects"]):
            if not (clause := sentence.clauses[int(number)]).signs and subjects(clause.whole.latex):
                yield clause, bool(_UNDERSTOOD.match(sentence.text, match.end()))


def _of_the_subject(verb: str, said: str, rest: str) -> str:
    """Without the words that are about something else, as in "has positive mean" and "the negative part"."""
    own, *parts = re.split(r"\b(?:has|with) ", f"{verb} {said}")
    is_open = not (_ENDS.match(rest) or _QUALIFIED.match(rest) or _PARTLY.match(rest))
    if is_open and not parts and not re.search(r"\ban? |(able|ber|ger|tor|ion|ant|set)s? |matri", own):
        own = re.sub(r"((?!\band\b)[^,])*$", "", own)
    return " ".join([own, *[part for part in parts if re.search("Lipschitz.* (gradient|deriv)", part)]])


def _is_qualified(said: str, rest: str, sentence: Sentence) -> bool:
    """Whether the words that follow limit where, or in what sense, it holds."""
    if _SHAPE.search(said) and _PARTLY.match(rest) and not re.search(r"\b(and|with),? $", said):
        return True
    return bool(
        _QUALIFIED.match(rest)
        and not _is_domain(said, rest, sentence)
        and not re.search(r"(vector|matri|integer|variable|number)\w* $", said)
    )


def _is_domain(said: str, rest: str, sentence: Sentence) -> bool:
    """Whether "on" names all of a function's domain, as in "a convex function on K", and not a part of it."""
    if re.search(r"functions? $", said):
        return bool(re.match(r"(on|over) (an? |the |\$)(?!.*(level|neighbo|region|interior|segment))", rest))
    where = re.match(r"(?:on|over) \$(\d+)\$", rest)
    return bool(
        where and re.fullmatch(r"\\mathbbR(\^\w)?", squeezed(sentence.clauses[int(where[1])].whole.latex))
    )


def is_number(clause: Clause) -> bool:
    """As in "matrices $i \\in [n]$", where the words are about something else."""
    return bool(re.search(r"[<>]|\\[lg]e\b|\\in *(\[|\\\{ *\d)", clause.whole.latex))


def names_in(clause: Clause) -> list[str]:
    first = clause.sides[0].latex
    if clause.signs and clause.signs[0][0] == r"\to":
        first = re.split(r":|\\colon", first)[0]
    names = subjects(first)
    if "dots" in first and len(names) > 1 and len({subject(name) for name in names}) == 1:
        return [re.sub(r"_.*", "_i", names[0])]
    return names


def _conditions(said: str, name: str, sentence: Sentence) -> Iterator[str]:
    for word in _WORD.finditer(said):
        template = list(_PROPERTIES.values())[int((word.lastgroup or "p0")[1:])]
        if "function" in said and r"\text" not in template:
            continue
        of_function = _SHAPE.search(template)
        fillings = {"S": re.sub(r"(?<!\^\{)(\\left)?\(.*\)$", "", name) if of_function else name}
        if parameter := re.match(r"\$(\d+)\$", word[0]):
            fillings["P"] = f"{{{sentence.clauses[int(parameter[1])].whole.latex}}}"
        yield "".join(
            fillings.get(piece, piece) for piece in re.split(r"\b([SP])\b|(?<=\|)(S)", template) if piece
        )
