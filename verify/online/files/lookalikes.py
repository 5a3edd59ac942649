"""Files that would parse as an edge list, but of another graph. Each is refused by name."""

import re
from pathlib import Path

import numpy as np

from verify.errors import VerifyError
from verify.online.files.cells import Row, value

NAME_THE_ENDS = "put the names source and target in a header, above the columns of an edge's two ends"
SIGNATURES = {
    "DIMACS": r"^p[ \t]+(sp|edges?|col|min|max|asn|tw|cnf|ghct)[ \t]+\d+[ \t]+\d+"
    r"|\A(c\b.*\n)*+([ae][ \t]+\d+[ \t]+\d+.*+\n?){2,}+\s*\Z",
    "MatrixMarket": r"^%+ ?MatrixMarket",
    "Pajek": r"^\*(vertices|arcs|edges)",
    "DOT or GML": r"^[ \t]*((strict )?(di)?graph\b[^\n{]*\{(?!['}])|graph\s*\[)",
    "JSON": r"\A\s*(\{|\[\s*[\[{])",
    "XML (if it is GraphML, give it the suffix .graphml)": r"\A\s*<",
    "LEDA, SteinLib, TSPLIB or UCINET": r"^(LEDA\.GRAPH|SECTION Graph|DIMENSION ?:|dl\s+n ?=)",
}
SUFFIXES = {".gml", ".gexf", ".dot", ".gv", ".json", ".mtx", ".adjlist", ".xlsx", ".gz", ".zip"}


def refuse_other_formats(path: Path, start: str = "") -> None:
    """By the file's suffix, or by the `start` of its text."""
    advice = "save it as GraphML, or as an edge list with a line 'A B' for each edge"
    if path.suffix.lower() in SUFFIXES:
        raise VerifyError(f"{path}: {path.suffix} files are not read; {advice}")
    for name, signature in SIGNATURES.items():
        if re.search(signature, start, re.I | re.M):
            raise VerifyError(f"{path} looks like {name}, which is not read; {advice}")


def refuse_other_tables(path: Path, body: list[Row]) -> None:
    """Tables with no header that names the ends. What follows an edge's ends is a weight or a name."""
    table = [cells for _, cells in body]
    nodes, widths = {cell for cells in table for cell in cells[:2]}, set(map(len, table))
    later = {cell for cells in table for cell in cells[2:] if cell}
    counts, nodes_below = list(map(value, table[0])), {cell for cells in table[1:] for cell in cells[:2]}
    if _is_matrix(table) or _is_matrix(table[1:], table[0]):
        kind = "an adjacency matrix"
    elif len(table) == 2 and min(widths) > 4 and all(map(str.isdecimal, nodes | later)):
        kind = "a row of tails above a row of heads"
    elif all(cells[0].endswith(":") for cells in table):
        kind = "an adjacency list"
    elif min(widths) > 3 and nodes | later <= {"0", "1", "-1"}:
        kind = "an incidence matrix"
    elif counts[0] == len(nodes_below) > 2 and None not in counts and len(table) - 1 in counts[1:]:
        kind = f"a list that starts with the numbers of nodes and edges (remove line {body[0][0]})"
    elif any(value(cell) is None for cell in later & nodes) or (len(widths) > 1 and later and later <= nodes):
        kind = "an adjacency list, as a line has a third node (quote names that hold spaces)"
    else:
        return
    raise VerifyError(
        f"{path} looks like {kind}: write a line 'A B' for each edge. If it is an edge list, {NAME_THE_ENDS}"
    )


def _is_matrix(table: list[list[str]], above: list[str] | None = None) -> bool:
    """A square of numbers, perhaps with names beside it, that no short edge list with weights would be."""
    n = len(table)
    if n < 3 or set(map(len, table)) not in ({n}, {n + 1}):
        return False
    cells = [list(map(value, row[-n:])) for row in table]
    if any(None in row for row in cells):
        return False
    matrix = np.nan_to_num(np.array(cells, float), posinf=0)
    named = above is not None and [row[0] for row in table] == above[-n:]
    sparse = not matrix.diagonal().any() or 2 * np.count_nonzero(matrix) < n * n
    fractional_nodes = len(table[0]) == n and (matrix[:, :2] % 1).any()
    symmetric = (matrix == matrix.T).all() and (n > 3 or not np.ptp(matrix.diagonal()))
    return bool(named or symmetric or sparse or fractional_nodes or n > 6 or np.isin(matrix, (0, 1)).all())
