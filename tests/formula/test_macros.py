"""An author's macros expand as they do in TeX."""

import pytest

from verify.errors import VerifyError
from verify.formula.tex import Macros

CASES = [
    (r"\newcommand{\norm}[1]{\|#1\|}", r"\norm xy + \norm{x+y}", r"\|x\|y + \|x+y\|"),
    (r"\newcommand*\E[2][P]{E_{#1}[#2]}", r"\E{X} \E[Q]{X}", "E_{P}[X] E_{Q}[X]"),
    (r"\def\ip<#1,#2>{\langle#1,#2\rangle}", r"\ip<a,{b,c}>", r"\langle a,{b,c}\rangle"),
    (r"\let\old\phi \let\phi\varphi \let\varphi=\old", r"\phi\varphi", r"\varphi\phi"),
    (r"\let\root\ln \renewcommand{\ln}[1]{\root(#1)}", r"\ln x", r"\ln(x)"),
    (r"\def\a{1}\providecommand\a{2}\providecommand\b{3}", r"\a\b", "13"),
    (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr} A"),
    (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]{y}", r"\left|x\right|\left|y\right|"),
    (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}", r"\ip{a}{b}", r"\left(a,b\right)"),
    (r"\DeclarePairedDelimiterXPP\p[1]{P}(){_2}{#1}", r"\p{a}", r"P\left(a\right)_2"),
    (
        r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}f\IfValueT{#2}{_#2}(#3)}",
        r"\f*[t]x\f y",
        "-f_t(x)f(y)",
    ),
    (r"\newif\iflong\longtrue\iflong\def\a{1}\else\def\a{2}\fi", r"\a", "1"),
    (r"\def\v{0}\ifnum\v=1 \def\a{1}\iftrue\fi\else\def\a{2}\fi", r"\a", "2"),
    (r"\newcommand\n[1][]{n\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\n+\n[i]", "n+n_i"),
    (r"\newcommand\n[1]{\if\relax\detokenize{#1}\relax 0\else#1\fi}", r"\n{}+\n{ab}", "0+ab"),
    (
        r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}"
        r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\all ABC\all",
        r"\cA\cC\cD",
        r"\mathcal{A}\mathcal{C}\cD",
    ),
    (
        r"\foreach\x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\noexpand\bar{\x}}}",
        r"\bB",
        r"\bar{B}",
    ),
    (r"\def\a{\@ifstar{1}{2}}", r"\a*\a", "12"),
    (r"\def\a{x+1}\def\b{y}", r"\frac\a\b", r"\frac{x+1}{y}"),
    (r"\def\a{1}", r"{\def\a{2}\a}\a", "{2}1"),
    (r"\def\make#1{\def#1##1{##1^2}}\make\sq", r"\sq x", "x^2"),
    (r"\newenvironment{m}{(}{)}", r"\begin{m}x\end{m}", r"\begin{m}(x)\end{m}"),
    (
        r"\usepackage{bm,physics}",
        r"\norm{\bm x}\qty(a(b))",
        r"\left\lVert\boldsymbol x\right\rVert\left(a(b)\right)",
    ),
    ("\\def\\a{1% 2\n  3}", r"\a\%", r"13\%"),
]


@pytest.mark.parametrize(("definitions", "formula", "expanded"), CASES)
def test_expansion(definitions, formula, expanded):
    assert Macros(definitions).expand(formula).replace(" ", "") == expanded.replace(" ", "")


def test_a_command_does_not_run_into_a_letter():
    assert Macros(r"\def\e{\eta}\def\f#1{#1x}").expand(r"\f\e") == r"\eta x"


@pytest.mark.parametrize("definitions", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\b#1{\b{#1#1}}\def\a{\b x}"])
def test_a_runaway_macro_is_refused(definitions):
    with pytest.raises(VerifyError, match=r"\\a expands to more than"):
        Macros(definitions).expand(r"\a")
