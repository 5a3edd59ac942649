"""The usual English wordings around a formula."""

import re
from typing import Literal

from verify.document.source.paper import ITEM, TITLED

# A `hypothesis` lasts to the end of its block, and a `condition` or `range` to the end of its sentence.
# A `mention` is neither claimed nor granted: a goal, a constraint, or one of several alternatives.
Role = Literal["claim", "hypothesis", "condition", "range", "mention"]

SOME = "some|even|odd|large|small|sufficiently|at least one|one|infinitely many|most|almost|certain"
_OPERATIONS = "expect|deriv|log|sum|lim|sup|inf|square|inner|trace|gradient|union|integra|expans|together"
CUES: dict[Role, list[str]] = {
    "mention": [
        r"(?:wants?|wish|like|needs?|suffices|sufficient|enough|remains|have|going|aim|goal is|order) to"
        r"(?! (?:observe|note|notice|recall)\b)"
        r"(?: \w+)?(?: that)?",
        r"(?<!easy )(?<!hard )(?<!difficult )(?<!forward )(?<!simple )(?<!routine )"
        r"(?<!standard )(?<!possible )"
        r"(?:will|shall|now|first|next|to|us) (?:show|prove|verify|establish|check|ensure)(?: that)?",
        r"we (?:need|want|require|claim|hope)(?: that)?|subject to|s\. ?t|unless|whether|solve|"
        r"(?<=\w )(?<!by )(?<!and )solving(?! for)",
        r"constraints?|(?:the|an) event(?: that)?|probability that|until|as soon as|of the form",
        r"(?<!under )the conditions?(?: that)?|we (?:also )?(?:show|prove)(?: that)?|^(?:is|does|do|can)",
        r"does not (?:hold|imply)|(?:not true|false|not the case|not assume) that|rather than|instead of",
        r"unlike(?: in)?(?: the \w+)?(?: where| when)?",
    ],
    "range": [
        r"for(?: all| any| each| every| an arbitrary)?"
        rf"(?! (?:example|instance|this|the|which|simplicity|{SOME})\b)"
    ],
    "condition": [
        r"if|when|whenever|provided(?: that)?|as long as|in (?:the )?case|"
        r"(?<!this )(?<!that )(?<!which )(?<!any )(?<!either )(?<!our )(?<!worst )(?<!worst-)case"
    ],
    "hypothesis": [
        r"let(?:ting)?(?! us|'s)|us (?:write|call)|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|writing|where",
        r"(?<!on a )set|(?<!our )(?<!the )(?<!this )(?<!that )setting|introduc(?:e|ing)",
        r"^throughout|^here(?=,? \$)",
        r"with(?! (?:high )?probability| respect| \(?#)|choos(?:e|ing)|choice|pick(?:ing)?",
        rf"(?:tak(?:e|ing)|put(?:ting)?)(?!(?: \w+){{0,3}} (?:{_OPERATIONS}))",
        r"fix(?:ing)?|consider|suppos(?:e|ing)(?: that)?|assum(?:e|ing)(?: that)?|given(?! by)|such that",
        rf"satisfying|for (?:all )?(?:{SOME})|there (?:exists?|is|are)|substituting|updates?(?: rule)?",
    ],
    "claim": [
        r"(?:we|one)(?: \w+){0,2} (?:ha(?:ve|s)|gets?|obtains?|see|find|conclude|know|deduce|bound|write)",
        r"then|thus|hence|so|therefore|impl(?:y|ies|ying)|giv(?:es|ing)|yield(?:s|ing)?|follows|holds|shows?",
        r"not(?:e|ing|ice)|observe|since|because|by(?! \$)|recall|us(?:e|es|ed|ing)|fact|becomes|satisfies",
        r"to (?:conclude|obtain|deduce|see)(?: that)?|due to|leads to|means|as follows",
        r"otherwise|moreover|furthermore|in particular",
    ],
}
CUE = re.compile(
    "|".join(rf"(?P<{role}>\b(?:{'|'.join(words)})\b)" for role, words in CUES.items()) + r"|\$(\d+)\$", re.I
)
EQUIVALENCE = re.compile(r"\biff\b|only if|are equivalent|is equivalent to|\beither\b.*\bor\b", re.I)
BY_THE_WAY = re.compile(r"^\W+iff\W|\([^()]* [a-z]+ [^()]*\)|\b(with|where|and) (the )?equality\b.*")
DEFINING = re.compile(r"\b(?:we (?:say|call)|is (?:called|said to)|(?:is|are) defined)\b", re.I)
STILL_GRANTED = re.compile(r"\b(?:satisfies|holds|we have|by|as follows)$", re.I)
REASON = re.compile(r"since|because|by|us|follows|fact|recall|due", re.I)
SUPPOSING = re.compile(r"suppos|assum|let|defin|denot|where|there")
GRANTS_ALL = re.compile(r"\W*(let|suppose|assume)\b(?!.*\b(then|we|so)\b)", re.I)
OF_ONE_CLAUSE = re.compile(r"rather|instead|unlike|(the|an) event|probability")
OPTIMISES = re.compile(r"\W*\\(min|max|inf|sup)|.{0,16}(minimi|maximi)")
SHOWN_BY = re.compile(r"\b(us(e|ing)|combin\w+|appl(y|ying))\b[^,]* to (show|prove|establish)\b", re.I)
NAMING = re.compile(r"\b(defin(e|es|ed|ing)|following definition|denot(e|es|ed)|introduce|call(ed)?)\b", re.I)
PRESENTS = re.compile(  # what the words before a display end in, if it lays down a rule
    r"\b(updates?|step|iterations?|iterates|method|algorithm|process|policy|we perform|"
    r"recursion|dynamics|rule|scheme|example|"
    r"[OS]DE)\)?(( is| are| reads)?( given by| as follows)?)\W*$"
)
RESTATES = re.compile(r"\b(i\.e|that is|namely)\W*$")
DERIVES = re.compile(r"(we|one).* (gets?|obtains?|find|conclude|deduce)|thus|hence|therefore|us|yield|impl")
CALCULATES = re.compile(
    r"\b(also|rewritten|(check|verify|see|show)s? that|expand\w*|solving|simplif\w+|"
    r"rearrang\w+|calculat\w+|compute|combining)\b",
    re.I,
)
LISTS_ALTERNATIVES = re.compile(r"\bone of the (following|two|three)\b", re.I)
INFERS = re.compile(r"\b(then|thus|hence|therefore|so|we)\b", re.I)
BOUNDS = ("<", ">", r"\le", r"\ge")
DECLARING = (r"\in", r"\subseteq", r"\sim", r"\to")
DOUBTED_BEFORE = re.compile(
    r"\bn?or\W*$|\b(not|never|cannot|neither|[Ww]ithout|one of)\b(?! (hard|difficult|only|(any )?loss))"
    r"( \w+){0,4}\W*$|\b(e\.g|resp|(probability|mean|expectation|variance) of)\W*$|"
    r"[,(] ?for (example|instance)\W*$|\b([Tt]ypically|[Uu]sually|[Oo]ften)\W*$"
)
DOUBTED_AFTER = re.compile(
    r"\W*(or|fails|(does|need|may) not|cannot|unless|except|resp\b|is (not|false|violated)|"
    r"(holds )?(in (expectation|distribution|probability|law)|up to|mod(ulo)?|eventually|"
    r"on average|infinitely often|stochastically|almost never|in (most|some|many|half)|at (some|first))\b)"
)
HEDGED = re.compile(  # after a supposition, which then is not granted outright
    r"\W*(implies|iff|only if|"
    r"(holds )?(with (high )?probability(?! (one|1\b))|(in|during) (the|some|those) (\w+ )?rounds|"
    r"after|until|before|initially))\b"
)
SELECTS = re.compile(  # as in "no x satisfies" and "the number of t such that"
    r"\b(no \$\d+\$ \w+( that)?|(set|number|fraction) of [\w ]*(\$\d+\$ )?"
    r"(where|with|such that|(for|in) which)|(first|last) \w+ (\$\d+\$ )?((in|for|at) which|when|with)) $"
)
NEUTRAL = re.compile(  # what may stand between "for all" and a letter, and excludes no value
    r"(\W|\b(and|all|any|every|each|an?|two|of|fixed|given|arbitrary|real|such that|s\. ?t|with|satisfying|"
    r"(number|scalar|vector|point|pair|round|time|step|iteration|arm|action|coordinate|state)s?|"
    r"ind(ex|ices)|matri(x|ces))\b)*"
)
NARROWS = re.compile(
    r" (in|on|near|of|from|close|inside|outside|within|between|that|which|except|other|large|small|"
    r"sufficiently|(with|such that|satisfying) (?!\$))\b"
)
IF_IN_WORDS = re.compile(r",? (if|when) (the|an?|it|we)\b")
LIST_DOUBTED = re.compile(r", or\b| cannot\b")
OPENS_CASE = re.compile(
    r"^\W*(\w+[,)]? ){0,3}(if|when|suppose|assume|assuming|case|consider the|example|instance|base)\b|"
    r".*\b(so|first) assume\b",
    re.I,
)
ENDS_CASE = re.compile(
    r"\b(otherwise|else|converse(ly)?|remains to (treat|handle|consider)|instead|other hand|"
    r"other direction|general|cases?|complement|"
    r"for (the|all) (other|remaining)|at later|contradict\w*|"
    r"induct\w+ step|for the step|(now|next|second(ly)?|third(ly)?),? (we )?(suppose|assume)|"
    r"(suppose|assume) (now|next))\b|"
    r"^\W*((now|next|finally|similarly|and),? )?(if|when)\b|"
    rf"^{TITLED}|^\W*(iff|implies)\b|^({ITEM}|\(?\w{{1,3}}\))\W*(suppose|assume)\b",
    re.I,
)
GOES_ON = re.compile(
    r"\W*(then|hence|thus|so|therefore|consequently|this|that|it follows|in (this|that) case|here|"
    r"by|since|using|moreover|furthermore|and|also|note|indeed|substituting|plugging|combining)\b|\W*\$",
    re.I,
)
