# ruff: noqa: E501
"""Ways in which authors define macros and lay out displays."""

from pathlib import Path

import pytest

from tests.document.papers import paper


def clauses(body, preamble=""):
    found = [clause for formula in paper(body, preamble).formulas for clause in formula.clauses]
    return ["".join(clause.whole.latex.split()) for clause in found if clause.signs]


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\def\mk#1{\csdef{c#1}{\mathcal{#1}}}\forcsvlist{\mk}{X, Y}", r"\cX = \cY", r"\mathcal{X}=\mathcal{Y}"),
        (r"\def\do#1{\csdef{b#1}{\mathbf{#1}}}\docsvlist{u,v}", r"\bu = \bv", r"\mathbf{u}=\mathbf{v}"),
        (r"\@for\k:=P,Q\do{\expandafter\edef\csname s\k\endcsname{\noexpand\mathsf{\k}}}", r"\sP = \sQ", r"\mathsf{P}=\mathsf{Q}"),
        (r"\@tfor\k:=PQ\do{\expandafter\edef\csname s\k\endcsname{\noexpand\mathsf{\k}}}", r"\sP = \sQ", r"\mathsf{P}=\mathsf{Q}"),
        (r"\NewDocumentCommand\Ex{e{_}m}{E\IfValueT{#1}{_{#1}}[#2]}", r"\Ex_t{X} = \Ex{Y}", "E_{t}[X]=E[Y]"),
        (r"\newcommand\norm[2][]{\|#2\|_{#1}}", r"\norm{x} = \norm[1]{x}", r"\|x\|=\|x\|_{1}"),
        (r"\def\wb#1{\mkern 1.5mu\overline{\mkern-1.5mu#1}\kern2pt}", r"\wb x = y", r"\overline{x}=y"),
        ("", r"\begin{array}{rcl} a &=& b \\ &\le& c \end{array}", r"a=b\lec"),
        ("", r"\left\{\begin{aligned} a &= b \\ &< c \end{aligned}\right.", "a=b<c"),
        ("", r"\resizebox{0.9\hsize}{!}{$a < b$}", "a<b"),
        ("", r"a + <x, y> \le 1", r"a+\langlex,y\rangle\le1"),
        ("", r"a < b \eqno(3)", "a<b"),
        ("", r"a < b \hskip 2cm \mbox{by the lemma}", "a<b"),
        ("", r"\begin{aligned} a &= b - \\ & - c = \\ &= d \qquad (\text{as} d > 0) \end{aligned}", "a=b-c=d"),
    ],
)  # fmt: skip
def test_a_display(preamble, body, expected):
    assert clauses(rf"\[ {body} \]", preamble) == [expected]


def test_a_style_file_spoils_neither_the_braces_of_a_set_nor_the_paper():
    Path("odd.sty").write_text(r"\begingroup\let\{\other\endgroup\def\again{\again x}")
    assert clauses(r"\again \[ \{a\} = b \]", r"\usepackage{odd}") == [r"\{a\}=b"]


def test_an_environment_made_of_the_commands_behind_align():
    preamble = r"\newenvironment{talign}{\let\displaystyle\textstyle\align}{\endalign}"
    assert clauses(r"\begin{talign} a &= b \\ &< c \end{talign}", preamble) == ["a=b<c"]
