"""Evidence from a statement's own LaTeX, and from what it follows from."""

import pytest

from verify import Statement, VerifyError
from verify.claims.chains import chain_links

ROOTS = r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le %s \sqrt{T}"
# True, and out of the prover's reach.
HARD = r"\det(A + B) \ge \det A + \det B"
DEFINITE = [r"A, B \in \mathbb{R}^{d \times d}", r"A \succ 0", r"B \succ 0"]


def verdicts(statement):
    return {claim.title: claim.verdict for claim in statement.run(effort="quick").walk()}


@pytest.mark.parametrize(
    ("latex", "assuming", "expected"),
    [
        (r"1 \le 0", [], "refuted"),
        (r"\log(1 + x) \le x", ["x > -1"], "proved"),
        (r"\log(1 + x) \le x", [], "undecided"),
        (ROOTS % 2, [], "proved"),
        (ROOTS % 1.9, [], "refuted"),
        (HARD, DEFINITE, "checked"),
        (r"\|x\|^2 \le -1", [r"\|x\|^2 < 0"], "undecided"),
    ],
)
def test_decide(latex, assuming, expected):
    assert verdicts(Statement("Lemma", latex, assuming=assuming).decide()) == {"Lemma": expected}


def test_which_conditions_are_inherited():
    lemma = Statement("Lemma", r"x^2 \le x", assuming=r"x \ge 0").decide()
    lemma.step("Adds", assuming=r"x \le 1").decide()
    lemma.variant("Replaces", assuming=r"x \le 1").decide()
    lemma.variant("Takes", r"x^3 \ge 0").decide()
    alone = lemma.step("Alone", r"x^3 \ge 0").decide(inherit=False)
    alone.step("Below it", r"x \ge 0").decide()
    assert verdicts(lemma) == {
        **dict.fromkeys(["Lemma", "Replaces", "Alone", "Below it"], "refuted"),
        **dict.fromkeys(["Adds", "Takes"], "proved"),
    }


def test_a_false_link_is_found_and_proves_nothing():
    lemma = Statement("Lemma", r"\|x + y\|^2 \le \|x\|^2 + \|y\|^2")
    lemma.proof(r"\|x + y\|^2 &= \|x\|^2 + 2\langle x, y\rangle + \|y\|^2 \\ &\le \|x\|^2 + \|y\|^2")
    assert verdicts(lemma.decide()) == {"Lemma": "refuted", "Link 1": "proved", "Link 2": "refuted"}


@pytest.mark.parametrize(
    ("chain", "links"),
    [
        (r"a = b \le c.", ["a = b", r"b \le c"]),
        (r"\begin{align} a &= b \label{x} \\ &\le c \nonumber \end{align}", ["a = b", r"b \le c"]),
        (r"a &\overset{(i)}{\le} b && \text{by Jensen} \\[2pt] &< c % why", [r"a \le b", "b < c"]),
        (r"\left(a\right)^2 \le \frac{b}{2} \\ &\quad + c", [r"\left(a\right)^2 \le \frac{b}{2} + c"]),
        (r"\mathbb{P}(X \ge 1) \le \sum_{t=1}^T p_t", [r"\mathbb{P}(X \ge 1) \le \sum_{t=1}^T p_t"]),
    ],
)
def test_links_keep_the_spelling(chain, links):
    assert chain_links(chain) == links


def test_a_proof_must_be_a_chain():
    with pytest.raises(VerifyError):
        chain_links("a + b")


def consequence(uses):
    claim = r"\det(P + Q) - \det P \ge \det Q - 1"
    conditions = [text.replace("A", "P").replace("B", "Q") for text in DEFINITE]
    return Statement("Theorem", claim, assuming=conditions, uses=uses).decide()


def test_a_theorem_takes_the_verdict_of_the_lemma_that_it_follows_from():
    Statement("Determinants", HARD, assuming=DEFINITE).decide()
    (found,) = consequence("Determinants").run(effort="quick").evidence
    assert (found.verdict, found.follows_from) == ("checked", ["determinants"])


def test_code_beside_a_lemma_never_proves_a_theorem():
    Statement("Beside", HARD, assuming=DEFINITE).prove("x <= x")
    assert verdicts(consequence("Beside")) == {"Theorem": "checked"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ({r"R \le A + B": "", r"A \le 1": "", r"B \le 1": ""}, "checked"),
        ({r"R \le A + B": "", r"A \le 1": ""}, "undecided"),
        ({r"R \le 2": r"\text{something more}"}, "undecided"),
        ({r"R \le 2": "T > 5"}, "undecided"),
        ({r"R \le 2": "T > 0"}, "checked"),
        ({r"A \le 1": "", r"A \ge 2": ""}, "undecided"),
    ],
)
def test_deduce(steps, expected):
    theorem = Statement("Theorem", r"R \le 2", assuming=[r"\text{my algorithm}", r"T \ge 1"]).deduce()
    for latex, condition in steps.items():
        step = theorem.step("Step", latex, assuming=[condition] * bool(condition))
        step.check(x=[1.0])(lambda x: x > 0)
    assert verdicts(theorem)["Theorem"] == expected


def test_a_check_whose_at_sign_is_forgotten_fails_the_run():
    lemma = Statement("Lemma", r"x \le x + 1").decide()
    lemma.check(x=[1.0])
    assert [check.name for _, check in lemma.run().failures] == ["no_function"]


def test_a_premise_with_two_halves_is_named():
    theorem = Statement("Theorem", r"R \le 2").deduce()
    theorem.step("Step", r"R \le U \text{ and } U \le 1").check(x=[1.0])(lambda x: x > 0)
    (found,) = theorem.run().evidence
    assert (found.verdict, found.follows_from) == ("checked", ["theorem#step"])
