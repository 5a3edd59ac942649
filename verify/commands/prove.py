"""`verify prove`: decide an inequality or identity."""

import argparse
import json
from pathlib import Path

EXIT_CODES = {"proved": 0, "refuted": 1, "undecided": 3}


def configure_claim(parser: argparse.ArgumentParser, timeout: float) -> None:
    """The arguments that `prove` and `sharpen` share."""
    parser.add_argument("claim", type=str.lstrip, help='such as "log(1+x) <= x"')
    parser.add_argument(
        "--where",
        type=str.lstrip,
        action="append",
        default=[],
        metavar="CONDITION",
        help='such as "0 < p < 1"; repeatable',
    )
    parser.add_argument(
        "--integer",
        action="append",
        default=[],
        metavar="NAME",
        help="a variable that is a whole number; repeatable",
    )
    parser.add_argument(
        "--timeout", type=float, default=timeout, metavar="SECONDS", help=f"default {timeout}"
    )
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def configure(parser: argparse.ArgumentParser) -> None:
    configure_claim(parser, timeout=10)
    parser.add_argument("--explain", action="store_true", help="print every step of the proof")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw both sides (.png, .pdf or .svg)")
    parser.epilog = "Exit codes: 0 proved, 1 refuted, 2 bad input, 3 undecided."


def run(options: argparse.Namespace) -> int:
    from verify.prover import prove

    if options.plot:
        from verify.plotting import check_destination

        check_destination(options.plot)
    result = prove(options.claim, options.where, integer=options.integer, timeout=options.timeout)
    steps = result.explain() if options.explain else []
    if options.json:
        print(json.dumps(result.as_json() | ({"proof": steps} if options.explain else {}), indent=2))
    else:
        print("\n  ".join([result.verdict, *steps]) if steps else result)
        print(f"  read as: {result.reading}")
    if options.plot:
        from verify.prover.answering import assertion_of
        from verify.prover.plotting import plot

        plot(assertion_of(options.claim, options.where, options.integer), result, options.plot)
    return EXIT_CODES[result.verdict]
