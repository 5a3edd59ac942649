"""Files that would parse as an edge list, but of another graph. Each is refused by name."""

import re
from pathlib import Path
from unicodedata import normalize

import numpy as np

from verify.errors import VerifyError
from verify.online.files.cells import SPREADSHEET_ERRORS, SUMMARY, Row, shown, value

NAME_THE_ENDS = "put the names source and target in a header, above the columns of an edge's two ends"
SIGNATURES = {
    "DIMACS": r"^p[ \t]+(sp|edges?|col|min|max|asn|tw|cnf|ghct)[ \t]+\d+[ \t]+\d+"
    r"|\A(c\b.*\n)*+([ae][ \t]+\d+[ \t]+\d+.*+\n?){2,}+\s*\Z",
    "MatrixMarket": r"^%+ ?MatrixMarket",
    "Pajek": r"^\*(vertices|arcs|edges)",
    "DOT or GML": r"^[ \t]*((strict )?(di)?graph\b[^\n{]*\{(?!['}])|graph\s*\[)",
    "TGF": r"\A(\d+[ \t]+[^\d\s].*\n)++#\s*\n\d+[ \t]+\d",
    "JSON": r"\A\s*(\{|\[\s*[\[{])",
    "XML (if it is GraphML, give it the suffix .graphml)": r"\A\s*<",
    "LEDA, SteinLib, TSPLIB or UCINET": r"^(LEDA\.GRAPH|SECTION Graph|DIMENSION ?:|dl\s+n ?=)",
}
BLANKS = {"nan", "NaN", "NULL", "null", "N/A", "n/a", "-", *SPREADSHEET_ERRORS}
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
    named = len(table) > 3 or None in map(value, table[0])
    if _is_matrix(table) or (named and _is_matrix(table[1:], table[0])):
        kind = "an adjacency matrix"
    elif len(table) == 2 and min(widths) > 4 and all(map(str.isdecimal, nodes | later)):
        kind = "a row of tails above a row of heads"
    elif any(cells[0].endswith(":") for cells in table):
        kind = "an adjacency list, or a list with a line such as 'Nodes: 3'"
    elif nodes | later <= {"0", "1", "-1"} and (min(widths) > 3 or "-1" in nodes):
        kind = "an incidence matrix"
    elif _counts_the_rest(table):
        kind = f"a list that starts with the numbers of nodes and edges (remove line {body[0][0]})"
    elif any(value(cell) is None for cell in later & nodes) or (len(widths) > 1 and later and later <= nodes):
        kind = "an adjacency list, as a line has a third node (quote names that hold spaces)"
    elif are_edge_labels(table[len(table[0]) < min(map(len, table[1:])) :]):
        kind = "a table whose first column holds no nodes"
    else:
        return
    raise VerifyError(
        f"{path} looks like {kind}: write a line 'A B' for each edge. If it is an edge list, {NAME_THE_ENDS}"
    )


def _counts_the_rest(table: list[list[str]]) -> bool:
    """Whether the first row is `n m`. Some of the n nodes may be on no edge."""
    nodes = {cell for cells in table[1:] for cell in cells[:2]}
    first = list(filter(None, table[0]))
    if not all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in first):
        return False
    n, *others = map(int, first)
    numbered = all(0 <= (value(node) or 0) <= n for node in nodes) or nodes.isdisjoint(first)
    return len(table) - 1 in others and len(nodes) > 2 and (n == len(nodes) or (n > len(nodes) and numbered))


def are_edge_labels(table: list[list[str]]) -> bool:
    """Whether the first column numbers, weighs or names the edges, and the next two could be their ends."""
    first, second, third = ([row[i] for row in table if row[i:] and row[i]] for i in range(3))
    if len(set(first)) < len(table) or len(table) < 2:
        return False
    if not third:
        return all(re.fullmatch(r"\w+-\w+", cell) for cell in first) and None not in map(value, second)
    meet, touch = len({*second} & {*third}), len({*first} & {*second})
    if not meet or not all(map(str.isdecimal, second + third)):
        return False
    if first in ([str(i + start) for i in range(len(table))] for start in (0, 1)):
        # The tails of a path count too. Its heads are the next tails, and its weights not the next heads.
        return second[:-1] != first[1:] or (third[:-1] == second[1:] and second[-1] not in first)
    return meet > touch + (touch > 0 and not any((value(cell) or 0) % 1 for cell in first))


def refuse_stray_nodes(path: Path, ends: list[tuple[str, str]], lines: list[int]) -> None:
    """A last line that sums up or ends the list, a blank for a node, and a node that is spelt twice."""
    tail, head = ends[-1]
    nodes = {node for pair in ends[:-1] for node in pair}
    if nodes and tail not in nodes and (SUMMARY.fullmatch(tail) or tail == head in ("0", "-1")):
        advice = "remove it, or move the edge up"
        raise VerifyError(f"{path}, line {lines[-1]} seems to be a total or an end mark: {advice}")
    for line, pair in zip(lines, ends, strict=True):
        if not BLANKS.isdisjoint(pair):
            raise VerifyError(f"{path}, line {line}: a node is missing")
    spelt: dict[str, str] = {}
    for node in sorted(nodes | {tail, head}):
        whole = re.fullmatch(r"\d{1,15}\.0+|\d(\.\d+)?[eE]\+0\d", node) and float(node).is_integer()
        if (
            other := spelt.setdefault(f"{float(node):.0f}" if whole else normalize("NFKC", node), node)
        ) != node:
            raise VerifyError(f"{path} spells a node both {shown(other)} and {shown(node)}: use one spelling")


def _is_matrix(table: list[list[str]], above: list[str] | None = None) -> bool:
    """A square of numbers, perhaps with names beside it, that no short edge list with weights would be."""
    n = len(table)
    if n == 2 and all(len(row) == 2 and None not in map(value, row) for row in table):
        (a, b), (c, d) = (map(value, row) for row in table)
        if above is None and (a, b, c, d) == (0, 1, 1, 0):
            return False  # Both readings give the same graph.
        return a == d == 0 or {a, b, c, d} <= {0, 1}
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
