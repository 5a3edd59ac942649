"""Symbols that stand for notation in a paper that is not understood.

Such a symbol is named by what is written, so that two different things never become one. It has an argument
for each variable that is bound around it and for each integer, and it is random if a symbol in it is.
"""

import re
from dataclasses import replace
from functools import lru_cache
from zlib import crc32

from verify.formula.latex.atoms import spelled
from verify.formula.latex.forms import UNPARSED, Form, Misreading, Token, excerpt
from verify.formula.latex.names import FUNCTION_MARK, Names
from verify.formula.latex.printing import latex
from verify.formula.latex.symbols import UNNAMED, Slot, Typed, letter_of
from verify.formula.latex.tokens import tokens
from verify.formula.operations import set_of, type_of
from verify.formula.tree import INTEGER, Node, Type


@lru_cache(maxsize=1024)
def _tokens(source: str) -> list[Token]:
    try:
        return tokens(source)
    except Misreading:
        return []


def _unbraced(found: list[Token]) -> list[Token]:
    """x^{t} as x^t."""
    idle = {
        at + step
        for at, (sign, opening, inner, closing) in enumerate(
            zip(*[found[k:] for k in range(4)], strict=False)
        )
        if sign.text in ("^", "_") and (opening.text, closing.text) == ("{", "}")
        if inner.kind == "letter" or len(inner.text) == 1
        for step in (1, 3)
    }
    return [token for at, token in enumerate(found) if at not in idle]


class Opaque(Names):
    def stand_in(
        self,
        form: Form,
        prefix: str = "",
        suffix: str = "",
        at: Node | None = None,
        type_: Type | None = None,
    ) -> Typed:
        """`at` is one more argument. Without a `type_`, it is learned as for any symbol."""
        slot, indices, others = self.placed(form, prefix, suffix, at)
        declared = type_ or self.symbols.type(slot)
        opened = () if type_ else self.symbols.opened(slot)
        if not others:
            return Typed(self.symbol(slot, indices, declared, form), opened)
        function = self.symbol(slot, indices, Type("function", parts=(*map(type_of, others), declared)), form)
        return Typed(Node("apply", args=(function, *others), span=form.span), opened)

    def unlike_any_other(self, form: Form) -> Typed:
        """For what is another quantity each time that it is written, such as O(n) or a draw from a law."""
        place = crc32(f"{form.span}{self.source}".encode(errors="replace"))
        return self.stand_in(form, suffix=f"^{{[{place}]}}")

    def unknown_set(self, form: Form, error: Misreading) -> Node:
        slot, indices, others = self.placed(form, role="element")
        if others:
            raise error
        self.doubts.append(error)
        return self.symbol(slot, indices, set_of(self.symbols.type(slot)), form)

    def unknown_function(self, name: str, args: list[Node], value: Type, form: Form) -> Node:
        """For notation that depends on nothing but the values of its operands."""
        self.doubts.append(Misreading(f"nothing is known of {name}", form.span, "other", self.source))
        parts = (*[replace(type_of(arg), whole=False) for arg in args], value)
        sizes = [",".join(map(latex, part.shape)) for part in parts]
        shapes = self.symbols.shapes.setdefault(name, [])
        shapes += [sizes] * (sizes not in shapes and UNNAMED not in "".join(sizes))
        slot = Slot(f"{{{name}{chr(39) * (shapes.index(sizes) if sizes in shapes else 0)}}}", 0, "value")
        return Node("apply", args=(self.symbol(slot, [], Type("function", parts=parts), form), *args))

    def placed(
        self, form: Form, prefix: str = "", suffix: str = "", at: Node | None = None, role: str = ""
    ) -> tuple[Slot, list[Node], list[Node]]:
        """The slot of the symbol for a form, its indices, and its other arguments."""
        names = [part for part in form.walk() if part.kind == "name"]
        args = [self.name(Form("name", name, span=form.span)).node for name in self.variables_in(form, names)]
        indices, others = ([arg for arg in args if type_of(arg).whole == whole] for whole in (True, False))
        pattern = self.pattern(form, names, [arg.text for arg in (*indices, *others)], len(indices))
        if at:
            (indices if type_of(at).whole else others).append(at)
        slot = Slot(f"{{{prefix}{pattern}{suffix}}}" + FUNCTION_MARK * len(others), len(indices), role)
        by_chance = {letter_of(other.name) for other in self.symbols.random if other.name[0] != "{"}
        if slot not in self.symbols.random and any(letter_of(name.text) in by_chance for name in names):
            self.symbols.random.add(slot)
            raise self.symbols.again()
        return slot, indices, others

    def variables_in(self, form: Form, names: list[Form]) -> list[str]:
        """In the order in which they are written. Words, or a reference, may hide any bound variable.

        A letter that some premise quantifies is a variable everywhere, so that the premise can be used.
        """
        hides = any(part.kind == "unknown" and not part.args for part in form.walk())
        hides |= any(token.kind == "prose" for token in self.tokens_of(form))
        letters = [letter_of(name.text) for name in names]
        letters += [letter_of(token.text) for token in self.tokens_of(form) if token.kind == "letter"]
        bound = sorted(name for name in self.scope if hides or letter_of(name) in letters)
        loose = form.free - self.scope.keys()
        for index in (index for name in names for index in name.args if index.is_letter):
            if (
                index.text in loose
                and index.text.islower()
                and self.counts(index)
                and self.symbols.opened(Slot(index.text))
            ):
                raise self.symbols.learn(Slot(index.text), INTEGER)
        points = self.survey.quantified - self.survey.functions - self.survey.sets - {"e", r"\pi"}
        free = sorted(name for name in loose if name in points or self.symbols.type(Slot(name)).whole)
        return sorted([*bound, *free], key=lambda name: [*letters, letter_of(name)].index(letter_of(name)))

    def with_words_hiding(self, form: Form) -> Form:
        """In an event or in limits, even one word speaks of the variables around it."""
        is_worded = any(re.match(r"\\mathrm\{\w{3}", part.text) for part in form.walk())
        return replace(form, args=(*form.args, Form("unknown"))) if is_worded else form

    def tokens_of(self, form: Form) -> list[Token]:
        return _tokens(excerpt(self.source, form.span))

    def pattern(self, form: Form, names: list[Form], variables: list[str], integers: int) -> str:
        """What is written, with a blank for each variable that only occurs as a plain letter.

        So f(z_i) and f(z_j) are two members of one family. The name lists the other variables.
        """
        found = self.tokens_of(form)
        plain = {name.span[0] - form.span[0] for name in names if name.is_letter and name.signs != UNPARSED}
        if not found or any(token.kind in ("unknown", "gap", "prose") for token in found):
            found, text = [], self.quoted(form)
        # A derivative is taken by a letter, and not by its value.
        derives = any(token.text in (r"\partial", r"\nabla", "d") for token in found)
        blanks = {
            name: (r"\square" if at < integers else r"\diamond") + "'" * at
            for at, name in enumerate(variables[:integers] if derives else variables)
            if (places := {token.span[0] for token in found if token.text == name}) and places <= plain
            if all(other.text == name for other in names if letter_of(other.text) == name)
        }
        if found:
            text = spelled([Token(t.kind, blanks.get(t.text, t.text), t.span) for t in _unbraced(found)])
        return text + "".join(rf"\mid {name}" for name in variables if name not in blanks)
