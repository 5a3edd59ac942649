"""Files that are easily taken for another graph, or for other losses."""

import pytest

from verify.errors import VerifyError
from verify.online import Graph, Paths, read_graph, read_losses

TNTP = """<NUMBER OF ZONES> 3\t\t
<NUMBER OF NODES> 5
<FIRST THRU NODE> {}
<NUMBER OF LINKS> 5
<ORIGINAL HEADER>~ Init node Term node ;
<END OF METADATA>

~\tinit_node\tterm_node\tcapacity\t;
\t1\t2\t900\t;
\t2\t3\t900\t;
\t1\t4\t900\t;
 4 5 1.5e+003;
\t5\t3\t900
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_text(text)
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize(
    ("text", "directed"),
    [
        ("Source,Target,Type\nA,B,Undirected\nB,C,Undirected\n", False),
        ("Source;Target;Type;Weight\nA;B;Directed;1\nB;C;Directed;2\n", True),
        ("source,target,type\nA,B,road\nB,C,rail\n", True),
        ("from,to,directed\nA,B,FALSE\nB,C,FALSE\n", False),
        ("from,to,bidirectional\nA,B,1\nB,C,1\n", False),
        ("u,v,oneway\nA,B,no\nB,C,no\n", False),
        ("A B undirected\nB C undirected\n", False),
        ("# Undirected graph: roads\n# FromNodeId\tToNodeId\nA\tB\nB\tC\n", False),
        ("% sym unweighted\nA B\nB C\n", False),
        ("# target source\nB A\nC B\n", True),
        ("col1 col2\nA B\nB C\n", True),
        ("id_2,id_1\nB,A\nC,B\n", True),
        ("dest_city,origin_city\nB,A\nC,B\n", True),
        ("source,target,direction\nA,B,both\nB,C,<->\n", False),
        ('"from" "to"\n"1" "A" "B"\n"2" "B" "C"\n', True),
        ("A->B 3\nB->C 4\n", True),
        ("from to\n---- ----\nA B\nB C\n", True),
        ("start,end,source,target\n1,2,A,B\n3,4,B,C\n", True),
        ("source_name,source_id,target_id,target_name\nA,1,2,B\nB,2,3,C\n", True),
        ("0,1\nA,B\nB,C\n", True),
        ("stop_a,stop_b,minutes\nA,B,3\nB,C,4\n", True),
        ("von,nach,weight\nA,B,3\nB,C,4\n", True),
    ],
)
def test_headers_and_directions(saved, text, directed):
    graph = read_graph(saved(text))
    assert (graph.edges, graph.directed) == ([("A", "B"), ("B", "C")], directed)


@pytest.mark.parametrize("header", ["col1,col2", "id_1,id_2", "init_node,term_node", "i,j", "Von,Nach"])
def test_any_header_above_numbered_nodes(saved, header):
    assert read_graph(saved(f"{header}\n1,2\n2,3\n")).edges == [("1", "2"), ("2", "3")]


@pytest.mark.parametrize(
    "text",
    [
        "s 1\n1 2\n2 t",
        "A B\nC D",
        "7 8\n1 2\n2 3",
        "n1 n2\nn2 n3",
        "Oslo Rome 1\nBern Graz 2",
        "1 2 3\n2 3 1\n3 1 2",
        "0 1 0.5\n1 2 0.25\n0 2 1",
        "0 1\n1 2",
        "0 1\n1 0",
        "a b 1\nb c\na c 2",
    ],
)
def test_a_first_edge_stays_an_edge(saved, text):
    assert read_graph(saved(text)).edges == [tuple(line.split()[:2]) for line in text.split("\n")]


def test_a_road_map_that_lists_both_directions(saved):
    assert read_graph(saved("u,v,oneway\n1,2,False\n2,1,False\n2,3,True\n")).directed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Source,Target,Type\nA,B,Undirected\nB,C,Directed\n", "line 3 is directed and line 2 is not"),
        ("from,to,directed\nA,B,perhaps\n", "write directed or undirected"),
        ("Von,Nach\nOslo,Rome\nRome,Bern\n", "line 1 could be a header or an edge"),
        ("nr,von,nach\n7,1,2\n8,2,3\n", "which columns hold nodes"),
        ("source,weight\nA,1\nB,2\n", "which columns hold nodes"),
        ("s,t\nA,B\nB,C\n", "a header or an edge"),
        ("0,1\n5,6\n6,7\n", "a header or an edge"),
        ("start_x,start_y,end_x,end_y\n0,0,1,1\n1,1,2,2\n", "which columns hold nodes"),
        ("1.0,2\n2.0,3\n", "'2' and '2.0'"),
        ("A -> B -> C\n", "one edge a line"),
        ("1: 2 3\n2: 3 4\n", "adjacency list"),
        ("0,1,2,2,3\n1,2,3,0,0\n", "tails above"),
        ("999 2 3\n2 999 5\n3 5 999\n", "adjacency matrix"),
        ("c roads\np sp 3 2\na 1 2 5\na 2 3 4\n", "DIMACS"),
        ("e 1 2\ne 2 3\n", "DIMACS"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n2 3 4\n", "MatrixMarket"),
        ("*Vertices 3\n*Arcs\n1 2\n", "Pajek"),
        ("digraph G {\nA -> B;\n}\n", "DOT"),
        ("3 2\n1 2\n2 3\n", "numbers of nodes and edges"),
        ("0 1 0\n0 0 1\n0 0 0\n", "adjacency matrix"),
        ("0,2.5,7\n2.5,0,1\n7,1,0\n", "adjacency matrix"),
        (",A,B,C\nA,1,2,3\nB,2,1,4\nC,3,4,1\n", "adjacency matrix"),
        ("A B C\n0 4 inf\n4 0 2\ninf 2 0\n", "adjacency matrix"),
        ("0,1\n0,0\n", "adjacency matrix"),
        ("0 2.5\n2.5 0\n", "adjacency matrix"),
        ("A B\n0 1\n1 0\n", "adjacency matrix"),
        ("5 2\n1 2\n2 3\n", "numbers of nodes and edges"),
        ("4 4 2\n1 2 5\n2 3 4\n", "numbers of nodes and edges"),
        ("Nodes: 3\nEdges: 2\n1 2\n2 3\n", "Nodes: 3"),
        ("0,1\n0,1\n1,2\n2,3\n", "column numbers or an edge"),
        ("A B 1\nB C 2\nTotal 3\n", "a total"),
        ("source,target,w\nA,B,1\nSum,2,3\n", "a total"),
        ("1 2\n2 3\n-1 -1\n", "an end mark"),
        ("from,to\n1,2\n2,nan\n", "a node is missing"),
        ("1 2\n2 3\nsource target\n3 4\n", "above the header"),
        ("1 A\n2 B\n#\n1 2\n", "TGF"),
        ("0,5,6\n1,6,7\n2,7,5\n3,5,7\n", "first column holds no nodes"),
        ("0.5 1 2\n0.3 2 3\n", "first column holds no nodes"),
        ("A-B,3\nB-C,4\n", "first column holds no nodes"),
        ("A B C\nB C D\n", "third node"),
        ("1 2 3\n2 4\n3 4\n", "third node"),
        ("0,A,B\n1,B,C\n", "third node"),
        (TNTP.format(1).replace("\t2\t3\t900\t;\n", ""), "has 4 links, but"),
        ("<NUMBER OF ZONES> 2\n<END OF METADATA>\nOrigin 1\n2 : 5.0;\n", "the network's file"),
    ],
)
def test_what_is_no_edge_list_is_refused_by_name(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_graph(saved(text))


@pytest.mark.parametrize(("first_through", "route"), [(1, "123"), (4, "1453")])
def test_tntp_paths_do_not_pass_through_zones(saved, first_through, route):
    graph = read_graph(saved(TNTP.format(first_through)))
    assert graph.edge_names() == ["1->2", "2->3", "1->4", "4->5", "5->3"]
    paths = Paths(graph, "1", "3")
    assert "".join(map(graph.name, paths.route(paths.oracle([1] * 5)))) == route


@pytest.mark.parametrize("name", ["time", "t", "step", "Day"])
def test_rising_losses_are_not_dropped_for_their_name(saved, name):
    body = "0.1,0.5\n0.2,0.4\n0.7,0.9\n"
    with pytest.raises(VerifyError, match="could be a clock or losses"):
        read_losses(saved(f"{name},A-B\n{body}"))
    assert read_losses(saved(f"{name},A-B\n{body}"), Graph(["AB"])).values.tolist() == [[0.5], [0.4], [0.9]]
    assert read_losses(saved(f"{name} loss,b\n{body}")).values.shape == (3, 2)


@pytest.mark.parametrize(
    "text", ["round,arm,loss\n1,A,0.1\n1,B,0.2\n2,A,0.3\n", "round,a\n3,0.1\n2,0.2\n1,0.3\n"]
)
def test_rounds_that_repeat_or_go_back_are_refused(saved, text):
    with pytest.raises(VerifyError, match="one row a round"):
        read_losses(saved(text))


def test_durations_called_time_are_not_dropped(saved):
    with pytest.raises(VerifyError, match="could be a clock or losses"):
        read_losses(saved("time,cost\n30,5\n12,7\n41,6\n"))
