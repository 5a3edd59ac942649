"""Which conditions of a sentence govern which of its clauses."""

import re
from dataclasses import replace
from itertools import takewhile

from verify.document.context.cues import ENDS_CASE, GOES_ON
from verify.document.context.symbols import named, symbols
from verify.document.context.wording import Part
from verify.document.source.paper import Clause, Sentence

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


def carried(ranges: list[Part], sentence: Sentence, parts: list[Part]) -> list[Part]:
    """Those of the last sentence's ranges under which this one goes on, as after "For x > 0, we have ..."."""
    goes_on = GOES_ON.match(sentence.text) or re.match(r"[A-Z]\w+ing\b", sentence.text)
    if not goes_on or ENDS_CASE.search(sentence.text) or re.search(r"\bfor( [a-z]+)+,", sentence.text):
        return []
    used = frozenset[str]().union(*[symbols(part.clause.whole.latex) for part in parts])
    anew = frozenset[str]().union(
        *[_ranged(part) for part in parts if part.role in ("range", "condition", "hypothesis")]
    )
    return [replace(part, role="condition") for part in ranges if _ranged(part) & used - anew]


def opening_ranges(parts: list[Part]) -> list[Part]:
    """The ranges before all else, if the sentence has no others and no conditions."""
    opening = [*takewhile(lambda part: part.role == "range" or not part.clause.signs, parts)]
    if any(part.role in ("range", "condition") and part.clause.signs for part in parts[len(opening) :]):
        return []
    return [p for p in opening if p.role == "range" and p.clause.signs and p.clause.signs[0][0] != "="]


def _ranged(part: Part) -> frozenset[str]:
    """The letters that it limits."""
    sides = part.clause.sides
    return named(sides[1 if len(sides) == 3 else 0].latex)
