"""A letter that says where something is taken, and that nothing around it accounts for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from verify.document.notation.places import (
    CLOSE,
    POINTS,
    RUNNING,
    SIZES,
    Place,
    carrier,
    is_contracted,
    is_enumerated,
    may_bind,
    places,
)
from verify.document.notation.surroundings import Surroundings, free_letters
from verify.document.notation.written import SUMS, Chain, Side, Slip, Use, is_in_label, uses, variables
from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.forms import Form


def _filled(chain: Chain) -> list[tuple[Place, str]]:
    return [(place, use.letter) for _, use in chain.uses() for place in places(use)]


def _freely_filled(chain: Chain) -> list[tuple[Place, str]]:
    return [(place, use.letter) for _, use in chain.uses() if use.is_free for place in places(use)]


def _lone(chain: Chain, around: Surroundings) -> Iterator[tuple[Side, Use]]:
    """Free letters that only fill places, all in one side, and that the rest of the sentence lacks."""
    free = around.tally(free_letters, chain.formula)
    is_mention = (
        len(chain.sides) == 1 and not chain.formula.display and r"\gets" not in chain.clause.whole.latex
    )
    for side in chain.sides:
        placed = [use for use in side.uses if use.is_free and places(use) and not _is_generic(use)]
        placed = [use for use in placed if not is_mention or places(use)[0].kind == "limit"]
        for letter, count in Counter(use.letter for use in placed).items():
            if count == free[letter] and not around.is_current(chain, letter):
                yield side, next(use for use in placed if use.letter == letter)


def _is_generic(use: Use) -> bool:
    """It stands for every index, or for a random one, unless a sum has a better claim."""
    is_summed = any(binder.text in SUMS for binder in use.binders) or places(use)[0].kind == "limit"
    return not is_summed and (any(map(may_bind, use.parents)) or is_contracted(use))


def stray_letters(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """x_j, where j comes from nowhere, and the formula is about x_i."""
    for side, use in _lone(chain, around):
        own = [place for place in places(use) if place.kind == places(use)[0].kind]
        if (is_enumerated(use) and own[0].kind != "limit") or any(
            around.count(_freely_filled, (place, use.letter), around.others(chain.formula)) for place in own
        ):
            continue
        rivals = Counter[str]()
        for formula in around.formulas(chain.formula):
            for (place, letter), count in around.tally(_filled, formula).items():
                rivals[letter] += count * (place in own and letter != use.letter)
        choose = {"index": _for_index, "argument": _for_argument, "limit": _for_limit}[own[0].kind]
        meant = choose(use, [letter for letter, n in rivals.most_common() if n], chain, around)
        if meant and not (_compares_two(side, use, meant, chain) or chain.turns_on(side, use, meant)):
            yield Slip(side, use.name.span, "binding", _message(side, use, meant), 0.7)


def _compares_two(side: Side, use: Use, rival: str, chain: Chain) -> bool:
    """f(x) <= f(y) may hold for every y, and so may a bound in which y is used throughout."""
    if set(chain.signs) <= {"=", ":=", r"\gets"} or use.binders or places(use)[0].kind == "limit":
        return False
    own = carrier(use)
    twin = replace(own, args=tuple(Form("name", rival) if arg is use.name else arg for arg in own.args))
    owners = {place.owner for other in side.uses if other.letter == use.letter for place in places(other)}
    return len(owners) > 1 or (twin != own and chain.has(twin) and twin not in side.parts)


def _at_hand(use: Use, chain: Chain) -> list[str]:
    """The other letters that have a meaning where this one stands, the innermost first."""
    bound = [name for binder in reversed(use.binders) for name in sorted(variables(binder))]
    beside = {other.letter for other in uses(carrier(use))} if use.letter in RUNNING | SIZES else {use.letter}
    return [letter for letter in dict.fromkeys([*bound, *free_letters(chain)]) if letter not in beside]


def _for_index(use: Use, rivals: list[str], chain: Chain, around: Surroundings) -> str:
    at_hand, letter = _at_hand(use, chain), use.letter
    if is_in_label(use) or sum(form.kind == "name" for form in use.parents) > 1:
        return ""
    like = [other for other in at_hand if {letter, other} <= RUNNING or letter.swapcase() == other]
    if around.is_current(chain, letter, *CLOSE):
        like = [other for other in like if other in rivals and _is_repeated(other, use, chain)]
        return "" if around.introduces(chain, letter) else next(iter(like), "")
    like = [one for one in like if _is_repeated(one, use, chain) or _is_given(one, chain, around)]
    may_be_exponent = not use.is_index or ITERATE in carrier(use).text  # or the order of a derivative
    if may_be_exponent:
        like = [other for other in like if other in rivals]
    indices = {other.letter for _, other in chain.uses() if places(other) and len(chain.sides) > 1}
    return next((other for other in [*rivals, *like] if other in like and other in indices | {*rivals}), "")


def _is_given(letter: str, chain: Chain, around: Surroundings) -> bool:
    is_current = chain.formula.display and around.is_current(chain, letter, *CLOSE)
    return is_current or around.introduces(chain, letter)


def _is_repeated(letter: str, stray: Use, chain: Chain) -> bool:
    others = [use for _, use in chain.uses() if use.letter == letter]
    return len(others) > 1 or any(letter in variables(binder) for binder in stray.binders)


def _for_argument(use: Use, rivals: list[str], chain: Chain, around: Surroundings) -> str:
    """An integral may bind a letter in ways that are not read, and O(n) is no function of n."""
    if not use.letter.islower() or use.letter in SIZES or around.is_current(chain, use.letter, *CLOSE):
        return ""
    if use in chain.sides[0].uses and set(chain.signs) - {"=", ":="}:
        return ""  # a bound for every point
    if any(r"\int" in side.excerpt.latex for side in chain.sides):
        return ""
    at_hand = _at_hand(use, chain) if use.letter in POINTS | RUNNING else []
    return next((other for other in rivals if other in at_hand and other.islower()), "")


def _for_limit(use: Use, rivals: list[str], chain: Chain, around: Surroundings) -> str:
    """A sum may end at the current round, or else at the last one."""
    meant = next((letter for letter in rivals if all(letter not in variables(b) for b in use.binders)), "")
    if not meant:
        return ""
    is_current = around.is_current(chain, use.letter, *CLOSE)
    is_given = around.introduces(chain, meant) or (is_enumerated(use) and around.is_current(chain, meant))
    if meant in free_letters(chain) or (meant not in RUNNING and is_given):
        return meant * (not is_current)
    if is_enumerated(use):
        return ""
    usual = max(around.count(_filled, (place, meant), around.others(chain.formula)) for place in places(use))
    return meant * (meant not in RUNNING and usual >= (3 if is_current else 2) and use.letter in SIZES)


def _message(side: Side, use: Use, meant: str) -> str:
    place, letter = places(use)[0], use.letter
    if place.kind == "limit":
        return f"the index of ${place.owner}$ runs up to ${letter}$ here, but up to ${meant}$ nearby."
    whole = side.quoted(carrier(use))
    return f"the {place.kind} ${letter}$ of ${whole}$ is not bound here, nor introduced. Is ${meant}$ meant?"


def frozen_indices(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A factor that has the limit of its sum for an index. Beside an inequality, that may be a bound."""
    for side, sign in zip(chain.sides, [*(chain.signs[:1] or ["="]), *chain.signs], strict=False):
        for use in side.uses if sign in ("=", ":=") else ():
            if not (use.is_free and places(use) and use.name in carrier(use).args):
                continue
            place, near = places(use)[0], around.formulas(chain.formula)
            for limits, term in (form.args for form in use.binders if form.text in SUMS):
                if Form("above", args=(use.name,)) not in limits.args or not limits.signs:
                    continue
                inside = [other.letter for other in side.inside(term) if place in places(other)]
                if (
                    set(inside) == {use.letter}
                    and len(inside) == around.count(_filled, (place, use.letter), near)
                    and around.count(_filled, (place.limit, use.letter), near) > 0
                ):
                    message = (
                        f"${side.quoted(carrier(use))}$ is taken at the limit of its sum. "
                        f"Is ${limits.signs[0]}$ meant, as in the sums nearby?"
                    )
                    yield Slip(side, use.name.span, "binding", message, 0.7)
