"""Which conditions of a sentence govern which of its clauses."""

import re

from verify.document.context.symbols import symbols
from verify.document.context.wording import Part
from verify.document.source.paper import Clause

_CONSEQUENCE = re.compile(r"\W*(then|we|one|it)\b")
_OPENS_CASE = re.compile(r"(?:\b(?:and|but|while|whereas|or|hand)|[;:])\W*$")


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
