"""All simple paths of a graph with cycles as one decision diagram, by frontier search (Knuth's simpath).

Edges are decided one by one. The chosen ones form pieces of path, and the future depends only on the
frontier: which of its nodes are free, which are inside a piece, and how the others pair up as the ends
of pieces. An imaginary edge from the target to the source is the first piece, so a path is complete when
a piece closes into a cycle while no other piece is open.
"""

import networkx as nx
import numpy as np

from verify.errors import VerifyError
from verify.online.arrays import Ints, kernel
from verify.online.sets.diagram import ACCEPT, MAX_NODES, REJECT, Diagram
from verify.online.sets.ordering import narrow_order

# A state has an entry for each slot of the frontier: FREE, INSIDE, or END + the slot of the piece's other
# end. In a directed graph that entry is negated at the end where the piece begins.
FREE, INSIDE, END = 0, 1, 2
MAX_SLOTS = 60
MAX_LEVEL_BYTES = 40_000_000


def simple_paths(arcs: Ints, source: int, target: int, directed: bool) -> Diagram:
    """The diagram of the simple paths along `arcs`, whose rows are (edge, tail, head)."""
    edges = _ordered_edges(arcs[np.unique(arcs[:, 0], return_index=True)[1]], source, target)
    steps, width = _assign_slots(edges, source, target)
    states = np.zeros((1, width), np.int8)
    states[0, :2] = END + 1, -END if directed else END
    levels: list[Ints] = []
    total = 0
    for tail, head, leaving in steps:
        total += len(states)
        if states.nbytes > MAX_LEVEL_BYTES or total > MAX_NODES:
            raise _too_wide(f"with up to {width} nodes in its frontier, the diagram outgrows its limit")
        children = np.empty((2 * len(states), width), np.int8)
        outcome = np.empty(2 * len(states), np.int32)
        count = _branch(states, tail, head, directed, np.array(leaving, int), children, outcome)
        first, number = _distinct(children[:count])
        outcome[outcome < 0] = number + 2
        levels.append(outcome.reshape(-1, 2))
        states = children[first]
    return _reduce(levels, edges[:, 0].tolist(), len(states))


def _too_wide(reason: str) -> VerifyError:
    return VerifyError(
        f"the graph is too wide for an exact oracle over its simple paths: {reason}. "
        "Use a part of the graph, or direct its edges so that it has no cycle"
    )


def _ordered_edges(edges: Ints, source: int, target: int) -> Ints:
    """The edges that share a cycle with the imaginary one (no path uses another), in a good order."""
    graph = nx.Graph([(source, target), *edges[:, 1:].tolist()])
    block = next(nodes for nodes in nx.biconnected_components(graph) if {source, target} <= nodes)
    edges = edges[np.isin(edges[:, 1:], list(block)).all(axis=1)]
    order = narrow_order(nx.Graph(edges[:, 1:].tolist()), source, target)
    place = np.zeros(max(order) + 1, int)
    place[order] = np.arange(len(order))
    return edges[np.lexsort(np.sort(place[edges[:, 1:]], axis=1).T)]


def _assign_slots(edges: Ints, source: int, target: int) -> tuple[list[tuple[int, int, list[int]]], int]:
    """For each edge, the slots of its ends and those that it leaves empty; and the number of slots."""
    pairs = edges[:, 1:].tolist()
    last = {node: step for step, pair in enumerate(pairs) for node in pair}
    slot, steps, width = {source: 0, target: 1}, [], 2
    for step, (tail, head) in enumerate(pairs):
        for node in (tail, head):
            if node not in slot:
                slot[node] = min(set(range(width + 1)) - set(slot.values()))
                width = max(width, len(slot))
        if width > MAX_SLOTS:
            raise _too_wide(f"the best order found has over {MAX_SLOTS} nodes in its frontier")
        steps.append(
            (slot[tail], slot[head], [slot.pop(node) for node in (tail, head) if last[node] == step])
        )
    return steps, width


def _reduce(levels: list[Ints], coordinates: list[int], unfinished: int) -> Diagram:
    """From the last edge up, drop the nodes whose edge can never be taken, and merge equal nodes."""
    below = np.full(unfinished, REJECT, np.int32)
    kept, count = [], 2
    for coordinate in reversed(coordinates):
        children = np.append(np.array([REJECT, ACCEPT], np.int32), below)[levels.pop()]
        needed = children[:, 1] != REJECT
        pairs = children[needed]
        first, number = _distinct(pairs.view(np.int8))
        below = children[:, 0].copy()
        below[needed] = number + count
        kept.append(np.column_stack([np.full(len(first), coordinate, np.int32), pairs[first]]))
        count += len(first)
    coordinate, skip, take = np.vstack(kept).T
    return Diagram.of_nodes(coordinate, skip, take, below[0])


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """The first index of each different row, and the number of each row among those."""
    first, number = np.empty((2, len(rows)), np.int32)
    table = np.full(2 << len(rows).bit_length(), -1, np.int32)
    return first[: _number_rows(rows, table, first, number)], number


@kernel
def _number_rows(rows: Ints, table: Ints, first: Ints, number: Ints) -> int:
    count = 0
    for row in range(len(rows)):
        code = 0
        for i in range(rows.shape[1]):
            code = (code + rows[row, i]) * 0x5851F42D4C957F2D
        cell = code >> 32
        while True:
            cell = (cell + 1) & (len(table) - 1)
            if table[cell] < 0:
                table[cell], first[count], count = count, row, count + 1
                break
            differences = 0
            for i in range(rows.shape[1]):
                differences += rows[row, i] != rows[first[table[cell]], i]
            if not differences:
                break
        number[row] = table[cell]
    return count


@kernel
def _branch(
    states: Ints, tail: int, head: int, directed: bool, leaving: Ints, children: Ints, outcome: Ints
) -> int:
    """Skip and take one edge in each state. An outcome is REJECT, ACCEPT, or -1 for the next child."""
    count = 0
    for branch in range(2 * len(states)):
        child = children[count]
        for slot in range(len(child)):
            child[slot] = states[branch // 2, slot]
        result = _take(child, tail, head, directed) if branch % 2 else -1
        for slot in leaving:
            if result < 0 and abs(child[slot]) >= END:  # the piece could never be continued here
                result = REJECT
            child[slot] = FREE
        outcome[branch] = result
        count += result < 0
    return count


@kernel
def _take(state: Ints, tail: int, head: int, directed: bool) -> int:
    at_tail, at_head = state[tail], state[head]
    if at_tail == INSIDE or at_head == INSIDE or (directed and (at_tail < 0 or at_head > 0)):
        return REJECT
    begin = tail if at_tail == FREE else abs(at_tail) - END
    end = head if at_head == FREE else abs(at_head) - END
    state[tail] = state[head] = INSIDE
    if begin == head:
        for entry in state:
            if abs(entry) >= END:
                return REJECT
        return ACCEPT
    state[begin], state[end] = -END - end if directed else END + end, END + begin
    return -1
