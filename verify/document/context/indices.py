"""Whether what is said of x_t holds for every t, or only for the rounds or arms that the words single out."""

import re
from collections.abc import Iterator

from verify.document.context.cues import GOES_ON, SOME
from verify.document.context.records import Account, Fact, before
from verify.document.context.symbols import subject, subjects, symbols
from verify.document.context.wording import Part
from verify.document.source.paper import Sentence

_ONE = re.compile(rf"\b({SOME}|exists?|there (is|are)|find|choose|pick|the)( [a-z]+){{0,2}}\W*$", re.I)
_THE_ONE = re.compile(
    r" ?((be|is|denotes?) (the|an? \w+ (such|with|for which|where))|"
    r"(be )?such that|with|satisfying|for which|large|small|sufficiently|even|odd)\b"
)
_MEMBER = r"(?:(?:round|time|step|iteration|trial|arm|action|coordinate|sample|point|pair)s?|ind(?:ex|ices))"
_PERIOD = r"(?:phase|epoch|stage|block|episode|interval|batch|burn-in|warm-up)s?"
_PLAIN = r"(?:all|any|each|every|the|an?|fixed|given|single|time|step|learning|loss|stochastic|of|\$\d+\$)"
_WORD = r"(?!(?:we|one|it|and|that|is|are|ha(?:s|ve)|to|by|of|in)\b)[a-z-]+"
_NARROWS = re.compile(
    "|".join(
        [
            # "Every suboptimal arm has", "the arms that are played satisfy"
            rf"\b(?:every|each|all|any|the|those|such) (?:{_PLAIN} )*+(?:{_WORD} ){{2,3}}"
            r"(?:\$\d+\$ )?(?:has|have|satisf\w+|obeys?) \$",
            rf"\b{_MEMBER} (?:\$\d+\$ )?(?:that|which|where|when|with(?! \$| prob| high)|[aio][nt] which)\b",
            # "for distinct indices", "within an epoch"
            rf"\b(?:for|in|on|at|during) (?:{_PLAIN} )*+(?:{_WORD} ){{1,2}}{_MEMBER}\b(?<!last step)"
            r"(?<!first step)(?<!second step)(?<!next step)(?! size)",
            rf"\b(?:for|in|on|during|within|throughout|after|before|until) (?:\w+ ){{0,3}}{_PERIOD}\b",
            r"\b(?:afterwards?|thereafter|initially|eventually|from then on|after that)\b",
            # "if the learner errs"
            r"\b(?:if|when|whenever|suppose|assume)(?: that)? (?:the|an?|this) "
            rf"(?:algorithm|learner|player|{_MEMBER}) (?!sizes?\b|is run|runs|uses)[a-z]",
        ]
    ),
    re.I,
)


def holds_for_all(fact: Fact, account: Account) -> bool:
    """Whether nothing in the text limits the values of its subscripts."""
    subscripts = symbols(" ".join(re.findall(r"(?:_|\^\{?\()(\{[^{}]*\}|\w)", fact.latex)))
    if not (subscripts and fact.sentence):
        return True
    passage = [fact.sentence, *before(fact.sentence.block, fact.sentence)]
    if subscripts & {name for s in passage for name in _singled_out(s, account.parts.get(s, []))}:
        return False
    if fact.is_type or (fact.defines and fact.cue.startswith(("let", "defin"))):
        return True
    first = next((s for s in passage if not GOES_ON.match(s.text)), passage[-1])
    argument = passage[: passage.index(first) + 1]
    supposed = {name for s in argument for name in _supposed_of(account.parts.get(s, []))}
    return not (subscripts & supposed or any(_NARROWS.search(s.text) for s in argument))


def _singled_out(sentence: Sentence, parts: list[Part]) -> Iterator[str]:
    """The letters that have one value from here on, as after "for some j" or "let j be the last"."""
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        sequel = following.lead if following else sentence.text.rpartition("$")[2]
        if part.defines or part.is_narrowed or _ONE.search(part.lead) or _THE_ONE.match(sequel):
            yield from map(subject, subjects(part.clause.sides[0].latex))


def _supposed_of(parts: list[Part]) -> Iterator[str]:
    """The letters of which something is supposed in words, as in "if iteration k is successful"."""
    for part in parts:
        if not part.clause.signs and part.cue.startswith(("if", "when", "suppos", "assum", "since", "becau")):
            yield from subjects(part.clause.whole.latex)
