"""Brackets that are never closed, or never opened."""

from collections.abc import Iterator

from verify.document.context.links import Account
from verify.document.results import Finding
from verify.document.source.paper import Paper
from verify.formula.tex.tokens import Token


def unmatched_brackets(paper: Paper, account: Account) -> Iterator[Finding]:
    """Round and square brackets may close one another, as in the interval [0, 1)."""
    links = {(link.clause, link.position): link for link in account.links}
    for formula in paper.formulas:
        if not formula.display or not _unmatched(formula.whole.tokens):
            continue
        for clause in formula.clauses:
            for position, side in enumerate(clause.sides):
                for text, (file, line) in _unmatched(side.tokens)[:1]:
                    fault = "is not closed" if text in "([" else "closes nothing"
                    beside = tuple(
                        links[key] for key in ((clause, position - 1), (clause, position)) if key in links
                    )
                    yield Finding(
                        file,
                        line,
                        line,
                        "bracket",
                        f"a bracket ${text}$ {fault}.",
                        0.9,
                        "suspect",
                        formula,
                        beside,
                    )


def _unmatched(tokens: list[Token]) -> list[Token]:
    opened, stray = list[Token](), list[Token]()
    for token in tokens:
        if token[0] in ("(", "["):
            opened.append(token)
        elif token[0] in (")", "]") and not (opened and opened.pop()):
            stray.append(token)
    return stray + opened if len(stray) != len(opened) else []
