"""Evidence that follows from other claims."""

import random

import pytest

from verify import Statement
from verify.claims.settings import current
from verify.verdicts import Check, Evidence, Standing, Verdict, derive


def claim(id, verdict, follows_from=()):
    evidence = Evidence(Verdict(verdict), "", follows_from=follows_from)
    return Standing(id, id=id, checks=[Check("check", "proof", evidence=evidence)])


@pytest.mark.parametrize("seed", range(40))
def test_a_verdict_is_the_weakest_that_it_reaches(seed):
    rng = random.Random(seed)
    own = {id: rng.choice(["proved"] * 6 + list(Verdict)) for id in "abcdef"}
    needs = {id: rng.sample("abcdefz", rng.choice([0, 0, 1, 2])) for id in own}

    def expected(id, path=()):
        if id in path or id not in own:
            return "undecided"
        if not Verdict(own[id]).holds:
            return own[id]
        below = [expected(used, (*path, id)).replace("refuted", "undecided") for used in needs[id]]
        return max([own[id], *below], key=list(Verdict).index)

    results = {f"p/{id}": claim(id, own[id], needs[id]) for id in own}
    derive(results, complete=True)
    assert {result.id: result.verdict for result in results.values()} == {id: expected(id) for id in own}


@pytest.mark.parametrize(("premise", "fails"), [("refuted", True), ("undecided", False), ("checked", False)])
def test_only_a_false_premise_fails_the_run(premise, fails):
    results = {"a": claim("a", premise), "b": claim("b", "proved", ["a"])}
    derive(results, complete=True)
    assert bool(results["b"].failures) == fails


def test_run_takes_the_verdicts_of_steps_and_of_neighbours():
    lemma, theorem = Statement("A premise", "x > 0"), Statement("Its consequence")
    lemma.check(x=[1.0])(lambda x: x > 0)
    step = theorem.step("First link").prove("x <= x + 1")

    def work():
        assert current().claims[lemma.id].latex == "x > 0"
        return Evidence(Verdict.PROVED, "", follows_from=[lemma.id, step.id])

    theorem._add(Check("follows", "proof"), work)
    (evidence,) = theorem.run().evidence
    assert evidence.verdict == "checked"
    assert [(p.title, p.verdict) for p in evidence.premises] == [
        ("A premise", "checked"),
        ("First link", "proved"),
    ]
