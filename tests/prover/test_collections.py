"""Model-labelled inequalities. Here each gets a small budget; the benchmark gives them ten seconds."""

import pytest

from tests.prover import oracle
from verify.prover import prove


@pytest.mark.parametrize(
    ("name", "stride", "steps", "floor"),
    [
        ("literature", 1, 6_000_000, 122),
        ("fresh", 1, 1_000_000, 98),
        ("harder", 1, 1_000_000, 57),
        ("steps", 5, 1_000_000, 45),
    ],
)
def test_none_is_wrong_and_most_are_decided(name, stride, steps, floor):
    problems, decided = oracle.problems(name)[::stride], 0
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
    assert decided >= floor
