"""Graphs from GraphML and from edge lists. Edges keep the file's order, which NetworkX's readers do not."""

import re
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from xml.etree import ElementTree

from verify.errors import VerifyError
from verify.online.files.text import SAMPLE, Row, is_comment, lines, rows, shown
from verify.online.graphs import Graph

TAIL_NAMES = re.compile(r"(source|src|from|origin|tail|start)(.?(node|id))*|(node|vertex).?[1a]|u", re.I)
HEAD_NAMES = re.compile(
    r"(target|dst|dest|to|destination|head|end|sink)(.?(node|id))*|(node|vertex).?[2b]|v", re.I
)
ID_NAMES = re.compile(r"(edge|link)(.?(id|name))?|id|name|label", re.I)
ARROW = re.compile(r"\s*(<->|-+>|→|--)\s*")
OTHER_ARROW = re.compile(r"<-+|←|=+>?|-")
WEIGHT = re.compile(r"(?![eE])[-+.,\deE]*|[-+]?(inf|nan)", re.I)
# NetworkX ends a line with a dictionary of the edge's data.
DATA_OR_COMMENT = re.compile(r"[\s,;]\{.*|\s#\s.*")


def read_graph(path: str | Path, *, undirected: bool = False) -> Graph:
    """A graph from GraphML (.graphml, .xml), or from an edge list, whose lines go from tail to head."""
    path = Path(path)
    if path.suffix.lower() in {".gml", ".gexf", ".dot", ".gv", ".json", ".xlsx", ".gz", ".zip"}:
        raise VerifyError(f"{path}: {path.suffix} files are not read; save it as GraphML or as an edge list")
    reader = _read_graphml if path.suffix.lower() in {".graphml", ".xml"} else _read_edge_list
    return reader(path, undirected)


def _read_graphml(path: Path, undirected: bool) -> Graph:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise VerifyError(f"{path} is not well-formed XML: {error}") from None
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise VerifyError(f"{path} must be GraphML with one <graph>, but it has {len(graphs)}")
    if root.find(".//{*}hyperedge") is not None:
        raise VerifyError(f"{path} has a hyperedge, but an edge must join two nodes")
    keys = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in root.findall("{*}key")}

    def data(element: ElementTree.Element, *names: str) -> str | None:
        found = {keys.get(item.get("key"), item.get("key")): item.text for item in element.findall("{*}data")}
        texts = [*map(found.get, names), element.findtext("{*}data/*/{*}NodeLabel")]  # the last is yEd's
        return next((text.strip() for text in texts if text and text.strip()), None)

    def required(element: ElementTree.Element, number: int, attribute: str) -> str:
        if not (value := element.get(attribute, "").strip()):
            raise VerifyError(f"{path}: {element.tag.split('}')[-1]} number {number} has no {attribute}")
        return value

    nodes, edges = root.findall(".//{*}node"), root.findall(".//{*}edge")
    if not edges:
        raise VerifyError(f"{path} has no edges")
    labels = {required(node, i, "id"): data(node, "label", "name") for i, node in enumerate(nodes, 1)}
    ends = [(required(edge, i, "source"), required(edge, i, "target")) for i, edge in enumerate(edges, 1)]
    for number, pair in enumerate(ends, 1):
        if labels and (unknown := [end for end in pair if end not in labels]):
            raise VerifyError(f"{path}: edge number {number} ends at {unknown[0]!r}, which is no node's id")
    kinds = [edge.get("directed", graphs[0].get("edgedefault", "")).strip().lower() for edge in edges]
    meaning = {"directed": True, "true": True, "1": True, "undirected": False, "false": False, "0": False}
    if not undirected and not meaning.keys() >= set(kinds):
        raise VerifyError(f'{path}: <graph> needs edgedefault="directed" or edgedefault="undirected"')
    directions = {f"edge number {i}": meaning.get(kind, False) for i, kind in enumerate(kinds, 1)}
    named: dict[Hashable, str] = {node: label for node, label in labels.items() if label}
    ids = _unique([data(edge, "name", "label") for edge in edges])
    if None in ids:
        ids = _unique([data(edge, "id") or edge.get("id") for edge in edges])
    directed = not undirected and _direction(path, directions)
    return Graph(ends, directed=directed, nodes=labels, labels=named, edge_ids=ids)


def _read_edge_list(path: Path, undirected: bool) -> Graph:
    found = rows(path, (DATA_OR_COMMENT.sub("", line) for line in lines(path)))
    body = [(line, [cell.strip() for cell in cells]) for line, cells in found if not is_comment(cells[0])]
    if body and body[0][1][0].startswith("<"):
        raise VerifyError(f"{path} looks like XML: if it is GraphML, give it the suffix .graphml")
    tail, head, name = 0, 1, None
    header = _find_header(body)
    if header is not None:
        index, tail, head = header
        name, body = _column(ID_NAMES, body[index][1]), body[index + 1 :]
    if not body:
        raise VerifyError(f"{path} has no edges")
    ends, ids, directions, widths = [], [], {}, {}
    for line, cells in body:
        arrow = ARROW.search(" ".join(cells[:3])) if header is None else None
        chained = len(cells) == 1 and len(ARROW.findall(cells[0])) > 1
        if header is None and (chained or (len(cells) > 2 and OTHER_ARROW.fullmatch(cells[1]))):
            raise VerifyError(f"{path}, line {line}: write one edge a line, as 'A B', 'A -> B' or 'A -- B'")
        if arrow and (len(cells) == 1 or ARROW.fullmatch(cells[1])):
            cells = [*ARROW.split(cells[0])[::2], *cells[2:]]
        else:
            arrow = None
        directions[f"line {line}"] = not arrow or arrow[1] not in ("--", "<->")
        if len(cells) <= max(tail, head) or not cells[tail] or not cells[head]:
            raise VerifyError(f"{path}, line {line}: an edge needs two nodes, not {shown(' '.join(cells))}")
        ends.append((cells[tail], cells[head]))
        words = [cell for cell in cells[2:] if not WEIGHT.fullmatch(cell)]
        widths[len(words) if header is None else 0] = line
        ids.append(
            next(iter(words if header is None else cells[name:][:1] if name is not None else ()), None)
        )
    if len(widths) > 1:
        raise VerifyError(
            f"{path}, line {widths[max(widths)]} has more names than line {widths[min(widths)]}: "
            "quote names that hold spaces, or separate the columns by commas under a header source,target"
        )
    return Graph(ends, directed=not undirected and _direction(path, directions), edge_ids=_unique(ids))


def _find_header(body: list[Row]) -> tuple[int, int, int] | None:
    """The row that names the ends, and their columns, unless it is an edge between nodes of such names."""
    for index, (_, cells) in enumerate(body[:SAMPLE]):
        tail, head = _column(TAIL_NAMES, cells), _column(HEAD_NAMES, cells)
        if tail is not None and head is not None:
            others = {cell for _, row in body if row != cells for cell in row}
            return None if others & {cells[tail], cells[head]} else (index, tail, head)
    return None


def _column(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _direction(path: Path, directed_at: dict[str, bool]) -> bool:
    places = {directed: place for place, directed in directed_at.items()}
    if len(places) > 1:
        raise VerifyError(
            f"{path}: {places[True]} is directed and {places[False]} is not; "
            "write an undirected edge as two directed ones, or pass --undirected"
        )
    return True in places


def _unique(ids: list[str | None]) -> list[str | None]:
    """An id that several edges have, like NetworkX's key of a parallel edge, names none of them."""
    counts = Counter(ids)
    return [name if name and counts[name] == 1 else None for name in ids]
