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
        r"let(?:ting)?|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|set(?:ting)?|put(?:ting)?|writing|where",
        r"with(?! (?:high )?probability| respect)|choos(?:e|ing)|choice|tak(?:e|ing)|pick(?:ing)?",
        r"fix(?:ing)?|consider|suppos(?:e|ing)(?: that)?|assum(?:e|ing)(?: that)?|given(?! by)|such that",
        rf"satisfying|for (?:all )?(?:{SOME})|there (?:exists?|is|are)|substituting|updates?(?: rule)?",
    ],
    "claim": [
        r"(?:we|one)(?: \w+){0,2} (?:ha(?:ve|s)|gets?|obtains?|see|find|conclude|know|deduce|bound|write)",
        r"then|thus|hence|so|therefore|impl(?:y|ies|ying)|giv(?:es|ing)|yield(?:s|ing)?|follows|holds|shows?",
        r"not(?:e|ing|ice)|observe|since|because|by(?! \$)|recall|us(?:e|es|ed|ing)|fact|becomes|satisfies",
        r"leads to|means|as follows|otherwise|moreover|furthermore|in particular",
    ],
}
_CUE = re.compile(
    "|".join(rf"(?P<{role}>\b(?:{'|'.join(words)})\b)" for role, words in _CUES.items()) + r"|\$(\d+)\$", re.I
)
_EQUIVALENCE = re.compile(r"\biff\b|only if|are equivalent|is equivalent to|\beither\b", re.I)
_DEFINING = re.compile(r"\b(?:we (?:say|call)|is (?:called|said to)|(?:is|are) defined)\b", re.I)
_STILL_GRANTED = re.compile(r"\b(?:satisfies|holds|we have|by|as follows)$", re.I)
_REASON = re.compile(r"since|because|by|us|follows|fact|recall", re.I)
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
_CONSEQUENCE = re.compile(r"\W*(then|we|one|it)\b")
_OPENS_CASE = re.compile(r"(?:\b(?:and|but|while|whereas|or|hand)|[;:])\W*$")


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
    text, parts = sentence.text, list[Part]()
    granted = sentence.block.kind in ("definition", "assumption", "algorithm") or bool(_DEFINING.search(text))
    default: Role = "hypothesis" if granted else "claim"
    cue, outer, governed, end, last_clause, words = default, default, 0, 0, 0, ""
    is_hedged = False
    for match in _CUE.finditer(text):
        if match.lastgroup:
            said = match[0].lower()
            if cue == "hypothesis" and _STILL_GRANTED.search(said) and "," not in text[end : match.start()]:
                continue
            if said in ("such that", "with", "satisfying") and cue != "claim":
                governed = 0
                continue
            if cue != "range":
                outer = cue if cue == "mention" or (cue == "hypothesis" and not governed) else default
            cue = next(role for role in _CUES if role == match.lastgroup)
            cue, governed, end, words = default if cue == "claim" else cue, 0, match.end(), said
            continue
        clause = sentence.clauses[int(match[match.re.groups])]
        before, after = text[end : match.start()], text[match.end() : match.end() + 40]
        is_last = clause is sentence.clauses[-1]
        opens_display = clause.formula.display and not (parts and parts[-1].clause.formula is clause.formula)
        if opens_display and governed and not re.search(r"\b(and|that)\W*$", before):
            cue, words = outer if cue == "range" else cue if cue == "mention" else default, ""
        elif _escapes(clause, cue, before, governed, is_last):
            cue, words = outer if cue == "range" else default, ""
        role = cue
        if role == "claim" and clause.signs and _is_declaration(clause) and not clause.formula.display:
            is_claimed = end and (before.strip().endswith(("that", "have")) or words in ("since", "because"))
            role = role if is_claimed else "condition"
        lead = text[last_clause : match.start()]
        if parts and parts[-1].clause.formula is clause.formula and lead.strip() == ",":
            if parts[-1].role == "mention" and re.match(r"s\. ?t|subject", parts[-1].cue):
                role, words = "mention", parts[-1].cue
            elif role == parts[-1].role == "claim" and _limits(clause, parts[-1].clause):
                role = "condition"
        if clause.signs and (_DOUBTED_BEFORE.search(lead) or _DOUBTED_AFTER.match(after)):
            role = "mention"
        if is_hedged and re.fullmatch(r"\W*implies\W*", lead):
            role = "mention"
        is_hedged = (
            role == "hypothesis" and words.startswith(("suppos", "assum")) and bool(_HEDGED.match(after))
        )
        if is_hedged or (clause.signs and _SELECTS.search(text[: match.start()][-100:])):
            role = "mention"
        if role == "hypothesis" and clause.signs and _IF_IN_WORDS.match(after):
            role = "mention"
        if _LIST_DOUBTED.match(after):  # as in "A, B, or C"
            for at in reversed(range(len(parts))):
                if ([*parts[at + 1 :], Part(clause, role, lead=lead)][0].lead).strip() not in (",", "and"):
                    break
                parts[at] = Part(parts[at].clause, "mention", lead=parts[at].lead)
        if role in ("claim", "condition") and _EQUIVALENCE.search(text):
            role = "mention"
        is_plain = not re.search(r"\b(then|thus|hence|therefore|so|we)\b", text[: match.start()], re.I)
        is_told = (
            role == "claim" and is_plain and words in ("", "by", "as follows") and clause.formula.display
        )
        name = _defined_name(clause, role, defined if is_told and sentence.block.kind != "proof" else known)
        role = "hypothesis" if name and role == "claim" else role
        parts.append(Part(clause, role, name, words, lead))
        governed, end, last_clause = governed + 1, match.end(), match.end()
    return parts


def conditions_of(parts: list[Part]) -> dict[Clause, list[Part]]:
    """For each clause, the conditions and ranges of its sentence under which it stands.

    In "if A then B, and if C then D" a condition governs what follows, and in "B if A, and D if C" what
    precedes it.
    """
    under: dict[Clause, list[Part]] = {}
    leading, waiting = list[Part](), list[Clause]()
    trails = claimed = False
    for last, part in zip([None, *parts], parts, strict=False):
        under.setdefault(part.clause, [])
        if part.role in ("condition", "range"):
            if last and last.role == "hypothesis" and part.lead.strip(" ,(").lower() == part.cue:
                under[last.clause].append(part)  # as in "let a_i > 0 for i < n"
                if part.role == "condition":
                    continue
            if claimed:
                cue_at = part.lead.lower().rfind(part.cue)
                sequel = next((p.lead for p in parts[parts.index(part) :] if p.role == "claim"), "")
                trails = not (_OPENS_CASE.search(part.lead[:cue_at]) or _CONSEQUENCE.match(sequel))
            elif trails and re.search(r"[,;] *(and|but|while) +(if|when)\b", part.lead):
                trails = False
                claimed = True
            if claimed and not trails:
                own = symbols(part.clause.whole.latex)
                leading = [
                    p for p in leading if p.role == "range" and not own & symbols(p.clause.whole.latex)
                ]
                waiting = []
            for clause in waiting if trails else ():
                under[clause].append(part)
            leading += [part] * (not trails)
            claimed = False
        elif part.clause.signs:
            if re.search(r"\b(otherwise|else)\b", part.lead, re.I) and not trails:
                leading = [p for p in leading if p.role == "range"]
            waiting = [*([] if trails and not claimed else waiting), part.clause]
            under[part.clause] = list(leading)
            claimed = claimed or part.role == "claim" or trails
    return under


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


def _defined_name(clause: Clause, role: Role, known: set[str]) -> str:
    """An equation that a paper states of a symbol that is not `known` defines it."""
    sign = clause.signs[0][0] if clause.signs else ""
    name = subject(clause.sides[0].latex)
    if sign == DEFINES or (sign == "=" and role == "hypothesis"):
        return name
    if sign != "=" or role != "claim" or name in known or not clause.sentence:
        return ""
    defined, value = (squeezed(side.latex) for side in clause.sides[:2])
    is_circular = name in symbols(clause.sides[1].latex) and defined in value
    return "" if is_circular or clause.sentence.block.kind == "claim" else name
