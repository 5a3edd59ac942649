"""The loop that replaces macros by their bodies. Nothing is executed, and every expansion is bounded."""

from collections import Counter
from collections.abc import Callable

from verify.errors import VerifyError
from verify.formula.tex.definitions import LONGEST_EXPANSION, Macro
from verify.formula.tex.packages import ARGUMENT_COUNTS, is_fixed
from verify.formula.tex.tokens import Place, Stream, Token

MOST_TOKENS = 5_000_000  # that all macros of a document may give rise to
MOST_ABANDONED = 20  # macros whose programming could not be followed
GROUPING = ("{", r"\begingroup", "}", r"\endgroup")


class _Runaway(Exception):
    """One use of a macro has given rise to too many tokens."""


class Engine:
    """TeX's programming is followed only in part, so a macro may run away here although it ends in TeX.

    Such a macro is left unexpanded. The paper is refused only if plain definitions lead in a circle.
    """

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.warnings: list[str] = []
        self._commands: dict[str, Callable[[str, Place], object]] = dict.fromkeys(GROUPING, self._group)
        self._plain: set[str] = set()  # the macros that certainly mean here what they mean in TeX
        self._groups: list[dict[str, Macro]] = []  # what each open group has redefined
        self._global = False
        self._stream, self._output = Stream([]), list[Token]()
        # Below the floor, the stream still is what the files hold. Above it are the bodies of macros.
        self._source, self._floor = list[Token](), 0
        self._steps: list[str] = []  # since the last command that stood in a file
        self._start = 0, 0, 0  # the heights of the stream, the output and the groups at that command
        self._spent = self._spent_in_all = 0
        self._abandoned: set[str] = set()

    def run(self, tokens: list[Token]) -> list[Token]:
        self._stream, self._output, self._floor, self._spent_in_all = Stream(tokens), [], 0, 0
        self._take_as_source()
        stack, output, macros, commands = self._stream.stack, self._output, self.macros, self._commands
        while stack:
            token = stack.pop()
            if token[0] not in macros and token[0] not in commands:
                output.append(token)
                continue
            if len(stack) < self._floor:
                self._floor, self._spent, self._steps = len(stack), 0, []
                self._start = len(stack), len(output), len(self._groups)
            try:
                self._step(*token)
            except _Runaway:
                self._abandon()
        return output

    def _take_as_source(self) -> None:
        stack = self._stream.stack
        self._source[self._floor :] = stack[self._floor :]
        self._floor = len(stack)

    def _step(self, name: str, place: Place) -> None:
        self._steps.append(name)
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
        if self._spent_in_all > MOST_TOKENS:
            raise VerifyError(f"{self._where()}the macros expand to more than {MOST_TOKENS:,} tokens in all")
        if self._spent > LONGEST_EXPANSION:
            raise _Runaway
        self._stream.push(tokens)

    def _where(self) -> str:
        place = self._source[self._start[0]][1]
        return f"{place}: " if place.file else ""

    def _abandon(self) -> None:
        """Forget the macro that was called most, and go back to where the file called the first."""
        height, written, groups = self._start
        calls = Counter(name for name in self._steps if name in self.macros and not self.macros[name].final)
        is_real = self._plain >= set(self._steps) - set(GROUPING)
        if is_real or not calls or len(self._abandoned) == MOST_ABANDONED:
            raise VerifyError(
                f"{self._where()}{self._steps[0]} expands to more than {LONGEST_EXPANSION:,} tokens. "
                "Is it defined by itself?"
            )
        often = [name for name, count in calls.items() if 4 * count >= max(calls.values())]
        culprit = next((name for name in often if not self.macros[name].built_in), often[0])
        self.warnings.append(
            f"{self._where()}the macro {culprit} could not be followed, so it is not expanded"
        )
        self._abandoned.add(culprit)
        del self.macros[culprit], self._output[written:], self._groups[groups:]
        intact = max(0, self._floor - 1)  # a word at the floor may have lost its first letter
        self._stream.stack[intact:] = self._source[intact : height + 1]
        self._floor = height + 1
        self._spent_in_all -= min(self._spent_in_all, LONGEST_EXPANSION)

    def _define(self, name: str, macro: Macro, plain: bool = False) -> None:
        is_free = name not in self._abandoned and (name not in self._commands or name in ARGUMENT_COUNTS)
        if name[:1] == "\\" and is_free and not is_fixed(name, macro.body):
            if self._groups and name in self.macros and not self._global:
                self._groups[-1].setdefault(name, self.macros[name])
            self.macros[name] = macro
            (self._plain.add if plain else self._plain.discard)(name)
        self._global = False

    def _group(self, name: str, place: Place) -> None:
        if name in ("{", r"\begingroup"):
            self._groups.append({})
        elif self._groups:
            self.macros.update(self._groups.pop())
        if name in ("{", "}"):
            self._output.append((name, place))
