"""`ndttt autograder`, which makes an autograder for Gradescope."""

import argparse

from ndttt.cli._coursework import parse_points
from ndttt.coursework import GRADING_SECONDS, Limits, save_autograder

_MEGABYTES = 600  # a container has 768 by default, and the marker itself needs some


def configure_autograder(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "This is not a security sandbox: a student's code could forge its own result."
    parser.add_argument(
        "-o",
        "--output",
        default="autograder.zip",
        metavar="FILE",
        help="the zip file to upload (default %(default)s)",
    )
    parser.add_argument("--points", help="the functions set and their worth: utility=2,minimax=8")
    parser.add_argument(
        "--seconds",
        type=float,
        default=GRADING_SECONDS,
        help="CPU time a student (default %(default)g)",
    )
    parser.add_argument(
        "--megabytes", type=int, default=_MEGABYTES, help="memory a student (default %(default)s)"
    )


def run_autograder(args: argparse.Namespace) -> int:
    points = None if args.points is None else parse_points(args.points)
    save_autograder(args.output, points, Limits(args.seconds, args.megabytes))
    print(f"wrote {args.output}; upload it to a programming assignment in Gradescope")
    return 0
