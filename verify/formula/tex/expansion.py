"""Expand an author's macros. Nothing is executed, and every expansion is bounded."""

import re
from collections.abc import Callable
from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.tex import conditionals
from verify.formula.tex.definitions import DEFINERS, LONGEST_EXPANSION, Macro, texts
from verify.formula.tex.packages import ARGUMENT_COUNTS, BASE, FIXED, PACKAGES
from verify.formula.tex.tokens import END_OF_FILE, Place, Stream, Token, tokenize, written

MOST_TOKENS = 5_000_000  # that all macros of a document may give rise to
DEEPEST_INPUT = 30
UNEXPANDED = r"\unexpandable"  # stands for a macro whose programming could not be followed

# From a command such as \input, its argument and its place: the file's name and its text, if it is there.
Loader = Callable[[str, str, Place], tuple[str, str] | None]
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists")
_PACKAGES = (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass")
_COPIES = (r"\let", r"\LetLtxMacro", r"\NewCommandCopy")


class Expander:
    r"""The macros defined so far. In what `run` returns, `\begin{name}` is one token, as is its end."""

    def __init__(self, load: Loader = lambda command, name, place: None) -> None:
        self.macros: dict[str, Macro] = {}
        self._load = load
        self._packages: set[str] = set()
        self._files: list[str] = []
        self._styled: set[str] = set()  # macros from style files, which are full of TeX's programming
        self._groups: list[dict[str, Macro]] = []  # what each open group has redefined
        self._global = self._guessed = False
        self._spent = self._spent_in_all = self._floor = 0
        self._outermost: Token = ("", Place("", 0))
        self._stream, self._output = Stream([]), list[Token]()
        self._commands: dict[str, Callable[[str, Place], object]] = {
            **dict.fromkeys(DEFINERS, self._definition),
            **dict.fromkeys(conditionals.PRIMITIVES, self._conditional),
            **dict.fromkeys(ARGUMENT_COUNTS, self._brace_arguments),
            **dict.fromkeys(_INPUTS, self._input),
            **dict.fromkeys(_PACKAGES, self._package),
            **dict.fromkeys(_COPIES, self._copy),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((r"\ifthenelse", r"\ifstrequal", r"\@ifnextchar"), self._choice),
            **dict.fromkeys(("{", r"\begingroup", "}", r"\endgroup"), self._group),
            r"\else": lambda *_: conditionals.skip_branch(self._stream, self.macros, (r"\fi",)),
            r"\fi": lambda *_: None,
            r"\noexpand": lambda *_: None,
            r"\global": lambda *_: setattr(self, "_global", True),
            r"\newif": self._new_conditional,
            r"\csname": self._build_name,
            r"\expandafter": self._expand_after,
            r"\foreach": self._for_each,
            **dict.fromkeys((r"\forcsvlist", r"\@for", r"\@tfor"), self._loop),
            r"\endinput": self._end_input,
            END_OF_FILE: lambda *_: self._files and self._files.pop(),
        }
        self.run(tokenize(BASE))

    def run(self, tokens: list[Token]) -> list[Token]:
        self._stream, self._output = Stream(tokens), []
        stack, output, macros, commands = self._stream.stack, self._output, self.macros, self._commands
        self._floor, self._spent_in_all = len(stack), 0
        while stack:
            token = stack.pop()
            if token[0] in macros or token[0] in commands:
                if len(stack) < self._floor:  # the token is from a file, not from a macro
                    self._floor, self._spent, self._guessed, self._outermost = len(stack), 0, False, token
                self._step(*token)
            else:
                self._guessed |= "@" in token[0]
                output.append(token)
        return output

    def _step(self, name: str, place: Place) -> None:
        if macro := self.macros.get(name):
            if not macro.final:
                return self._push(macro.call(self._stream, place))
            name = macro.body[0]
        if name in self._commands:
            self._commands[name](name, place)
        else:
            self._output.append((name, place))
        return None

    def _push(self, tokens: list[Token]) -> None:
        self._floor = min(self._floor, len(self._stream.stack))
        self._spent += len(tokens) + 10
        self._spent_in_all += len(tokens)
        name, place = self._outermost
        where = f"{place}: " if place.file else ""
        if self._spent_in_all > MOST_TOKENS:
            raise VerifyError(f"{where}the macros expand to more than {MOST_TOKENS:,} tokens in all")
        if self._spent <= LONGEST_EXPANSION:
            self._stream.push(tokens)
        elif self._guessed or name in self._styled:  # it may well end in TeX
            del self._stream.stack[self._floor :]
            self.macros[name] = Macro((UNEXPANDED,))
            self._output.append((UNEXPANDED, place))
        else:
            raise VerifyError(
                f"{where}{name} expands to more than {LONGEST_EXPANSION:,} tokens. Is it defined by itself?"
            )

    def _define(self, name: str, macro: Macro) -> None:
        if name[:1] == "\\" and name not in FIXED and (name not in self._commands or name in ARGUMENT_COUNTS):
            if self._groups and name in self.macros and not self._global:
                self._groups[-1].setdefault(name, self.macros[name])
            self.macros[name] = macro
            in_style = bool(self._files) and self._files[-1].endswith((".sty", ".cls"))
            (self._styled.add if in_style else self._styled.discard)(name)
        self._global = False

    def _group(self, name: str, place: Place) -> None:
        if name in ("{", r"\begingroup"):
            self._groups.append({})
        elif self._groups:
            self.macros.update(self._groups.pop())
        if name in ("{", "}"):
            self._output.append((name, place))

    def _definition(self, command: str, place: Place) -> None:
        for name, macro in DEFINERS[command](self._stream):
            self._global |= command in (r"\gdef", r"\xdef")
            if command in (r"\edef", r"\xdef"):
                macro = replace(macro, body=tuple(t for text in macro.body for t in self._opened(text)))
                self._spent_in_all += len(macro.body)
                self._push([])
            if not (command.lower().startswith(r"\provide") and name in self.macros):
                self._define(name, macro)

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
            if macro := self.macros.get(marker):
                self._push(macro.call(self._stream, place))
        else:
            closing = rf"\closing{{{name}}}"  # a name that no source can spell
            self.macros[closing] = Macro((marker,), final=True)
            code = self.macros[marker].call(self._stream, place) if marker in self.macros else []
            self._push([*code, (r"\endgroup", place), (closing, place)])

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
        self._spent_in_all += len(ahead)
        self._stream.push(ahead)
        self._push([])

    def _conditional(self, name: str, place: Place) -> None:
        outcome = conditionals.holds(name, self._stream, self.macros)
        self._guessed |= outcome is None or name in (r"\ifx", r"\if")
        if not outcome:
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
        else:
            outcome = command == r"\ifthenelse" and conditionals.ifthen_holds(test, self.macros)
            self._guessed = True
        yes, no = stream.argument(), stream.argument()
        self._push(yes if outcome or (command == r"\@ifnextchar" and stream.peek() == written(test)) else no)

    def _build_name(self, command: str, place: Place) -> None:
        self._push([("\\" + conditionals.value(self._stream.until(r"\endcsname"), self.macros)[:100], place)])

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
            listed, body = stream.until(r"\do")[2:], stream.argument()  # after the :=
        joined = conditionals.value(listed, self.macros).strip("{}=")
        for item in reversed((list(joined) if command == r"\@tfor" else joined.split(","))[:100]):
            tokens = [(text, place) for text in texts(tokenize(item))]
            if name:
                self._push(
                    [token for text, _ in body for token in (tokens if text == name else [(text, place)])]
                )
            else:
                self._push([*body, ("{", place), *tokens, ("}", place)])

    def _input(self, command: str, place: Place) -> None:
        stream = self._stream
        name = conditionals.value(stream.argument() if stream.peek() == "{" else self._bare(), self.macros)
        if command.endswith("import"):
            name += "/" + conditionals.value(stream.argument(), self.macros)
        self._open(command, name, place)

    def _bare(self) -> list[Token]:
        stack, taken = self._stream.stack, []
        while stack and re.fullmatch(r"[\w./-]+", stack[-1][0]):
            taken.append(stack.pop())
        return taken

    def _package(self, command: str, place: Place) -> None:
        self._stream.optional()
        for name in reversed(conditionals.value(self._stream.argument(), self.macros).split(",")):
            if name not in self._packages:
                self._packages.add(name)
                if name in PACKAGES:
                    self._push([(text, place) for text in texts(tokenize(PACKAGES[name]))])
                else:
                    self._open(command, name + (".cls" if "class" in command.lower() else ".sty"), place)

    def _open(self, command: str, name: str, place: Place) -> None:
        if not (found := self._load(command, name, place)):
            return
        file, source = found
        if file in self._files and command in _INPUTS:
            raise VerifyError(f"{place}: {file} includes itself")
        if len(self._files) >= DEEPEST_INPUT and command in _INPUTS:
            raise VerifyError(f"{place}: files are included more than {DEEPEST_INPUT} deep")
        self._files.append(file)
        self._stream.push([*tokenize(source, file), (END_OF_FILE, place)])
        self._floor = len(self._stream.stack)

    def _end_input(self, command: str, place: Place) -> None:
        stack = self._stream.stack
        while stack and stack[-1][0] != END_OF_FILE:
            stack.pop()


def _letters(span: re.Match[str]) -> str:
    return ",".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))
