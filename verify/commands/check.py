"""`verify check`: point it at a paper as it is, and get the slips."""

import argparse
import gc
import json
import sys
from pathlib import Path

from verify.errors import VerifyError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the paper's main .tex file, or one of its chapters")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="FILE[:FIRST-LAST]",
        help="check this file or these lines; the rest is still read as context; repeatable",
    )
    parser.add_argument(
        "--assume",
        action="append",
        default=[],
        metavar="CONDITION",
        help=r"such as '0 < \eta \le 1/L'; repeatable",
    )
    parser.add_argument("--all", action="store_true", help="print every link, and not only the findings")
    parser.add_argument("--json", action="store_true", help="print every link and finding as JSON")
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="write one page with the displays, marked by status"
    )
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="processes to use; by default, one for each core"
    )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store earlier answers")
    parser.epilog = "Exit codes: 0 no finding, 1 findings, 2 bad input."


def run(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from verify.document.asking import cores
    from verify.document.cache import default_folder
    from verify.document.checking import Selection, check
    from verify.document.results import Finding, printable

    if options.jobs is not None and options.jobs < 1:
        raise VerifyError("--jobs must be at least 1")
    if options.html and (
        options.html.suffix.lower() not in (".html", ".htm") or not options.html.parent.is_dir()
    ):
        raise VerifyError("--html needs a name that ends in .html, in a folder that exists")
    printed: set[Finding] = set()

    def show(findings: list[Finding]) -> None:
        for finding in findings:
            if finding not in printed and not options.json:
                print(finding, flush=True)
                printed.add(finding)

    def begin_judging(findings: list[Finding]) -> None:
        show(findings)
        gc.freeze()
        gc.enable()

    gc.set_threshold(50_000)
    gc.disable()  # a paper is many small objects that stay, and sweeping them costs a sixth
    try:
        review = check(
            options.file,
            only=[Selection.parse(text) for text in options.only],
            assume=options.assume,
            cache_folder=None if options.no_cache else default_folder(),
            jobs=options.jobs or cores(),
            progress=lambda answers, count: tqdm(
                answers, total=count, unit=" links", leave=False, disable=None, delay=1
            ),
            early=begin_judging,
        )
    except VerifyError as error:
        raise VerifyError("\n".join(map(printable, str(error).split("\n")))) from None
    finally:
        gc.enable()
    for warning in review.warnings:
        print(printable(warning), file=sys.stderr)
    if not review.formulas:
        where = "on the lines that --only names" if options.only else f"in {options.file}"
        print(printable(f"No formula was found {where}, so nothing was checked."), file=sys.stderr)
    show(review.findings)
    if options.json:
        print(json.dumps(review.as_json(), indent=2))
    else:
        print(*(review.links if options.all else []), review.summary(), sep="\n")
    if options.html:
        from verify.document.page import page

        options.html.write_text(page(review), encoding="utf-8")
    return 1 if review.findings else 0
