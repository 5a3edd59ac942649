"""Graphs from files: edge lists, TNTP and GraphML. What is none of these is refused by name."""

import re
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import lines
from verify.online.files.edge_lists import read_edge_list
from verify.online.files.graphml import read_graphml
from verify.online.files.lookalikes import refuse_other_formats
from verify.online.sets.graphs import Graph


def read_graph(path: str | Path, *, undirected: bool = False) -> Graph:
    """A graph from GraphML (.graphml, .xml), TNTP, or an edge list, whose lines go from tail to head."""
    path = Path(path)
    if path.suffix.lower() in {".graphml", ".xml"}:
        return read_graphml(path, undirected)
    refuse_other_formats(path)
    text = "".join(lines(path))
    if re.search(r"^\W*<(NUMBER OF \w+|END OF METADATA)>", text[:10_000], re.I | re.M):
        return _read_tntp(path, text, undirected)
    refuse_other_formats(path, text[:10_000])
    return read_edge_list(path, text.split("\n"), undirected)


def _read_tntp(path: Path, text: str, undirected: bool) -> Graph:
    """Lines `<KEY> value`, comments after `~`, and a directed link on each other line."""
    stated = {key.upper(): int(count) for key, count in re.findall(r"<([\w ]+)>\W*?(\d{1,18})", text)}
    if "NUMBER OF LINKS" not in stated:
        raise VerifyError(f"{path} is TNTP without <NUMBER OF LINKS>: give the network's file, *_net.tntp")
    links = []
    for number, line in enumerate(text.split("\n"), 1):
        cells = re.findall(r'[^\s,;"]+', line.partition("~")[0])
        if cells and not cells[0].startswith(("<", "#")):
            if not re.fullmatch(r"\d{1,18} \d{1,18}", " ".join(cells[:2])):
                raise VerifyError(f"{path}, line {number}: a TNTP link starts with the numbers of two nodes")
            links.append((cells[0], cells[1]))
    if len(links) != stated["NUMBER OF LINKS"]:
        raise VerifyError(
            f"{path} has {len(links)} links, but <NUMBER OF LINKS> is {stated['NUMBER OF LINKS']}"
        )
    first_through = stated.get("FIRST THRU NODE", 1)
    zones = {node for link in links for node in link if 0 < int(node) < first_through}
    return Graph(links, directed=not undirected, terminals=zones)
