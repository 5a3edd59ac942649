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

_TOKEN = re.compile(
    r"""(?P<verbatim>\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}
            (?s:.*?)(?:\\end\{(?P=name)\}|\Z)
          | \\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s\[{*]).{0,200}?(?P=fence)
          | \\(?:url|href)\{[^{}\n\\\#]{0,500}\})
      | %+[ \t]*verify:(?P<note>.*)
      | (?P<comment>%.*(?:\n[ \t]*+(?!\n))?)
      | (?P<space>\s+)
      | \\[a-zA-Z@]+ | \\[^\n] | [a-zA-Z]+ | \#+[1-9] | .""",
    re.VERBOSE,
)


def tokenize(source: str, file: str = "", line: int = 1) -> list[Token]:
    tokens: list[Token] = []
    place = Place(file, line)
    for match in _TOKEN.finditer(source):
        text, kind = match[0], match.lastgroup
        if kind is None:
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
            return self.until("}")
        return [] if self.peek() == "}" else self.single()

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until(closing, "" if opening == "[" else opening) if self.take(opening) else None

    def name(self) -> str:
        return written(self.argument()).strip()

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
