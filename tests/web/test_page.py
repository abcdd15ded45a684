"""The three journeys, in a real browser."""

import io
import json
import re
from fractions import Fraction
from math import comb
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

NO_DATA = "4 Goblin Guide\n4 Lightning Bolt\n34 Other Spell\n4 Sacred Foundry\n14 Mountain\n"
PAYOFFS = [["Game", "Prize", "Chance"], ["Safe", 2, 1], ["Bold", 10, 0.25], ["Bold", 0, 0.75]]


def smooth(lands, deck=60, early=9, late=13):
    """At least 3 lands in the early cards and under 7 in the late ones, by counting."""
    ways = sum(
        comb(lands, a) * comb(deck - lands, early - a) * comb(lands - a, b) * comb(deck - lands - early + a, 4 - b)
        for a in range(3, 7)
        for b in range(min(late - early, 6 - a) + 1)
    )
    return Fraction(ways, comb(deck, early) * comb(deck - early, late - early))


def percent(chance):
    return f"{float(100 * chance):.2f}%"


def paste(page, text):
    expect(page.locator(".list li").first).to_be_visible()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Deck list").focus()
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator(".list")).not_to_contain_text("Supreme Verdict")


def drop(page, name, data):
    script = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    page.evaluate(script, [name, list(data)])


def press(scope, name):
    scope.get_by_role("button", name=name, exact=isinstance(name, str)).first.click()


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def copied(page, name, scope=None):
    page.evaluate("navigator.clipboard.writeText('')")
    press(scope or page, name)
    for _ in range(600):
        if text := page.evaluate("navigator.clipboard.readText()"):
            return text
        page.wait_for_timeout(50)
    raise AssertionError("nothing was copied")


def test_from_a_pasted_list_to_one_more_land(page):
    lands, figures = page.locator(".lands"), page.locator(".lands .figure .number")
    expect(lands).to_contain_text("Stay at 26")
    paste(page, NO_DATA)
    expect(figures).to_have_text([percent(smooth(count)) for count in (13, 14, 15)])
    expect(lands).to_contain_text("14 so far.")

    press(page.locator(".unknown"), "Sacred Foundry")
    press(page, "Done: 18 of 60 cards are lands")
    expect(lands).to_contain_text("Yes. Go to 19.")
    expect(figures).to_have_text([percent(smooth(count)) for count in (17, 18, 19)])

    press(lands, re.compile(r"\+1 Mountain"))
    expect(figures).to_have_text([percent(smooth(count)) for count in (18, 19, 20)])
    expect(lands.locator(".change")).to_have_text(f"▲ {float(100 * (smooth(19) - smooth(18))):.2f}")
    expect(page.locator(".columns .change.better").first).to_be_visible()

    figures.nth(1).click()
    expect(page.get_by_role("dialog")).to_contain_text("exact")
    assert copied(page, "Copy", page.get_by_role("dialog")) == str(smooth(19))
    page.keyboard.press("Escape")

    page.get_by_role("radio", name="Draw").check()
    press(page, "One more Lightning Bolt")
    expect(figures.nth(1)).to_have_text(percent(smooth(19, 61, 10, 14)))
    assert f"| {percent(smooth(19, 61, 10, 14))} |" in copied(page, "Markdown", lands)
    assert str(smooth(19, 61, 10, 14)) in copied(page, "CSV", lands)

    page.reload()
    expect(figures.nth(1)).to_have_text(percent(smooth(19, 61, 10, 14)))
    expect(lands).to_contain_text(f"As pasted: 18 lands, {percent(smooth(18, 60, 10, 14))}")


def test_a_short_list_is_filled_and_back_undoes_a_paste(page):
    paste(page, "4 Bolt cost=R\n20 Mountain\n")
    press(page, "Fill it to 60 with other cards")
    expect(page.locator(".inputs h2")).to_contain_text("60 cards")
    for line in ["2 bolt", "Island"]:
        page.get_by_label("add a card").fill(line)
        page.keyboard.press("Enter")
        expect(page.get_by_label("add a card")).to_be_empty()
    expect(page.locator(".changes p")).to_have_text("+2 Bolt, +1 Island")
    assert copied(page, "Copy link") == page.evaluate("location.href")
    page.go_back()
    expect(page.locator(".lands")).to_contain_text("Stay at 26")


def test_tagging_and_asking(page):
    paste(page, NO_DATA)
    press(page.locator(".list"), "Lightning Bolt")
    page.get_by_label("new tag").fill("burn")
    page.keyboard.press("Enter")
    page.get_by_label("cost", exact=True).fill("Q")
    page.keyboard.press("Enter")
    expect(page.locator(".describe .mistake")).to_contain_text('"Q" is not a colour')
    press(page.locator(".list"), "Goblin Guide")
    press(page, "#burn")
    expect(page.locator(".list .name", has_text="#burn")).to_have_count(2)

    tab(page, "Ask")
    page.get_by_label("Card or tag 1").select_option("#burn")
    when = page.get_by_label("When 1").element_handle()
    expect(page.locator("body")).to_contain_text("by turn 1–10; #burn = ")
    when.select_option("by turn 2")  # the answer's arrival has not replaced the menu
    question = page.get_by_role("combobox", name="The question")
    expect(question).to_have_value("#burn >= 1 by turn 2")
    expect(page.locator(".figure .number")).to_have_text(percent(1 - Fraction(comb(52, 8), comb(60, 8))))
    assert copied(page, "Command").startswith("oddsmith odds - '#burn >= 1 by turn 2' ")

    question.fill("1 < Lightnin")
    expect(page.locator(".field .mistake mark")).to_have_text("Lightnin")
    question.press("Enter")
    expect(question).to_have_value('1 < "Lightning Bolt"')
    at_most_one = Fraction(comb(56, 7) + 4 * comb(56, 6), comb(60, 7))
    expect(page.locator(".figure .number")).to_have_text(percent(1 - at_most_one))
    expect(page.locator(".mistake")).to_have_count(0)


def test_dropped_files_then_keep_goldfish_and_tune(page):
    expect(page.locator(".list li").first).to_be_visible()
    drop(page, "deck.txt", "40 Jötun Grunt\r\n20 Plains\r\n".encode("utf-16"))
    expect(page.locator(".unknown")).to_contain_text("Jötun Grunt")
    drop(page, "cards.toml", '["Jötun Grunt"]\ncost = "W"\nattack = 4\n'.encode("cp1252"))
    expect(page.locator(".unknown")).to_be_hidden()

    tab(page, "Goldfish")
    both = 1 - Fraction(comb(40, 7) + comb(20, 7), comb(60, 7))
    expect(page.locator(".figure .number")).to_contain_text(percent(both))

    tab(page, "Tune")
    page.get_by_label("Find the best chance of").fill('"Plains" = 3')
    expect(page.get_by_role("heading", name="Best: 23 Plains, 37 Jötun Grunt")).to_be_visible()
    press(page, "Use these counts")
    expect(page.locator(".changes")).to_contain_text("+3 Plains")

    tab(page, "Keep this hand?")
    for _ in range(7):
        press(page.locator(".results .chips"), "Jötun Grunt")
    expect(page.locator(".count.chosen h3")).to_have_text("Mulligan")


def test_gambles(page):
    tab(page, "Gambles")
    expect(page.locator(".verdict")).to_contain_text("is best")
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in PAYOFFS:
        book.active.append(row)
    book.save(file)
    drop(page, "payoffs.xlsx", file.getvalue())
    expect(page.locator(".verdict")).to_contain_text("Bold is best")

    page.get_by_label("Bold chance 1").fill("10%")
    expect(page.locator(".mistake")).to_contain_text("Bold")
    page.get_by_label("Bold chance 2").fill("rest")
    page.get_by_label("Goal").fill("5")
    page.get_by_label("Cost of one play").fill("7")
    expect(page.locator(".summary")).to_contain_text("play Safe: 3 plays on average, costing 21")
    expect(page.locator(".chart:not(.stale) img.light")).to_have_js_property("complete", True)
    assert page.locator(".chart img.light").evaluate("image => image.naturalWidth") > 300

    link = copied(page, "Copy link")
    page.goto(link.partition("#")[0] + "docs")
    page.goto(link)
    expect(page.locator(".summary")).to_contain_text("costing 21")


def test_games(page):
    tab(page, "Games")
    expect(page.locator(".figure .number")).to_have_text("85.48%")
    expect(page.locator(".chart img.light")).to_be_visible()
    press(page, "board")
    press(page, "score=1")
    expect(page.locator(".variable")).to_have_text(["points1", "left3"])
    expect(page.locator(".trail")).to_contain_text("gave up 6.56%")

    page.reload()
    for _ in range(2):
        press(page, "board")
        press(page, "score=1")
    press(page, "miss")
    expect(page.locator(".position")).to_contain_text(re.compile("The game is over.*Payoff 100%"))

    editor = page.get_by_label("Game file")
    editor.fill(editor.input_value().replace("throws = 4", "throws = 1"))
    expect(page.locator(".figure .number")).to_have_text("40.00%")
    editor.fill(editor.input_value().replace("points + score", "points + scoer", 1))
    expect(page.locator(".mistake mark")).to_have_text("scoer")


def test_long_work_shows_progress_and_can_be_cancelled(page):
    tab(page, "Games")
    page.get_by_label("Set or sweep its params").fill("throws=1..90000")
    expect(page.locator(".meter")).to_contain_text("of 90,000")
    with page.expect_event("requestfailed"):
        press(page, "Cancel")
    expect(page.locator(".meter")).to_contain_text("Cancelled")


def test_a_card_called_script_stays_text(page):
    name = '<script>window.ran=1</script><img src=x onerror="window.ran=1">'
    paste(page, f"20 Forest\n40 {json.dumps(name)} cost=G\n")
    expect(page.locator(".list .name").last).to_have_text(name)
    expect(page.locator(".results table")).to_contain_text(name)
    tab(page, "Ask")
    expect(page.locator(".small-print")).to_contain_text(name)
    expect(page.locator(".chart img.light")).to_be_visible()
    assert page.evaluate("[window.ran, document.querySelectorAll('main script, main img[src=x]').length]") == [None, 0]


def test_by_keyboard_on_a_dark_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="One more Island").press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".changes")).to_contain_text("+2 Island")
    expect(page.locator(".dock .change")).to_be_in_viewport()

    page.get_by_role("tab", name="Deck").focus()
    for shown in (".lands .verdict", ".summary", ".position"):
        expect(page.locator(shown)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.keyboard.press("ArrowRight")


def test_a_stored_link_opens_and_a_damaged_one_says_so(page, server):
    link = Path(__file__).with_name("link-format-1.txt").read_text().strip()
    page.goto(server.address + link)
    expect(page.locator(".lands .figure .number").nth(1)).to_have_text(percent(smooth(19)))
    page.goto(server.address + link[:40])
    expect(page.locator("#toast")).to_contain_text("damaged")
    expect(page.locator(".lands")).to_contain_text("Stay at 26")


def test_the_api_documents_itself_offline(page):
    page.get_by_role("link", name="API").click()
    calc = page.locator("details", has_text="POST /api/calc")
    calc.locator("summary").click()
    calc.get_by_role("textbox").fill('{"expression": "0.1 + 0.2"}')
    press(calc, "Send")
    expect(calc.locator("pre")).to_contain_text('"exact": "3/10"')
