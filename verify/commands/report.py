"""`verify report`: pytest on a paper folder, apart from the settings of any project around it."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.errors import VerifyError

BUNDLED = Path(__file__).parents[1] / "papers"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, help="your paper's folder (default: the bundled papers)"
    )
    parser.add_argument(
        "--out", metavar="DIR", help="default: FOLDER/reports, or ./bundled-report for the installed papers"
    )
    parser.add_argument("--effort", choices=["quick", "default", "deep"], default="default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes (default: 1, or up to 4 for the bundled papers)")


def run(options: Namespace) -> int:
    import pytest

    folder = options.folder or BUNDLED
    if not folder.is_dir():
        raise VerifyError(f"{folder} is not a folder; `verify new` makes one")
    place = os.path.abspath(folder)
    arguments = [place, "-q", f"--rootdir={place}", f"--confcutdir={place}", "-c", os.devnull]
    # This package is imported already, too late for pytest to rewrite its assertions.
    arguments += ["--assert=plain", "-p", "no:cacheprovider"]
    arguments += [f"--verify-effort={options.effort}", f"--verify-seed={options.seed}"]
    if options.out:
        # A folder that cannot be made is found out now, not after minutes of checking.
        Path(options.out).mkdir(parents=True, exist_ok=True)
        arguments.append(f"--verify-report={options.out}")
    jobs = options.jobs or (1 if options.folder else min(4, os.cpu_count() or 1))
    if jobs > 1:
        arguments += [f"--numprocesses={jobs}", "--dist=worksteal"]
    status = pytest.main(arguments)
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise VerifyError(f"{folder} has no module that makes a Statement, and no `tex` in a verify.toml")
    return int(status)
