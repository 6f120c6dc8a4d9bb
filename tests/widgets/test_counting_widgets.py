import pandas as pd
import pytest
from matplotlib.figure import Figure

from ndttt import BadInput, Game
from ndttt.counting import audit, line_table
from ndttt.widgets import Auditor, Sliders


def saved(widget):
    return widget._repr_mimebundle_()[0]["text/html"]


def test_sliders_redraw_and_leave_the_latest_picture():
    sliders = Sliders(lambda n: Game.cube(n, 2).draw(), n=range(1, 9), start={"n": 3})
    sliders.values = {"n": 4}
    assert Game.cube(4, 2).draw()._repr_html_() in saved(sliders)
    sliders.values = {"n": 1}
    assert "2 or more" in sliders._html


def test_sliders_take_a_figure():
    def plot(d):
        figure = Figure(figsize=(2, 1))
        figure.subplots().set_title(f"d is {d}")
        return figure

    assert '<img alt="d is 2"' in saved(Sliders(plot, d=range(2, 5)))


@pytest.mark.parametrize("options", [{"n": (2, 9)}, {"n": range(3), "start": {"n": 7}}, {}])
def test_sliders_refuse(options):
    with pytest.raises(BadInput):
        Sliders(lambda **values: None, **options)


def test_the_auditor_leaves_its_verdict_as_a_picture():
    assert '<img alt="1 of 2 cells right' in saved(Auditor("n,d,lines\n3,2,8\n4,3,77"))
    assert "<img" in saved(Auditor())


def test_the_auditor_shows_bad_input_as_text():
    auditor = Auditor("n,d,lines\n3,2,<img src=x>")
    assert auditor.result is None
    assert "row 2, column 3" in auditor._state["report"]
    assert "<img" not in auditor._state["report"]


def test_advice_names_what_its_reader_has(tmp_path):
    unnamed = ",2,3\n3,8,49\n4,10,76"
    assert "use --rows d." in str(audit(unnamed))
    assert 'call audit with rows="d".' in repr(audit(unnamed))
    assert "--" not in audit(unnamed)._repr_html_()
    assert "choose d in the menu “Rows are”." in Auditor(unnamed)._state["report"]

    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for name in ("first", "second"):
            line_table().to_excel(book, sheet_name=name)
    auditor = Auditor()
    request = {"text": "", "file": "two.xlsx", "rows": "", "sheet": ""}
    auditor._receive(request, (tmp_path / "two.xlsx").read_bytes())
    assert "in the box “Sheet”" in auditor._state["report"]
