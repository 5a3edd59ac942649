"""Graphs from lines that each hold the two ends of an edge."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files import lookalikes
from verify.online.files.cells import (
    SAMPLE,
    Row,
    commented_names,
    is_comment,
    is_header,
    rows,
    shown,
    trimmed,
    value,
)
from verify.online.files.lookalikes import NAME_THE_ENDS
from verify.online.sets.graphs import Graph

END = "(node|vertex|id|name)*({0})(node|vertex|id|name)*|(node|vertex)(id)?[{1}]|[{1}](node|vertex)|{2}"
TAIL = re.compile(END.format("source|src|from|origin|orig|tail|start|init|parent", "1a", "u"))
HEAD = re.compile(END.format("target|tgt|dst|dest|to|destination|head|end|sink|term|child", "2b", "v"))
ARROW = re.compile(r"\s*(<->|↔|-+>|→|--)\s*")
OTHER_ARROW = re.compile(r"<-+|←|=+>?|-")
RULE = re.compile(r"[-=:+]{3,}|sep=.?")  # Excel's line that names the separator is passed over too
WEIGHT = re.compile(r"(?![eE])[-+.,\deE]*|[-+]?(inf|nan)", re.I)
DATA_OR_COMMENT = re.compile(r"[\s,;]\{.*|\s#\s.*")  # NetworkX ends a line with a dictionary of data
UNDIRECTED_COMMENT = re.compile(r"#\s*undirected\b|%\s*sym\b", re.I)  # as SNAP and KONECT write
ONE_WAY, TWO_WAY = "(is)?(directed|oneway)", "(is)?(undirected|bidirectional|twoway)"
YES, NO = "(1|t|true|y|yes)", "(0|f|false|n|no)"
DIRECTION = re.compile(  # what `column=cell` says of an edge
    rf"(?P<directed>\w*=(directed|one.?way)|{ONE_WAY}={YES}|{TWO_WAY}={NO})"
    rf"|(?P<undirected>\w*=(undirected|mutual|bidirectional|two.?way)|{ONE_WAY}={NO}|{TWO_WAY}={YES}"
    "|dir(ection)?=(both.*|<->|↔|--))"
    f"|(?P<unclear>({ONE_WAY}|{TWO_WAY})=.*|dir(ection)?=(backward|reverse|<-|0|-1))",
    re.I,
)


def read_edge_list(path: Path, text: list[str], undirected: bool) -> Graph:
    header, body = _split_header(path, text)
    if not body:
        raise VerifyError(f"{path} has no edges")
    (tail, head), names = _end_columns(header) or (0, 1), dict(enumerate(map(_plain, header)))
    id_columns = [i for i, name in names.items() if re.fullmatch("(edge|link)(id|name)?|id|name|label", name)]
    by_default = "undirected" if any(map(UNDIRECTED_COMMENT.match, text[:SAMPLE])) else "directed"
    ends, ids, two_way, places, widths = [], [], set(), {}, {}
    for line, written in body:
        cells, kind = (written, None) if header else _without_arrow(path, line, written)
        if len(cells) <= max(tail, head) or not cells[tail] or not cells[head]:
            raise VerifyError(f"{path}, line {line}: an edge needs two nodes, not {shown(' '.join(cells))}")
        ends.append((cells[tail], cells[head]))
        others = {i: cell for i, cell in enumerate(cells) if i not in (tail, head)}
        for i, cell in others.items():
            if not kind and (said := DIRECTION.fullmatch(f"{names.get(i, '')}={cell}")):
                kind = said.lastgroup
            if kind == "unclear" and not undirected:
                fault = f"{header[i]} is {shown(cell)}; write directed or undirected"
                raise VerifyError(f"{path}, line {line}: {fault}")
        directed = (kind or by_default) == "directed"
        two_way.update([] if directed else ends[-1:])
        words = [] if header else [cell for cell in others.values() if not WEIGHT.fullmatch(cell)]
        places[directed] = widths[len(words)] = f"line {line}"
        ids.append(words[0] if words else others.get(id_columns[0]) if id_columns else None)
    if len(widths) > 1:
        raise VerifyError(
            f"{path}, {widths[max(widths)]} has more names than {widths[min(widths)]}: "
            "quote names that hold spaces, or separate the columns by commas under a header source,target"
        )
    lookalikes.refuse_stray_nodes(path, ends, [line for line, _ in body])
    # A road map marks two-way streets, and lists each of their directions as well.
    spelled_out = bool({"oneway", "twoway"} & {*names.values()}) and two_way == {(b, a) for a, b in two_way}
    directed = not undirected and (spelled_out or one_direction(path, places))
    return Graph(ends, directed=directed, edge_ids=unique_ids(ids))


def one_direction(path: Path, places: dict[bool, str]) -> bool:
    """Whether a graph is directed, given the place of an edge that is and of one that is not, if any."""
    if len(places) > 1:
        advice = "write an undirected edge as two directed ones, or pass --undirected"
        raise VerifyError(f"{path}: {places[True]} is directed and {places[False]} is not; {advice}")
    return True in places


def unique_ids(ids: list[str | None]) -> list[str | None]:
    """An id that several edges have, like NetworkX's key of a parallel edge, names none of them."""
    counts = Counter(ids)
    return [name if name and counts[name] == 1 else None for name in ids]


def _split_header(path: Path, text: list[str]) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the edges."""
    found = list(rows(path, (DATA_OR_COMMENT.sub("", line) + "\n" for line in text)))
    body = [row for row in found if not is_comment(row[1][0]) and not RULE.fullmatch("".join(row[1]))]
    for index, (at, names) in enumerate(body[:SAMPLE]):
        if ends := _end_columns(names):
            others = [row for row in body if row[1] != names]
            are_nodes = any(names[i] in cells for _, cells in others for i in ends)
            if are_nodes and not _unlike(names, others, set(range(len(names))) - set(ends)):
                break
            below = {cell for _, cells in others[index:] for cell in cells}
            for line, cells in body[:index]:
                if len(cells) == len(names) and any(cells[i] in below for i in ends):
                    raise VerifyError(f"{path}, line {line} is an edge above the header: move it below")
            if (edges := others[index:]) and len(edges[0][1]) == len(names) + 1:
                # R, and pandas with spaces, give no name to their column of row numbers.
                if re.match(r'"\d+"|\d' if text[at - 1][0] == " " else r'"\d+"', text[edges[0][0] - 1]):
                    return ["", *names], edges
                if lookalikes.are_edge_labels([cells for _, cells in edges]):
                    raise VerifyError(f"{path}, line {at} has a name too few: add one for each column")
            return names, edges
    if len(body) < 2 or _arrow(body[0][1]):
        return [], body
    if _end_columns(names := commented_names(found[: found.index(body[0])], len(body[0][1]))):
        return names, body
    lookalikes.refuse_other_tables(path, table := trimmed(body))
    names = _unfamiliar_header(path, table)
    return names, body[bool(names) :]


def _unfamiliar_header(path: Path, body: list[Row]) -> list[str]:
    """A first row that does not say `source` and `target`; nothing if it is an edge."""
    (line, first), *below = body
    nodes = {cell for _, cells in below for cell in cells[:2]}
    apart = len(first) > 1 and nodes.isdisjoint(first[:2])
    words = apart and all(value(cell) is None for cell in first if cell)
    if words and (ends := _paired_names(first[:2], nodes)):
        return ends + first[2:]
    # A small example, such as A B above C D or 0 1 above 2 3, goes on counting.
    goes_on = all(len(a) == len(b) == 1 and 0 < ord(b) - ord(a) < 26 for a in first[:2] for b in nodes)
    # Pandas numbers columns that have no names. As an edge, that row is isolated, repeated or oddly weighted.
    odd = (apart and "2" not in nodes) or first[:2] in (cells[:2] for _, cells in below) or len(first) > 3
    odd |= len(first) == 3 and all("." in cells[-1] for _, cells in below)
    numbered = odd and first == list(map(str, range(len(first))))
    as_data = not _unlike(first, below, range(0 if apart else 2, len(first)))
    as_names = (words and not (goes_on and as_data)) or numbered
    doubt = "a header or an edge" if apart else "column numbers or an edge"
    if not is_header(path, line, as_names=as_names, as_data=as_data, doubt=f"{doubt}: {NAME_THE_ENDS}"):
        return []
    extra = [re.fullmatch("w|weight|value|cost|length|type|id", _plain(name)) for name in first]
    if words and (any(extra[:2]) or not all(extra[2:3]) or not all(first[:2])):
        raise VerifyError(f"{path}, line {line} does not say which columns hold nodes: {NAME_THE_ENDS}")
    return first


def _unlike(first: list[str], below: list[Row], columns: Iterable[int]) -> bool:
    """Whether one of these columns has a word above numbers only, or a number above words only."""
    return any(
        {value(row[i]) is None for _, row in below[:SAMPLE] if row[i:]} == {value(first[i]) is not None}
        for i in columns
        if first[i]
    )


def _paired_names(names: list[str], nodes: set[str]) -> list[str]:
    """`source` and `target`, in their order, for names like col1 col2 or dest_city origin_city."""
    one, other = (re.findall(r"\d+|[^\W\d_]+", name.lower()) for name in names)
    shared = [word for word in one if word in other]
    rest = ["".join(word for word in words if word not in shared) for words in (one, other)]
    if not shared or any(node.lower().startswith(shared[0]) for node in nodes):
        return []
    if sorted(rest) in (["0", "1"], ["1", "2"], ["a", "b"]):
        return ["source", "target"] if rest[0] < rest[1] else ["target", "source"]
    return rest if _end_columns(rest) else []


def _end_columns(names: list[str]) -> tuple[int, int] | None:
    """Of several pairs, source and target come before start and end, and source_id goes with target_id."""

    def rank(pair: tuple[int, int]) -> tuple[int, bool]:
        one, other = (names[index].lower() for index in pair)
        vague = len(re.findall(r"\b(start|end)\b", f"{one} {other}"))
        return vague, re.findall("id$|name$", one) != re.findall("id$|name$", other)

    places = ([i for i, name in enumerate(names) if end.fullmatch(_plain(name))] for end in (TAIL, HEAD))
    return min(product(next(places), next(places)), key=rank, default=None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _arrow(cells: list[str]) -> str | None:
    """The arrow of a line such as `A -> B`, `A->B` or `A->B 1.5`."""
    found = ARROW.search(cells[0])
    if len(cells) > 1 and not (found and value(cells[1]) is not None):
        found = ARROW.fullmatch(cells[1])
    return found[1] if found else None


def _without_arrow(path: Path, line: int, cells: list[str]) -> tuple[list[str], str | None]:
    """The cells of a line, and what its arrow says of the direction."""
    arrow = _arrow(cells)
    if (arrow and ARROW.findall(" ".join(cells))[1:]) or (cells[2:] and OTHER_ARROW.fullmatch(cells[1])):
        raise VerifyError(f"{path}, line {line}: write one edge a line, as 'A B', 'A -> B' or 'A -- B'")
    if not arrow:
        return cells, None
    rest = [cell for cell in cells[1:] if cell != arrow]
    return ARROW.split(cells[0])[::2] + rest, "undirected" if arrow in ("--", "<->", "↔") else "directed"
