"""What real sources hold besides mathematics. None of it may cost a display, or the run."""

from pathlib import Path

import pytest

from tests.document.papers import paper, write
from verify.document.checking import check
from verify.document.source.files import open_paper
from verify.document.source.outline import outline
from verify.errors import VerifyError


def displays(found):
    return [clause.whole.latex.replace(" ", "") for f in found.formulas if f.display for clause in f.clauses]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\NewEnviron{eq}{\begin{equation}\begin{split}\BODY\end{split}\end{equation}}", None),
        (r"\NewDocumentEnvironment{eq}{+b}{\[#1\]}{}", None),
        (r"\newenvironment{eq}{\eqnarray}{\endeqnarray}", None),
        (r"\newenvironment{eq}{\csname gather*\endcsname}{\csname endgather*\endcsname}", None),
        (r"\def\eq{$$}\def\endeq{$$}", None),
        (r"\newenvironment{al}{\begin{aligned}}{\end{aligned}}", r"\[\begin{al}a&=b\end{al}\]"),
        (r"\renewenvironment{align*}{\start@align}{\math@cr}", r"\begin{align*}a&=b\end{align*}"),
        ("", r"\begin{IEEEeqnarray*}{rCl}a&=&b\IEEEyessubnumber\end{IEEEeqnarray*}"),
        ("", r"\[\begin{IEEEeqnarraybox}[c]{rCl}a&=&b\end{IEEEeqnarraybox}\]"),
        ("", r"\begin{dmath}[compact]a=b\end{dmath}"),
        ("", r"$$\eqalign{a&=b\cr}$$"),
        ("", r"\begin{align}a&=b\end{align*} and more words"),
        (r"\global\long\def\x{a}%" "\n", r"\[\x=b\]"),
    ],
)
def test_a_display_under_any_name(preamble, body):
    assert displays(paper(body or r"\begin{eq}a=b\end{eq}", preamble)) == ["a=b"]


@pytest.mark.parametrize(
    ("preamble", "trouble"),
    [
        (r"\renewcommand\mathbb{\mathbbm}", r"$\mathbb R$"),
        (r"\renewcommand\x{\unknown\x}", r"\x"),
        (r"\expandafter\def\expandafter\x\expandafter{\x a}", r"\x \x"),
        (r"\def\x#1{\IfEndWith{#1}{.}{}{\x}}", r"\x abc"),
        (r"\def\x{\ifnum\value{n}>3 \else\stepcounter{n}\x\fi}\def\y#1{#1}", r"\y{\x}"),
        (r"\def\x{\edef\y{\y,}\y}", r"\x" * 50),
        (r"\def\x#1\stop{}", r"\x never stopped"),
        (r"\newcommand\x[1]{}", r"\x{never closed"),
        (r"\newcommand\x[1][]{}", r"\x[0,1) is an interval"),
        (r"\newcommand\hide{\begin{comment}}", ""),
        (r"\lstnewenvironment{code}{}{}", r"\begin{code} \iffalse $ { \[ x \end{code}"),
        (r"\@ifpackageloaded{other}{\endinput}{}\DeclareOption{short}{\endinput}", ""),
        (r"\patchcmd{\x}{\iffalse}{}{}{}", ""),
        ("", r"\begin{tikzpicture}\endtikzpicture"),
        ("", r"\iffalse"),
        ("", r"\csname"),
        ("", r"\begin{tabular}{>{$}c}x\end{tabular}"),
        ("", r"\footnote{\url{https://example.org/a%20b#c}}"),
        ("", r"\lstinline{$} \mintinline{sh}|$| \string$ \(x"),
        (r"\ExplSyntaxOn" "\n\n", ""),
    ],
)
def test_trouble_ends_with_its_paragraph(preamble, trouble):
    assert displays(paper(f"\\[a=b\\] {trouble}\n\n\\[c=d\\]", preamble)) == ["a=b", "c=d"]


def test_macros_that_cannot_be_followed_stay_apart_and_are_reported():
    found = paper(r"\[\x{a} = \y{a}\]", r"\renewcommand\x[1]{\x{#1}}\renewcommand\y[1]{\y{#1}}")
    assert displays(found) == [r"\x{a}=\y{a}"]
    assert [r"\x" in found.warnings[0], r"\y" in found.warnings[1]] == [True, True]


def test_the_signs_of_a_formula_may_be_made_brackets():
    assert displays(paper(r"\[2\(a+b\)=c\]", r"\def\({\left(}\def\){\right)}")) == [r"2\left(a+b\right)=c"]


def saved(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    ("body", "files"),
    [
        (r"\input{Part 1/one}", {"Part 1/one.tex": r"\[a=b\]"}),
        (r"\input{Parts/One}", {"parts/one.tex": r"\[a=b\]"}),
        (r"\import{p/}{one}", {"p/one.tex": r"\subimport*{q/}{main}", "p/q/main.tex": r"\[a=b\]"}),
        (r"\subimport{p/}{one}", {"p/one.tex": r"\subimport{./}{main}", "p/main.tex": r"\[a=b\]"}),
        (r"\input{one}", {"one.tex": "é\n\\[a=b\\]".encode("latin-1")}),
        (r"\input{one}\[a=b\]", {"one.tex": bytes(1000)}),
        (r"\input{one}", {"one.tex": r"\ifdraft\input{main}\fi\[a=b\]"}),
        (
            r"\input{plot}" * 30 + r"\[a=b\]",
            {"plot.tex": "\\begin{tikzpicture}\n" + "0 1\n" * 100_000 + "\\end{tikzpicture}\n"},
        ),
        (
            r"\subfile{p/one}\[a=b\]",
            {"p/one.tex": r"\documentclass[../main]{subfiles}\begin{document}x\end{document}"},
        ),
    ],
    ids=range(9),
)
def test_files_as_they_are_kept(body, files):
    saved(files)
    assert displays(paper(body)) == ["a=b"]


def test_a_figure_with_a_preamble_does_not_hide_the_chapter_before_it():
    figure = r"\documentclass{standalone}\begin{document}x\end{document}"
    saved({"one.tex": r"\[a=b\]\input{p/figure}", "p/figure.tex": figure})
    assert displays(outline(open_paper(Path("one.tex")))) == ["a=b"]


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{lemma}$x$\end{lemma}\proof{Proof of Lemma \ref{lem:l}.}$c=d$\endproof",
        r"\noindent\textbf{Proof.} $c=d$ \qed",
        r"{\em Proof:} $c=d$ \hfill$\Box$",
        r"\paragraph{Proof of Lemma~\ref{lem:l}} $c=d$ \section{Next}",
    ],
)
def test_a_proof_without_an_environment(proof):
    found = paper(rf"\begin{{lemma}}\label{{lem:l}}$a=b$\end{{lemma}}{proof} $e$ Proof theory has $f$")
    block = {formula.whole.latex: formula.block for formula in found.formulas}
    assert block["c=d"].proves is block["a=b"]
    assert "proof" not in (block["e"].kind, block["f"].kind)


def test_a_paper_may_be_named_by_its_folder_or_without_its_ending():
    root = write("").resolve()
    assert open_paper(Path()).root == open_paper(Path("main")).root == root
    write("", name="slides.tex")
    saved({"main.pdf": "%PDF-1.5"})
    for given, cause in ((".", r"main\.tex, slides\.tex"), ("main.pdf", "not LaTeX source")):
        with pytest.raises(VerifyError, match=cause):
            open_paper(Path(given))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\[s = 1 + ... + n.\]", [r"s=1+\dots+n"]),
        (r"\[x \in \mathopen]0, 1\mathclose[\]", [r"x\in]0,1["]),
        (r"\[a = b \quad \text{(as $c > 0, i = 1$)}\]", ["a=b", "c>0", "i=1"]),
    ],
)
def test_a_clause_is_what_was_written(body, expected):
    assert displays(paper(body)) == expected


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\mathop{\rm max}_x f = b", r"{\mathrm{max}}_x f = b"),
        (r"x \in \cal A", r"x \in \mathcal{A}"),
        (
            r"\|\mbox{\boldmath $x$}\| = \hbox{$b$} + \text{\ensuremath{\eta}}",
            r"\|\boldsymbol{x}\| = b + \eta",
        ),
        (r"\big< a, b \big> = c", r"\big\langle a, b \big\rangle = c"),
        (r"a \le^{(i)} b \mathop{=}_{\eqref{x}} c", r"a \le b = c"),
        (r"a \le b, \hfill\square", r"a \le b"),
        (r"\smashoperator[r]{\sum_{i}} a_i = b \rlap{\,.}", r"\sum_{i} a_i = b"),
        (r"\setlength{\jot}{2pt} \medmuskip=2mu \fontsize{8}{9}\selectfont \Aboxed{a &= b}", "a = b"),
    ],
)
def test_looks_are_no_part_of_a_formula(written, plain):
    assert displays(paper(rf"\[{written}\]")) == displays(paper(rf"\[{plain}\]"))


@pytest.mark.parametrize(
    "link", [r"2^{10} = 1,024 \le 2000", r"900 \le 1,500", r"\frac12 = 0,5", r"2,500 \ge 600"]
)
def test_a_comma_in_a_number_refutes_nothing(link):
    assert not check(write(rf"We have \[{link}.\]")).findings
