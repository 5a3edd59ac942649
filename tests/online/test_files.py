import networkx as nx
import numpy as np
import pytest

from verify.errors import VerifyError
from verify.online import Graph, read_graph, read_losses

VALUES = [[0.5, 0.25, 1], [0, 0.75, 0.5]]
TRIANGLE = Graph([("A", "B"), ("B", "C"), ("A", "C")])


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "0.5,0.25,1\n0,0.75,0.5",
        "\ufeffa,b,c\r\n0.5,0.25,1\r\n\r\n,,\r\n0,0.75,0.5\r\n",
        "sep=;\na;b;c\n0,5;0,25;1\n0;0,75;0,5\n",
        'a,b,c\n"0,5","0,25",1\n0,"0,75","0,5"\n',
        "Delays, in seconds\n\na\tb\tc\n.5\t25%\tTRUE\n0\t7.5e-1\t0.5\n",
        '# a "comment\n  0.5   0.25  1\n  0     0.75  0.5\n',
        "a, b, c,\n0.5, 0.25, 1,\n0, 0.75, 0.5,\n",
        "0,1,2\n0.5,0.25,1\n0,0.75,0.5\n",
        ",0,1,2\n0,0.5,0.25,1\n1,0,0.75,0.5\n",
        "round,a,b,c\n1,0.5,0.25,1\n2,0,0.75,0.5\n",
        "2024-01-01,0.5,0.25,1\n2024-01-02,0,0.75,0.5\n",
        "a,when,b,c,remark\n0.5,1/2/2024,0.25,1,late\n0,2/2/2024,0.75,0.5,\n",
        "t,u,v\n0.5,0.25,1\n0,0.75,0.5\n",
    ],
)
def test_tables_as_people_save_them(saved, text):
    assert read_losses(saved(text)).values.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of numbers"),
        ("a,b\n", "no row of numbers"),
        ("a,b\n0,1\n0,\n", r"line 3, column 2 \('b'\): the value is missing"),
        ("0,1,\n0,1,1\n", "line 1, column 3: the value is missing"),
        (",0,1\n1,0,1\n0,1,1\n", "line 1, column 1: the value is missing"),
        ("a,b\n#N/A,1\n0,1\n", "line 2, column 1 .* missing"),
        ("a,b\n0,1\n0,1,1\n", "line 3: 3 cells, but the header has 2"),
        ("0,1,1\n0,1\n", "line 2: 2 cells, but line 1 has 3"),
        ("a,b\n1 ms,2 ms\n0,1\n", "line 2, column 1 .* '1 ms' is not a number"),
        ("a,b\n0,inf\n", "too large"),
        ("a;b\n1,234;5\n", "decimals or thousands"),
        ("a;b\n1.234;0,5\n", "'1.234' is not a number like 0,25"),
        ("0,1,2\n10,30,20\n", "column numbers or a round"),
        ("".join(f"{t},0.5\n" for t in range(1, 9)), "seems to count the rounds"),
        ("day,a\nMon,0.5\nTue,0.2\nAverage,0.35\n", "line 4: 'Average' is not a round"),
    ],
)
def test_bad_tables(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_losses(saved(text))


def test_npy(tmp_path):
    path = tmp_path / "losses.npy"
    np.save(path, np.asfortranarray(VALUES, ">f4"))
    assert np.asarray(read_losses(path)).tolist() == VALUES
    for name, array, message in [
        ("nan", [[0, 1], [np.nan, 0]], "row 2, column 1: the value is missing"),
        ("flat", [0, 1], "a row for each round"),
        ("objects", np.array([[{}]]), "not a .npy array of numbers"),
    ]:
        np.save(tmp_path / f"{name}.npy", array)
        with pytest.raises(VerifyError, match=message):
            read_losses(tmp_path / f"{name}.npy")


@pytest.mark.parametrize(
    "header",
    ["A->C,A->B,B->C", "a-c,a-b,b-c", "A_C,A to B,BC", "\"('A', 'C')\",A → B,B:C", "# A->C,A->B,B->C"],
)
def test_columns_go_to_edges_by_name(saved, header):
    assert read_losses(saved(f"{header}\n3,1,2\n"), TRIANGLE).values.tolist() == [[1, 2, 3]]


def test_parallel_and_undirected_edges(saved):
    graph = Graph([(0, 1), (1, 0), (1, 2)], directed=False, labels={0: "Oslo", 1: "New York", 2: "Rome"})
    for header in ["2_1,0_1,0_1", "1-2,0-1,0-1.1", "Rome--New York,New York-Oslo#1,Oslo-New York#2"]:
        assert read_losses(saved(f"{header}\n3,1,2\n"), graph).values.tolist() == [[1, 2, 3]]
    assert read_losses(saved("0-1#2,0-1#1,1-2\n2,1,3\n"), graph).values.tolist() == [[1, 2, 3]]


def test_numeric_edge_ids_are_a_header(saved):
    graph = Graph(TRIANGLE.edges, edge_ids=["7", "8", "9"])
    assert read_losses(saved("9,7,8\n1,0,0.5\n"), graph).values.tolist() == [[0, 0.5, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A->B,B->C,C->A\n0,0,0\n", r"column 3 \('C->A'\) names no edge"),
        ("A->B,B->C,A<-C\n0,0,0\n", "names no edge"),
        ("A->B,B->C\n0,0\n", "no column names 'A->C'"),
        ("A->B,B->C,A-B\n0,0,0\n", "same edge as column 1"),
        ("0,0\n0,0\n0,0\n", "line 1: 2 columns, but the graph has 3 edges; .* transpose"),
    ],
)
def test_columns_that_do_not_fit(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_losses(saved(text), TRIANGLE)


def test_labels_that_clash_with_ids(saved):
    graph = Graph(["12", "21"], labels={"1": "2", "2": "1"})
    with pytest.raises(VerifyError, match="names 2 nodes"):
        graph.index("1")
    assert (graph.index("id:1"), graph.index("label:1")) == (0, 1)
    with pytest.raises(VerifyError, match="both the ids and the labels"):
        read_losses(saved("1-2,2-1\n0,1\n"), graph)


@pytest.mark.parametrize(
    "text",
    [
        "A B\nB C\nA C\n",
        "# roads\nA B 1.5\nB C 2  # slow\n\nA C 1e3\n",
        "A B {'weight': 1, 'kind': 'road'}\nB C {}\nA C {}\n",
        "Roads\n,weight,Target,Source\n0,1,B,A\n1,2,C,B\n2,3,C,A\n",
        "from;to\r\nA;B\r\nB;C\r\nA;C\r\n",
        "A -> B\nB->C\nA -> C\n",
    ],
)
def test_edge_lists(saved, text):
    graph = read_graph(saved(text))
    assert (graph.edges, graph.directed) == (TRIANGLE.edges, True)


def test_edge_list_details(saved):
    assert read_graph(saved("source target\nsource a\na target\n")).edges[0] == ("source", "target")
    assert read_graph(saved('"New York" Rome x\nRome Oslo y\n')).edge_ids == ["x", "y"]
    assert not read_graph(saved("A -- B\nB -- C\n")).directed
    assert not read_graph(saved("A B\n"), undirected=True).directed


def test_graphml_keeps_the_order_of_edges_and_reads_labels(saved, tmp_path):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
      <key id="d0" for="node" attr.name="label"/><graph edgedefault="undirected">
      <node id="0"><data key="d0">Oslo</data></node><node id="1"/><node id="2"/>
      <edge id="x" source="2" target="1"/><edge source="0" target="1"/><edge source="2" target="1"/>
      </graph></graphml>"""
    graph = read_graph(saved(text, "net.graphml"))
    assert graph.edge_names() == ["2--1#1", "Oslo--1", "2--1#2"]
    assert (graph.edge_ids, graph.index("Oslo")) == (["x", None, None], 0)
    nx.write_graphml(nx.MultiDiGraph(["ab", "ab", "bc"]), tmp_path / "nx.graphml")
    assert read_graph(tmp_path / "nx.graphml").edge_names() == ["a->b#1", "a->b#2", "b->c"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.txt", "A B\nC\n", "line 2: an edge needs two nodes"),
        ("g.txt", "A B\nB New York\n", "line 2 has more names"),
        ("g.txt", "A -> B\nB -- C\n", "line 1 is directed and line 2 is not"),
        ("g.txt", "<graphml/>", "looks like XML"),
        ("g.gml", "graph []", "not read"),
        ("g.graphml", "<graphml><graph>", "not well-formed XML: .* line 1"),
        ("g.graphml", "<graphml><graph><edge source='a' target='b'/></graph></graphml>", "edgedefault"),
        ("g.graphml", "<graphml><graph><edge source='a'/></graph></graphml>", "edge number 1 has no target"),
    ],
)
def test_bad_graphs(saved, name, text, message):
    with pytest.raises(VerifyError, match=message):
        read_graph(saved(text, name))


ROUNDS = np.random.default_rng(0).random((12, 3)).round(3)


def table(header, label=None, values=ROUNDS):
    body = [([label(t)] if label else []) + row for t, row in enumerate(values.tolist())]
    return "\n".join([header, *(",".join(map(str, row)) for row in body)])


@pytest.mark.parametrize(
    "text",
    [
        table("101,205,307"),
        table("2,0,1"),
        table(",101,205,307", lambda t: 3 * t),
        table(",0,1,2", lambda t: 7 * t % 12),
        table("week,7,3,9", lambda t: f"w{t}"),
        table(",epoch,a,b,c", lambda t: f"{t},{t + 1}"),
        table(",time,a,b,c", lambda t: f"{t},{1_700_000_000 + t * t}"),
    ],
)
def test_numeric_names_and_counters_are_not_losses(saved, text):
    assert read_losses(saved(text)).values.tolist() == ROUNDS.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("0,1", values=ROUNDS[:, :2]), "column numbers or a round"),
        (table("2019,2020,2021", values=50 * ROUNDS), "column numbers or a round"),
        (table("1.5,2.5,5.0"), "column numbers or a round"),
        (table(",Runde,a,b,c", lambda t: f"{t},{t + 1}"), r"column 2 \('Runde'\) seems to count"),
        (table("", lambda t: 1_700_000_000 + t * t), "column 1 seems to count"),
        (table("", lambda t: f"{t:.18e}"), "column 1 seems to count"),
    ],
)
def test_what_may_not_be_a_loss_is_refused(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_losses(saved(text))


def test_a_counter_in_npy_is_refused(tmp_path):
    np.save(tmp_path / "losses.npy", np.column_stack([ROUNDS, np.arange(12)]))
    with pytest.raises(VerifyError, match="column 4 seems to count"):
        read_losses(tmp_path / "losses.npy")


def test_losses_that_look_like_something_else_are_kept(saved):
    for header, graph in [("A-B,B-C,A-C", TRIANGLE), ("", TRIANGLE), ("loss 1,b,c", None)]:
        losses = read_losses(saved(table(header, str, ROUNDS[:, :2])), graph)
        assert losses.values[:, 0].tolist() == list(range(12))
    assert read_losses(saved("t,u,v\n0.5,0.25,1\n")).values.tolist() == VALUES[:1]
    assert len(read_losses(saved("3,1,2,4\n1,2,4,3\n" * 4)).values) == 8


def test_numbered_columns_go_to_edges_by_position(saved):
    losses = read_losses(saved(table("2,0,1")), TRIANGLE)
    assert losses.values.tolist() == ROUNDS[:, [1, 2, 0]].tolist()
    assert losses.names == ["A->B", "B->C", "A->C"]
    with_ids = Graph(TRIANGLE.edges, edge_ids=["2", "0", "1"])
    assert read_losses(saved(table("2,0,1")), with_ids).values.tolist() == ROUNDS.tolist()


def test_infinite_weights_and_other_arrows(saved):
    assert read_graph(saved("A B 1\nB C inf\nA C NaN\n")).edges == TRIANGLE.edges
    for text in ("A->B->C\n", "A <- B\n", "A - B\n"):
        with pytest.raises(VerifyError, match="line 1: write one edge a line"):
            read_graph(saved(text))
