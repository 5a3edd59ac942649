"""A script that stands in another position than it usually does."""

from collections.abc import Iterator

from verify.document.notation.places import RUNNING
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip
from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.forms import Form

USUAL = 4  # occurrences nearby
_POSITIONS = {"below": "{}_{{{}}}", "above": "{}^{{{}}}", "iterate": "{}^{{({})}}"}


def _scripted(chain: Chain) -> Iterator[tuple[Side, Form, str, str, Form]]:
    """Each letter with a single script: the letter, the script's position, and the script."""
    for side, form in chain.parts():
        if form.kind == "name" and len(form.args) == 1:
            position = "iterate" if form.text.endswith(ITERATE) else "below"
            yield side, form, form.text.removesuffix(ITERATE), position, form.args[0]
        elif form.kind == "power" and form.args[0].is_letter:
            yield side, form, form.args[0].text, "above", form.args[1]


def _positions(chain: Chain) -> list[tuple[str, str]]:
    return [(letter, position) for _, _, letter, position, script in _scripted(chain) if _is_label(script)]


def _scripts(chain: Chain) -> list[tuple[str, str, Form]]:
    return [found[2:] for found in _scripted(chain)]


def _is_label(script: Form) -> bool:
    """It is hardly a power."""
    return script.text == "0" or not script.free.isdisjoint({*RUNNING, r"\theta"})


def moved_scripts(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """x_t once, where all around there is x^t. But x_i may be an entry, beside the samples x^{(i)}."""
    near = around.formulas(chain.formula)
    for side, form, letter, position, script in _scripted(chain):
        if not _is_label(script) or around.count(_positions, (letter, position), near) > 1:
            continue
        for usual, spelling in _POSITIONS.items():
            is_power = (position, usual) == ("above", "below") and script.text != "0"
            if is_power or around.count(_positions, (letter, usual), near) < USUAL:
                continue
            if script.text not in ("i", "j") and around.count(_scripts, (letter, usual, script), near):
                meant = spelling.format(letter, side.quoted(script))
                message = f"this has ${side.quoted(form)}$, where the formulas nearby have ${meant}$."
                yield Slip(side, form.span, "symbol", message, 0.6)


def two_spellings(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Both shapes of epsilon, one index above a letter and below it, or a round and an entry swapped."""
    for side, use in chain.uses():
        name = use.name
        if name.text == r"\varepsilon" and use.is_parsed and chain.has(Form("name", r"\epsilon", name.args)):
            message = r"both $\varepsilon$ and $\epsilon$ occur here. Are they the same?"
            if not all(around.introduces(chain, shape) for shape in (r"\epsilon", r"\varepsilon")):
                yield Slip(side, name.span, "symbol", message, 0.6)
        elif _is_round_second(name) and chain.has(Form("name", name.text, name.args[::-1])):
            message = f"${side.quoted(name)}$ also occurs here with its indices in the other order."
            yield Slip(side, name.span, "symbol", message, 0.6)
        elif len(name.args) == 1 and chain.has(Form("name", name.text + ITERATE, name.args)):
            above = f"{name.text}^{{({side.quoted(name.args[0])})}}"
            message = f"both ${side.quoted(name)}$ and ${above}$ occur here. Are they the same?"
            yield Slip(side, name.span, "symbol", message, 0.6)


def _is_round_second(name: Form) -> bool:
    return [index.text for index in name.args] in (["i", "t"], ["j", "t"])
