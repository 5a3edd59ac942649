"""What a `% verify:` comment says."""

from verify.document.source.paper import Excerpt, Notes, Paper
from verify.document.source.tidying import tidied
from verify.formula.tex.tokens import Stream, Token


def apply_comment(note: list[Token], notes: Notes, paper: Paper) -> None:
    place, stream = note[0][1], Stream(note[1:])
    word = stream.stack.pop()[0] if stream.peek() else ""
    stream.take(":")
    condition = tidied([token for token in stream.stack[::-1] if token[0] != "$"]) if stream.peek() else []
    if word == "assume" and condition:
        notes.assumptions.append(Excerpt(condition))
        paper.assumptions.append(notes.assumptions[-1])
    elif word in ("complete", "skip"):
        setattr(notes, word, True)
    else:
        paper.warnings.append(
            f"{place}: this comment was passed over. After `% verify:` write `assume` and a condition, "
            "`complete` or `skip`"
        )
