"""Each command as a whole process."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import print_table, seconds

COMMANDS = {
    "verify --help": "0.3",
    "verify prove 'log(1+x) <= x' --where 'x > -1'": "1.5",
    r"verify prove '\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 2\sqrt{T}'": "1.5",
    "verify sharpen 'exp(x) <= 1 + x + c*x^2' --constant c --where 'x <= 1'": "",
    "verify simulate --k-sets 2 --losses losses.csv": "",
    "verify new paper": "",
    "verify report paper": "",
    "pytest -q test_unrelated.py": "",
    "pytest -q test_unrelated.py -p no:verify": "",
    "verify report --out bundled": "120",
}


def timed(command, folder, cache, repeats):
    program, *arguments = shlex.split(command)
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}

    def run():
        if arguments[0] == "new":
            for path in folder.glob("paper/*.*"):
                path.unlink()
        executable = Path(sys.executable).with_name(program)
        subprocess.run([executable, *arguments], cwd=folder, env=environment, capture_output=True, check=True)

    return f"{seconds(run, repeats):.2f}"


def main():
    print("## Commands\n")
    print(
        "Wall-clock seconds of a whole process. Cold is the first run, with no compiled Numba code; "
        "warm is the best of up to three more. The last checks the bundled papers, as the README's "
        "first command does.\n"
    )
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "losses.csv", np.random.default_rng(0).random((200, 6)), delimiter=",")
        (folder / "test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
        for number, (command, target) in enumerate(COMMANDS.items()):
            cache, repeats = f"{name}/numba-{number}", 1 if "--out" in command else 3
            rows.append([f"`{command}`", *(timed(command, folder, cache, n) for n in (1, repeats)), target])
    print_table(["Command", "Cold", "Warm", "Target"], rows)


if __name__ == "__main__":
    main()
