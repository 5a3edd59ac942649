"""Links that are false whatever the context: those with no symbol, or with complete hypotheses."""

import re
from dataclasses import replace
from fractions import Fraction

from verify.document.judging.edits import replaced
from verify.document.judging.engines import Instances, counterexample
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.formula.tree import Assertion, Node, minus, number, plus, variable
from verify.models import Witness

EFFORT = 20  # times the usual search
LONGEST_WITNESS = 100  # characters, in a finding
_NUMBER = re.compile(r"\w+ = -?[\d./]+")


def refuted(question: Question, read: Answer) -> Answer:
    """`read` is the answer if it is not refuted."""
    posed = Posed.read(
        question.claim, question.premises if question.hypotheses is None else question.hypotheses
    )
    claim, reading = posed.claim, posed.reading
    if claim.free and (reading.guesses or reading.opaque or not posed.is_whole or posed.is_mistyped):
        return replace(read, reason=f"{read.reason}, but it or a hypothesis was not fully understood")
    if name := _unintroduced(posed):
        return replace(read, reason=f"{read.reason}, but no hypothesis says what ${name}$ is")
    if (
        not claim.free and (reading.guesses or _may_be_a_convention(claim, question.claim))
    ) or _may_mean_otherwise(claim, question.claim, posed.conditions(claim)):
        return replace(read, reason="it may be rounded, or use a convention of the paper's")
    if not (witness := counterexample(claim, posed.conditions(claim), EFFORT)):
        return read
    return witnessed(replace(read, status="refuted", certainty=1), witness)


def witnessed(answer: Answer, witness: Witness) -> Answer:
    sides = (
        [f"the left side is {witness.sides[0]}, and the right side {witness.sides[1]}"]
        if witness.sides
        else []
    )
    lines = [re.sub(r"\\([a-zA-Z]+)\b(?!\{)", r"\1", line) for line in witness.lines]
    point = ", ".join(lines)
    if not point:
        reason = ": ".join(["this is false", *sides])
    elif len(point) <= LONGEST_WITNESS:
        reason = f"the link fails at {point}"
    elif 0 < len(numbers := ", ".join(filter(_NUMBER.fullmatch, lines))) <= LONGEST_WITNESS:
        reason = f"the link fails at an instance with {numbers}"
    else:
        reason = "the link fails at an instance of all that was read"
    return replace(answer, reason=f"{reason}.", witness=[*witness.lines, *sides])


def _unintroduced(posed: Posed) -> str | None:
    """A symbol that may have a meaning by custom, such as KL, x^+ or i, or a size that the reader made up."""
    told = frozenset[str]().union(*[n.free for n in posed.everything if posed.origins[n] is not None])
    written = " ".join([posed.source, *[premise.latex for premise in posed.premises]])
    for name, symbol in Assertion(posed.claim, tuple(posed.everything)).symbols.items():
        is_customary = (
            symbol.declared.kind == "function" or name.endswith(("+", "-")) or symbol == variable("i")
        )
        if (is_customary and name not in told) or (
            symbol.declared.whole and "'" in name and name not in written
        ):
            return name
    return None


def _may_be_a_convention(claim: Node, source: str) -> bool:
    """An angle may be in degrees, and e a name. Needless brackets may make an integer part of [2.5], a rising
    factorial of 2^(3) and a Legendre symbol of (2/7). 60/20/20 may be a split, and 3 x 4 a shape."""
    parts = list(claim.walk())
    if claim.kind != "relation" or all(not side.args for side in claim.args):
        return True
    if re.search(r"\[[\d./ ]+\]|\^\{\(\d+\)\}|\(\s*\\frac(\{-?\d+\}){2}\s*(\\right)?\)(?!\^)", source):
        return True
    if re.search(r"\d/\d+/\d|\\times.*\\ne.*\\times", source):
        return True
    return any(part.text in ("inf", "sin", "cos", "tan") for part in parts) or any(
        side.kind == "constant" for side in claim.args if not any("." in p.text for p in parts)
    )


def _may_mean_otherwise(claim: Node, source: str, conditions: list[Node]) -> bool:
    """A logarithm may have another base, and a numeral be rounded in its last place."""
    if claim.kind != "relation" or not ((units := _last_places(claim)) or r"\log" in source):
        return False
    for base in ("log", "log2", "log10") if r"\log" in source else ("log",):
        variant = _with_logarithm(claim, base)
        instances = Instances(variant, conditions)
        if variant != claim and instances.always(variant):
            return True
        holds, gap = instances.truth(variant), minus(*variant.args[:2])
        for numeral, unit in units.items():
            error = number(Fraction(99, 100) * unit)
            low, high = (instances.values(replaced(gap, numeral, to(numeral, error))) for to in (minus, plus))
            if not holds.all() and (holds | (low * high < 0)).all():
                return True
    return False


def _last_places(claim: Node) -> dict[Node, Fraction]:
    """The unit to which each decimal may be rounded, and each integer that is given as a result."""
    decimals = [part for part in claim.walk() if part.kind == "number" and "." in part.text]
    units = {part: Fraction(1, 10 ** len(part.text.partition(".")[2])) for part in decimals}
    least = 2 if claim.signs == ("==",) else 100  # a small bound is meant as it is written
    for part in map(_coefficient, claim.args):
        if part.kind == "number" and part.text.isdigit() and (value := int(part.text)) >= least:
            zeros = len(part.text) - len(part.text.rstrip("0"))
            units[part] = max(Fraction(1), min(Fraction(10**zeros), Fraction(value, 20)))
    return units


def _coefficient(side: Node) -> Node:
    """The 3 of -3, of 3n and of 3 times a power of ten."""
    if side.signs == ("-",):
        return _coefficient(side.args[0])
    is_multiple = side.kind == "product" and all(
        arg.free or arg.kind == "constant" or (arg.kind == "power" and arg.args[0] == number(10))
        for arg in side.args[1:]
    )
    return _coefficient(side.args[0]) if is_multiple else side


def _with_logarithm(node: Node, base: str) -> Node:
    text = base if node.kind == "call" and node.text == "log" else node.text
    return replace(node, text=text, args=tuple(_with_logarithm(arg, base) for arg in node.args))
