"""What a macro is, and the commands that define one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.formula.tex.tokens import END_OF_FILE, Place, Stream, Token, tokenize, written

NO_VALUE, YES, NO = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
Texts = tuple[str, ...]


class Parameter(NamedTuple):
    kind: str  # plain, optional, script, flag, until, body, or literal: a token that is no argument
    opening: str = ""
    closing: str = ""
    default: Texts = (NO_VALUE,)

    def read(self, stream: Stream, place: Place) -> list[Token]:
        match self.kind:
            case "plain":
                return stream.argument()
            case "until":
                return stream.enclosed(self.closing)
            case "body":
                return stream.environment(self.closing)
            case "script":
                return stream.argument() if stream.take(self.opening) else [(NO_VALUE, place)]
            case "optional":
                found = stream.optional(self.opening, self.closing)
                return [(text, place) for text in self.default] if found is None else found
        return [(YES if stream.take(self.opening) else NO, place)]


@dataclass(frozen=True)
class Macro:
    body: Texts
    parameters: tuple[Parameter, ...] = ()
    final: bool = False  # a copy of a command of LaTeX itself, which later definitions do not reach
    built_in: bool = field(default=False, compare=False)

    def call(self, stream: Stream, place: Place) -> list[Token]:
        """The body stands at the place of the call; the arguments keep their own."""
        read = [(parameter.kind, parameter.read(stream, place)) for parameter in self.parameters]
        arguments = [argument for kind, argument in read if kind != "literal"]
        result: list[Token] = []
        for text in self.body:
            if text[0] != "#" or len(text) == 1:
                result.append((text, place))
            elif text[1] == "#":
                result.append((text[1:], place))
            elif int(text[1]) <= len(arguments) and len(result) <= LONGEST_EXPANSION:
                result += arguments[int(text[1]) - 1]
        return result


LONGEST_EXPANSION = 500_000  # tokens that one use of a macro may give rise to
PLAIN, BODY = Parameter("plain"), Parameter("body")
Definitions = Iterator[tuple[str, Macro]]


def texts(tokens: list[Token]) -> Texts:
    return tuple(text for text, _ in tokens)


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = written(stream.optional() or []).strip()
    parameters = [PLAIN] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if (default := stream.optional()) is not None:
        if keyed := re.findall(r"([1-9])\s*=([^,]*)", written(default)):  # the package xargs
            for position, value in keyed:
                parameters[int(position) - 1 : int(position)] = [_bracketed(tokenize(value))]
        else:
            parameters[:1] = [_bracketed(default)]
    return tuple(parameters)


def _bracketed(default: list[Token]) -> Parameter:
    return Parameter("optional", "[", "]", texts(default))


def _xparse_parameters(stream: Stream) -> tuple[Parameter, ...]:
    letters, parameters = Stream(stream.argument()), []
    while letters.peek():
        letter = written(letters.single())
        if letter in "mv":
            parameters.append(PLAIN)
        elif letter == "b":
            parameters.append(BODY)
        elif letter in "st":
            parameters.append(Parameter("flag", "*" if letter == "s" else letters.name()))
        elif letter in "oOgGdDrR":
            opening, closing = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (
                letters.name(),
                letters.name(),
            )
            default = texts(letters.argument()) if letter.isupper() else (NO_VALUE,)
            parameters.append(Parameter("optional", opening, closing, default))
        elif letter in "eE":
            parameters += [Parameter("script", mark) for mark in letters.name().replace(" ", "")]
            if letter == "E":
                letters.argument()
    return tuple(parameters)


def _command(parameters: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        stream.take("*")
        name, taken = stream.name(), parameters(stream)
        yield name, Macro(texts(stream.argument()), taken)

    return read


def _environment(parameters: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        for name, macro in _command(parameters)(stream):
            yield rf"\begin{{{name}}}", _with_body(name, macro)
            yield rf"\end{{{name}}}", Macro(texts(stream.argument()))

    return read


def _with_body(name: str, macro: Macro) -> Macro:
    taken = tuple(BODY._replace(closing=name) if one == BODY else one for one in macro.parameters)
    return Macro(macro.body, taken)


def _environ(stream: Stream) -> Definitions:
    r"""In the package environ, \BODY is all that the environment holds."""
    for name, macro in _command(_latex_parameters)(stream):
        body = tuple(f"#{len(macro.parameters) + 1}" if text == r"\BODY" else text for text in macro.body)
        yield rf"\begin{{{name}}}", _with_body(name, Macro(body, (*macro.parameters, BODY)))


def _primitive(stream: Stream) -> Definitions:
    name, parameters = written(stream.single()), list[Parameter]()
    while stream.peek() not in ("{", "}", "", END_OF_FILE):
        text = stream.stack.pop()[0]
        if text[0] == "#":
            parameters.append(PLAIN)
        elif parameters[-1:] == [PLAIN]:
            parameters[-1] = Parameter("until", closing=text)
        else:
            parameters.append(Parameter("literal", text))
    yield name, Macro(texts(stream.argument()), tuple(parameters))


def _operator(stream: Stream) -> Definitions:
    stream.take("*")
    yield stream.name(), Macro((r"\operatorname", "{", *texts(stream.argument()), "}"))


def _paired(extras: int) -> Callable[[Stream], Definitions]:
    """The three forms of mathtools: plain, with a body, and with text before and after as well."""

    def read(stream: Stream) -> Definitions:
        name = stream.name()
        parameters = _latex_parameters(stream) if extras else (PLAIN,)
        parts = [texts(stream.argument()) for _ in range(2 + extras)]
        before, after = (parts.pop(0), parts.pop(2)) if extras == 3 else ((), ())
        body = parts[2] if extras else ("#1",)
        ignored = Parameter("literal", "*"), _bracketed([])
        shifted = [f"#{int(text[1]) + 1}" if re.fullmatch("#[1-8]", text) else text for text in body]
        whole = (*before, r"\left", *parts[0], " ", *shifted, r"\right", *parts[1], *after)
        yield name, Macro(whole, (*ignored, *parameters))

    return read


def _glossary_entry(stream: Stream) -> Definitions:
    key, fields, values = stream.name(), Stream(stream.argument()), {}
    while fields.peek() not in ("", "}"):
        field = Stream(fields.until(","))
        name = written(field.until("=")).strip()
        values[name] = field.argument() if field.peek() == "{" else field.stack[::-1]
    body = texts(values.get("text") or values.get("name") or [])
    yield rf"\gls@{key}".replace(" ", ""), Macro(("{", *[text for text in body if text != "$"], "}"))


def _each(names: str, reader: Callable[[Stream], Definitions]) -> dict[str, Callable[[Stream], Definitions]]:
    return {f"\\{name}": reader for name in names.split()}


DEFINERS = {
    **_each("def gdef edef xdef", _primitive),
    **_each(
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
        "newcommandx renewcommandx providecommandx providerobustcmd",
        _command(_latex_parameters),
    ),
    **_each(
        "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand "
        "NewExpandableDocumentCommand DeclareExpandableDocumentCommand",
        _command(_xparse_parameters),
    ),
    **_each("newenvironment renewenvironment", _environment(_latex_parameters)),
    **_each(
        "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment",
        _environment(_xparse_parameters),
    ),
    **_each("NewEnviron RenewEnviron", _environ),
    r"\newglossaryentry": _glossary_entry,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired(0),
    r"\DeclarePairedDelimiterX": _paired(1),
    r"\DeclarePairedDelimiterXPP": _paired(3),
}
