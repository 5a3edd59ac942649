"""The `verify` command."""

import argparse
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from verify.errors import VerifyError

COMMANDS = {
    "check": "find the slips in a paper, from its LaTeX source",
    "prove": "decide an inequality or identity",
    "sharpen": "enclose the best constant of an inequality",
    "simulate": "run an online learner on your losses",
    "new": "start a folder for checking your own paper",
    "report": "check papers and write their report",
}
BAD_INPUT = 2
INTERRUPTED = 130
# Without a space before it, argparse would take a formula such as -x<=1 for an option.
NEGATED_FORMULA = re.compile(r"-[^-].*(?:[<>=≤≥≠∈]|\\[a-z])")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the module of `verify.commands` that the first argument names; no other is imported."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="verify", description="Check the mathematics of learning-theory papers."
    )
    parser.add_argument("--version", action="version", version=_version() if "--version" in arguments else "")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:
            module = import_module(f"verify.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args([" " * bool(NEGATED_FORMULA.match(word)) + word for word in arguments])
    try:
        return int(options.run(options))
    except (VerifyError, OSError) as error:
        print(f"verify {arguments[0]}: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _version() -> str:
    from importlib.metadata import version  # slow to import

    return f"lemma-verify {version('lemma-verify')}"
