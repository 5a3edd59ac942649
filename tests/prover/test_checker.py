"""The checker accepts real proofs, and rejects corrupted proofs and misapplied rules."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest
from flint import arb

from verify import VerifyError
from verify.formula.text import parse
from verify.formula.tree import Node, call
from verify.prover import deciding, kernel, prove
from verify.prover.kernel import rules
from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import value
from verify.prover.kernel.checker import RULES, Proof, check
from verify.prover.kernel.domains import Bound, Domain, Fact, evident
from verify.prover.kernel.functions import derivative
from verify.prover.kernel.intervals import POSITIVE
from verify.prover.kernel.meaning import Translator
from verify.prover.kernel.series import limit
from verify.prover.kernel.terms import HALF, Rejected, make
from verify.prover.posing import pose
from verify.prover.search.planner import Planner
from verify.prover.work import allowance, budget

EVIDENT = Proof(rules.Evident())
# A true claim with {} = first, and a false one with {} = second.
PAIRS = [
    ("log(1+x) >= x - {}*x^2", "x >= -1/2", "1", "0.7"),
    ("cosh(x) <= exp({}*x^2)", "x > -9", "0.5", "0.4999999"),
    ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= {}*(p-q)^2", "0 < p < 1 and 0 < q < 1", "2", "2.0001"),
    ("erfc(x) <= {}*exp(-x^2)/(x*sqrt(pi))", "x > 0", "1", "0.999999"),
    ("min(1, x) <= {}*log(1+x)", "x >= 0", "2", "1.44"),
    ("sin(x+y) + (x-y)^2 + y >= -{}", "-1 <= x <= 1 and -1 <= y <= 1", "2", "1.8"),
]


@pytest.fixture(autouse=True)
def _precision(request):
    if request.node.name.startswith("test_prove"):
        yield
    else:
        with budget(None, 10**9):
            yield


def goal(claim, where=()):
    return pose(claim, where, ()).obligations[-1].goal


def term(text):
    return Translator().term(parse(text))


def corruptions(proof):
    """Proofs that differ from this one in one place."""
    if proof.parts:
        yield replace(proof, parts=proof.parts[:-1])
    if not isinstance(proof.rule, rules.Evident):
        yield EVIDENT
    if isinstance(proof.rule, rules.Monotone | rules.Expand):
        yield replace(proof, rule=replace(proof.rule, side=-proof.rule.side))
    for index, part in enumerate(proof.parts):
        for bad in corruptions(part):
            yield replace(proof, parts=(*proof.parts[:index], bad, *proof.parts[index + 1 :]))


@pytest.mark.parametrize(("claim", "where", "true", "false"), PAIRS)
def test_a_proof_does_not_survive_corruption_or_a_false_goal(claim, where, true, false):
    sound = goal(claim.format(true), where)
    proof = Planner().prove(sound, 6)
    check(sound, proof)
    with pytest.raises(Rejected):
        check(goal(claim.format(false), where), proof)
    for bad in corruptions(proof):
        with pytest.raises(Rejected):
            check(sound, bad)


def bound(false, x, side):
    return next(b for b in false.domain.bounds(x) if b.side == side)


# Each goal is false, and each rule would prove it if one of its guards were missing.
TRAPS = {
    "a pole on the way": ("-1/x >= 1", "-1 <= x <= 1", lambda g: rules.Monotone("x", bound(g, "x", 1), 1)),
    "an invented end": (
        "x >= 1",
        "x >= 0",
        lambda g: rules.Monotone("x", Bound(term("1"), 1, Fact(term("x - 1"), False)), 1),
    ),
    "a closed end": ("x > 0", "x >= 0", lambda g: rules.Monotone("x", bound(g, "x", 1), 1, steep=True)),
    "a kink": (
        "abs(x) >= 1",
        "-1 <= x <= 1",
        lambda g: rules.Concave("x", bound(g, "x", 1), bound(g, "x", -1)),
    ),
    "a divisor that is zero": ("x^2 > 0", (), lambda g: rules.Divide(term("x^2"))),
    "a divisor without a value": ("x >= 0", (), lambda g: rules.Divide(term("exp(sqrt(x))"))),
    "a middle without a value": ("x >= 0", (), lambda g: rules.Between(term("x*erf(sqrt(x))"))),
    "squaring a negative side": ("x >= 1", "x <= -1", lambda g: rules.Compare(term("x"), 2)),
    "a substitution that misses points": (
        "x >= 0",
        (),
        lambda g: rules.Substitute("x", term("x^2"), term("sqrt(x)")),
    ),
    "a substitution without an inverse": (
        "x >= 0",
        (),
        lambda g: rules.Substitute("x", term("x^2"), term("x")),
    ),
    "a name that is taken": ("exp(x) >= y", (), lambda g: rules.Generalise(term("exp(x)"), "y", ())),
    "an invented fact": ("x >= 0", (), lambda g: rules.Forget((), kept=(Fact(term("x"), False),))),
    "a fact that was never given": ("x >= 0", (), lambda g: rules.Contradict(Fact(term("-1"), False))),
    "an odd factor left unsigned": ("x*y^2 >= 0", (), lambda g: rules.Factor((0, 0))),
    "a square that may vanish": ("x^2*y^2 > 0", (), lambda g: rules.Factor((0, 0))),
    "an expansion taken too far": (
        "exp(x) - 1 >= 9*x^2",
        "0 < x <= 1/4",
        lambda g: rules.Expand("x", bound(g, "x", 1), 1, 1),
    ),
    "an expansion at a closed end": (
        "sin(x) > 0",
        "0 <= x <= 1/4",
        lambda g: rules.Expand("x", bound(g, "x", 1), 1, 3),
    ),
    "a face without a value": ("max(-x - 1/10, 1/x) >= 0", "-1/2 < x < 0", lambda g: rules.Subdivide(500)),
    "a dip between the pieces": ("(x - 1/3)^2 >= 1e-40", "0 <= x <= 1", lambda g: rules.Subdivide(500)),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_misapplied_rule_leaves_a_premise_that_cannot_be_proved(trap):
    claim, where, rule = TRAPS[trap]
    false = goal(claim, where)
    try:
        premises = rule(false).premises(false)
    except Rejected:
        return
    with allowance(10**8):
        assert not all(Planner().prove(premise, 2) for premise in premises)


def test_a_rule_from_outside_the_kernel_is_rejected():
    class Trust(rules.Rule):
        def premises(self, goal):
            return []

    with pytest.raises(Rejected):
        check(goal("x >= 0"), Proof(Trust()))


def test_a_proof_cannot_rest_on_itself():
    parts = []
    parts.append(listed := Proof(rules.Simplify(), parts))
    tied = Proof(rules.Simplify())
    object.__setattr__(tied, "parts", (tied,))
    for proof in (listed, tied):
        with pytest.raises(Rejected):
            check(goal("0 > 1"), proof)


def test_a_new_variable_needs_a_name():
    inner = Proof(rules.Generalise(term("y"), "", ()), (EVIDENT,))
    with pytest.raises(Rejected):
        check(goal("x >= y"), Proof(rules.Generalise(term("x"), "", ()), (inner,)))


def test_the_replay_uses_nothing_that_the_search_has_stored():
    false = goal("x >= 0", "x <= 1")
    false.domain._ranges[term("x")] = POSITIVE
    assert evident(*false)
    with pytest.raises(Rejected):
        check(false, EVIDENT)


def test_a_point_must_be_real():
    for unreal in ((-term("log(1 + exp(-800))")) ** HALF, 1 / term("atan(2) + atan(1/2) - pi/2"), term("y")):
        with pytest.raises(Rejected):
            pose("x^2 > 0", (), ()).contains({"x": unreal})


def test_an_unknown_operation_has_no_meaning():
    unknown, line = make("bessel", (term("x"),)), Domain()
    for interpret in (
        lambda: line.range(unknown),
        lambda: value(unknown, {term("x"): arb(1)}),
        lambda: limit(unknown, "x", None, -1, line),
        lambda: normal(unknown, line),
        lambda: derivative(unknown, "x"),
        lambda: check(goal("x^2 >= 0"), Proof(rules.Between(unknown), (EVIDENT,) * 2)),
    ):
        with pytest.raises(Rejected):
            interpret()
    for node in (call("norm", parse("x")), Node("apply", args=(parse("f"), parse("x")))):
        with pytest.raises(VerifyError):
            Translator().term(node)


def test_prove_does_not_take_the_search_at_its_word(monkeypatch):
    monkeypatch.setattr(deciding.Planner, "prove", lambda *_: EVIDENT)
    result = prove("x^2 >= 1e-9", "x > 0")
    assert result.verdict == "undecided"
    assert "checker" in result.reason


def test_the_kernel_imports_nothing_of_the_search():
    allowed = ("verify.prover.kernel", "verify.prover.work", "verify.formula", "verify.errors")
    for path in Path(kernel.__file__).parent.glob("*.py"):
        imports = [n.module for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)]
        assert all(module.startswith(allowed) for module in imports if module.startswith("verify")), path.name


def test_the_manual_lists_every_rule_and_every_file_that_a_verdict_rests_on():
    package = Path(kernel.__file__).parents[2]
    page = (Path(__file__).parents[2] / "docs" / "prover.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`([\w/]+\.py)`", page.split("## What a verdict rests on")[1].split("\n## ")[0]))
    assert all((package / name).is_file() for name in listed)
    pending = [*Path(kernel.__file__).parent.glob("[a-z]*.py")]
    pending += [package / "formula" / name for name in ("text.py", "symbolic.py")]
    needed = set()
    while pending:
        if (name := (path := pending.pop()).relative_to(package).as_posix()) not in needed:
            needed.add(name)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("verify"):
                    module = package.parent.joinpath(*node.module.split("."))
                    files = [
                        module.with_suffix(".py"),
                        *[module / f"{alias.name}.py" for alias in node.names],
                    ]
                    pending += filter(Path.is_file, files)
    assert not {name for name in needed - listed if not name.startswith("formula/latex/")}
    assert all(f"`{rule.__name__}`" in page for rule in RULES)
