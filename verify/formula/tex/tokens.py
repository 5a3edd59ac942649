"""TeX source as tokens that remember their file and line, and the ways in which TeX takes arguments."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


# The text is a command, a run of letters, a parameter, a space, or any other single character.
Token = tuple[str, Place]

PARAGRAPH, END_OF_FILE = r"\par", r"\end of file"
NOTE, END_OF_NOTE = r"\verify note", r"\end of note"  # around the text of a `% verify:` comment
_STOPS = (END_OF_FILE, "")

VERBATIM = frozenset(
    """verbatim Verbatim BVerbatim LVerbatim spverbatim lstlisting minted comment filecontents alltt
    luacode asy pycode sagesilent CCSXML tcblisting""".split()  # noqa: SIM905
)
MOST_GIVEN_BACK = 2_000_000  # tokens that one stream reads again

_TOKEN = re.compile(
    r"""[a-zA-Z]+
      | (?P<space>\s+)
      | \\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|excludecomment|excludeversion)
            (?=\{(?P<declared>\w+)\})
      | \\begin(?=\{(?P<environment>\w+\*?)\}(?!\}))
      | (?P<verbatim>\\(?:[vV]erb\*?|lstinline(?:\[[^]\n]{0,99}\])?|mintinline\{\w+\})
                (?:(?P<fence>[^a-zA-Z\s\[{*]).{0,200}?(?P=fence)|\{[^{}\n\#]{0,200}\})
          | \\(?:url|href|path)\{(?:[^{}\n\\\#]{0,500}|\w+://[^{}\n]{0,500})\})
      | %+[ \t]*verify:(?P<note>.*)
      | (?P<comment>%.*(?:\n[ \t]*+(?!\n))?)
      | \\[a-zA-Z@]+ | \\[^\n] | \#+[1-9] | .""",
    re.VERBOSE,
)


def tokenize(source: str, file: str = "", line: int = 1, verbatim: set[str] | None = None) -> list[Token]:
    """`verbatim` names the environments whose text is no LaTeX. Those that the source declares are added."""
    tokens: list[Token] = []
    place, endless, resume = Place(file, line), set[str](), 0
    verbatim = set(VERBATIM) if verbatim is None else verbatim
    while (start := resume) >= 0:
        resume = -1
        for match in _TOKEN.finditer(source, start):
            text, kind = match[0], match.lastgroup
            if kind == "declared":
                verbatim.add(match[kind])
            elif (
                kind == "environment"
                and (name := match[kind]).rstrip("*") in verbatim
                and name not in endless
            ):
                if (end := source.find(closing := rf"\end{{{name}}}", match.end())) >= 0:
                    resume = end + len(closing)
                    tokens.append((" ", place))
                    place = Place(file, place.line + source.count("\n", match.end(), end))
                    break
                endless.add(name)
            if kind is None or kind in ("declared", "environment"):
                tokens.append((text, place))
                continue
            breaks = text.count("\n")
            if kind == "note":
                inner = tokenize(re.split(r"(?<!\\)%", match["note"])[0], file, place.line)
                tokens += [(NOTE, place), *inner, (END_OF_NOTE, place)]
            elif kind != "comment":
                tokens.append((PARAGRAPH if kind == "space" and breaks > 1 else " ", place))
            if breaks:
                place = Place(file, place.line + breaks)
    return tokens


def is_word_command(text: str) -> bool:
    return text[:1] == "\\" and text[-1].isalpha()


def pieces(tokens: Iterable[Token]) -> list[str]:
    """The text of each token, with a space where a command would run into the letters after it."""
    texts = [text for text, _ in tokens]
    return [
        text + " " if is_word_command(text) and after[:1].isalpha() else text
        for text, after in zip(texts, [*texts[1:], ""], strict=False)
    ]


def written(tokens: Iterable[Token]) -> str:
    return "".join(pieces(tokens))


class Stream:
    """Tokens still to be read. No argument runs past the end of a file."""

    def __init__(self, tokens: list[Token]) -> None:
        self.stack = tokens[::-1]
        self._given_back = 0

    def give_back(self, tokens: list[Token]) -> None:
        """What was taken in search of an end that never came. Past a limit it is lost, to bound the time."""
        self._given_back += len(tokens)
        if self._given_back <= MOST_GIVEN_BACK:
            self.push(tokens)

    def push(self, tokens: list[Token]) -> None:
        self.stack += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space. The spaces are dropped."""
        stack = self.stack
        while stack and stack[-1][0] == " ":
            stack.pop()
        return stack[-1][0] if stack else ""

    def upcoming(self) -> str:
        """The same token, with the spaces left in place."""
        return next((text for text, _ in reversed(self.stack) if text != " "), "")

    def take(self, text: str) -> bool:
        """Drop the next token if it is this one."""
        position = len(self.stack) - 1
        while position >= 0 and self.stack[position][0] == " ":
            position -= 1
        if found := position >= 0 and self.stack[position][0] == text:
            del self.stack[position:]
        return found

    def single(self) -> list[Token]:
        """One command or character."""
        if self.peek() in _STOPS:
            return []
        text, place = self.stack.pop()
        if len(text) > 1 and text[0].isalpha():
            self.stack.append((text[1:], place))
            text = text[0]
        return [(text, place)]

    def argument(self) -> list[Token]:
        if self.take("{"):
            return self.enclosed("}")
        return [] if self.peek() == "}" else self.single()

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.enclosed(closing, "" if opening == "[" else opening) if self.take(opening) else None

    def name(self) -> str:
        return written(self.argument()).strip()

    def enclosed(self, closing: str, opening: str = "") -> list[Token]:
        """The same as `until`, but an argument that is never closed ends with its paragraph."""
        height = len(self.stack)
        taken = self.until(closing, opening)
        if height - len(self.stack) == len(taken):
            end = next((at for at, (text, _) in enumerate(taken) if text == PARAGRAPH), len(taken))
            self.give_back(taken[end:])
            del taken[end:]
        return taken

    def through(self, closing: str) -> list[Token]:
        """The tokens before `closing`, whatever the braces. None are taken if it never comes."""
        taken = list[Token]()
        while self.stack:
            if (token := self.stack.pop())[0] == closing:
                return taken
            taken.append(token)
        self.give_back(taken)
        return []

    def environment(self, name: str) -> list[Token]:
        """The tokens up to the end of an environment, which stays. None are taken if it has no end."""
        stack, taken = self.stack, list[Token]()
        closing = [text for text, _ in tokenize(rf"\end{{{name}}}")][::-1]
        while stack and stack[-1][0] != END_OF_FILE:
            if stack[-1][0] == r"\end" and [text for text, _ in stack[-len(closing) :]] == closing:
                return taken
            taken.append(stack.pop())
        self.give_back(taken)
        return []

    def until(self, closing: str, opening: str = "") -> list[Token]:
        """The tokens before `closing`, which is dropped. Braces hide it, and each `opening` needs its own."""
        stack, taken, braces, nested = self.stack, list[Token](), 0, 0
        while stack and (text := stack[-1][0]) != END_OF_FILE:
            if braces == 0:
                if text == closing and nested == 0:
                    stack.pop()
                    break
                if text == "}":
                    break
                nested += (text == opening) - (text == closing)
            braces += (text == "{") - (text == "}")
            taken.append(stack.pop())
        return taken
