"""The part that each clause plays in its sentence, from the usual wordings."""

import re
from dataclasses import dataclass

from verify.document.context import cues, looks
from verify.document.context.cues import Role
from verify.document.context.symbols import squeezed, subject, symbols
from verify.document.source.chains import BECOMES, DEFINED_BY, DEFINES
from verify.document.source.paper import Clause, Sentence


@dataclass(frozen=True)
class Part:
    clause: Clause
    role: Role
    defines: str = ""  # the name that its first relation defines
    cue: str = ""  # the words that gave it its role, in lower case
    lead: str = ""  # the words between the clause before and this one
    is_narrowed: bool = False  # a range that words limit, as in "for every feasible x"

    def claims(self, position: int) -> bool:
        """Whether the relation at this position is claimed. After a definition, the rest of a chain is."""
        if self.clause.signs[position][0] in (DEFINES, DEFINED_BY, BECOMES):
            return False
        is_obtained = (
            self.cue.startswith("there") and self.clause.formula.display and self.clause.signs[0][0] == "="
        )
        if self.defines or (is_obtained and self.role == "hypothesis"):
            return position > 0 and self.role in ("claim", "hypothesis")
        return self.role == "claim"

    @property
    def is_reason(self) -> bool:
        """Whether it is given as the reason for something else, after "since" or "by"."""
        return bool(cues.REASON.match(self.cue)) or (self.clause.formula.display and self.lead.endswith("( "))


def parts_of(sentence: Sentence, known: set[str], defined: set[str]) -> list[Part]:
    """`known` has the symbols used before, and `defined` those that the chapter has defined."""
    reading = _Reading(sentence, known, defined)
    for match in cues.CUE.finditer(sentence.text):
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
        self._default: Role = "hypothesis" if is_granted or cues.DEFINING.search(sentence.text) else "claim"
        self._role: Role = self._default
        self._outer: Role = self._default  # it returns when a range ends
        self._cue, self._governed = "", 0  # and the number of clauses since
        self._end = self._end_of_clause = 0  # of the last cue or clause, and of the last clause
        self._is_hedged = False

    def take_cue(self, match: re.Match[str]) -> None:
        said, role = match[0].lower(), next(role for role in cues.CUES if role == match.lastgroup)
        between = self._text[self._end : match.start()]
        if self._role == "hypothesis" and cues.STILL_GRANTED.search(said) and "," not in between:
            return
        is_short_for_such_that = re.match(r"s\. ?t", said) and self._role == "range" and not self._optimises()
        if (said in ("such that", "with", "satisfying") or is_short_for_such_that) and self._role != "claim":
            self._governed = 0
            return
        if (
            said.startswith("to ")
            and self._role != "mention"
            and cues.SHOWN_BY.search(self._text[: match.end()])
        ):
            role = "claim"
        if self._role != "range":
            is_granting = not self._governed or (role == "range" and cues.GRANTS_ALL.match(self._text))
            goes_on = self._role == "mention" or (self._role == "hypothesis" and is_granting)
            self._outer = self._role if goes_on else self._default
        self._role = self._default if role == "claim" else role
        self._cue, self._governed, self._end = said, 0, match.end()

    def take_clause(self, clause: Clause, match: re.Match[str]) -> None:
        before, lead = self._text[self._end : match.start()], self._text[self._end_of_clause : match.start()]
        self._end_cue(clause, before)
        role = self._in_formula(clause, before, lead)
        if self._is_doubted(clause, role, lead, match):
            role = "mention"
        if cues.LIST_DOUBTED.match(self._text, match.end()):  # as in "A, B, or C"
            for at in reversed(range(len(self.parts))):
                if [*[part.lead for part in self.parts[at + 1 :]], lead][0].strip() not in (",", "and"):
                    break
                self.parts[at] = Part(self.parts[at].clause, "mention", lead=self.parts[at].lead)
        if role == "claim" and self._lays_down(clause, lead, self._text[: match.start()]):
            role = "hypothesis"
        name = self._defined_name(clause, role, self._text[: match.start()])
        role = "hypothesis" if name and role == "claim" else role
        is_narrowed = role == "range" and bool(
            not cues.NEUTRAL.fullmatch(before) or cues.NARROWS.match(self._text, match.end())
        )
        if role == "hypothesis" and not clause.signs:  # as in "let t be a bad round"
            said = re.match(r" be (an? [\w -]*)", self._text[match.end() :])
            is_narrowed = not cues.NEUTRAL.fullmatch(
                said[1] if said else before * self._cue.startswith(("fix", "consider"))
            )
        self.parts.append(Part(clause, role, name, self._cue, lead, is_narrowed))
        self._governed, self._end, self._end_of_clause = self._governed + 1, match.end(), match.end()

    def _beside(self, clause: Clause) -> Part | None:
        """The part before, if it is in the same formula."""
        return next((part for part in self.parts[-1:] if part.clause.formula is clause.formula), None)

    def _optimises(self) -> bool:
        return any(not p.clause.signs and cues.OPTIMISES.match(p.clause.whole.latex) for p in self.parts)

    def _end_cue(self, clause: Clause, before: str) -> None:
        role, is_last = self._role, clause is self._sentence.clauses[-1]
        opens_display = clause.formula.display and not self._beside(clause)
        goes_on = re.search(r"\b(and|that)\W*$", before) or (
            self._cue.startswith(("suppos", "assum", "consider")) and cues.RESTATES.search(before)
        )
        if opens_display and self._governed and not goes_on:
            if role == "mention" and not cues.OF_ONE_CLAUSE.match(self._cue):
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
        is_set_off = before.rstrip().endswith(",") and not cues.SUPPOSING.match(self._cue)
        is_set_off = is_set_off and not (
            self._cue.startswith("for") and (self._default != "claim" or cues.GRANTS_ALL.match(self._text))
        )
        return is_closed or (
            is_set_off and not (looks.is_simple(clause) and clause.signs[:1] and clause.signs[0][0] == "=")
        )

    def _in_formula(self, clause: Clause, before: str, lead: str) -> Role:
        """The role, where the formula says more than the cue: a declaration, a constraint or a range."""
        role, beside = self._role, self._beside(clause)
        if role == "claim" and clause.signs and looks.is_declaration(clause) and not clause.formula.display:
            is_claimed = before.strip().endswith(("that", "have")) or self._cue in ("since", "because")
            is_claimed |= bool(cues.INFERS.fullmatch(self._cue)) and before == " "
            is_compound = bool(re.match(r"[^,:]*\w[^,:]*\+", clause.sides[0].latex)) and not looks.is_simple(
                clause
            )
            return role if (self._end and is_claimed) or is_compound else "condition"
        if role != "hypothesis" and looks.is_derivation(clause):
            return "claim"
        if not beside or lead.strip() != ",":
            return role
        if beside.role == "mention" and re.match(r"s\. ?t|subject", beside.cue):
            self._cue = beside.cue
            return "mention"
        own = [part.clause for part in self.parts if part.clause.formula is clause.formula]
        if not own[0].signs and cues.OPTIMISES.match(own[0].whole.latex):
            return "mention"
        return "condition" if role == beside.role == "claim" and looks.limits(clause, beside.clause) else role

    def _is_doubted(self, clause: Clause, role: Role, lead: str, match: re.Match[str]) -> bool:
        """Whether the words around it deny it, hedge it, or make it one of several alternatives."""
        after = self._text[match.end() : match.end() + 40]
        is_doubted = bool(
            clause.signs and (cues.DOUBTED_BEFORE.search(lead) or cues.DOUBTED_AFTER.match(after))
        )
        is_doubted |= self._is_hedged and bool(re.fullmatch(r"\W*implies\W*", lead))
        is_supposed = role == "hypothesis" and self._cue.startswith(("suppos", "assum", "let", "set"))
        self._is_hedged = is_supposed and not is_doubted and bool(cues.HEDGED.match(after))
        return bool(
            is_doubted
            or self._is_hedged
            or (clause.signs and cues.LISTS_ALTERNATIVES.search(self._text, 0, match.start()))
            or (clause.signs and cues.SELECTS.search(self._text[: match.start()][-100:]))
            or (clause.signs and role == "hypothesis" and cues.IF_IN_WORDS.match(after))
            or (role == "hypothesis" and looks.is_local(clause, after))
            or (role in ("claim", "condition") and self._is_equivalence(clause, match))
        )

    def _is_equivalence(self, clause: Clause, match: re.Match[str]) -> bool:
        """Whether the sentence compares it with another, other than in a remark elsewhere."""
        main = cues.BY_THE_WAY.sub(lambda remark: remark[0] * (match[0] in remark[0]), self._text)
        return bool(cues.EQUIVALENCE.search(main)) and not looks.is_derivation(clause)

    def _lays_down(self, clause: Clause, lead: str, so_far: str) -> bool:
        """Whether a displayed equation is a definition or a rule, though no cue governs it."""
        if not (clause.formula.display and clause.signs and clause.signs[0][0] == "="):
            return False
        name, beside = subject(clause.sides[0].latex), self._beside(clause)
        if beside:  # the next of a list of definitions
            is_listed = bool(name and beside.defines) and lead.strip(" ,") in ("", "and", "and so on")
            return is_listed and squeezed(clause.sides[0].latex) != squeezed(beside.clause.sides[0].latex)
        if (
            cues.PRESENTS.search(lead)
            and not cues.CALCULATES.search(lead)
            and not re.search(r"\b([Bb]y|[Ff]rom|[Ii]n|of|[Ff]or|satisfies)( [\w-]+){1,4}\W*$", lead)
        ):
            is_differential = re.match(r"(\\frac|\\mathrm)?d[a-zA-Z]|\\dot", squeezed(clause.sides[0].latex))
            return bool(name or is_differential)
        is_set = re.match(r"\\\{.*(:|\||\\mid)", squeezed(clause.sides[1].latex)) and len(clause.signs) == 1
        if name and is_set and not self._cue and self._sentence.block.kind != "claim":
            return True
        naming = [*cues.NAMING.finditer(so_far)][-1:]
        if not (name and naming) or re.search(r"(\bas|,) $", so_far[: naming[0].start()]):
            return False
        since = so_far[naming[0].end() :]
        return not re.search("#|,", since) and all(
            cue.lastgroup != "claim" or cue[0] in ("by", "as follows") for cue in cues.CUE.finditer(since)
        )

    def _defined_name(self, clause: Clause, role: Role, so_far: str) -> str:
        """An equation that is granted of a symbol defines it. So does one that is stated of a new symbol."""
        sign, name = clause.signs[0][0] if clause.signs else "", subject(clause.sides[0].latex)
        if sign == DEFINES or (sign == "=" and role == "hypothesis"):
            return name
        kind = self._sentence.block.kind
        is_told = clause.formula.display and kind != "proof" and self._cue in ("", "by", "as follows")
        is_told = is_told and not (cues.INFERS.search(so_far) or cues.CALCULATES.search(so_far))
        if (
            sign != "="
            or role != "claim"
            or kind == "claim"
            or (clause.formula.display and cues.DERIVES.match(self._cue))
            or name in (self._defined if is_told else self._known)
        ):
            return ""
        if cues.INFERS.search(so_far) and any(
            p.clause.signs and name in symbols(p.clause.whole.latex) for p in self.parts
        ):
            return ""
        left, right = (side.latex for side in clause.sides[:2])
        is_applied = re.search(r"(?<!\^)\(", squeezed(left))
        return "" if name in symbols(right) and (is_applied or squeezed(left) in squeezed(right)) else name


def _escapes(clause: Clause, cue: Role, before: str, governed: int, is_last: bool) -> bool:
    """Whether this is the main clause after an opening such as "For x > 0," or "Setting h = 1,"."""
    if cue == "claim" or not clause.signs:
        return False
    is_short = looks.is_simple(clause) and len(clause.whole.latex) < 60
    if cue == "range" and not is_short and (governed or clause.formula.display):
        return True
    if governed and cue in ("range", "condition") and re.fullmatch(r"\W*, (and|while|but)\W*", before):
        return not is_short
    if not ("," in before or ":" in before) or re.search(r"\b(and|i\.e\.|namely|that is)\W*$", before):
        return False
    if not governed:
        return cue in ("range", "condition") and (is_last or not is_short)
    return not looks.is_simple(clause) or (
        cue != "hypothesis" and is_last and not looks.is_declaration(clause)
    )
