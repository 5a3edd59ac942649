"""Graphs from files: GraphML, TNTP and edge lists. What is none of these is refused by name."""

import re
from collections.abc import Hashable
from pathlib import Path
from xml.etree import ElementTree

from verify.errors import VerifyError
from verify.online.files.cells import lines
from verify.online.files.edge_lists import one_direction, read_edge_list, unique_ids
from verify.online.files.lookalikes import refuse_other_formats
from verify.online.sets.graphs import Graph


def read_graph(path: str | Path, *, undirected: bool = False) -> Graph:
    """A graph from GraphML (.graphml, .xml), TNTP, or an edge list, whose lines go from tail to head."""
    path = Path(path)
    if path.suffix.lower() in {".graphml", ".xml"}:
        return _read_graphml(path, undirected)
    refuse_other_formats(path)
    text = "".join(lines(path))
    if re.search(r"^\W*<(NUMBER OF \w+|END OF METADATA)>", text[:10_000], re.I | re.M):
        return _read_tntp(path, text, undirected)
    refuse_other_formats(path, text[:10_000])
    return read_edge_list(path, text.split("\n"), undirected)


def _read_graphml(path: Path, undirected: bool) -> Graph:
    """NetworkX's reader would lose the order of the edges, which is the order of the losses."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise VerifyError(f"{path} is not well-formed XML: {error}") from None
    graphs, nodes, edges = map(root.findall, ["{*}graph", ".//{*}node", ".//{*}edge"])
    if len(graphs) != 1 or not edges or root.findall(".//{*}hyperedge"):
        raise VerifyError(f"{path} must be GraphML with one <graph>, at least one <edge> and no <hyperedge>")
    keys = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in root.findall("{*}key")}

    def data(element: ElementTree.Element, *names: str) -> str | None:
        found = {keys.get(item.get("key"), item.get("key")): item.text for item in element.findall("{*}data")}
        texts = [*map(found.get, names), element.findtext("{*}data/*/{*}NodeLabel")]  # the last is yEd's
        return next((text.strip() for text in texts if text and text.strip()), None)

    def required(element: ElementTree.Element, number: int, attribute: str) -> str:
        if not (value := element.get(attribute, "").strip()):
            raise VerifyError(f"{path}: {element.tag.split('}')[-1]} number {number} has no {attribute}")
        return value

    labels = {required(node, i, "id"): data(node, "label", "name") for i, node in enumerate(nodes, 1)}
    ends = [(required(edge, i, "source"), required(edge, i, "target")) for i, edge in enumerate(edges, 1)]
    if labels and (unknown := [end for pair in ends for end in pair if end not in labels]):
        raise VerifyError(f"{path}: an edge ends at {unknown[0]!r}, which is no node's id")
    kinds = [edge.get("directed", graphs[0].get("edgedefault", "")).strip().lower() for edge in edges]
    if not undirected and set(kinds) - {"directed", "true", "1", "undirected", "false", "0"}:
        raise VerifyError(f'{path}: <graph> needs edgedefault="directed" or edgedefault="undirected"')
    places = {kind in ("directed", "true", "1"): f"edge number {i}" for i, kind in enumerate(kinds, 1)}
    named: dict[Hashable, str] = {node: label for node, label in labels.items() if label}
    if None in (ids := unique_ids([data(edge, "name", "label") for edge in edges])):
        ids = unique_ids([data(edge, "id") or edge.get("id") for edge in edges])
    directed = not undirected and one_direction(path, places)
    return Graph(ends, directed=directed, nodes=labels, labels=named, edge_ids=ids)


def _read_tntp(path: Path, text: str, undirected: bool) -> Graph:
    """Lines `<KEY> value`, comments after `~`, and a directed link on each other line."""
    stated = {key.upper(): int(count) for key, count in re.findall(r"<([\w ]+)>\W*?(\d{1,18})", text)}
    if (count := stated.get("NUMBER OF LINKS")) is None:
        raise VerifyError(f"{path} is TNTP without <NUMBER OF LINKS>: give the network's file, *_net.tntp")
    links = []
    for number, line in enumerate(text.split("\n"), 1):
        cells = re.findall(r'[^\s,;"]+', line.partition("~")[0])
        if cells and not cells[0].startswith(("<", "#")):
            if not re.fullmatch(r"\d{1,18} \d{1,18}", " ".join(cells[:2])):
                raise VerifyError(f"{path}, line {number}: a TNTP link starts with the numbers of two nodes")
            links.append((cells[0], cells[1]))
    if len(links) != count:
        raise VerifyError(f"{path} has {len(links)} links, but <NUMBER OF LINKS> is {count}")
    zones = {node for link in links for node in link if 0 < int(node) < stated.get("FIRST THRU NODE", 1)}
    return Graph(links, directed=not undirected, terminals=zones)
