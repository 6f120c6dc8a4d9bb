"""Stepping through a student's function, in a saved page and inside a report."""

from playwright.sync_api import expect

from ndttt.coursework import check
from ndttt.widgets import Stepper
from tests.browser.lab import IN_BOTH_BROWSERS
from tests.coursework import solutions as s

pytestmark = IN_BOTH_BROWSERS

MARKUP = "</script><img src=x onerror=alert(1)>"
FAULTY = s.plain(
    *("    values = [minimax", f'    note = "{MARKUP}"\n    values = [minimax'),
    *("min(values)", "values[0]"),
)


def test_a_saved_page_steps_through_the_code_to_the_first_wrong_node(page, tmp_path):
    stepper = Stepper("XOXOO..X.", algorithm=s.define(FAULTY)["minimax"])
    page.goto(stepper.save(tmp_path / "own.html").as_uri())
    lit, variables = page.locator(".lit"), page.locator(".locals")
    expect(lit).to_contain_text("def minimax(board):")
    for line in ("if is_terminal", "note =", "values = [minimax"):
        page.get_by_role("button", name="Step →").click()
        expect(lit).to_contain_text(line)
    expect(variables).to_contain_text(MARKUP)
    assert page.locator("img").count() == page.locator(".pill.wrong").count() == 0

    page.get_by_role("button", name="First wrong node").click()
    expect(page.locator(".ndttt-stepper")).to_have_attribute("data-board", "XOXOOX.X.")
    expect(page.locator(".current .pill.wrong")).to_have_text("1 ✘")
    expect(page.locator(".current .true")).to_have_text("true 0")
    expect(variables).to_contain_text("values = [1, 0]")
    expect(page.locator(".stack > div")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(lit).to_contain_text("return max(values)")

    page.keyboard.press("Home")
    page.get_by_label("Step into helpers").check()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(lit).to_contain_text("def is_terminal")
    page.keyboard.press("End")
    expect(page.locator(".tally")).to_have_text("so far: 14 nodes")
    assert (page.errors, page.blocked) == ([], [])


def test_a_report_unfolds_to_its_replay(page):
    page.set_content(check(s.define(FAULTY)["minimax"])._repr_html_())
    page.get_by_text("Step through this call").click()
    replay = page.frame_locator("iframe")
    replay.get_by_role("button", name="First wrong node").click()
    expect(replay.locator(".sentence")).to_contain_text("This is the first wrong node.")
    assert (page.errors, page.blocked) == ([], [])
