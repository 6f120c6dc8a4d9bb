"""The analyst's commands: `ndttt lines`, `table`, `audit` and `census`."""

import argparse
import json
import sys
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from ndttt import counting
from ndttt._errors import BadInput, TooLarge
from ndttt._formatting import counted, digits
from ndttt.auditing import Audit, audit, audit_formula
from ndttt.cli._console import parse_numbers, show
from ndttt.counting import (
    CENSUS_COLUMNS,
    MAX_TABLE_CELLS,
    SPREADSHEET_DIGITS,
    TABLE_FORMATS,
    census,
    format_name,
    limit_cells,
    markdown,
)
from ndttt.rules import Game, format_moves

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_POSITIONS = 1_250_000  # 4^2 has nearly this many, up to symmetry
_TAKES = {"lines": "n d", "mnk": "m n k", "facets": "n d", "pairing": "n d", "cells": "n d game"}


def configure_lines(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a board, such as 4^3, 6,7,4 or 3x3")
    parser.add_argument("--list", action="store_true", help="print each line, as in 0,0;1,1;2,2")
    parser.add_argument("--json", action="store_true", help="print JSON; counts are strings")


def run_lines(args: argparse.Namespace) -> int:
    game = Game.parse(args.game)
    lines = game.lines()
    if args.list:
        try:
            len(lines)
        except TooLarge:
            raise TooLarge(
                f"{game} has {counted(game.line_count, 'line')}, and the list would be too long; "
                "leave out --list to count them"
            ) from None
    if args.json:
        facts = {"game": str(game), "cells": digits(game.cell_count)}
        listed = {"list": list(map(format_moves, lines))} if args.list else {}
        print(json.dumps({**facts, "lines": digits(game.line_count), **listed}))
    elif args.list:
        sys.stdout.writelines(format_moves(line) + "\n" for line in lines)
    else:
        print(digits(game.line_count))
    return 0


def configure_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--n",
        metavar="3..6",
        help="the side of a cube, or the columns of an m,n,k board, such as 4, 3..6 or 3,5,8..10",
    )
    parser.add_argument("--d", metavar="2..5", help="the numbers of dimensions")
    parser.add_argument("--m", metavar="3..8", help="the rows of an m,n,k board")
    parser.add_argument("--k", type=int, help="how many in a row win; this makes an m,n,k table")
    parser.add_argument("--game", action="append", help="make a table of this board's cells")
    parser.add_argument(
        "--kind",
        choices=list(_TAKES),
        help="what to count: the lines of n^d (the default), the lines of m,n,k, the lines for "
        "each dimension of facet, the cells per line, or the lines through each class of cell",
    )
    parser.add_argument(
        "--format", metavar="F", help=f"{', '.join(TABLE_FORMATS)} (default: FILE's suffix, or md)"
    )
    parser.add_argument(
        "--json",
        dest="format",
        action="store_const",
        const="json",
        help="the same as --format json",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the table to this file")


def run_table(args: argparse.Namespace) -> int:
    path = None if args.output == "-" else args.output
    chosen = format_name(args.format or (Path(path).suffix if path else "md"))
    if chosen == "xlsx" and not path:
        raise BadInput("xlsx is not text; name a file for it, as in -o lines.xlsx")
    table = _table(args)
    if not path:
        print(counting.format_table(table, chosen), end="")
        return 0
    counting.export(table, path, format=chosen)
    counts = (cell for cell in table.to_numpy().flat if isinstance(cell, int))
    if chosen == "csv" and max(counts) >= 10**SPREADSHEET_DIGITS:
        print(
            f"{path} has every digit, but a spreadsheet that opens it keeps only "
            f"{SPREADSHEET_DIGITS}; for a spreadsheet, write xlsx",
            file=sys.stderr,
        )
    return 0


def _table(args: argparse.Namespace) -> "DataFrame":
    given = [name for name in ("n", "d", "m", "k", "game") if getattr(args, name) is not None]
    kind = args.kind or ("cells" if args.game else "mnk" if {"m", "k"} & {*given} else "lines")
    takes = ["game"] if kind == "cells" and args.game else _TAKES[kind].split()
    if extra := [name for name in given if name not in takes]:
        raise BadInput(f"--{extra[0]} does not apply to a table of {kind}; leave it out")
    ranges = {
        name: parse_numbers(getattr(args, name), f"--{name}", most=MAX_TABLE_CELLS)
        for name in "ndm"
        if name in given
    }
    if kind == "mnk":
        if args.k is None:
            raise BadInput("an m,n,k table needs to know how many in a row win; add --k 4")
        return counting.mnk_table(**ranges, k=args.k)
    if kind == "cells":
        sides, dimensions = ranges.get("n", range(3, 7)), ranges.get("d", range(2, 6))
        limit_cells(len(sides) * len(dimensions))
        cubes = (Game.cube(n, d) for n, d in product(sides, dimensions))
        return counting.cell_table(*(args.game or cubes))
    makers = {"facets": counting.facet_table, "pairing": counting.pairing_table}
    return makers.get(kind, counting.line_table)(**ranges)


def configure_audit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="CSV, TSV, xlsx, Markdown, LaTeX, JSON or spaced columns; - is standard input",
    )
    parser.add_argument("--formula", help='check a formula instead, as in "((n+2)^d - n^d)/2"')
    parser.add_argument(
        "--rows",
        choices=["n", "d", "m"],
        type=str.lower,
        help="what the row labels stand for, in a table laid out as a grid",
    )
    parser.add_argument(
        "--n", metavar="3..6", help="the sides, if the table or formula does not say"
    )
    parser.add_argument("--d", metavar="2..4", help="the dimensions, if it does not say")
    parser.add_argument("--sheet", help="the sheet to check (default: the first with a table)")
    parser.add_argument("--json", action="store_true", help="print JSON; counts are strings")


def run_audit(args: argparse.Namespace) -> int:
    if (args.file is None) == (args.formula is None):
        raise BadInput("give either a FILE or --formula; see `ndttt audit --help`")
    labels = {
        name: parse_numbers(text, f"--{name}", most=MAX_TABLE_CELLS)
        for name in "nd"
        if (text := getattr(args, name)) is not None
    }
    if args.file is None:
        if any(len(given) > 1 for given in labels.values()):
            raise BadInput(
                "a formula is for every board, or for one side or dimension, as in --n 3"
            )
        result: Audit = audit_formula(args.formula, **{k: v[0] for k, v in labels.items()})
    else:
        source = args.file if args.file == "-" else Path(args.file)
        result = audit(source, rows=args.rows, sheet=args.sheet, **labels)
    show(json.dumps(result.to_dict()) if args.json else result)
    return 0 if result.passed else 1


def configure_census(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a board, such as 3^2, 4^2 or 3,4,3")
    parser.add_argument(
        "--max-ply",
        type=int,
        metavar="P",
        help="stop at this ply, as a board of over 16 cells must",
    )
    parser.add_argument(
        "--positions",
        metavar="FILE",
        help=f"also write a row for each position; the suffix chooses {', '.join(TABLE_FORMATS)}",
    )
    parser.add_argument(
        "--up-to-symmetry", action="store_true", help="write only one of each symmetric set"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run_census(args: argparse.Namespace) -> int:
    if args.positions is not None:
        format_name(Path(args.positions).suffix)
    elif args.up_to_symmetry:
        raise BadInput("--up-to-symmetry applies to the file of positions; add --positions FILE")
    counts = census(args.game, args.max_ply)
    if args.positions is not None:
        rows = (counts.up_to_symmetry if args.up_to_symmetry else counts).positions
        if rows > _MOST_POSITIONS:
            raise TooLarge(
                f"{rows:,} positions are more than the {_MOST_POSITIONS:,} that one file can take; "
                "use --up-to-symmetry, or a smaller --max-ply"
            )
        table = counting.positions(args.game, args.up_to_symmetry, args.max_ply)
        counting.export(table, args.positions)
        print(f"wrote {counted(rows, 'position')} to {args.positions}", file=sys.stderr)
    if args.json:
        print(json.dumps(asdict(counts) | {"game": str(counts.game)}))
    else:
        print(markdown([CENSUS_COLUMNS, *([f"{n:,}" for n in row] for row in counts._rows())]))
        print(counts)
    return 0
