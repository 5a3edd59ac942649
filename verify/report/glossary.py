"""The report's terms, each explained where a page first uses it."""

import re
from collections.abc import Iterable, Iterator

VERDICTS = {
    "proved": "true in every case that the statement covers",
    "checked": "true in every case that was tried, which is no proof",
    "sampled": "not rejected by a simulation",
    "refuted": "false, with a confirmed counterexample",
    "undecided": "neither shown nor refuted",
    "cited": "taken from elsewhere, unchecked",
    "not run": "some of its checks were left out of this run",
}
_TERMS = {
    r"\bwitness": "A witness is a counterexample.",
    r"\bArb\b": "Arb is a library that computes with guaranteed error bounds, so rounding cannot mislead it.",
    r"\bratio\b": "A ratio divides the side that should be smaller by the other, so 1 is tight.",
    r"\bfalse-alarm rate": "The false-alarm rate bounds the chance that a simulation rejects a true claim.",
}


def legend(words: Iterable[str]) -> str:
    used = set(words)
    return " ".join(
        f"**{word.capitalize()}**: {meaning}." for word, meaning in VERDICTS.items() if word in used
    )


def explained(blocks: Iterable[str]) -> Iterator[str]:
    waiting = dict(_TERMS)
    for block in blocks:
        yield block
        if not block.startswith(("#", "```", "<details>")):
            met = [term for term in waiting if re.search(term, block, re.IGNORECASE)]
            yield f"> {' '.join(map(waiting.pop, met))}" * bool(met)
