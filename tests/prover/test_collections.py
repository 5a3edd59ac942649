"""Model-labelled inequalities. Here each gets a small budget; the benchmark gives them ten seconds."""

import pytest

from tests.prover import oracle
from verify.prover import prove


@pytest.mark.parametrize(
    ("name", "steps", "share"),
    [("literature", 400_000, 0.75), ("fresh", 250_000, 0.7), ("harder", 120_000, 0.2)],
)
def test_none_is_wrong_and_most_are_decided(name, steps, share):
    problems, decided = oracle.problems(name), 0
    for problem in problems:
        result = prove(
            problem["claim"], problem["where"], integer=problem.get("integer"), timeout=None, steps=steps
        )
        assert result.verdict != ("refuted" if problem["truth"] else "proved"), problem["id"]
        decided += result.verdict != "undecided"
        if result.witness:
            assert oracle.truth(problem["claim"], result.witness, 200) in (False, None), problem["id"]
            assert all(oracle.truth(c, result.witness, 200) in (True, None) for c in problem["where"]), (
                problem["id"]
            )
    assert decided >= share * len(problems)
