"""What LaTeX and common packages define, reduced to what bears on the meaning of a formula."""

import re

BASE = r"""
\def\ensuremath#1{#1}\def\xspace{}\def\protect{}\def\relax{}\def\long{}\def\makeatletter{}\def\makeatother{}
\def\bgroup{}\def\egroup{}\def\empty{}\def\@empty{}\def\space{ }\def\delimsize{}\def\unskip{}
\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}\def\@gobble#1{}\def\AtBeginDocument#1{#1}
\def\mathchoice#1#2#3#4{#1}\def\texorpdfstring#1#2{#1}\def\index#1{}
\def\bm{\boldsymbol}\def\pmb{\boldsymbol}\let\mathbbm\mathbb\let\mathds\mathbb
\def\nicefrac{\frac}\def\sfrac{\frac}\def\cfrac{\frac}
\def\@ifstar#1#2{\@ifnextchar*{\@firstoftwo{#1}}{#2}}
\def\IfBooleanTF#1{\ifstrequal{#1}{\BooleanTrue}}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}}\def\IfBooleanF#1#2{\IfBooleanTF{#1}{}{#2}}
\def\IfNoValueTF#1{\ifstrequal{#1}{\NoValue}}\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}}\def\IfNoValueF#1#2{\IfNoValueTF{#1}{}{#2}}
\def\IfValueT#1#2{\IfNoValueTF{#1}{}{#2}}\def\IfValueF#1#2{\IfNoValueTF{#1}{#2}{}}
\def\ifstrempty#1{\ifstrequal{#1}{}}\def\ifblank#1{\ifstrequal{#1}{}}\def\notblank#1#2#3{\ifblank{#1}{#3}{#2}}
\def\@ifundefined#1{\ifcsname#1\endcsname\expandafter\@secondoftwo\else\expandafter\@firstoftwo\fi}
\def\ifdef#1{\ifdefined#1\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname}\def\setbool#1#2{\csname#1#2\endcsname}
\def\booltrue#1{\setbool{#1}{true}}\def\boolfalse#1{\setbool{#1}{false}}
\def\ifbool#1{\csname if#1\endcsname\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}
\let\newtoggle\newbool\let\settoggle\setbool\let\toggletrue\booltrue\let\togglefalse\boolfalse
\let\iftoggle\ifbool\let\newboolean\newbool\let\setboolean\setbool
\def\csdef#1{\expandafter\def\csname#1\endcsname}\let\@namedef\csdef
\def\newmathcommand{\newcommand}\def\ensurestackMath#1{#1}\newcommand\stackon[3][]{\overset{#3}{#2}}
\NewDocumentCommand\gls{s t+ o m O{}}{\@ifundefined{gls@#4}{\mathrm{#4}}{\csname gls@#4\endcsname}#5}
\def\ExplSyntaxOn#1\ExplSyntaxOff{}\def\addtocounter#1#2{}\def\setcounter#1#2{}
\def\docsvlist{\forcsvlist\do}\def\aftergroup#1{}\def\ignorespaces{}\def\ignorespacesafterend{}
\newif\ifmeasuring@\def\hiderel#1{#1}\def\cancelto#1#2{#2}\def\tikzmark#1{}
\newcommand\mathmakebox[2][]{#2}\def\resizebox#1#2{\scalebox{}}\def\adjustbox#1{\scalebox{}}
\def\@gobbletwo#1#2{}\def\@firstofone#1{#1}\def\@nameuse#1{\csname#1\endcsname}\let\csuse\@nameuse
\def\csgdef{\global\csdef}\def\letcs#1#2{\expandafter\let\expandafter#1\csname#2\endcsname}
\def\IfFileExists#1#2#3{#2}\NewDocumentCommand\DeclareOption{s m}{\IfBooleanF{#1}{\@gobble}}
\newcommand\patchcmd[6][]{}\def\apptocmd#1#2#3#4{}\let\pretocmd\apptocmd\let\xpatchcmd\patchcmd
\def\g@addto@macro#1#2{}\def\appto#1#2{}\def\preto#1#2{}\def\AtEndDocument#1{}\def\AtBeginEnvironment#1#2{}
\def\AtEndEnvironment#1#2{}\def\pdfstringdefDisableCommands#1{}\def\robustify#1{}\def\MakeRobust#1{}
\def\PackageError#1#2#3{}\def\ClassError#1#2#3{}\def\PackageWarning#1#2{}\def\typeout#1{}
\def\hypersetup#1{}\def\tikzset#1{}\def\pgfplotsset#1{}\def\lstset#1{}\def\DeclareUnicodeCharacter#1#2{}
\NewDocumentCommand\newcolumntype{m o m}{}\NewDocumentCommand\lstnewenvironment{m o o m m}{}
\def\undef#1{\let#1\relax}\def\DeclareMathSymbol#1#2#3#4{\undef#1}\let\DeclareMathAccent\DeclareMathSymbol
\def\DeclareMathAlphabet#1#2#3#4#5{\undef#1}\def\eqalign#1{\begin{aligned}#1\end{aligned}}
\let\eqalignno\eqalign\let\displaylines\eqalign\def\IEEEeqnarraymulticol#1#2#3{#3}
\def\setlength#1#2{}\def\addtolength#1#2{}\def\fontsize#1#2{}\def\qopname#1#2#3{\operatorname{#3}}
\def\operator@font{\rm}\newcommand\todo[2][]{}\def\sout#1{}
\def\@environment#1{\csdef{#1}{\begin{#1}}\csdef{end#1}{\end{#1}}}
\forcsvlist\@environment{equation,equation*,align,align*,gather,gather*,multline,multline*,eqnarray,eqnarray*}
\forcsvlist\@environment{flalign,alignat,displaymath,aligned,split}
"""

_BARS = r"""
\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
"""

PACKAGES = {
    "physics": _BARS
    + r"""
\NewDocumentCommand\qty{g d() o}{\IfValueT{#1}{\left\{#1\right\}}\IfValueT{#2}{\left(#2\right)}%
\IfValueT{#3}{\left[#3\right]}}\let\quantity\qty
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert \def\order#1{O\left(#1\right)}
\def\tr{\operatorname{tr}}\def\Tr{\operatorname{tr}}\let\trace\tr\def\rank{\operatorname{rank}}
\def\erf{\operatorname{erf}}\def\grad{\nabla}\def\laplacian{\Delta}\def\dd{\,\mathrm{d}}\def\vdot{\cdot}
\NewDocumentCommand\vb{s m}{\mathbf{#2}}\def\flatfrac#1#2{{#1}/{#2}}\def\qq#1{\quad\text{#1}\quad}
\NewDocumentCommand\ip{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}\let\innerproduct\ip
\def\@slope#1#2#3#4{\IfValueTF{#4}{\frac{#1#2#3}{#1#4#2}}{\frac{#1#2}{#1#3#2}}}
\NewDocumentCommand\dv{s o m g}{\@slope{\mathrm{d}}{\IfValueT{#2}{^{#2}}}{#3}{#4}}
\NewDocumentCommand\pdv{s o m g}{\@slope{\partial}{\IfValueT{#2}{^{#2}}}{#3}{#4}}
""",
    "commath": _BARS
    + r"""
\DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\}
\let\set\cbr\let\envert\abs\let\enVert\norm\def\dif{\,\mathrm{d}}
""",
    "braket": r"""
\DeclarePairedDelimiter\braket\langle\rangle \DeclarePairedDelimiter\set\{\} \let\Set\set\let\Braket\braket
""",
    "mleftright": r"\def\mleft{\left}\def\mright{\right}",
}
# A paper often comes with copies of these. They hold nothing of the author's, and much programming.
_COPIED = """algorithm algorithm2e algorithmic algorithmicx algpseudocode amsmath amsthm babel biblatex
    caption cleveref enumitem eso-pic etoolbox fancyhdr fancyvrb fvextra hyperref IEEEtrantools lineno
    listings mathtools microtype minted natbib ntheorem subfigure thm-restate thmtools todonotes
    url xcolor xparse"""
PACKAGES |= dict.fromkeys(_COPIED.split(), "")

# Styles redefine these for their looks. Their meaning stays, so such definitions are passed over.
_COMMANDS = """begin end par item label tag ref eqref cref Cref autoref cite citep citet footnote caption
    part chapter section subsection subsubsection paragraph appendix maketitle title author newtheorem
    left right frac sqrt sum prod int text textbf textit emph mathrm operatorname boldsymbol widebar widecheck
    [ ] ( ) \\ { } & $ % # _
    small footnotesize scriptsize tiny large Large normalsize bibliography tableofcontents nonumber"""
DISPLAYS = """equation align alignat xalignat xxalignat flalign gather multline eqnarray subeqnarray
    displaymath dmath IEEEeqnarray empheq""".split()  # noqa: SIM905
_ENVIRONMENTS = """document abstract proof itemize enumerate figure table algorithm algorithmic
    thebibliography math split aligned gathered subequations array cases"""
_FIXED = frozenset(
    [f"\\{name}" for name in _COMMANDS.split()]
    + [
        f"\\{side}{{{name}{star}}}"
        for name in (*DISPLAYS, *_ENVIRONMENTS.split())
        for side in ("begin", "end")
        for star in ("", "*")
    ]
)


_SIZED = re.compile(r"\\(m?left|m?right|[bB]ig)|[][()]")


def is_fixed(name: str, body: tuple[str, ...]) -> bool:
    r"""But some authors make brackets of the signs that open a formula, as in \def\({\left(}."""
    is_bracket = name[1:] in ("(", ")", "[", "]") and name[1:] in body and _SIZED.match(body[0])
    return name in _FIXED and not is_bracket


# These take their arguments before any macro in them is expanded: \frac\a\b is \frac{\a}{\b}.
ARGUMENT_COUNTS = {
    **{f"\\{name}": 2 for name in ["frac", "dfrac", "tfrac", "binom"]},
    **{f"\\{name}": 1 for name in ["sqrt", "hat", "bar", "tilde", "widehat", "widetilde", "overline"]},
}
