"""Plant slips in the LaTeX of true links. It edits the text, and shares no code with the repairs."""

import re

from verify.document.judging.engines import counterexample
from verify.document.judging.posing import Posed
from verify.errors import VerifyError

FLIPPED = {"+": "-", "-": "+", r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
LETTER = r"(?<![\\a-zA-Z_{])[a-ce-z](?![a-zA-Z(])"
SLIPS = {
    "sign": (r"(?<![_^{(])\s*([+-])(?!\s*1\)?\})", lambda found, rng, letters: f" {FLIPPED[found[1]]}"),
    "constant": (
        r"(?<![_^\d.])(?<![_^]\{)(?<![+-])\d+(?![\d.])",
        lambda found, rng, letters: str(int(found[0]) * 2 + (found[0] == "0")),
    ),
    "exponent": (r"\^(2|\{2\})", lambda found, rng, letters: ""),
    "index": (r"(?<=[_^]\{)(\(?[a-z]) *[+-] *1", lambda found, rng, letters: found[1]),
    "symbol": (LETTER, lambda found, rng, letters: rng.choice(letters)),
    "factor": (
        r"\\(eta|epsilon|varepsilon|lambda|alpha|mu|gamma)\b *(?=[a-zA-Z\\(])(?!\\(right|cdot|[lr]angle))",
        lambda found, rng, letters: "",
    ),
}


def planted(question, rng):
    """The kind of a slip, and the question with it."""
    letters = sorted(set(re.findall(LETTER, question.claim)))
    places = {
        kind: [
            (side, found)
            for side in ("left", "right")
            for found in re.finditer(pattern, getattr(question, side))
        ]
        for kind, (pattern, _) in SLIPS.items()
    }
    kinds = [kind for kind in places if places[kind]] + ["relation"] * (question.sign in FLIPPED)
    if not kinds or (kind := rng.choice(kinds)) == "relation":
        return "relation", question._replace(sign=FLIPPED.get(question.sign, question.sign))
    side, found = rng.choice(places[kind])
    text = found.string[: found.start()] + SLIPS[kind][1](found, rng, letters) + found.string[found.end() :]
    if side == "left":
        return kind, question._replace(
            left=text, before=question.before and question.before._replace(right=text)
        )
    return kind, question._replace(right=text, after=question.after and question.after._replace(left=text))


def is_false(slipped, question):
    """Whether it has a confirmed counterexample under the premises and the true link's suppositions."""
    try:
        true, posed = (Posed.read(one.claim, question.premises) for one in (question, slipped))
    except VerifyError:
        return False
    kept = [node for node in true.supposed(true.claim) if node.free <= posed.claim.free]
    return bool(counterexample(posed.claim, [*posed.everything, *kept]))
