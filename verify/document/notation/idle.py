"""Variables that an operator binds in vain."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from verify.document.notation.places import CLOSE, RUNNING, places, sort_of
from verify.document.notation.surroundings import Surroundings, free_letters
from verify.document.notation.written import (
    OPERATOR_NAMES,
    SUMS,
    Chain,
    Side,
    Slip,
    Use,
    is_counter,
    is_plain,
    operators,
    uses,
    variables,
)
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import letter_of

Reason = tuple[str, float] | None  # the end of a message, and how sure it is


def idle_operators(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A term without the operator's variable. A constant is no slip, so it takes a further reason."""
    for side, form in chain.parts():
        if not (title := OPERATOR_NAMES.get(form.text)) or form.kind not in ("binder", "mean"):
            continue
        term = form.args[form.kind == "binder"]
        if any(part.kind == "unknown" and not part.args for part in term.walk()):  # words may hold it
            continue
        for name in _declared(form):
            if name in side.free or any(use.letter == name for use in uses(term)):
                continue
            idle = _Idle(name, form, [use for use in side.inside(term) if use.is_free], side, chain, around)
            if reason := idle.reason():
                yield Slip(
                    side, form.span, "binding", f"the {title} runs over ${name}$, but {reason[0]}", reason[1]
                )


def _declared(operator: Form) -> list[str]:
    """The plain letters that it certainly binds, but for those that constrain its other variables."""
    if operator.kind == "mean":
        return [
            law.args[0].text for law in operator.args[1:] if law.signs == (r"\sim",) and law.args[0].is_letter
        ]
    limits, is_single = operator.args[0], len(variables(operator)) == 1
    counts = Counter(use.letter for use in uses(limits))
    return [name for name in limits.signs if is_plain(name) and (is_single or counts[name] == 1)]


@dataclass
class _Idle:
    """A variable that its operator's term lacks."""

    name: str
    operator: Form
    free: list[Use]  # in the term
    side: Side
    chain: Chain
    around: Surroundings

    def reason(self) -> Reason:
        name, kind = self.name, self.operator.text
        if twins := sorted({use.letter for use in self.free if letter_of(use.letter) == name}):
            is_tied = rf"\mathbf{{{name}}}" in twins or self._is_tied(set(twins)) or kind == "expectation"
            return None if is_tied else (f"its term has only ${twins[0]}$. Is ${name}$ meant?", 0.85)
        if variables(self.operator) != {name} or kind in ("integral", "expectation"):
            return self._stray()
        if kind not in SUMS:
            return self._constant_extreme() or self._stray()
        for use in filter(is_counter, self.free):
            is_meant = self._is_a_bound(use.letter) or self._is_counted(use)
            return None if is_meant else (_only(use.letter), 0.95)
        return self._unindexed() or self._stray() or self._unfinished()

    def _is_tied(self, letters: set[str]) -> bool:
        return self.around.ties(self.chain, self.name, letters)

    def _stray(self) -> Reason:
        """A letter of the same sort as the variable, which only this term has."""
        name, chain, around = self.name, self.chain, self.around
        bound = {variable for _, _, variable in operators(chain)}
        for letter, count in Counter(use.letter for use in self.free if use.letter in sort_of(name)).items():
            own = [use for use in self.free if use.letter == letter]
            if count < around.tally(free_letters, chain.formula)[letter] or not own[0].is_parsed:
                continue
            is_placed = any(map(places, own))
            if self.operator.text in ("integral", "expectation"):  # its term may depend on it in silence
                is_stray = is_placed and not around.is_current(chain, letter, *CLOSE)
            elif letter in bound or (is_placed and name in RUNNING):
                is_stray = not around.introduces(chain, letter)
            else:
                is_stray = (is_placed or name in RUNNING) and not around.is_current(chain, letter)
            if is_stray and not self._is_tied({letter}):
                return _only(letter), 0.8
        return None

    def _is_a_bound(self, index: str) -> bool:
        """On such a sum, in which the other index is free as well."""
        steps = ((left, right) for left, sign, right in self.chain.links() if sign != "=")
        bounded = (one for pair in steps if self.side in pair for one in pair if index in one.free)
        return any(
            u.letter == self.name and u.is_index and not u.is_free for one in bounded for u in one.uses
        )

    def _is_counted(self, index: Use) -> bool:
        """The next side has the term by itself, as it has once the equal terms are counted."""
        after = [right for left, _, right in self.chain.links() if left is self.side]
        return any(
            use.is_free and index.family in use.parents and not use.binders for s in after for use in s.uses
        )

    def _unindexed(self) -> Reason:
        near = self.around.chains(self.chain.formula, self.name)
        for use in (use for use in self.free if use.name.is_letter):
            if any(other.has(Form("name", use.name.text, (Form("name", self.name),))) for other in near):
                meant = f"{use.letter}_{{{self.name}}}"
                return f"its term has ${use.letter}$ without an index. Is ${meant}$ meant?", 0.7
        return None

    def _unfinished(self) -> Reason:
        """Who arrives at a sum of equal terms goes on to count them."""
        is_result = self.side is self.chain.sides[-1] and self.chain.signs[-1:] in (["="], [":="])
        is_like = any(places(use) and use.letter in sort_of(self.name) for use in self.free)
        is_dropped = self.operator.text == "sum" and self._is_active_elsewhere()  # a product may be of sets
        if is_result and (is_like or is_dropped) and not self._is_tied(self._letters()):
            return _absent(self.name), 0.7
        return None

    def _letters(self) -> set[str]:
        return {use.letter for use in self.free}

    def _is_active_elsewhere(self) -> bool:
        limits = self.operator.args[0]
        twins = (form for _, form in self.chain.parts() if form.kind == "binder" and form.args[0] == limits)
        return bool(self.free) and any(use.letter == self.name for f in twins for use in uses(f.args[1]))

    def _constant_extreme(self) -> Reason:
        """A symbol may depend on the variable in silence, as an estimate does on the size of the sample."""
        name, (limits, term) = self.name, self.operator.args
        if term.kind in ("applied", "call") and self.free and all(use.is_function for use in self.free):
            return f"${self.side.quoted(term)}$ does not depend on ${name}$.", 0.8
        if self._is_tied(self._letters()):
            return None
        if any(item.signs == (r"\in",) for item in limits.args) and self._is_active_elsewhere():
            return f"${name}$ does not occur in its term, as it does in another step.", 0.6
        is_like = any(use.is_index and use.letter in sort_of(name) for use in self.free)
        return (_absent(name), 0.7) if is_like and name in RUNNING else None


def _only(letter: str) -> str:
    return f"its term has only ${letter}$, which is not bound here."


def _absent(name: str) -> str:
    return f"${name}$ does not occur in its term. Should one of the term's letters be ${name}$?"
