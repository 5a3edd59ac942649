"""Plant slips in the LaTeX of true links. It edits the text, and shares no code with the repairs."""

import re

from verify.document.judging.engines import counterexample
from verify.document.judging.orders import is_asymptotic
from verify.document.judging.posing import Posed
from verify.errors import VerifyError

FLIPPED = {"+": "-", "-": "+", r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
GREEK = r"\\(?:eta|epsilon|varepsilon|lambda|alpha|beta|delta|sigma|mu|gamma|theta|tau)(?![a-zA-Z])"
LETTER = rf"(?:(?<![\\a-zA-Z_{{])[a-ce-zA-DF-OQ-Z](?![a-zA-Z(])|{GREEK})"
NAME = rf"{LETTER}(?:_\w|_\{{[^{{}}]*\}})?"
PLAIN = rf"(?<![_^])({NAME})(?![_^'])"
BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
# A pattern, and what may stand for its match. @ is a letter of the link.
SLIPS = {
    "sign": [(r"(?<![_^{(])\s*\+(?!\s*1\)?\})", " -"), (r"(?<![_^{(])\s*-(?!\s*1\)?\})", " +"), ("^-", "")],
    "constant": [
        (r"(?<![_^\d.])(?<![_^]\{)(?<![+-])\d+(?![\d.])", lambda found: str(int(found[0]) + 1)),
        (r"(?<![_^\d.])(?<![_^]\{)(?<![+-])[1-9]\d*(?![\d.])", lambda found: str(int(found[0]) * 2)),
        (r"(?<![_^\d.])(?<![_^]\{)[2-9] *(?=[a-zA-Z(]|\\(?!right|cdot))", ""),
        (r"(^|[+-] )(?=[a-zA-Z\\])", r"\g<1>2 "),
    ],
    "exponent": [(r"\^(2|\{2\})", ""), (r"\^(2|\{2\})", "^3"), (PLAIN, r"\1^2")],
    "root": [(rf"\\sqrt{BRACED}", r"(\1)"), (PLAIN, r"\\sqrt{\1}")],
    "bar": [(r"(?<!\\)\|([^|]*[^|\\])\|", r"(\1)"), (r"\\(?:bar|hat|tilde|overline|widehat)\b", "")],
    "index": [(r"(?<=[_^]\{)(\(?[a-z]) *[+-] *1", r"\1"), (r"_(?:([ijkt])|\{([ijkt])\})", r"_{\1\2+1}")],
    "limit": [
        (r"(?<=[a-z]=)1\}", "2}"),
        (r"(?<=[a-z]=)0\}", "1}"),
        (r"(?<=\d\})\^(?:([a-zA-Z])|\{([a-zA-Z])\})", r"^{\1\2-1}"),
    ],
    "symbol": [(LETTER, "@")],
    "factor": [
        (rf"(?<![_^]){NAME} *(?=[a-zA-Z\\(])(?!\\(right|cdot|[lr]angle|in|\|))", ""),
        (r"(^|[+-] )", r"\1@ "),
    ],
    "term": [(r"[+-][^-+(){}|]*(\{[^{}]*\}[^-+(){}|]*)*(?=[+-]|$)", ""), ("$", " + @"), ("$", " + 1")],
}


def planted(question, rng):
    """The kind of a slip, and the question with it. The neighbour that shares the side has it too."""
    places = {
        kind: [
            (side, found, new)
            for side in ("left", "right")
            for pattern, new in ways
            for found in re.finditer(pattern, getattr(question, side))
        ]
        for kind, ways in SLIPS.items()
    }
    kinds = [kind for kind in places if places[kind]] + ["relation"] * (question.sign in FLIPPED)
    if (kind := rng.choice(kinds)) == "relation":
        return kind, question._replace(sign=rng.choice([FLIPPED[question.sign], "="]))
    side, found, new = rng.choice(places[kind])
    letter = rng.choice(sorted(set(re.findall(LETTER, question.claim))) or ["2"])
    new = new(found) if callable(new) else found.expand(new).replace("@", f"{letter} ")
    text = found.string[: found.start()] + new + found.string[found.end() :]
    if side == "left":
        return kind, question._replace(
            left=text, before=question.before and question.before._replace(right=text)
        )
    return kind, question._replace(right=text, after=question.after and question.after._replace(left=text))


def is_false(slipped, question):
    """Whether it has a confirmed counterexample under the premises and the true link's suppositions."""
    if is_asymptotic(slipped):
        return False  # no single instance can show it
    try:
        true, posed = (Posed.read(one.claim, question.premises) for one in (question, slipped))
    except VerifyError:
        return False
    kept = [node for node in true.supposed(true.claim) if node.free <= posed.claim.free]
    return bool(counterexample(posed.claim, [*posed.everything, *kept]))
