"""Reading a file or pasted text into rows of cells, and a cell into its number.

Text can be cut into cells in several ways, so each way that could be meant gives a `Grid`.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from html import unescape
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ndttt._errors import BadInput, TooLarge
from ndttt._files import decode, parse_json, plain_text, read_bytes, reading_workbook
from ndttt._formatting import digits, quoted
from ndttt.counting import (
    JSON_FORMAT,
    JSON_VERSION,
    MAX_COUNT_DIGITS,
    SPREADSHEET_DIGITS,
    as_text,
    limit_cells,
    rows_of,
)

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LATEX_FURNITURE = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end|caption|label)\b[^&]{0,200}?(?:\}\s*$|\}(?![{}\[|lcrp@]))"
    r"|\\c(?:line|midrule)(?:\(\w*\))?\{[-0-9 ]*\}"
    r"|\\(?:hline|toprule|midrule|bottomrule|addlinespace|centering|end\w+)\b"
)
_LATEX_SPAN = re.compile(r"\\multicolumn\{(\d{1,2})\}\{[^}]{0,40}\}")
_LATEX_ASIDE = re.compile(  # commands whose arguments are no part of the cell's number
    r"\\(?:tnote|footnote(?:mark)?|cite[pt]?|[hv]?phantom|[hv]space\*?|(?:row|cell|text)?color"
    r"|(?:multirow|rule)(?:\[[^]]{0,20}\])?(?:\{[^{}]{0,20}\}))"
    r"(?![a-zA-Z])(?:\[[^]]{0,40}\])?(?:\{[^{}]{0,200}\}|\*)?"
)
_NO_FONT = r"\\(?!(?:text|math)(?:bf|it)|emph|underline)[a-zA-Z]+"
_LATEX_JOIN = re.compile(rf"[0-9]\s*{_NO_FONT}\{{[0-9]|{_NO_FONT}\{{[0-9]+\}}\s*[0-9]")
_NUMERIC_LINE = re.compile(r"[0-9].*")
_MOST_OTHER_ROWS = 100  # titles, headers and remarks
_BOX = {**dict.fromkeys(range(0x2500, 0x2580), "-"), **dict.fromkeys(map(ord, "│┃║┆"), "|")}
_WORD = re.compile(r"\(k ?= ?\d+\)|[a-zA-Z]+ ?= ?\S+|\S+(?:(?: [=\\/] |[\u2009\u202f])\S+)*")
_PHRASE = re.compile(r"\S+(?:[^\S\t]\S+)*")

_BLANKS = {"", "-", "--", "---", "–", "—", "?", ".", "...", "…", "null", "none", "nan"}
_BLANKS |= {"na", "n/a", "n.a.", "#n/a", "<na>", "\\n"}
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)"
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>[,. '’_])(?:[0-9]{2,3}(?P=group))*[0-9]{3}|[0-9]+)"
    r"(?:(?!(?P=group))[.,](?P<part>[0-9]*))?"
)
_SCIENTIFIC = re.compile(
    r"(?P<sign>[-+]?)(?P<whole>[0-9]+)(?:[.,](?P<part>[0-9]*))?"
    r" ?(?:e|[x×*·] ?10 ?\^) ?(?P<power>[-+]?[0-9]{1,5})"
)
LIST_OF_FIGURES = re.compile(r"[\s\[{]*\d+([,;\s]+\d+){2}")  # the start of one
_PASTED_TEXT = re.compile(  # it cannot be a file's name
    r"[\r\n]|^\s*$"
    r"|<tr\b| & .{0,200}\\\\"  # HTML or LaTeX
    r"|^\s*\{\{|^\s*(\[\s*\{|\{\s*\")"  # Mathematica or JSON
    rf"|^{LIST_OF_FIGURES.pattern}[^a-zA-Z]*(\(list;.*)?$"
    r"|(\d, .{0,12}){3}\d"  # a list among words
)

MAX_FILE_BYTES = 20_000_000

_MAX_UNPACKED = 3 * MAX_FILE_BYTES


@dataclass(frozen=True)
class Grid:
    """Rows of cells. The first is row 1 of the file or sheet."""

    rows: list[list[str]]
    sheet: str = ""
    by_spaces: bool = False


def read_grids(source: Any) -> Iterator[Grid]:
    """The readings of a path, text, bytes or a DataFrame, the likeliest first."""
    if hasattr(source, "to_frame"):  # a Series
        source = source.to_frame(source.name or "lines")
    if hasattr(source, "columns"):
        limit_cells(source.size, labels_too=True)
        yield Grid([[as_text(cell) for cell in row] for row in rows_of(source)])
        return
    source = source.tolist() if hasattr(source, "dtype") else source  # an array
    if isinstance(source, list | tuple):
        rows = [row if isinstance(row, list | tuple) else [row] for row in source]
        yield Grid([[as_text(cell) for cell in row] for row in rows])
        return
    content = _content(source)
    if isinstance(content, str):
        yield from _split(plain_text(content))
    elif content.startswith(b"PK\x03\x04"):
        yield from (Grid(rows, name) for name, rows in read_workbook(content).items())
    elif content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"\x1f\x8b")):
        raise BadInput("this kind of file cannot be read; save the table as CSV or xlsx")
    else:
        yield from _split(decode(content))


def _content(source: Any) -> str | bytes:
    is_pasted = isinstance(source, str) and _PASTED_TEXT.search(source)
    if isinstance(source, str | Path) and not is_pasted:
        return read_bytes(source, limit=MAX_FILE_BYTES)
    if not isinstance(source, str | bytes | memoryview):
        raise BadInput(f"{quoted(source)} is not a table; give a path, text or a DataFrame")
    if len(source) > MAX_FILE_BYTES:
        raise TooLarge(f"the table is over the limit of {MAX_FILE_BYTES:,} bytes; split it")
    return source.encode(errors="replace").decode() if isinstance(source, str) else bytes(source)


def _split(text: str) -> Iterator[Grid]:
    limit_cells(text.count("\n"), labels_too=True)
    text = re.sub(r"(?m)^%[STUe] A\d{6} ", "", text.rstrip("\x1a\0"))  # the OEIS's own format
    if re.search(r"(?im)^\s*\{\||<tr\b", text):
        yield Grid(_markup_rows(text))
        return
    if re.fullmatch(r"\s*[\[{]\s*[\[{][\s\d,\[\]{}]*", text):  # as NumPy or Mathematica prints it
        rows_inside = re.findall(r"[\[{]([\s\d,]+)[\]}]", text)
        yield Grid([re.findall(r"\d+", row) for row in rows_inside])
        return
    bare = re.sub(r"(?m)^(```|//).*", "", text)  # without a Markdown fence or comments
    if re.match(r'\s*(\[\s*[{\["]|\{\s*")', bare):
        yield Grid(_json_rows(bare))
        return
    text = text.translate(_BOX)
    lines = text.split("\n")
    rows = text.count("\\\\") if "&" in text else 0
    limit_cells((rows or len(_NUMERIC_LINE.findall(text))) - _MOST_OTHER_ROWS)  # before cutting
    for mark in "&|\t;,":
        if mark not in text:
            continue
        limit_cells(text.count(mark) // 5, labels_too=True)  # some may be thousands separators
        if mark == "&":
            yield Grid([_latex_row(line) for line in _latex_lines(lines)])
        elif mark == "|":
            yield Grid([line.strip().removeprefix("|").split("|") for line in lines])
        else:
            yield Grid(_csv_rows(text, mark))
    limit_cells(len(text.split(maxsplit=10**6)), labels_too=True)
    for word in _word_patterns(lines):
        yield Grid(_aligned_rows(lines, word), by_spaces=True)


def _markup_rows(text: str) -> list[list[str]]:
    """A table in HTML or in a wiki's markup, as a browser would copy it."""
    limit_cells(text.count("|") // 2 + text.count("<") // 4, labels_too=True)
    text = re.sub(r"(?s)<ref\b[^>]{0,200}(/>|>.{0,2000}?</ref>)", "", text).replace("<sup>", "^")
    if "{|" in text:
        text = re.sub(r"\[\[(?:[^]|]{0,200}\|)?|\]\]|\{\{\w{1,20}\||\}\}|'''?", "", text)
        text = re.sub(r"(?m)^\s*(\{\||\|[+}]).*", "", text)
        text = re.sub(r"(?m)^\s*\|-.*", "<tr>", f"|-\n{text}")
        text = re.sub(
            r"(?m)(^\s*[|!]|\|\||!!)([^|!\n=]{1,20}=[^|!\n]{0,200}\|(?!\|))?", "<td>", text
        )
    rows = re.split(r"(?i)<tr\b[^>]{0,200}>", text.partition("</table>")[0])[1:]
    cells = (re.split(r"(?i)<t[dh]\b[^>]{0,200}>", row)[1:] for row in rows)
    return [
        [unescape(re.sub(r"<[^>]{0,200}>", "", cell)).strip() for cell in row]
        for row in cells
        if row
    ]


def _word_patterns(lines: list[str]) -> list[re.Pattern[str]]:
    """Whether one space ends a cell, or it takes two, as it must with numbers such as `7 448`."""
    data = [line for line in lines if re.fullmatch(r"\s*(?:\w ?= ?)?[0-9][-+.,eE0-9\s]*", line)]
    phrases = [_PHRASE.findall(line) for line in data]
    spaced = [phrase for row in phrases for phrase in row if " " in phrase and "=" not in phrase]
    if not all(map(read_number, spaced)):
        return [_WORD]
    most_words = max((len(_WORD.findall(line)) for line in data), default=0)
    return [_PHRASE, _WORD] if most_words > max(map(len, phrases), default=0) else [_WORD, _PHRASE]


def _csv_rows(text: str, mark: str) -> list[list[str]]:
    """A quoted cell may run over several lines, but a stray quote must not swallow rows."""
    read = partial(csv.reader, delimiter=mark, skipinitialspace=True)
    row_start = re.compile(rf"\n *(?:\w+ ?= ?)?[0-9][^\s{mark}]* *{mark}")
    try:
        rows = list(read(io.StringIO(text)))
        if '"' in text and any(row_start.search(cell) for row in rows for cell in row):
            return [next(read([line]), []) for line in text.split("\n")]
        return rows
    except csv.Error:
        return []


def _latex_lines(lines: list[str]) -> Iterator[str]:
    """One line for each row, where rows share a line or run over several."""
    rows_are_ended = any("\\\\" in line for line in lines)
    pending = ""
    for line in lines:
        *ended, rest = re.split(
            r"\\\\(?:\[[^]]{1,12}\])?|\\tabularnewline", _LATEX_FURNITURE.sub("", line)
        )
        for row in ended:
            yield pending + row
            pending = ""
        pending += rest
        if not ended and (not rows_are_ended or "&" not in pending):
            yield pending
            pending = ""
        elif not ended:
            yield ""
    yield pending


def _latex_row(line: str) -> list[str]:
    cells = []
    for cell in re.split(r"(?<!\\)&", line):
        span = _LATEX_SPAN.search(cell)
        cells += [_LATEX_SPAN.sub("", cell)] + [""] * (int(span[1]) - 1 if span else 0)
    return cells


def _aligned_rows(lines: list[str], pattern: re.Pattern[str]) -> list[list[str]]:
    """Words as cells. If the full rows line up, a short row's words go under their columns."""
    rows = [list(pattern.finditer(line.expandtabs())) for line in lines]
    numeric = [row for row in rows if all(_has_digit(word[0]) for word in row[1:])]
    width = max(map(len, numeric), default=0)
    full = [row for row in numeric if len(row) == width]
    spans = [
        (min(word.start() for word in column), max(word.end() for word in column))
        for column in zip(*full, strict=True)
    ]
    return [_placed(row, spans) for row in rows]


def _placed(words: list[re.Match[str]], spans: list[tuple[int, int]]) -> list[str]:
    texts = [word[0] for word in words]
    if not 0 < len(words) < len(spans) < 200:
        return texts
    homes = [[i for i, (a, b) in enumerate(spans) if w.start() < b and a < w.end()] for w in words]
    placed = {home[0]: text for home, text in zip(homes, texts, strict=True) if len(home) == 1}
    return [placed.get(i, "") for i in range(len(spans))] if len(placed) == len(words) else texts


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _json_rows(text: str) -> list[list[str]]:
    """Our own export, a list of records or of rows, or columns by label as pandas writes them."""
    data = parse_json(text, "the table")
    is_ours = isinstance(data, dict) and data.get("format") == JSON_FORMAT
    if is_ours and str(data.get("version")) != str(JSON_VERSION):
        raise BadInput(
            f"the table's format is version {quoted(data.get('version'))}, and this ndttt "
            f"reads version {JSON_VERSION}; upgrade ndttt"
        )
    if isinstance(data, dict) and "rows" in data:
        data = data["rows"]
    if isinstance(data, dict) and all(isinstance(column, dict) for column in data.values()):
        labels = dict.fromkeys(label for column in data.values() for label in column)
        limit_cells(len(labels) * len(data), labels_too=True)
        data = [{"": label} | {name: c.get(label) for name, c in data.items()} for label in labels]
    if isinstance(data, list) and all(isinstance(record, dict) for record in data):
        names = list(dict.fromkeys(name for record in data for name in record))
        limit_cells(len(names) * len(data), labels_too=True)
        data = [names, *([record.get(name) for name in names] for record in data)]
    if not isinstance(data, list) or not all(isinstance(row, list) for row in data):
        raise BadInput('the JSON is not a table; give records such as {"n": 3, "d": 2, "lines": 8}')
    return [[as_text(cell) for cell in row] for row in data]


def plain(cell: str) -> str:
    """A cell without its dress: quotes, emphasis, LaTeX commands, odd spaces and wide digits."""
    if cell.isascii() and cell.isalnum():
        return cell
    cell = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "^" + power[0].translate(_RAISED), cell)
    cell = re.sub("[\u200b-\u200f\u2060\ufeff\xad]", "", unicodedata.normalize("NFKC", cell))
    cell = re.sub(
        r"(?<=[\w)]) ?(\^?\[\w{1,3}\]|[†‡])+$", "", _LATEX_ASIDE.sub("", cell)
    )  # footnotes
    cell = re.sub(r"\\(?:backslash|textbackslash|setminus)\b|\}\{|\\\\", r"\\ ", cell)
    cell = re.sub(r"\\(?:times|cdot)\b", "×", cell)
    if _LATEX_JOIN.search(cell):  # without the command, two numbers would pass for one
        return cell.strip()
    cell = re.sub(r"\\(?!side|size|dim)[a-zA-Z]{3,}|\\[()!]|[${}]", "", cell)
    cell = re.sub(r"\\[,;:]|~|&nbsp;|</?\w{1,6}>(?<!<NA>)", " ", cell)
    return " ".join(cell.split()).removeprefix('="').strip("*_`'\"“”‘’ ")


@dataclass(frozen=True)
class WrittenNumber:
    """A number in a table. Rounding may have moved it by up to `slack`."""

    value: int | Fraction
    text: str
    slack: int = 0

    def fits(self, truth: int) -> bool:
        """Whether it is `truth`, exactly or rounded."""
        return truth - self.slack <= self.value <= truth + self.slack


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that it is."""
    return text.lower() in _BLANKS


def read_number(text: str, *, three_places: bool = False) -> WrittenNumber | None:
    """The number in a cell, if it holds one.

    Counts are whole, so `1.400` has a thousands separator, unless the table has `three_places`.
    """
    if len(text) > 2 * MAX_COUNT_DIGITS:
        return None
    text = text.lower().replace("−", "-")
    if three_places:
        text = text[:-1]
    match = _SCIENTIFIC.fullmatch(text) or _NUMBER.fullmatch(text)
    if not match:
        return None
    whole, part = re.sub("[^0-9]", "", match["whole"]), match["part"] or ""
    power = int(match.groupdict().get("power", 0))
    if abs(power) > MAX_COUNT_DIGITS:
        return None
    written = Decimal(f"{match['sign']}{whole}.{part}e{power}")
    exact = Fraction(written)
    value = exact.numerator if exact.denominator == 1 else exact
    slack = 0
    lost = written.adjusted() + 1 - SPREADSHEET_DIGITS
    is_float = match.re is _SCIENTIFIC or bool(part)
    if lost > 0 and (is_float or whole.endswith("0" * lost)):
        slack = 10**lost - 1  # a spreadsheet may cut the digits off, or round them
    if match.re is _SCIENTIFIC:
        if power > len(part) and value:
            slack = max(slack, 10 ** (power - len(part)) // 2)
        if slack:
            return WrittenNumber(value, text.upper() if "e" in text else text, slack)
    return WrittenNumber(value, digits(value) if isinstance(value, int) else str(written), slack)


def read_workbook(content: bytes) -> dict[str, list[list[str]]]:
    """Each sheet's cells as text, the visible sheets first."""
    import zipfile

    with reading_workbook("the file"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
                raise TooLarge(
                    f"the workbook unpacks to over {_MAX_UNPACKED:,} bytes; save the table alone"
                )
            sheets = [archive.read(name) for name in archive.namelist() if "worksheets/" in name]
        limit_cells(sum(xml.count(b"</c>") for xml in sheets), labels_too=True)  # before parsing
        return dict(_sheets(content))


def _sheets(content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    import openpyxl

    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for data_only in (True, False)
    )
    cells = 0
    for sheet in sorted(values.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        rows = []
        for shown, typed in zip(
            _sheet_rows(sheet), _sheet_rows(formulas[sheet.title]), strict=True
        ):
            cells += len(shown)
            limit_cells(cells, labels_too=True)
            rows.append([_cell_text(*cell) for cell in zip_longest(shown, typed)])
        yield sheet.title, rows


def _sheet_rows(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    yield from sheet.iter_rows()


def _cell_text(shown: Any, typed: Any) -> str:
    if shown.value is None:  # a formula that was never calculated must not pass for a blank
        return str(typed.value) if typed.data_type == "f" and shown.data_type == "n" else ""
    if type(shown.value) is int and abs(shown.value) >= 10**SPREADSHEET_DIGITS:
        return f"{shown.value}.0"  # the sheet holds it as a float
    return as_text(shown.value)
