"""Searches go through sets of trees, so their order must not depend on the run."""

import os
import subprocess
import sys

PROGRAM = r"from verify.formula.reading import read; print(hash(read(r'\sum_{t=1}^T x_t \le y').claim))"


def test_a_tree_has_the_same_hash_in_every_run():
    hashes = {
        subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(hashes) == 1
