"""Graphs from GraphML. Edges keep the file's order, which NetworkX's reader does not."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from xml.etree import ElementTree

from verify.errors import VerifyError
from verify.online.sets.graphs import Graph


def read_graphml(path: Path, undirected: bool) -> Graph:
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
    ids = unique_ids([data(edge, "name", "label") for edge in edges])
    if None in ids:
        ids = unique_ids([data(edge, "id") or edge.get("id") for edge in edges])
    directed = not undirected and one_direction(path, directions)
    return Graph(ends, directed=directed, nodes=labels, labels=named, edge_ids=ids)


def one_direction(path: Path, directed_at: dict[str, bool]) -> bool:
    places = {directed: place for place, directed in directed_at.items()}
    if len(places) > 1:
        raise VerifyError(
            f"{path}: {places[True]} is directed and {places[False]} is not; "
            "write an undirected edge as two directed ones, or pass --undirected"
        )
    return True in places


def unique_ids(ids: list[str | None]) -> list[str | None]:
    """An id that several edges have, like NetworkX's key of a parallel edge, names none of them."""
    counts = Counter(ids)
    return [name if name and counts[name] == 1 else None for name in ids]
