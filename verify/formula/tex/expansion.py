"""The commands with which an author defines and programs macros."""

import re
from dataclasses import replace

from verify.formula.tex import conditionals
from verify.formula.tex.definitions import DEFINERS, Macro, texts
from verify.formula.tex.inclusion import Inclusion, Loader
from verify.formula.tex.packages import ARGUMENT_COUNTS, BASE, is_fixed
from verify.formula.tex.tokens import END_OF_FILE, Place, Token, tokenize, written

_COPIES = (r"\let", r"\LetLtxMacro", r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy")
_PLAIN_DEFINERS = (r"\def", r"\gdef", r"\newcommand")
_PROGRAMMING = re.compile(r"@|\\(?:[iI]f|while|loop)")
_CHOICES = (r"\ifthenelse", r"\ifstrequal", r"\@ifnextchar", r"\@ifpackageloaded", r"\@ifclassloaded")


class Expander(Inclusion):
    r"""The macros defined so far. In what `run` returns, `\begin{name}` is one token, as is its end."""

    def __init__(self, load: Loader = lambda command, name, place: None) -> None:
        super().__init__(load)
        self._commands |= {
            **dict.fromkeys(DEFINERS, self._definition),
            **dict.fromkeys(conditionals.PRIMITIVES, self._conditional),
            **dict.fromkeys(ARGUMENT_COUNTS, self._brace_arguments),
            **dict.fromkeys(_COPIES, self._copy),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys(_CHOICES, self._choice),
            r"\else": lambda *_: conditionals.skip_branch(self._stream, self.macros, (r"\fi",)),
            r"\fi": lambda *_: None,
            r"\noexpand": lambda *_: None,
            r"\string": lambda *_: self._stream.single(),
            r"\global": lambda *_: setattr(self, "_global", True),
            r"\newif": self._new_conditional,
            r"\csname": self._build_name,
            r"\expandafter": self._expand_after,
            r"\foreach": self._for_each,
            **dict.fromkeys((r"\forcsvlist", r"\@for", r"\@tfor"), self._loop),
        }
        self.run(tokenize(BASE))
        self.macros.update({name: replace(macro, built_in=True) for name, macro in self.macros.items()})
        self._plain.clear()

    def _definition(self, command: str, place: Place) -> None:
        plain = self._steps == [command] and command in _PLAIN_DEFINERS
        plain &= not place.file.endswith((".sty", ".cls"))
        for name, macro in DEFINERS[command](self._stream):
            self._global |= command in (r"\gdef", r"\xdef")
            if command in (r"\edef", r"\xdef"):
                body = tuple(t for text in macro.body for t in self._opened(text) if t != name)
                macro = replace(macro, body=body)
                self._spent_in_all += len(macro.body)
                self._push([])
            if not (command.lower().startswith(r"\provide") and name in self.macros):
                self._define(name, macro, plain and not _PROGRAMMING.search("".join(macro.body)))

    def _opened(self, text: str) -> tuple[str, ...]:
        macro = self.macros.get(text)
        return macro.body if macro and not macro.parameters and len(macro.body) < 100 else (text,)

    def _copy(self, command: str, place: Place) -> None:
        name = self._stream.name()
        self._stream.take("=")
        original = written(self._stream.single()) if command == r"\let" else self._stream.name()
        if original in (r"\relax", r"\undefined", r"\@undefined"):
            self.macros.pop(name, None)
        elif original not in ("", "{", "}"):
            self._define(name, self.macros.get(original) or Macro((original,), final=True))

    def _environment(self, side: str, place: Place) -> None:
        name = conditionals.value(self._stream.argument(), self.macros)
        marker = f"{side}{{{name}}}"
        if side == r"\begin":
            self._group(r"\begingroup", place)
            self._output.append((marker, place))
            if macro := self._code(side, name):
                self._steps.append(marker)
                self._push(macro.call(self._stream, place))
        else:
            closing = rf"\closing{{{name}}}"  # a name that no source can spell
            self.macros[closing] = Macro((marker,), final=True)
            self._steps.append(marker)
            code = macro.call(self._stream, place) if (macro := self._code(side, name)) else []
            self._push([*code, (r"\endgroup", place), (closing, place)])

    def _code(self, side: str, name: str) -> Macro | None:
        r"""An environment may also be made by defining \name and \endname."""
        pair = f"\\{name}", f"\\end{name}"
        marker = f"{side}{{{name}}}"
        if marker not in self.macros and self._plain.issuperset(pair) and not is_fixed(marker, ()):
            return self.macros.get(pair[side == r"\end"])
        return self.macros.get(marker)

    def _brace_arguments(self, name: str, place: Place) -> None:
        self._output.append((name, place))
        count, ahead = ARGUMENT_COUNTS[name], list[Token]()
        while count and (following := self._stream.peek()) not in ("[", "}", "", END_OF_FILE):
            macro = self.macros.get(following)
            if following[0] == "\\" and (macro is None or macro.parameters or macro.final):
                ahead += self._stream.single()
            else:
                ahead += [("{", place), *self._stream.argument(), ("}", place)]
            count -= 1
        self._push(ahead)

    def _conditional(self, name: str, place: Place) -> None:
        if not conditionals.holds(name, self._stream, self.macros):
            conditionals.skip_branch(self._stream, self.macros, (r"\else", r"\fi"))

    def _new_conditional(self, command: str, place: Place) -> None:
        name = written(self._stream.single())
        self._define(name, Macro((r"\iffalse",), final=True))
        for value in ("true", "false"):
            self._define(f"\\{name[3:]}{value}", Macro((r"\global", r"\let", name, rf"\if{value}")))

    def _choice(self, command: str, place: Place) -> None:
        stream = self._stream
        test = stream.argument()
        if command == r"\ifstrequal":
            outcome = written(test).strip() == stream.name()
        elif command.endswith("loaded"):
            outcome = written(test).strip() in self._packages
        else:
            outcome = command == r"\ifthenelse" and conditionals.ifthen_holds(test, self.macros)
        yes, no = stream.argument(), stream.argument()
        wanted = written(test).replace(r"\bgroup", "{")
        self._push(yes if outcome or (command == r"\@ifnextchar" and stream.peek() == wanted) else no)

    def _build_name(self, command: str, place: Place) -> None:
        self._push(
            [("\\" + conditionals.value(self._stream.enclosed(r"\endcsname"), self.macros)[:100], place)]
        )

    def _expand_after(self, command: str, place: Place) -> None:
        held = self._stream.single()
        while self._stream.take(r"\expandafter"):
            held += self._stream.single()
        following = self._stream.peek()
        if following in (r"\csname", r"\else", r"\fi") or (
            following in self.macros and not self.macros[following].final
        ):
            self._step(*self._stream.stack.pop())
        self._push(held)

    def _for_each(self, command: str, place: Place) -> None:
        r"""The loop with which authors define a macro for each letter: \foreach \x in {A,...,Z}{...}."""
        stream = self._stream
        name = written(stream.single())
        if not stream.take("in"):
            return
        items = stream.name().replace(" ", "")
        body = texts(stream.argument())
        if r"\csname" in body:
            spans = re.sub(r"([a-zA-Z]),(?:[a-zA-Z],)?\.\.\.,([a-zA-Z])", _letters, items)
            for item in reversed(spans.split(",")[:100]):
                self._push([(item if text == name and item else text, place) for text in body])

    def _loop(self, command: str, place: Place) -> None:
        stream, name = self._stream, ""
        if command == r"\forcsvlist":
            body, listed = stream.argument(), stream.argument()
        else:
            name = written(stream.single())
            listed, body = stream.enclosed(r"\do")[2:], stream.argument()  # after the :=
        joined = conditionals.value(listed, self.macros).strip("{}=")
        for item in reversed((list(joined) if command == r"\@tfor" else joined.split(","))[:100]):
            tokens = [(text, place) for text in texts(tokenize(item))]
            if name:
                self._push(
                    [token for text, _ in body for token in (tokens if text == name else [(text, place)])]
                )
            else:
                self._push([*body, ("{", place), *tokens, ("}", place)])


def _letters(span: re.Match[str]) -> str:
    return ",".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))
