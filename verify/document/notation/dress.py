"""A name without the font, accent, index or case that it has in the same term nearby."""

from collections.abc import Iterator
from itertools import accumulate

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip, Use, size
from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import TWINS
from verify.formula.latex.symbols import letter_of

Spelling = tuple[str, int]  # a name, and how many indices it has
RARE = 3  # occurrences nearby, at most
_ALIKE = [*TWINS.items(), ("p", r"\rho"), ("v", r"\nu"), ("w", r"\omega"), ("l", r"\ell"), ("u", r"\mu")]
# For each kind of difference: how often the odd spelling may occur, how often the usual one must, and how
# many nodes the two terms must have in common.
_EVIDENCE = {
    "font": (RARE, 2, 2),
    "epsilon": (2, 1, 0),
    "glyph": (2, 2, 2),
    "accent": (2, 4, 3),
    "index": (1, 4, 3),
    "case": (1, 4, 4),
}


def _spelling(use: Use) -> Spelling:
    return use.name.text, len(use.name.args)


def _spellings(chain: Chain) -> list[Spelling]:
    return [_spelling(use) for _, use in chain.uses()]


def _uses(chain: Chain) -> Iterator[tuple[Side, Use]]:
    """A set that is a whole side has its relation for a parent."""
    members = {right: left for left, sign, right in chain.links() if sign == r"\in"}
    for side, use in chain.uses():
        if side in members and not use.parents:
            use = use._replace(parents=(Form("relation", "", (members[side].form, use.name), (r"\in",)),))
        yield side, use


def _difference(odd: Spelling, usual: Spelling) -> str:
    """What one slip of the keys has cost the usual spelling, if that is all."""
    (text, indices), (model, model_indices) = odd, usual
    if indices != model_indices:
        return "index" * (indices < model_indices and text in (model, model.removesuffix(ITERATE)))
    letter, dressed = letter_of(text), letter_of(model)
    if letter != dressed:
        if model.replace(dressed, letter, 1) != text:
            return ""
        is_alike = (letter, dressed) in _ALIKE or (dressed, letter) in _ALIKE
        if {letter, dressed} == {r"\epsilon", r"\varepsilon"}:
            return "epsilon"
        return "glyph" if is_alike else "case" * (letter.lower() == dressed.lower())
    (head, scripts), (model_head, model_scripts) = _split(text), _split(model)
    if scripts != model_scripts or head == model_head:
        return ""
    if model_head.startswith(r"\math"):
        return "font" * ((head == letter and "rm{" not in model_head) or head.startswith(r"\mathcal"))
    return "accent" * model_head.endswith(f"{{{head}}}")


def _split(name: str) -> tuple[str, str]:
    head = name.split("_")[0].split("^")[0].rstrip("'")
    return head, name[len(head) :]


def _shared(use: Use, other: Use) -> int:
    """How many nodes the largest terms around two names have in common, if they differ only in those."""
    own, model = use.name, other.name
    if len(own.args) == len(model.args) and own.args != model.args:
        return 0
    common = size(own) - 1
    for parent, twin in zip(reversed(use.parents), reversed(other.parents), strict=False):
        if _holed(parent, own) != _holed(twin, model):
            break
        common, own, model = common + size(parent) - size(own), parent, twin
    return common


def _holed(parent: Form, child: Form) -> tuple[object, ...]:
    return parent.kind, parent.text, parent.signs, [None if arg is child else arg for arg in parent.args]


def undressed_names(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    own, near = around.tally(_spellings, chain.formula), around.formulas(chain.formula)
    for side, use in _uses(chain):
        odd = _spelling(use)
        if own[odd] > 2 or not (use.is_parsed and use.is_free and use.parents):
            continue
        if any(n > RARE for n in accumulate(around.tally(_spellings, f).get(odd, 0) for f in reversed(near))):
            continue
        count = around.count(_spellings, odd, near)
        for usual in sorted({key for formula in near for key in around.tally(_spellings, formula)}):
            if not (kind := _difference(odd, usual)) or not _is_in_question(kind, side, use, chain):
                continue
            most, least, nodes = _EVIDENCE[kind]
            if count > (most if kind == "font" else min(most, own[odd])):
                continue
            if around.count(_spellings, usual, near) < max(least, 2 * count):
                continue
            if kind in ("font", "epsilon") and around.introduces(chain, use.name.text):
                continue
            if model := _model(use, usual, nodes, chain, around):
                message = f"this has ${_shown(side, use)}$, where the same term nearby has ${model}$."
                yield Slip(side, use.name.span, "symbol", message, 0.65)
                break


def _is_in_question(kind: str, side: Side, use: Use, chain: Chain) -> bool:
    """In running text, and where it is being defined, a name often goes without its indices or accents."""
    is_head = side is chain.sides[0] and side.form.kind == "applied" and side.form.args[0] is use.name
    is_defined = is_head and chain.signs[:1] in (["="], [":="])
    if kind == "epsilon" and use.is_function:
        return False
    if kind == "index" and any(parent.kind == "mean" for parent in use.parents):
        return False  # a fresh sample
    return kind == "font" or (not is_defined and (kind in ("glyph", "epsilon") or chain.formula.display))


def _model(use: Use, usual: Spelling, nodes: int, chain: Chain, around: Surroundings) -> str:
    for near in around.chains(chain.formula, usual[0]):
        for side, other in _uses(near):
            if _spelling(other) == usual and _shared(use, other) >= nodes:
                return _shown(side, other)
    return ""


def _shown(side: Side, use: Use) -> str:
    """The span of a name takes in its power, which is beside the point."""
    indices = ",".join(map(side.quoted, use.name.args))
    if ITERATE in use.name.text or "_" in use.name.text:
        return side.quoted(use.name)
    return use.name.text + f"_{{{indices}}}" * bool(indices)
