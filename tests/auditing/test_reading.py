import contextlib
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from ndttt import BadInput, TooLarge
from ndttt.counting import audit, line_table

# Each of these holds 3^2, 3^6, 4^2 and 4^6, with 21,281 in place of 4^6's 21,280.
FORMS = {
    "csv": "d\\n,3,4\n2,8,10\n6,7448,21281\n",
    "turned": "n\\d,2,6\n3,8,7448\n4,10,21281",
    "slash": "n/d,2,6\n3,8,7448\n4,10,21281",
    "words": "Dimension \\ Side;3;4\n2;8;10\n6;7.448;21.281",
    "labels": ",n=3,n = 4\nd=2,8,10\nD=6,7448,21281",
    "labels, turned": "lines\t2D\t6D\nn=3\t8\t7 448\nn=4\t10\t21 281",
    "one name": "d,3,4\n2,8.0,10.0\n6,7448.0,21281.0",
    "one name, turned": "n;2;6\n3;8,0;7448,00\n4;10,0;21281,0",
    "exponents": "d,3E+00,4E+00\n2E+00,8E+00,1E+01\n6E+00,7.448E+03,2.1281E+04",
    "three places": "d,3,4\n2,8.000,10.000\n6,7448.000,21281.000",
    "unnamed": ",3,4\n2,8,10\n6,7448,21281",
    "unnamed, turned": ",2,6\n3,8,7448\n4,10,21281",
    "no corner": "3 4\n2 8 10\n6 7448 21281",
    "quoted": 'd\\n, 3, 4\n2, "8", ="10"\n6, "7,448", "21,281"',
    "title": "Table 1, 2024\nLines for n=3\n\n,,\nd\\n,3,4,\n\n2,8,10,\n6,7448,21281,\nSource: us",
    "totals": "d\\n,3,4,Total\n2,8,10,18\n6,7448,21281,28729\nTotal,7456,21291,28747",
    "margin": ",,,\n,d\\n,3,4\n,2,8,10\n,6,7448,21281",
    "index": ",d,3,4\n0,2,8,10\n1,6,7448,21281",
    "gaps": "d\\n,3,4,5\n2,8,10,\n4,,n/a,-\n6,7448,21281",
    "spaces": "Table 1\nd \\ n   3   4\n2 8 10\n6  7,448  21,281\nSource: Smith 2020",
    "spaces in numbers": "d\\n      3       4\n2        8      10\n6    7 448  21 281",
    "spaces, gaps": "d\\n     3   5      4\n2       8          10\n6    7448       21281",
    "spaces, no corner": "       n = 3  n = 4\nd = 2      8     10\nd = 6   7448  21281",
    "pandas": "n     3      4\nd\n2     8     10\n6  7448  21281",
    "wordy title": "n and d lines\n   3  4\n2  8  10\n6  7448  21281\n2024-01-05",
    "names outside": ",,n,\n,,3,4\nd,2,8,10\n,6,7448,21281",
    "two blocks": "d\\n 3\n2 8\n6 7448\n\nd\\n 4\n2 10\n6 21281",
    "markdown": "# Lines\n\n| d \\\\ n | 3 | 4 |\n|:--|--:|--:|\n| **2** | 8 | `10` |\n"
    "| **6** | 7,448 | 21\u202f281 |",
    "markdown, bare": "n | d | lines\n--|--|--\n3|2|8\n4|2|10\n3|6|7448\n4|6|21281",
    "latex": r"""\begin{table}[h]\centering \caption{Lines, for $n=3$ and 4}
        \begin{tabular}{@{}r|rr@{}} \toprule
        & \multicolumn{2}{c}{$n$} \\ \cmidrule(lr){2-3}
        $d$ & 3 & 4 \\ \midrule % the smallest first
        2 & $8$ & \textbf{10} \\[2pt]
        6 & 7\,448 &
            21{,}281 \\ \bottomrule \end{tabular} \end{table}""",
    "latex, one line": "\\diagbox{$d$}{$n$} & 3 & 4 \\\\ 2 & 8 & 10 \\\\ 6 & \\num{7448} & 21281\n",
    "long": "LINES;D;N\n8;2;3\n10;2;4\n7'448;6;3\n21'281;6;4",
    "long, spaces": "n d lines\n3 2 8\n4 2 10\n3 6 7448\n4 6 21281",
    "long, phrases": "n  d  winning lines\n3  2  8\n4  2  10\n3  6  7448\n4  6  21281",
    "long, words": "id,Side (n),Dimensions,Winning lines,note\n1,3,2,8,ok\n2,4,2,10\n3,3,6,7448\n"
    "4,4,6,21281,big",
    "long, merged": "n,d,L\n3,2,8\n,6,7448\nn,d,L\n4,2,10\n,6,21281",
    "json": '[{"n":3,"d":2,"lines":8},{"n":4,"d":2,"lines":"10"},{"n":3,"d":6,"lines":7448},'
    '{"n":4,"d":6,"lines":21281}]',
    "json, pandas": '```json\n{"3":{"2":8,"6":7448},"4":{"2":10,"6":21281}}\n```',
}
WRONG = [{"n": 4, "d": 6, "given": "21281", "expected": "21280"}]


def outcome(source, **options):
    result = audit(source, **options)
    return result.right, result.to_dict()["wrong"]


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form):
    assert outcome(FORMS[form]) == (3, WRONG)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end, tmp_path):
    path = tmp_path / "table.txt"
    path.write_bytes(f"{FORMS['csv']}Décembre\n".replace("\n", end).encode(encoding))
    assert outcome(path) == outcome(str(path)) == (3, WRONG)


def test_dataframes_of_any_layout():
    wide = line_table([3, 4], [2, 6])
    wide.loc[6, 4] += 1
    long = wide.stack().rename("Lines")
    unnamed = pd.DataFrame(wide.to_numpy(), [2, 6], [3, 4])
    frames = [wide, wide.T, wide.astype(float), wide.reset_index(), unnamed, unnamed.T]
    frames += [long, long.to_frame(), long.reset_index(), pd.read_csv(io.StringIO(FORMS["csv"]))]
    for frame in frames:
        assert outcome(frame) == outcome(frame.to_csv()) == (3, WRONG), frame
    for frame in [wide, wide.T, long.to_frame(), long.reset_index()]:
        assert outcome(frame.to_string()) == (3, WRONG), frame


def test_workbooks():
    rows = [["Lines"], [], [None, "d\\n", 3, 4], [None, 2, 8, "10"], [None, 6, 7448.0, 21281]]
    content = workbook(notes=[["see over"]], ours=rows, theirs=[["n", "d", "lines"], [3, 2, 8]])
    assert outcome(content) == (3, WRONG)
    assert "'theirs'" in audit(content).notes[0]
    assert outcome(content, sheet="Theirs") == (1, [])
    with pytest.raises(BadInput, match=r"choose from .*'ours'"):
        audit(content, sheet="mine")
    with pytest.raises(BadInput, match=r"row 3, column 3.*save it"):
        audit(workbook(a=[["n", "d", "lines"], [3, 2, 8], [4, 2, "=2*A3+2"]]))
    with pytest.raises(BadInput, match="damaged"):
        audit(content[:-40])


def test_a_sheets_name_stays_text_in_the_report():
    rows = [["n", "d", "lines"], [3, 2, 8]]
    html = audit(workbook(ours=rows, **{"<script>": rows}))._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_assumptions_are_stated_and_can_be_overruled():
    assert not audit(FORMS["csv"]).notes
    assert "rows are n and columns are d" in audit(FORMS["slash"]).notes[0]
    assert "rows are n and columns are d" in audit(FORMS["unnamed, turned"]).notes[0]
    assert audit(FORMS["unnamed, turned"], rows="d").diagnosis.transposed
    assert outcome(FORMS["slash"].replace("n/d", "d/n"), rows="n") == (3, WRONG)
    assert "Assumed that 'd' means rows are d" in audit(FORMS["one name"]).notes[0]
    assert "last ones" in audit("d\\n 3 4 5\n2 8 10 12\n3 49").notes[0]


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        ("149011188294171841", "right"),
        ("149,011,188,294,171,841", "right"),
        ("1.49011188294171841e17", "right"),
        ("1.49E+17", "rounded"),
        ("1,49E+17", "rounded"),
        ("1.5e17", "rounded"),
        (r"$1.49 \times 10^{17}$", "rounded"),
        ("1.49×10¹⁷", "rounded"),
        ("149011188294172000", "rounded"),
        ("149011188294171000", "rounded"),
        ("1.4901118829417184e+17", "rounded"),
        ("149011188294171840.0", "rounded"),
        ("1.48E+17", "wrong"),
        ("1.49E+16", "wrong"),
        ("149011188294173000", "wrong"),
        ("149011188294171842", "wrong"),
        ("-149011188294171841", "wrong"),
    ],
)
def test_rounding_is_neither_wrong_nor_exact(figure, verdict):
    result = audit(f"n;d;lines\n3;25;{figure}")
    counts = {"right": result.right, "rounded": len(result.rounded), "wrong": len(result.wrong)}
    assert counts[verdict] == result.cells == 1


def test_floats_in_a_sheet_or_a_frame_are_rounded():
    frame = line_table(3, [2, 23, 25, 100]).astype(float)
    rows = [["d", 3], *([d, count] for d, count in frame[3].items())]
    for result in (audit(frame), audit(workbook(a=rows))):
        assert not result.wrong
        assert [finding.labels["d"] for finding in result.rounded][-2:] == [25, 100]
    assert audit("n,d,lines\n3,3,49.5").wrong[0].given == "49.5"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("d\\n,3,4\n2,8,1O\n3,49,76", r"row 2, column 3 \(d=2, n=4\).*'1O'"),
        ("d\\n,3\n2,8\n3,forty-nine", r"row 3, column 2"),
        ("d\\n 3 4\n2 8 10\n3 abc def", r"row 3, column 2"),
        ("d\\n,3,4\n2,8,10\nthree,49,76", r"row 3, column 1.*'three'"),
        ("d\\n,3\n2,8\nthree,49", r"row 3, column 1.*'three'"),
        ("d\\n,3,4\n2,8,10\n,49,76", r"row 3, column 1.*empty"),
        ("d\\n,3,4x,5\n2,8,10,12", r"row 1, column 3.*'4x'"),
        ("d\\n,3,4\n2,8,10\n6,7,448,21,280", r"row 3, column 4.*thousands"),
        ("n,d,lines\n3,2,8\n3.5,2,9", r"row 3, column 1"),
        ("n,d,lines\n3,2,8\n-3,2,9", r"row 3, column 1"),
        ("d\\n,3,4\n2,8,10\n3;49;77", r"row 3, column 1"),
        ("n,d,lines\nn/a,2,8\n4,2,10", r"row 2, column 1"),
        ("n,d,lines\n4,2,10\nside?,2,8\n4,2,10", r"row 3, column 1"),
        ("d\\n,3,4\n2,8,10\ndim 3 (?),49,76\n4,272,520", r"row 3, column 1"),
        ("d\\n,NaN,4\n2,8,10", r"row 2, column 2.*no label above"),
        ("2,8,10\n,49,76\n4,272,520", "either labels or wrong counts"),
        ("n,d,lines\n3,2,eight", r"row 2, column 3"),
        ("n,d,lines\n3,99999999999,8", r"row 2, column 3.*at most 10,000"),
        ("m\\n,3,4\n3,8,14", "what k is"),
        ("d\\n,3,4\n", "no table"),
        ("hello\nworld", "no table"),
        ("", "no table"),
        ("no such file.csv", "cannot read"),
        (b"%PDF-1.7", "CSV or xlsx"),
        (42, "path, text or a DataFrame"),
    ],
)
def test_what_cannot_be_read_is_named(text, words):
    with pytest.raises(BadInput, match=words):
        audit(text)


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"1" * 20_000_001,
        lambda: "n,d,lines\n" + "3,2,8\n" * 100_100,
        lambda: "n,d,lines\n" + "9,9999,8\n" * 5000,
    ],
)
def test_the_limits(make):
    with pytest.raises(TooLarge, match="limit of"):
        audit(make())


PIECES = [
    *'ndmk0123,;\t |&\n\n\n"\\={}[]-.eE²',
    "lines",
    "d\\n",
    "\\\\",
    "49",
    "cell",
    "board",
    "3^2",
]


@settings(max_examples=400)
@given(
    st.sampled_from([*FORMS.values(), "board,cell,lines through\n3^2,(0 0),3", "m,n,k,L\n3,3,3,8"]),
    st.lists(
        st.tuples(st.integers(0, 200), st.integers(0, 4), st.sampled_from(PIECES) | st.text())
    ),
)
def test_any_damage_gives_a_result_or_a_message(text, edits):
    for place, length, piece in edits:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    with contextlib.suppress(BadInput):
        result = audit(text.encode())
        assert result.cells and str(result) and result._repr_html_()
