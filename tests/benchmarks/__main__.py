"""Run the benchmarks named, or all, each in a process of its own, and update reports/benchmarks.md."""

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
PAGE = ROOT / "reports" / "benchmarks.md"
HEAD = "# Benchmarks\n\nWritten by `python -m tests.benchmarks`. Within a section, all ran side by side."


def measured(name):
    print(f"measuring {name}", file=sys.stderr)
    command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
    text = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(
        f"{n} {version(n)}" for n in ["lemma-verify", "numpy", "scipy", "numba", "python-flint"]
    )
    return (
        f"{text}\n\nMeasured on {os.cpu_count()} cores ({model[1] if model else platform.machine()}), "
        f"with Python {platform.python_version()}, {libraries}."
    )


for name in sys.argv[1:] or SECTIONS:
    text = measured(name)
    _, *parts = re.split(r"\s*<!-- (\w+) -->\s*", PAGE.read_text(encoding="utf-8").strip())
    texts = dict(zip(parts[::2], parts[1::2], strict=True)) | {name: text}
    sections = [f"<!-- {name} -->\n\n{texts[name]}" for name in SECTIONS if name in texts]
    PAGE.write_text("\n\n".join([HEAD, *sections]) + "\n", encoding="utf-8")
