"""From files to chains, with the right lines."""

import random
from pathlib import Path

import pytest

from tests.document.papers import SAMPLE, paper, write
from verify.document.context.links import account_of
from verify.document.context.premises import Context
from verify.document.source.files import open_paper
from verify.document.source.outline import outline
from verify.errors import VerifyError
from verify.formula.tex.tokens import tokenize


def links(found):
    return [link.latex.replace(" ", "") for link in account_of(found).links]


def places(path):
    return [(*link.place, link.end_line) for link in account_of(outline(open_paper(Path(path)))).links]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\[a \leq b = c.\] $$d<e$$ \(f>g\)", r"a\leb b=c d<e f>g"),
        (r"\begin{align}a &= b \\ &\quad + c \nonumber\\ &\geq d \label{x}\end{align}", r"a=b+c b+c\ged"),
        (r"\begin{align*}a &= b \\ -c &= d, & e &= f\end{align*}", "a=b -c=d e=f"),
        (r"\begin{align}a &= b && \text{since $t>0$} \\ &= c \tag{$x=y$}\end{align}", "a=b b=c t>0"),
        (r"\begin{eqnarray}a &=& b \\[2pt] &<& [c]\end{eqnarray}", "a=b b<[c]"),
        (r"\begin{multline}a + b \\ + c = d\end{multline}", "a+b+c=d"),
        (r"\begin{alignat}{2}a ={}& b\end{alignat}", "a=b"),
        (r"\begin{equation}\begin{split}a &= b\\ &= c\end{split}\end{equation}", "a=b b=c"),
        (r"\[a \overset{(i)}{\le} \underbrace{b}_{=0} + {\color{red} c}\]", r"a\leb+c"),
        (r"\[P(X \ge t) \le \sum_{i=1}^n 0.5\]", r"P(X\get)\le\sum_{i=1}^n0.5"),
        (r"\[a = b \implies c = d \quad \forall x > 0\]", "a=b c=d x>0"),
        (r"\[\text{Reg}_T = {a \over b} \text{ for all } T\]", r"\text{Reg}_T={\frac{a}{b}}"),
        (r"\begin{align}a &= \left(b \right.\\ &\left. + c\right)\end{align}", r"a=\left(b+c\right)"),
        (r"\[a = (b\] and \[c = d\]", "a=(b c=d"),
        (r"\[a = b\] which is \[\le c\]", r"a=b b\lec"),
        ("$a = b\n\n$c = d$", "a=b c=d"),
        ("% $a=b$\n\\iffalse $a=b$ \\fi \\verb|$a=b$| \\begin{comment}$a=b$\\end{comment} 5\\% $c=d$", "c=d"),
    ],
)
def test_chains(body, expected):
    assert links(paper(body)) == expected.split()


def test_a_macro_may_open_a_display_and_its_argument_keeps_its_lines():
    write(
        "\\al{a &= b\\\\\n% a remark\n&= \\two\n+ c}",
        r"\def\two{2}\newcommand\al[1]{\begin{align}#1\end{align}}",
    )
    assert places("main.tex") == [("main.tex", 2, 2), ("main.tex", 4, 5)]


def test_included_files_and_local_styles():
    write(r"\input{parts/one} \include{missing}", r"\usepackage{amsmath,mine}")
    Path("mine.sty").write_text(r"\newcommand\half{\frac12}\renewcommand\section{\oops}")
    Path("parts").mkdir()
    Path("parts/one.tex").write_text("\\section{One}\n$\\half < 1$")
    found = outline(open_paper(Path("main.tex")))
    assert links(found) == [r"\frac{1}{2}<1"]
    assert found.warnings == ["main.tex:2: missing was not found, so it was not read"]
    assert open_paper(Path("parts/one.tex")).root.name == "main.tex"
    assert places("parts/one.tex") == [("parts/one.tex", 2, 2)]


def test_theorems_under_any_name():
    found = paper(r"\begin{satz}$a=b$\end{satz}\begin{proof}$c=d$\end{proof}", r"\newtheorem{satz}{Theorem}")
    claim, proof = (sentence.block for sentence in found.sentences)
    assert (claim.kind, proof.kind, proof.proves) == ("claim", "proof", claim)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"% A short", b"% \xe9\xff\x00\x0c\xc2\x85 A short"),
    ],
)
def test_a_file_as_people_save_it(saved):
    Path("main.tex").write_bytes(SAMPLE.read_bytes())
    expected = places("main.tex")
    Path("main.tex").write_bytes(saved(SAMPLE.read_bytes()))
    assert places("main.tex") == expected


def test_no_file_outside_the_project_is_read():
    outside = Path("../outside.tex").resolve()
    outside.write_text("$a = b$")
    Path("link.tex").symlink_to(outside)
    found = paper(rf"\input{{../outside}} \input{{{outside}}} \input{{link}}")
    assert not links(found)
    assert ["outside the paper's project" in warning for warning in found.warnings] == [True] * 3


def test_an_include_cycle_is_refused():
    Path("again.tex").write_text(r"\input{main}")
    with pytest.raises(VerifyError, match=r"again.tex:1: main.tex includes itself"):
        paper(r"\input{again}")


def test_includes_that_multiply_are_refused():
    for level in range(20):
        Path(f"f{level}.tex").write_text(rf"\input{{f{level + 1}}}" * 2)
    with pytest.raises(VerifyError, match="includes more than"):
        paper(r"\input{f0}")


def test_a_runaway_macro_is_refused_with_its_line():
    with pytest.raises(VerifyError, match=r"main.tex:2: \\a expands"):
        paper(r"$\a$", r"\def\a{x\a\a}")


def test_damaged_papers_are_read_or_refused():
    rng = random.Random(0)
    pieces = [text for text, _ in tokenize(SAMPLE.read_text(encoding="utf-8"))]
    extras = [
        *"{}$&#_^%[]",
        r"\\",
        r"\def",
        r"\let",
        r"\else",
        r"\over",
        r"\text",
        r"\overset",
        r"\cal",
        r"\right.",
    ]
    read = 0
    for _ in range(100):
        damaged = list(pieces)
        for _ in range(rng.randint(1, 30)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.randint(0, 2)] = rng.choices(
                rng.choice([pieces, extras]), k=rng.randint(0, 2)
            )
        Path("main.tex").write_text("".join(damaged), encoding="utf-8")
        try:
            found = outline(open_paper(Path("main.tex")))
        except VerifyError:
            continue
        account = account_of(found)
        context = Context(found, account, [])
        read += any([context.premises(link) for link in account.links])  # noqa: C419
    assert read > 30
