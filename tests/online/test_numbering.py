"""The numbers that pandas and R put on rows and columns are no edges and no losses."""

import pytest

from verify.errors import VerifyError
from verify.online import read_graph, read_losses


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.csv").write_text(text, encoding="utf-8")
        return tmp_path / "file.csv"

    return save


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n0,1\n1,2\n", "line 1 could be column numbers or an edge"),
        ("\n0\t1\n3\t7\n5\t3\n", "line 2 could be a header or an edge"),
        ("0,1,2\n1,2,0.5\n2,3,0.25\n3,1,0.5\n1,3,1.5\n", "column numbers or an edge"),
        ("0,4,1\n1,1,2\n2,2,3\n3,3,0\n4,0,2\n", "first column holds no nodes"),
        ("0 0 1 0.5\n1 1 2 0.25\n", "first column holds no nodes"),
        ("from to\n1 3 1\n2 1 2\n3 2 3\n", "line 1 has a name too few"),
        ("1E+00,2\n2E+00,3\n", "spells a node both '2' and '2E\\+00'"),
        ("A,Zoe\u0308\nZo\u00eb,B\nA,B\n", "spells a node both"),
        ("3,2,\nA,B,\nB,C,\n", "numbers of nodes and edges"),
        ("4 2\n70 80\n80 90\n", "numbers of nodes and edges"),
        ("3,2,\n1,2,9\n2,3,8\n", "numbers of nodes and edges"),
        ("-1,0\n1,-1\n0,1\n", "incidence matrix"),
    ],
)
def test_graphs_that_could_be_numbered_are_refused(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_graph(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,2\n",
        "source,target\n0,1\n1,2\n",
        "sep=;\n0; 1\n1; 2\n",
        "0, 1\n1, 2\n",
        "# roads\n0\t1\n1\t2\n",
        "0,1,{'weight': 3}\n1,2,{}\n",
        "0,1,2\n0,1,road\n1,2,rail\n",
        "0 1 4\n1 2 1\n",
        "from to\n0 1 2.5\n1 2 1\n",
        " from to\n7 0 1\n3 1 2\n",
        '"from" "to"\n"2" 0 1\n"1" 1 2\n',
    ],
)
def test_graphs_that_start_like_column_numbers(saved, text):
    assert read_graph(saved(text)).edges == [("0", "1"), ("1", "2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n" + "3.5,7.25\n" * 9 + "4,2.5\n", "column numbers or a round"),
        ("0,0.5,0.25\n1,0.5,0.75\n2,0.25,0.5\n", "column 1 seems to count"),
        ("a,b\n,0.5\n1,0.25\n2,1\n", "line 2, column 1 .* missing"),
    ],
)
def test_losses_that_could_be_numbered_are_refused(saved, text, message):
    with pytest.raises(VerifyError, match=message):
        read_losses(saved(text))


@pytest.mark.parametrize(
    "text",
    ["0,1\n1,0\n", "a,b\n0,1\n1,0\n", "# a,b\n0,1\n1,0\n", "0 1\n1 0\n", "#,a,b\n1,0,1\n2,1,0\n"],
)
def test_losses_that_start_like_column_numbers(saved, text):
    assert read_losses(saved(text)).values.tolist() == [[0, 1], [1, 0]]


def test_a_comment_with_a_word_for_each_column_drops_none(saved):
    assert read_losses(saved("# two arms\n9 4 7\n3 8 5\n")).values.tolist() == [[9, 4, 7], [3, 8, 5]]
