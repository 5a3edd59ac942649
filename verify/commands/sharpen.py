"""`verify sharpen`: enclose the best constant of an inequality."""

import argparse
import json

from verify.commands.prove import EXIT_CODES, configure_claim


def configure(parser: argparse.ArgumentParser) -> None:
    configure_claim(parser, timeout=30)
    parser.add_argument("--constant", required=True, metavar="NAME", help="in the claim or in a condition")
    parser.epilog = "Exit codes: 0 both ends certified, 1 no constant works, 2 bad input, 3 otherwise."


def run(options: argparse.Namespace) -> int:
    from verify.prover import sharpen

    best = sharpen(
        options.claim, options.constant, options.where, integer=options.integer, timeout=options.timeout
    )
    print(json.dumps(best.as_json(), indent=2) if options.json else f"{best}\n  read as: {best.reading}")
    return EXIT_CODES["refuted" if best.unbounded else "proved" if len(best.certified) == 2 else "undecided"]
