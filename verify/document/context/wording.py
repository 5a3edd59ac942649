"""The part that each clause plays in its sentence, from the usual wordings."""

import re
from dataclasses import dataclass
from typing import Literal

from verify.document.context.symbols import squeezed, subject, subjects, symbols
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES
from verify.document.source.paper import Clause, Sentence

# A `hypothesis` lasts to the end of its block, and a `condition` or `range` to the end of its sentence.
# A `mention` is neither claimed nor granted: a goal, a constraint, or one of several alternatives.
Role = Literal["claim", "hypothesis", "condition", "range", "mention"]

SOME = "some|even|odd|large|small|sufficiently|at least one|one|infinitely many|most|almost|certain"
_OPERATIONS = "expect|deriv|log|sum|lim|sup|inf|square|inner|trace|gradient|union|integra|expans|together"
_CUES: dict[Role, list[str]] = {
    "mention": [
        r"(?:wants?|wish|like|needs?|suffices|sufficient|enough|remains|have|going|aim|goal is|order) to"
        r"(?: \w+)?(?: that)?",
        r"(?:will|shall|now|first|next|to) (?:show|prove|verify|establish|check|ensure)(?: that)?",
        r"we (?:need|want|require|claim|hope)(?: that)?|subject to|s\. ?t|unless|whether|solv(?:e|ing)",
        r"constraints?|(?:the|an) event(?: that)?|probability that|until|of the form",
        r"the conditions?(?: that)?|we (?:also )?(?:show|prove)(?: that)?|^(?:is|does|do|can)",
        r"does not (?:hold|imply)|(?:not true|false|not the case|not assume) that|rather than|instead of",
    ],
    "range": [
        r"for(?: all| any| each| every| an arbitrary)?"
        rf"(?! (?:example|instance|this|the|which|simplicity|{SOME})\b)"
    ],
    "condition": [r"if|when|whenever|provided(?: that)?|as long as|in (?:the )?case|case"],
    "hypothesis": [
        r"let(?:ting)?|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|set(?:ting)?|writing|where|introduc(?:e|ing)",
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
_CUE = re.compile(
    "|".join(rf"(?P<{role}>\b(?:{'|'.join(words)})\b)" for role, words in _CUES.items()) + r"|\$(\d+)\$", re.I
)
_EQUIVALENCE = re.compile(r"\biff\b|only if|are equivalent|is equivalent to|\beither\b", re.I)
_DEFINING = re.compile(r"\b(?:we (?:say|call)|is (?:called|said to)|(?:is|are) defined)\b", re.I)
_STILL_GRANTED = re.compile(r"\b(?:satisfies|holds|we have|by|as follows)$", re.I)
_REASON = re.compile(r"since|because|by|us|follows|fact|recall|due", re.I)
_SUPPOSING = re.compile(r"suppos|assum|let|defin|denot|where|there|for ")
_OF_ONE_CLAUSE = re.compile(r"rather|instead|(the|an) event|probability")
_OPTIMISES = re.compile(r"\W*\\(min|max|inf|sup)|.{0,16}(minimi|maximi)")
_SHOWN_BY = re.compile(r"\b(us(e|ing)|combin\w+|appl(y|ying))\b[^,]* to (show|prove|establish)\b", re.I)
_NAMING = re.compile(r"\b(defin(e|es|ed|ing)|denot(e|es|ed)|introduce|call(ed)?)\b", re.I)
_PRESENTS = re.compile(  # what the words before a display end in, if it lays down a rule
    r"\b(updates?|step|iterations?|iterates|method|algorithm|process|recursion|dynamics|rule|scheme|example|"
    r"[OS]DE)\)?(( is| are| reads)?( given by| as follows)?)\W*$"
)
_INFERS = re.compile(r"\b(then|thus|hence|therefore|so|we)\b", re.I)
_DECLARING = (r"\in", r"\subseteq", r"\sim", r"\to")
_DOUBTED_BEFORE = re.compile(
    r"\bn?or\W*$|\b(not|never|cannot|neither|[Ww]ithout|one of)\b(?! (hard|difficult|only|(any )?loss))"
    r"( \w+){0,4}\W*$|\b(e\.g|resp|probability of)\W*$|"
    r"[,(] ?for (example|instance)\W*$"
)
_DOUBTED_AFTER = re.compile(
    r"\W*(or|fails|(does|need|may) not|cannot|unless|except|resp\b|is (not|false|violated)|"
    r"(holds )?(in (expectation|distribution|probability|law)|up to|mod(ulo)?|eventually))\b"
)
_HEDGED = re.compile(  # after a supposition, which then is not granted outright
    r"\W*(implies|iff|only if|"
    r"(holds )?(with (high )?probability(?! (one|1\b))|(in|during) (the|some) \w+ rounds))\b"
)
_SELECTS = re.compile(  # as in "no x satisfies" and "the number of t such that"
    r"\b(no \$\d+\$ \w+( that)?|(set|number|fraction) of [\w ]*\$\d+\$ (where|with|such that|for which)) $"
)
_IF_IN_WORDS = re.compile(r",? (if|when) (the|an?|it|we)\b")
_LIST_DOUBTED = re.compile(r", or\b| cannot\b")


@dataclass(frozen=True)
class Part:
    clause: Clause
    role: Role
    defines: str = ""  # the name that its first relation defines
    cue: str = ""  # the words that gave it its role, in lower case
    lead: str = ""  # the words between the clause before and this one

    def claims(self, position: int) -> bool:
        """Whether the relation at this position is claimed. After a definition, the rest of a chain is."""
        if self.clause.signs[position][0] in (DEFINES, DEFINED_BY, BECOMES):
            return False
        return position > 0 and self.role in ("claim", "hypothesis") if self.defines else self.role == "claim"

    @property
    def is_reason(self) -> bool:
        """Whether it is given as the reason for something else, after "since" or "by"."""
        return bool(_REASON.match(self.cue))


def parts_of(sentence: Sentence, known: set[str], defined: set[str]) -> list[Part]:
    """`known` has the symbols used before, and `defined` those that the chapter has defined."""
    reading = _Reading(sentence, known, defined)
    for match in _CUE.finditer(sentence.text):
        if match.lastgroup:
            reading.take_cue(match)
        else:
            reading.take_clause(sentence.clauses[int(match[match.re.groups])], match)
    return reading.parts


class _Reading:
    """A sentence from left to right. A cue gives its role to the clauses that follow, until one escapes."""

    def __init__(self, sentence: Sentence, known: set[str], defined: set[str]) -> None:
        self.parts: list[Part] = []
        self._sentence, self._text, self._known, self._defined = sentence, sentence.text, known, defined
        is_granted = sentence.block.kind in ("definition", "assumption", "algorithm")
        self._default: Role = "hypothesis" if is_granted or _DEFINING.search(sentence.text) else "claim"
        self._role = self._outer = self._default  # the latter returns when a range ends
        self._cue, self._governed = "", 0  # and the number of clauses since
        self._end = self._end_of_clause = 0  # of the last cue or clause, and of the last clause
        self._is_hedged = False

    def take_cue(self, match: re.Match[str]) -> None:
        said, role = match[0].lower(), next(role for role in _CUES if role == match.lastgroup)
        between = self._text[self._end : match.start()]
        if self._role == "hypothesis" and _STILL_GRANTED.search(said) and "," not in between:
            return
        is_short_for_such_that = re.match(r"s\. ?t", said) and self._role == "range" and not self._optimises()
        if (said in ("such that", "with", "satisfying") or is_short_for_such_that) and self._role != "claim":
            self._governed = 0
            return
        if said.startswith("to ") and self._role != "mention" and _SHOWN_BY.search(self._text[: match.end()]):
            role = "claim"
        if self._role != "range":
            goes_on = self._role == "mention" or (self._role == "hypothesis" and not self._governed)
            self._outer = self._role if goes_on else self._default
        self._role = self._default if role == "claim" else role
        self._cue, self._governed, self._end = said, 0, match.end()

    def take_clause(self, clause: Clause, match: re.Match[str]) -> None:
        before, lead = self._text[self._end : match.start()], self._text[self._end_of_clause : match.start()]
        self._end_cue(clause, before)
        role = self._in_formula(clause, before, lead)
        if self._is_doubted(clause, role, lead, match):
            role = "mention"
        if _LIST_DOUBTED.match(self._text, match.end()):  # as in "A, B, or C"
            for at in reversed(range(len(self.parts))):
                if [*[part.lead for part in self.parts[at + 1 :]], lead][0].strip() not in (",", "and"):
                    break
                self.parts[at] = Part(self.parts[at].clause, "mention", lead=self.parts[at].lead)
        if role == "claim" and self._lays_down(clause, lead, self._text[: match.start()]):
            role = "hypothesis"
        name = self._defined_name(clause, role, self._text[: match.start()])
        self.parts.append(
            Part(clause, "hypothesis" if name and role == "claim" else role, name, self._cue, lead)
        )
        self._governed, self._end, self._end_of_clause = self._governed + 1, match.end(), match.end()

    def _beside(self, clause: Clause) -> Part | None:
        """The part before, if it is in the same formula."""
        return next((part for part in self.parts[-1:] if part.clause.formula is clause.formula), None)

    def _optimises(self) -> bool:
        return any(not p.clause.signs and _OPTIMISES.match(p.clause.whole.latex) for p in self.parts)

    def _end_cue(self, clause: Clause, before: str) -> None:
        role, is_last = self._role, clause is self._sentence.clauses[-1]
        opens_display = clause.formula.display and not self._beside(clause)
        if opens_display and self._governed and not re.search(r"\b(and|that)\W*$", before):
            if role == "mention" and not _OF_ONE_CLAUSE.match(self._cue):
                self._cue = ""
                return
        elif not (
            (opens_display and self._is_passing(clause, before))
            or _escapes(clause, role, before, self._governed, is_last)
        ):
            return
        self._role, self._cue = self._outer if role == "range" else self._default, ""

    def _is_passing(self, clause: Clause, before: str) -> bool:
        """Whether a cue was not about this display, as in "With this choice, ..." and "(assuming so) ..."."""
        if self._role != "hypothesis":
            return False
        is_closed = before.count(")") > before.count("(") and "(" in self._text[: self._end]
        is_set_off = before.rstrip().endswith(",") and not _SUPPOSING.match(self._cue)
        return is_closed or (
            is_set_off and not (_is_simple(clause) and clause.signs[:1] and clause.signs[0][0] == "=")
        )

    def _in_formula(self, clause: Clause, before: str, lead: str) -> Role:
        """The role, where the formula says more than the cue: a declaration, a constraint or a range."""
        role, beside = self._role, self._beside(clause)
        if role == "claim" and clause.signs and _is_declaration(clause) and not clause.formula.display:
            is_claimed = before.strip().endswith(("that", "have")) or self._cue in ("since", "because")
            return role if self._end and is_claimed else "condition"
        if not beside or lead.strip() != ",":
            return role
        if beside.role == "mention" and re.match(r"s\. ?t|subject", beside.cue):
            self._cue = beside.cue
            return "mention"
        own = [part.clause for part in self.parts if part.clause.formula is clause.formula]
        if not own[0].signs and _OPTIMISES.match(own[0].whole.latex):
            return "mention"
        return "condition" if role == beside.role == "claim" and _limits(clause, beside.clause) else role

    def _is_doubted(self, clause: Clause, role: Role, lead: str, match: re.Match[str]) -> bool:
        """Whether the words around it deny it, hedge it, or make it one of several alternatives."""
        after = self._text[match.end() : match.end() + 40]
        is_doubted = bool(clause.signs and (_DOUBTED_BEFORE.search(lead) or _DOUBTED_AFTER.match(after)))
        is_doubted |= self._is_hedged and bool(re.fullmatch(r"\W*implies\W*", lead))
        is_supposed = role == "hypothesis" and self._cue.startswith(("suppos", "assum"))
        self._is_hedged = is_supposed and not is_doubted and bool(_HEDGED.match(after))
        return bool(
            is_doubted
            or self._is_hedged
            or (clause.signs and _SELECTS.search(self._text[: match.start()][-100:]))
            or (clause.signs and role == "hypothesis" and _IF_IN_WORDS.match(after))
            or (role in ("claim", "condition") and _EQUIVALENCE.search(self._text))
        )

    def _lays_down(self, clause: Clause, lead: str, so_far: str) -> bool:
        """Whether a displayed equation is a definition or a rule, though no cue governs it."""
        if not (clause.formula.display and clause.signs and clause.signs[0][0] == "="):
            return False
        name, beside = subject(clause.sides[0].latex), self._beside(clause)
        if beside:  # the next of a list of definitions
            is_listed = bool(name and beside.defines) and lead.strip(" ,") in ("", "and")
            return is_listed and squeezed(clause.sides[0].latex) != squeezed(beside.clause.sides[0].latex)
        if _PRESENTS.search(lead) and not re.search(
            r"\b([Bb]y|[Ff]rom|[Ii]n|of|[Ff]or|satisfies)( [\w-]+){1,4}\W*$", lead
        ):
            is_differential = re.match(r"(\\frac|\\mathrm)?d[a-zA-Z]|\\dot", squeezed(clause.sides[0].latex))
            return bool(name or is_differential)
        naming = [*_NAMING.finditer(so_far)][-1:]
        if not (name and naming) or re.search(r"(\bas|,) $", so_far[: naming[0].start()]):
            return False
        since = so_far[naming[0].end() :]
        return not re.search("#|,", since) and all(
            cue.lastgroup != "claim" or cue[0] in ("by", "as follows") for cue in _CUE.finditer(since)
        )

    def _defined_name(self, clause: Clause, role: Role, so_far: str) -> str:
        """An equation that is granted of a symbol defines it. So does one that is stated of a new symbol."""
        sign, name = clause.signs[0][0] if clause.signs else "", subject(clause.sides[0].latex)
        if sign == DEFINES or (sign == "=" and role == "hypothesis"):
            return name
        kind = self._sentence.block.kind
        is_told = clause.formula.display and kind != "proof" and self._cue in ("", "by", "as follows")
        is_told = is_told and not (_INFERS.search(so_far) or re.search(r"\b(also|rewritten)\b", so_far))
        if (
            sign != "="
            or role != "claim"
            or kind == "claim"
            or name in (self._defined if is_told else self._known)
        ):
            return ""
        left, right = (side.latex for side in clause.sides[:2])
        return "" if name in symbols(right) and squeezed(left) in squeezed(right) else name


def _escapes(clause: Clause, cue: Role, before: str, governed: int, is_last: bool) -> bool:
    """Whether this is the main clause after an opening such as "For x > 0," or "Setting h = 1,"."""
    if cue == "claim" or not clause.signs:
        return False
    is_short = _is_simple(clause) and len(clause.whole.latex) < 60
    if cue == "range" and not is_short and (governed or clause.formula.display):
        return True
    if governed and cue in ("range", "condition") and re.fullmatch(r"\W*, (and|while|but)\W*", before):
        return not is_short
    if not ("," in before or ":" in before) or re.search(r"\b(and|i\.e\.|namely|that is)\W*$", before):
        return False
    if not governed:
        return cue in ("range", "condition") and (is_last or not is_short)
    return not _is_simple(clause) or (cue != "hypothesis" and is_last and not _is_declaration(clause))


def _limits(clause: Clause, claim: Clause) -> bool:
    """Whether it bounds one symbol of the claim by numbers, as in "x^2 < x, 0 < x < 1"."""
    names = symbols(clause.whole.latex)
    is_bound = bool(clause.signs) and all(sign in ("<", ">", r"\le", r"\ge") for sign, _ in clause.signs)
    is_about_one = len(names) == 1 and _is_simple(clause) and names <= symbols(claim.whole.latex)
    return is_bound and is_about_one and not _is_simple(claim)


def _is_simple(clause: Clause) -> bool:
    """Whether it is about a symbol: a definition, a membership or a bound."""
    sides = [side.latex for side in clause.sides]
    return bool(subjects(sides[0]) or (len(sides) > 1 and len(symbols(sides[0])) <= 1 and subjects(sides[1])))


def _is_declaration(clause: Clause) -> bool:
    return clause.signs[0][0] in _DECLARING
