"""Arguments for every length: a gap in one must not become a verdict."""

import pytest

from verify import Statement


def verdict(method, *arguments, **options):
    lemma = Statement("Lemma")
    getattr(lemma, method)(*arguments, **options)
    found = lemma.run().evidence[0]
    return "broken" if found.broken else found.verdict


@pytest.mark.parametrize(
    ("claim", "options", "expected"),
    [
        ("a <= t", {"initial": "a <= 1", "step": "a_next <= a + 1"}, "proved"),
        ("a <= t", {"initial": "a <= 0", "step": "a_next <= a + x", "where": "x <= 1", "start": 0}, "proved"),
        ("a <= t", {"initial": "a <= 2", "step": "a_next <= a + 1"}, "refuted"),
        # False from t = 2, and true but not inductive: the step fails in both.
        ("a <= t", {"initial": "a <= 1", "step": "a_next <= a + 2"}, "undecided"),
        ("a <= 5", {"initial": "a == 0", "step": "a_next == 2*a"}, "undecided"),
        # x_t <= a_t says nothing of a_(t+1).
        ("a >= 0", {"initial": "a >= 0", "step": "a_next <= a", "where": "x <= a"}, "undecided"),
        ("a >= 0", {"initial": "a >= 0", "step": ["a_next <= a", "x >= 0"], "where": "x <= a"}, "undecided"),
        # The first case fails only for a C that the step rules out.
        ("a <= C", {"initial": "a <= 1", "step": ["a_next <= a", "C >= 1"]}, "undecided"),
        ("a <= 1", {"initial": "a <= 1", "step": "b <= a"}, "broken"),
        ("a <= 1", {"initial": "a_next <= 1", "step": "a_next <= a"}, "broken"),
        # An index that passed for a constant would prove the first and refute the next two.
        ("a <= 1/n", {"initial": "a == 1/n", "step": "a_next == a"}, "broken"),
        ("a <= n", {"initial": "a == 1", "step": "a_next == a + 1"}, "broken"),
        ("a <= T", {"initial": "a == 1", "step": "a_next == a + 1/t"}, "broken"),
        ("a <= n", {"initial": "a == 1", "step": "a_next == a + 1", "index": "n"}, "proved"),
        ("a <= t/T", {"initial": "a == 0", "step": "a_next == a + 1/T", "where": "T >= 1"}, "proved"),
        ("a <= b", {"initial": "a == b", "step": ["a_next == a", "c_next == b/2"]}, "broken"),
        ("a <= t", {"initial": "a == 0", "step": "a_next == a", "start": 0.5}, "broken"),
        # What `where` says of the sequence is proved, or not used.
        (
            "abs(x) <= 1",
            {"initial": "x == 1", "step": "x_next == x - h*x", "where": ["x >= 0", "0 < h <= 3"]},
            "undecided",
        ),
        (
            "abs(x) <= 1",
            {"initial": "x == 1", "step": "x_next == x - h*x", "where": ["x >= 0", "0 < h <= 2"]},
            "proved",
        ),
        (
            "x <= 1",
            {"initial": "x == 1", "step": "x_next == x - h*x", "where": ["x >= 0", "0 < h <= 1"]},
            "proved",
        ),
        ("x >= 0", {"initial": "x == c", "step": "x_next == x", "where": "x >= 0"}, "undecided"),
        (
            "a > 0",
            {"initial": "a == 1", "step": ["a_next == a - 1", "L_next == L + log(a_next)"]},
            "undecided",
        ),
        ("a > 0", {"initial": "a == 1", "step": ["L_next == L + log(a_next)", "a_next == a/2"]}, "proved"),
        ("a >= 0", {"initial": "a == 1", "step": "a_next == sqrt(a - 1/2)"}, "undecided"),
        ("a <= 1", {"initial": "a == t/T", "step": "a_next == a", "where": "t <= T"}, "proved"),
        (
            "a <= 1",
            {"initial": "a == 0", "step": "a_next == a + (t - 1)*(2 - t)*0", "where": "t != 3"},
            "broken",
        ),
        # A sequence may have the name of a constant.
        ("e <= c", {"initial": "e == c", "step": "e_next == 2*e", "where": "c > 0"}, "undecided"),
        ("E <= c", {"initial": "E == c", "step": "E_next == E/2", "where": ["c > 0", "E > 0"]}, "proved"),
        ("ℓ <= l", {"initial": "ℓ == l", "step": "ℓ_next == ℓ + 1"}, "undecided"),
    ],
)
def test_induction(claim, options, expected):
    assert verdict("induction", claim, **options) == expected


@pytest.mark.parametrize(
    ("arguments", "sums", "where", "expected"),
    [
        (("1/sqrt(t)", "<=", "2*sqrt(t)"), {"t": "1"}, [], "proved"),
        (("2*t - 1", "==", "t^2"), {"t": "1"}, [], "proved"),
        (("a/(1 + S)", "<=", "log(1 + S)"), {"S": "a"}, ["a >= 0"], "proved"),
        (("a^2", "<=", "S^2"), {"S": "a"}, ["a >= 0"], "proved"),
        (("a^2", "<=", "S^2"), {"S": "a"}, [], "undecided"),
        (("1/sqrt(t)", "<=", "1.9*sqrt(t)"), {"t": "1"}, [], "undecided"),
        (("a", "<=", "S/2"), {"S": "a"}, ["a > 0"], "refuted"),
        (("a", "<=", "S"), {"S": "a"}, ["S > 0"], "broken"),
        (("1/t^2", "<=", "2 - 1/t"), {}, [], "proved"),
        (("a/sqrt(E)", "<=", "2*sqrt(E)"), {"E": "a"}, ["a > 0"], "proved"),
        (("a/sqrt(ℓ)", "<=", "2*sqrt(ℓ)"), {"ℓ": "a"}, ["a > 0"], "proved"),
        (("0", "<=", "H - 1"), {"H": "1/t"}, ["t >= 1"], "proved"),
        (("0", "<=", "H - 1"), {"H": "1/n"}, ["n >= 1"], "undecided"),
        (("0", "<=", "H - 1"), {"n": "1", "H": "1/n"}, [], "proved"),
        (("1/(t - 2)^2", ">=", "0"), {}, [], "undecided"),
        (("t - 2", "!=", "0"), {}, [], "broken"),
        (("(t - 2)^2 - 1", ">=", "0"), {}, ["t != 2"], "broken"),
        (("a", "<=", "t*a"), {"t": "1", "S": "a"}, ["a > 0"], "broken"),
    ],
)
def test_summation(arguments, sums, where, expected):
    assert verdict("summation", *arguments, sums=sums, where=where) == expected


def test_a_proof_says_what_it_took_for_granted():
    lemma = Statement("Lemma").induction("a <= C", initial="a == C", step="a_next == a/2", where="C >= 0")
    assert "Held constant: C." in lemma.run().evidence[0].summary


def test_an_open_invariant_is_named():
    lemma = Statement("Lemma").induction("a <= C", initial="a <= C", step="a_next == a/2", where="a >= 0")
    assert "a >= 0 was not shown to hold at every index" in lemma.run().evidence[0].summary


@pytest.mark.parametrize("claim", ["x != 0", "x > 0 or x < 0", "not (x == 0)"])
def test_terms_that_differ_may_have_equal_sums(claim):
    assert verdict("termwise", claim, where="x^2 == 1") == "broken"


@pytest.mark.parametrize(
    ("printed", "claim", "expected"),
    [
        (r"1 \le 0", "x <= x", "broken"),
        (r"\eta^2 \le \eta", "eta <= eta^2 + 1", "broken"),
        (r"\eta^2 \ge 0", "eta^2 >= 1", "broken"),
        (r"\eta^2 \ge 0", "eta^2 + 1 > 0", "proved"),
        (r"\eta^2 \le y", "eta^2 + 1 > 0", "proved"),
        (r"\text{a remark}", "x <= x", "proved"),
    ],
)
def test_a_proof_must_agree_with_the_latex_beside_it(printed, claim, expected):
    found = Statement("Lemma", printed).prove(claim).run().evidence[0]
    assert ("broken" if found.broken else found.verdict) == expected


def test_a_formula_that_does_not_parse_breaks_its_check():
    assert verdict("prove", "x <= (") == "broken"
