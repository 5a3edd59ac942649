"""Graphs from lines that each hold the two ends of an edge."""

import re
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE, Row, commented_names, is_comment, is_header, rows, shown, value
from verify.online.files.graphml import one_direction, unique_ids
from verify.online.files.lookalikes import NAME_THE_ENDS, refuse_other_tables
from verify.online.sets.graphs import Graph

# Names of columns, in lower case and without punctuation.
END = "(node|vertex|id|name)*({0})(node|vertex|id|name)*|(node|vertex)(id)?[{1}]|[{1}](node|vertex)|{2}"
TAIL_NAMES = END.format("source|src|from|origin|orig|tail|start|init|parent", "1a", "u")
HEAD_NAMES = END.format("target|tgt|dst|dest|to|destination|head|end|sink|term|child", "2b", "v")
ID_NAMES = "(edge|link)(id|name)?|id|name|label"
ONE_WAY_NAMES, TWO_WAY_NAMES = "(is)?(directed|oneway)", "(is)?(undirected|bidirectional|twoway)"
IS_DIRECTED = {"directed": True, "oneway": True} | dict.fromkeys(
    ["undirected", "mutual", "bidirectional", "twoway"], False
)
YES = dict.fromkeys(["1", "true", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "false", "f", "no", "n"], False
)
ARROW = re.compile(r"\s*(<->|↔|-+>|→|--)\s*")
OTHER_ARROW = re.compile(r"<-+|←|=+>?|-")
WEIGHT = re.compile(r"(?![eE])[-+.,\deE]*|[-+]?(inf|nan)", re.I)
# NetworkX ends a line with a dictionary of the edge's data.
DATA_OR_COMMENT = re.compile(r"[\s,;]\{.*|\s#\s.*")
UNDIRECTED_COMMENT = re.compile(r"#\s*undirected\b|%\s*sym\b", re.I)  # as SNAP and KONECT write


def read_edge_list(path: Path, text: list[str], undirected: bool) -> Graph:
    found = rows(path, (DATA_OR_COMMENT.sub("", line) + "\n" for line in text))
    header, body = _split_header(path, [(line, [cell.strip() for cell in cells]) for line, cells in found])
    if not body:
        raise VerifyError(f"{path} has no edges")
    tail, head = _end_columns(header) or (0, 1)
    name, by_default = _column(ID_NAMES, header), not any(map(UNDIRECTED_COMMENT.match, text[:SAMPLE]))
    flags = {way: _column(names, header) for way, names in [(True, ONE_WAY_NAMES), (False, TWO_WAY_NAMES)]}
    ends, ids, directions, widths = [], [], {}, {}
    for line, cells in body:
        directed, arrows = by_default, [] if header else ARROW.findall(cells[0])
        if not header and (len(arrows) > 1 or (len(cells) > 2 and OTHER_ARROW.fullmatch(cells[1]))):
            raise VerifyError(f"{path}, line {line}: write one edge a line, as 'A B', 'A -> B' or 'A -- B'")
        if arrow := not header and _arrow(cells):
            cells = [*ARROW.split(cells[0])[::2], *cells[2:]]
            directed = arrow not in ("--", "<->", "↔")
        if len(cells) <= max(tail, head) or not cells[tail] or not cells[head]:
            raise VerifyError(f"{path}, line {line}: an edge needs two nodes, not {shown(' '.join(cells))}")
        ends.append((cells[tail], cells[head]))
        others = {i: cell for i, cell in enumerate(cells) if i not in (tail, head)}
        for i, cell in others.items():
            directed = IS_DIRECTED.get(_plain(cell), directed)
            if i in flags.values() and _plain(cell) not in IS_DIRECTED:
                if _plain(cell) not in YES:
                    raise VerifyError(f"{path}, line {line}: {header[i]} is {shown(cell)}, not true or false")
                directed = YES[_plain(cell)] == (i == flags[True])
        directions[f"line {line}"] = directed
        words = [] if header else [cell for cell in others.values() if not WEIGHT.fullmatch(cell)]
        widths[len(words)] = line
        ids.append(words[0] if words else None if name is None else others.get(name))
    if len(widths) > 1:
        raise VerifyError(
            f"{path}, line {widths[max(widths)]} has more names than line {widths[min(widths)]}: "
            "quote names that hold spaces, or separate the columns by commas under a header source,target"
        )
    two_way = {pair for pair, directed in zip(ends, directions.values(), strict=True) if not directed}
    # A road map marks two-way streets, and lists each of their directions as well.
    spelled_out = _column("oneway|twoway", header) is not None and two_way == {(b, a) for a, b in two_way}
    directed = not undirected and (spelled_out or one_direction(path, directions))
    return Graph(ends, directed=directed, edge_ids=unique_ids(ids))


def _split_header(path: Path, found: list[Row]) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the edges. A header's ends are no nodes."""
    body = [row for row in found if not is_comment(row[1][0])]
    for index, (_, names) in enumerate(body[:SAMPLE]):
        if ends := _end_columns(names):
            others = [cells for _, cells in body if cells != names]
            are_nodes = any(names[i] in cells for cells in others for i in ends)
            if not are_nodes or _unlike(names, others, set(range(len(names))) - set(ends)):
                return names, [row for row in body[index + 1 :] if row[1] != names]
            break
    if len(body) < 2 or _arrow(body[0][1]):
        return [], body
    first, below = body[0][1], [cells for _, cells in body[1:]]
    if _end_columns(names := commented_names(found[: found.index(body[0])], len(first)) or []):
        return names, body
    refuse_other_tables(path, body)
    names = _unfamiliar_header(path, body[0], below)
    return names, body[bool(names) :]


def _unfamiliar_header(path: Path, row: Row, below: list[list[str]]) -> list[str]:
    """A first row that does not say `source` and `target`, as if it did; nothing if it is an edge."""
    line, first = row
    nodes, columns = {cell for cells in below for cell in cells[:2]}, set(range(len(first)))
    if len(first) < 2 or nodes.intersection(first[:2]):
        return []
    if any(value(cell) is not None for cell in first if cell):  # an edge, or the 0, 1, 2 that pandas writes
        return first if first == list(map(str, range(len(first)))) and _unlike(first, below, {0, 1}) else []
    stem, other = (re.sub(r"\d+$|(?<=[\W_])\w$", "", name) for name in first[:2])  # col1 col2, stop_a stop_b
    numbered = stem == other and not any(node.startswith(stem) for node in nodes)
    letters = len(first[0]) == len(first[1]) == min(map(len, nodes)) == 1 and first[0] not in "xXi"
    doubt = f"a header or an edge, as no other edge touches it: {NAME_THE_ENDS}"
    plainly = numbered or _unlike(first, below, columns)
    if not is_header(path, row, plainly=plainly, maybe=not letters, doubt=doubt):
        return []
    if numbered:
        return [*(["source", "target"] if first[0] < first[1] else ["target", "source"]), *first[2:]]
    data = _column("weight|cost|length|type|id", first)
    if data != (2 if len(first) > 2 else None):
        raise VerifyError(f"{path}, line {line} does not say which columns hold nodes: {NAME_THE_ENDS}")
    return first


def _unlike(first: list[str], below: list[list[str]], columns: set[int]) -> bool:
    """Whether one of these columns has a word above numbers only, or a number above words only."""
    return any(
        {value(row[i]) is None for row in below[:SAMPLE] if i < len(row)} == {value(first[i]) is not None}
        for i in columns
    )


def _arrow(cells: list[str]) -> str | None:
    """The arrow of a line such as `A -> B` or `A->B`."""
    found = ARROW.search(cells[0]) if len(cells) == 1 else ARROW.fullmatch(cells[1])
    return found[1] if found else None


def _end_columns(names: list[str]) -> tuple[int, int] | None:
    tail, head = _column(TAIL_NAMES, names), _column(HEAD_NAMES, names)
    return None if tail is None or head is None else (tail, head)


def _column(pattern: str, names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if re.fullmatch(pattern, _plain(name))), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
