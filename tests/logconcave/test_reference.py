"""The reference values of the lower bound, each computed beforehand in two other ways, to 1e-10."""

import json
from pathlib import Path

import pytest

from verify.logconcave import LAWS, largest_density, shift_distance
from verify.math import exact
from verify.papers.cohen_hazan import lemma_11_sharpness as lemma_11
from verify.papers.cohen_hazan import theorem_4_sharpness as theorem_4
from verify.papers.cohen_hazan._adversaries import advantage, gaussian_epsilon, regret_1, regret_2
from verify.papers.cohen_hazan._bounds import rate

GAUSSIAN = LAWS["gaussian"]
ROWS = [json.loads(line) for line in Path(__file__).with_name("values.jsonl").read_text().splitlines()]
UPPER_BOUND = ("Emax", "L2_")


def close(value):
    return pytest.approx(float(value), rel=0, abs=1e-10)


def computed(name, params):
    match name.split("_"):
        case ["R1", *_, choice]:
            d, T, eta = params["d"], params["T"], exact(params["eta"])
            epsilon = gaussian_epsilon(T, eta) if choice == "epspaper" else exact(1)
            assert epsilon.value == close(params["eps"])
            return regret_1(GAUSSIAN, d, T, eta, epsilon).value
        case ["R2", *_]:
            return regret_2(GAUSSIAN, params["d"], params["T"], exact(params["eta"])).value
        case ["L11", "inf", *_]:
            d, T = params["d"], params["T"]
            assert lemma_11.target(d, T, lemma_11.PRINTED).value == close(params["printed_rhs"])
            return lemma_11.least(d, T).value
        case ["L11", "limit", _]:
            return (lemma_11.least(1, 10**12) / rate(1, 10**12)).value
        case ["L11", "failure", _]:
            return lemma_11.failure_threshold()
        case ["Thm4", _]:
            return theorem_4.route_constant().value
        case ["TV", law]:
            assert largest_density(LAWS[law]).value == close(params["best_L"])
            return shift_distance(LAWS[law], params["shift"]).value
        case ["L7", *_]:
            # The advantage is odd in the lead, so one Richardson step leaves an error of fourth order.
            near, far = (advantage(GAUSSIAN, 4, exact(lead)).value / lead for lead in (2**-9, 2**-8))
            return (4 * near - far) / 3


@pytest.mark.parametrize(
    "row", [row for row in ROWS if not row["id"].startswith(UPPER_BOUND)], ids=lambda row: row["id"]
)
def test_reference_value(row):
    assert computed(row["id"], row["params"]) == close(row["value"])
