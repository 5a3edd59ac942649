"""The part that each clause plays in its sentence, from the usual wordings."""

import re
from dataclasses import dataclass
from typing import Literal

from verify.document.context.symbols import subject, subjects, symbols
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES
from verify.document.source.paper import Clause, Sentence

# A `hypothesis` lasts to the end of its block, and a `condition` or `range` to the end of its sentence.
# A `mention` is neither claimed nor granted: a goal, a constraint, or one of several alternatives.
Role = Literal["claim", "hypothesis", "condition", "range", "mention"]

_CUES: dict[Role, str] = {
    "mention": r"(?:wants?|wish|like|needs?|suffices|sufficient|enough|remains|have|going|aim|goal is|"
    r"order) to"
    r"(?: \w+)?(?: that)?|(?:will|shall|now|first|next|to) (?:show|prove|verify|establish|check|"
    r"ensure)(?: that)?|"
    r"we (?:need|want|require|claim)(?: that)?|subject to|s\. ?t|unless|whether|solv(?:e|ing)|constraints?|"
    r"(?:the|an) event(?: that)?|probability that|until|of the form|does not (?:hold|imply)|is not true that",
    "range": r"for(?: all| any| each| every| an arbitrary)?(?! (?:example|instance|some|this|the|which|"
    r"simplicity))",
    "condition": r"if|when|whenever|provided(?: that)?|as long as|in (?:the )?case|case",
    "hypothesis": r"let(?:ting)?|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|set(?:ting)?|put(?:ting)?|"
    r"writing|where|"
    r"with(?! (?:high )?probability| respect)|choos(?:e|ing)|choice|tak(?:e|ing)|pick(?:ing)?|fix(?:ing)?|"
    r"consider|"
    r"suppos(?:e|ing)(?: that)?|assum(?:e|ing)(?: that)?|given(?! by)|such that|satisfying|for some|"
    r"there (?:exists?|is|are)|substituting|updates?(?: rule)?",
    "claim": r"then|(?:we|one)(?: \w+){0,2} (?:ha(?:ve|s)|gets?|obtains?|see|find|conclude|know|deduce|"
    r"bound|write)|"
    r"thus|hence|so|therefore|impl(?:y|ies|ying)|giv(?:es|ing)|yield(?:s|ing)?|follows|holds|shows?|"
    r"not(?:e|ing|ice)|observe|since|because|by(?! \$)|recall|us(?:e|es|ed|ing)|fact|becomes|satisfies|"
    r"leads to|means|as follows",
}
_CUE = re.compile(
    "|".join(rf"(?P<{role}>\b(?:{words})\b)" for role, words in _CUES.items()) + r"|\$(\d+)\$", re.I
)
_EQUIVALENCE = re.compile(r"\biff\b|if and only if|are equivalent|is equivalent to|\beither\b", re.I)
_DEFINING = re.compile(r"\b(?:we (?:say|call)|is (?:called|said to)|(?:is|are) defined)\b", re.I)
_STILL_GRANTED = re.compile(r"\b(?:satisfies|holds|we have|by|as follows)$", re.I)
_REASON = re.compile(r"since|because|by|us|follows|fact|recall", re.I)
_DECLARING = (r"\in", r"\subseteq", r"\sim", r"\to")


@dataclass(frozen=True)
class Part:
    clause: Clause
    role: Role
    defines: str = ""  # the name that its first relation defines
    is_reason: bool = False  # it is given as the reason for something else, after "since" or "by"

    def claims(self, position: int) -> bool:
        """Whether the relation at this position is claimed. After a definition, the rest of a chain is."""
        if self.clause.signs[position][0] in (DEFINES, DEFINED_BY, BECOMES):
            return False
        return position > 0 and self.role in ("claim", "hypothesis") if self.defines else self.role == "claim"


def parts_of(sentence: Sentence, known: set[str]) -> list[Part]:
    """`known` has the symbols that the paper has used before."""
    text, parts = sentence.text, []
    granted = sentence.block.kind in ("definition", "assumption", "algorithm") or bool(_DEFINING.search(text))
    default: Role = "hypothesis" if granted else "claim"
    cue, outer, governed, end = default, default, 0, 0
    is_reason = False
    for match in _CUE.finditer(text):
        if match.lastgroup:
            if (
                cue == "hypothesis"
                and _STILL_GRANTED.search(match[0])
                and "," not in text[end : match.start()]
            ):
                continue
            if match[0].lower() in ("such that", "with", "satisfying") and cue in (
                "range",
                "condition",
                "mention",
            ):
                governed = 0
                continue
            is_reason = bool(_REASON.match(match[0]))
            if cue != "range":
                outer = cue if cue == "mention" or (cue == "hypothesis" and not governed) else default
            cue = next(role for role in _CUES if role == match.lastgroup)
            cue, governed, end = default if cue == "claim" else cue, 0, match.end()
            continue
        clause = sentence.clauses[int(match[match.re.groups])]
        before, after = text[end : match.start()], text[match.end() : match.end() + 8]
        is_last = clause is sentence.clauses[-1]
        opens_display = clause.formula.display and not (parts and parts[-1].clause.formula is clause.formula)
        joined = re.search(r"\b(and|that)\W*$", before)
        if opens_display and governed and not joined:
            cue = outer if cue == "range" else cue if cue == "mention" else default
            is_reason = False
        elif _escapes(clause, cue, before, governed, is_last):
            cue = outer if cue == "range" else default
        role = cue
        if role == "claim" and clause.signs and _is_declaration(clause) and not clause.formula.display:
            role = "condition" if end == 0 or not before.strip().endswith(("that", "have")) else role
        if clause.signs and (re.search(r"\b(or|not)\W*$", before) or re.match(r"\W*or\b", after)):
            role = "mention"
        if role in ("claim", "condition") and _EQUIVALENCE.search(text):
            role = "mention"
        name = _defined_name(clause, role, known)
        parts.append(Part(clause, "hypothesis" if name and role == "claim" else role, name, is_reason))
        governed, end = governed + 1, match.end()
    return parts


def _escapes(clause: Clause, cue: Role, before: str, governed: int, is_last: bool) -> bool:
    """Whether this is the main clause after an opening such as "For x > 0," or "Setting h = 1,"."""
    if cue == "claim" or not clause.signs:
        return False
    is_short = _is_simple(clause) and len(clause.whole.latex) < 60
    if cue == "range" and not is_short and (governed or clause.formula.display):
        return True
    if not ("," in before or ":" in before) or re.search(r"\b(and|i\.e\.|namely|that is)\W*$", before):
        return False
    if not governed:
        return cue in ("range", "condition") and (is_last or not is_short)
    return not _is_simple(clause) or (cue != "hypothesis" and is_last and not _is_declaration(clause))


def _is_simple(clause: Clause) -> bool:
    """Whether it is about a symbol: a definition, a membership or a bound."""
    sides = [side.latex for side in clause.sides]
    return bool(subjects(sides[0]) or (len(sides) > 1 and len(symbols(sides[0])) <= 1 and subjects(sides[1])))


def _is_declaration(clause: Clause) -> bool:
    return clause.signs[0][0] in _DECLARING


def _defined_name(clause: Clause, role: Role, known: set[str]) -> str:
    sign = clause.signs[0][0] if clause.signs else ""
    name = subject(clause.sides[0].latex)
    if sign == DEFINES or (sign == "=" and role == "hypothesis"):
        return name
    is_new = (
        sign == "=" and role == "claim" and name not in known and name not in symbols(clause.sides[1].latex)
    )
    return name if is_new and clause.sentence and clause.sentence.block.kind != "claim" else ""
