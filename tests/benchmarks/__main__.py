"""Run every benchmark, each in a process of its own, and write reports/benchmarks.md."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
SECTIONS = [
    "prover",
    "refuting",
    "lemmas",
    "papers",
    "search",
    "potential",
    "lower_bound",
    "learners",
    "bandits",
    "startup",
]


def section(name):
    print(f"measuring {name}", file=sys.stderr)
    command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
libraries = ", ".join(f"{name} {version(name)}" for name in ["numpy", "scipy", "numba", "python-flint"])
head = (
    "# Benchmarks\n\nWritten by `python -m tests.benchmarks`, in one run on "
    f"{os.cpu_count()} cores ({model[1] if model else platform.machine()}), "
    f"with Python {platform.python_version()}, {libraries}."
)
page = "\n\n".join([head, *map(section, SECTIONS)]) + "\n"
(ROOT / "reports" / "benchmarks.md").write_text(page, encoding="utf-8")
