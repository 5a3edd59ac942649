"""Graphs from lines that each hold the two ends of an edge."""

import re
from functools import lru_cache
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE, rows, shown
from verify.online.files.edge_header import ARROW, arrow_of, column, end_columns, split_header
from verify.online.files.graphml import one_direction, unique_ids
from verify.online.files.lookalikes import refuse_stray_rows
from verify.online.sets.graphs import Graph

OTHER_ARROW = re.compile(r"<-+|←|=+>?|-")
WEIGHT = re.compile(r"(?![eE])[-+.,\deE]*|[-+]?(inf|nan)", re.I)
# NetworkX ends a line with a dictionary of the edge's data.
DATA_OR_COMMENT = re.compile(r"[\s,;]\{.*|\s#\s.*")
UNDIRECTED_COMMENT = re.compile(r"#\s*undirected\b|%\s*sym\b", re.I)  # as SNAP and KONECT write
YES, NO = "1|t|true|y|yes", "0|f|false|n|no"
# What a cell says of its edge. The first row that fits the column's name and the cell counts.
DIRECTIONS = [
    (".*", "directed|one.?way", "directed"),
    (".*", "undirected|mutual|bidirectional|two.?way", "undirected"),
    ("(is)?(directed|oneway)", YES, "directed"),
    ("(is)?(directed|oneway)", NO, "undirected"),
    ("(is)?(undirected|bidirectional|twoway)", YES, "undirected"),
    ("(is)?(undirected|bidirectional|twoway)", NO, "directed"),
    ("(is)?(directed|oneway|undirected|bidirectional|twoway)", ".*", "unclear"),
    ("dir|direction", "both.*|<->|↔|--", "undirected"),
    ("dir|direction", "backward|reverse|<-|0|-1", "unclear"),
]


def read_edge_list(path: Path, text: list[str], undirected: bool) -> Graph:
    found = rows(path, (DATA_OR_COMMENT.sub("", line) + "\n" for line in text))
    header, body = split_header(path, [(line, [cell.strip() for cell in cells]) for line, cells in found])
    if not body:
        raise VerifyError(f"{path} has no edges")
    if header and len(body[0][1]) == len(header) + 1 and text[body[0][0] - 1].startswith('"1"'):
        header.insert(0, "")  # R leaves out the name of its column of row numbers
    tail, head = end_columns(header) or (0, 1)
    names, id_column = dict(enumerate(header)), column("(edge|link)(id|name)?|id|name|label", header)
    by_default = "undirected" if any(map(UNDIRECTED_COMMENT.match, text[:SAMPLE])) else "directed"
    ends, ids, directions, widths = [], [], {}, {}
    for line, written in body:
        cells, kind = (written, None) if header else _without_arrow(path, line, written)
        if len(cells) <= max(tail, head) or not cells[tail] or not cells[head]:
            raise VerifyError(f"{path}, line {line}: an edge needs two nodes, not {shown(' '.join(cells))}")
        ends.append((cells[tail], cells[head]))
        others = {i: cell for i, cell in enumerate(cells) if i not in (tail, head)}
        for i, cell in others.items():
            if not kind and (said := _direction_words(names.get(i, "")).fullmatch(cell)):
                kind = DIRECTIONS[said.groups().index(cell)][2]
            if kind == "unclear" and not undirected:
                raise VerifyError(
                    f"{path}, line {line}: {names[i]} is {shown(cell)}; write directed or undirected"
                )
        directions[f"line {line}"] = (kind or by_default) == "directed"
        words = [] if header else [cell for cell in others.values() if not WEIGHT.fullmatch(cell)]
        widths[len(words)] = line
        ids.append(words[0] if words else None if id_column is None else others.get(id_column))
    if len(widths) > 1:
        raise VerifyError(
            f"{path}, line {widths[max(widths)]} has more names than line {widths[min(widths)]}: "
            "quote names that hold spaces, or separate the columns by commas under a header source,target"
        )
    refuse_stray_rows(path, ends, [line for line, _ in body])
    nodes = {node for pair in ends for node in pair}
    if twice := sorted(node for node in nodes if node.isdecimal() and f"{node}.0" in nodes):
        raise VerifyError(
            f"{path} has both the nodes {shown(twice[0])} and {shown(twice[0] + '.0')}: write one"
        )
    two_way = {pair for pair, directed in zip(ends, directions.values(), strict=True) if not directed}
    # A road map marks two-way streets, and lists each of their directions as well.
    spelled_out = column("oneway|twoway", header) is not None and two_way == {(b, a) for a, b in two_way}
    directed = not undirected and (spelled_out or one_direction(path, directions))
    return Graph(ends, directed=directed, edge_ids=unique_ids(ids))


def _without_arrow(path: Path, line: int, cells: list[str]) -> tuple[list[str], str | None]:
    """The cells of a line, and what its arrow says of the direction."""
    arrow = arrow_of(cells)
    if (arrow and len(ARROW.findall(" ".join(cells))) > 1) or (cells[2:] and OTHER_ARROW.fullmatch(cells[1])):
        raise VerifyError(f"{path}, line {line}: write one edge a line, as 'A B', 'A -> B' or 'A -- B'")
    if not arrow:
        return cells, None
    rest = [cell for cell in cells[1:] if cell != arrow]
    return ARROW.split(cells[0])[::2] + rest, "undirected" if arrow in ("--", "<->", "↔") else "directed"


@lru_cache(maxsize=256)
def _direction_words(name: str) -> re.Pattern[str]:
    """For the column of this name, a pattern with a group for each row of `DIRECTIONS`."""
    words = (cells if column(names, [name]) == 0 else "(?!)" for names, cells, _ in DIRECTIONS)
    return re.compile("|".join(f"({pattern})" for pattern in words), re.I)
