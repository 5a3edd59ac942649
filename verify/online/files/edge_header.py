"""The header of an edge list. It is told from an edge because its names are no nodes of the graph."""

import re
from itertools import islice, product
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE, Row, commented_names, is_comment, is_header, lines, value
from verify.online.files.lookalikes import NAME_THE_ENDS, refuse_other_tables

END = "(node|vertex|id|name)*({0})(node|vertex|id|name)*|(node|vertex)(id)?[{1}]|[{1}](node|vertex)|{2}"
TAIL_NAMES = END.format("source|src|from|origin|orig|tail|start|init|parent", "1a", "u")
HEAD_NAMES = END.format("target|tgt|dst|dest|to|destination|head|end|sink|term|child", "2b", "v")
RULE = re.compile(r"[-=:+]{3,}")
ARROW = re.compile(r"\s*(<->|↔|-+>|→|--)\s*")


def split_header(path: Path, found: list[Row]) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the edges."""
    body = [row for row in found if not is_comment(row[1][0]) and not RULE.fullmatch("".join(row[1]))]
    for index, (_, names) in enumerate(body[:SAMPLE]):
        if ends := end_columns(names):
            others = [cells for _, cells in body if cells != names]
            are_nodes = any(names[i] in cells for cells in others for i in ends)
            if not are_nodes or _unlike(names, others, set(range(len(names))) - set(ends)):
                below = {cell for _, cells in body[index + 1 :] for cell in cells}
                for line, cells in body[:index]:
                    if len(cells) == len(names) and any(cells[i] in below for i in ends):
                        raise VerifyError(
                            f"{path}, line {line} is an edge above the header: put the header first"
                        )
                return names, [row for row in body[index + 1 :] if row[1] != names]
            break
    if len(body) < 2 or arrow_of(body[0][1]):
        return [], body
    if end_columns(names := commented_names(found[: found.index(body[0])], len(body[0][1])) or []):
        return names, body
    refuse_other_tables(path, body)
    names = _unfamiliar_header(path, body[0], [cells for _, cells in body[1:]])
    return names, body[bool(names) :]


def _unfamiliar_header(path: Path, row: Row, below: list[list[str]]) -> list[str]:
    """A first row that does not say `source` and `target`, as if it did; nothing if it is an edge."""
    (line, first), nodes = row, {cell for cells in below for cell in cells[:2]}
    if "," in "".join(islice(lines(path), line - 1, line)) and first == list(map(str, range(len(first)))):
        # pandas writes this line above a table with no names.
        twice = any(cells[:2] == first[:2] for cells in below)
        if twice and not _unlike(first, below, {0, 1}):
            raise VerifyError(f"{path}, line {line} could be column numbers or an edge: {NAME_THE_ENDS}")
    if len(first) < 2 or nodes.intersection(first[:2]):
        return []
    doubt = f"a header or an edge, as no other edge touches it: {NAME_THE_ENDS}"
    if any(value(cell) is not None for cell in first if cell):  # an edge, or the 0, 1, 2 that pandas writes
        pandas = first == list(map(str, range(len(first))))
        plainly, maybe = pandas and _unlike(first, below, {0, 1}), pandas and "2" not in nodes
        return first if is_header(path, row, plainly=plainly, maybe=maybe, doubt=doubt) else []
    if ends := _paired_names(first[:2], nodes):
        return ends + first[2:]
    # A small example, such as A B above C D, goes on through the alphabet.
    letters = all(
        len(a + b) == 2 == 2 * len(a) and 0 < ord(b) - ord(a) < 26 for a in first[:2] for b in nodes
    )
    plainly = _unlike(first, below, set(range(len(first))))
    if not is_header(path, row, plainly=plainly, maybe=not letters, doubt=doubt):
        return []
    if column("w|weight|value|cost|length|type|id", first) != (2 if len(first) > 2 else None):
        raise VerifyError(f"{path}, line {line} does not say which columns hold nodes: {NAME_THE_ENDS}")
    return first


def _paired_names(names: list[str], nodes: set[str]) -> list[str]:
    """`source` and `target`, in their order, for names like col1 col2 or dest_city origin_city."""
    one, other = (re.findall(r"\d+|[^\W\d_]+", name.lower()) for name in names)
    shared = [word for word in one if word in other]
    rest = ["".join(word for word in words if word not in shared) for words in (one, other)]
    if not shared or any(node.lower().startswith(shared[0]) for node in nodes):
        return []
    if sorted(rest) in (["0", "1"], ["1", "2"], ["a", "b"]):
        return ["source", "target"] if rest[0] < rest[1] else ["target", "source"]
    return rest if end_columns(rest) else []


def _unlike(first: list[str], below: list[list[str]], columns: set[int]) -> bool:
    """Whether one of these columns has a word above numbers only, or a number above words only."""
    return any(
        {value(row[i]) is None for row in below[:SAMPLE] if i < len(row)} == {value(first[i]) is not None}
        for i in columns
    )


def arrow_of(cells: list[str]) -> str | None:
    """The arrow of a line such as `A -> B`, `A->B` or `A->B 1.5`."""
    found = ARROW.search(cells[0])
    if len(cells) > 1 and not (found and value(cells[1]) is not None):
        found = ARROW.fullmatch(cells[1])
    return found[1] if found else None


def end_columns(names: list[str]) -> tuple[int, int] | None:
    """Of several pairs, source and target come before start and end, and source_id goes with target_id."""

    def places(pattern: str) -> list[int]:
        return [index for index, name in enumerate(names) if column(pattern, [name]) == 0]

    def rank(pair: tuple[int, int]) -> tuple[int, bool]:
        one, other = (names[index].lower() for index in pair)
        vague = len(re.findall(r"\b(start|end)\b", f"{one} {other}"))
        return vague, re.findall("id$|name$", one) != re.findall("id$|name$", other)

    return min(product(places(TAIL_NAMES), places(HEAD_NAMES)), key=rank, default=None)


def column(pattern: str, names: list[str]) -> int | None:
    """The first column whose name, in lower case and without punctuation, fits the pattern."""
    plain = (re.sub(r"[\W_]", "", name.lower()) for name in names)
    return next((index for index, name in enumerate(plain) if re.fullmatch(pattern, name)), None)
