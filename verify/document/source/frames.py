"""The rows of a display, and the arrays and brackets that only lay them out."""

import itertools

from verify.formula.tex.tokens import Stream, Token

ROW, CELL, GAP = r"\\", "&", r"\quad"
LABEL = r"\label "  # followed by the label's name, in one token


def unframed(tokens: list[Token]) -> list[Token]:
    texts = {text for text, _ in tokens}
    if r"\right" not in texts and r"\begin{array}" not in texts:
        return tokens
    return _without_frame(_without_broken_delimiters(tokens))


def _solid(tokens: list[Token]) -> list[int]:
    return [at for at, (text, _) in enumerate(tokens) if text not in " .," and not text.startswith(LABEL)]


def _without_frame(tokens: list[Token]) -> list[Token]:
    """Without an array, or a brace on the left, that only lays out the relations of a whole display."""
    solid = _solid(tokens)
    words = [tokens[at][0] for at in solid]
    if words[:2] == [r"\left", r"\{"] and words[-1] == r"\right":
        tokens = tokens[: solid[0]] + tokens[solid[1] + 1 : solid[-1]] + tokens[solid[-1] + 1 :]
    return _without_array(tokens)


def _without_array(tokens: list[Token]) -> list[Token]:
    solid = _solid(tokens)
    words = [tokens[at][0] for at in solid]
    if words[:1] == [r"\begin{array}"] and r"\end{array}" in words[-1:] and words.count(words[0]) == 1:
        inside = Stream(tokens[solid[0] + 1 : solid[-1]])
        inside.optional()
        inside.argument()
        return tokens[: solid[0]] + inside.stack[::-1] + tokens[solid[-1] + 1 :]
    return tokens


def _without_broken_delimiters(tokens: list[Token]) -> list[Token]:
    r"""A bracket that spans two rows is closed by `\right.` and opened again by `\left.`."""
    dropped, closings = set[int](), list[int]()
    marks = [position for position, (text, _) in enumerate(tokens) if text not in (" ", CELL, GAP)]
    broken = False
    for position, after in itertools.pairwise(marks):
        text = tokens[position][0]
        if text == r"\right" and tokens[after][0] == ".":
            closings += [position, after]
            broken = False
        elif text == ROW:
            broken = True
        elif text == r"\left" and tokens[after][0] == "." and closings and broken:
            dropped |= {position, after, closings.pop(), closings.pop()}
    return [token for position, token in enumerate(tokens) if position not in dropped]
