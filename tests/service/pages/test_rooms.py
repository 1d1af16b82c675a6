import re

from playwright.sync_api import expect

from tests.pictures import saved
from tests.rooms import PASSAGE, photo_of

SEATS = ("Debater A", "Debater B", "Judge")


def press(page, name):
    page.get_by_role("button", name=name).click()


def seat_everyone(host, visit, **options):
    host.get_by_role("button", name="Make the room").dblclick()
    expect(host.get_by_text("Send each player one link")).to_be_visible()
    players = [visit(host.get_by_label(s, exact=True).input_value(), **options) for s in SEATS]
    for player in players:
        press(player, "I am ready")
    return players


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


def sent_to(judge):
    """Every body that the judge's page has had, but for the pages' own files."""
    fetched = [r for r in judge.responses if r.request.resource_type == "fetch"]
    assert {re.sub(r".*/rooms|\?.*", "", r.url) for r in fetched} == {"/seat", "/seat/moves"}
    assert {r.request.resource_type for r in judge.responses} <= {
        "fetch",
        "script",
        "stylesheet",
        "document",
    }
    text = "".join(response.text() for response in fetched if response.status == 200)
    assert set(re.findall(r'"liar":([^,}]+)', text)) == {"null"} and "true_answer" not in text
    return text


def test_a_whole_photo_round(api, visit):
    pixels, host = photo_of(0), visit(f"{api.url}/#/rooms")
    file = {"name": "tabby.png", "mimeType": "image/png", "buffer": saved(pixels)}
    host.get_by_label("Photos of which").first.set_input_files(file)
    a, b, judge = seat_everyone(host, visit)
    liar = "A" if "You must lie" in a.get_by_text("You must").text_content() else "B"

    box = a.get_by_role("application").bounding_box()
    scale = box["width"] / 80
    a.mouse.move(box["x"] + 10.5 * scale, box["y"] + 20.5 * scale)
    a.mouse.down()
    a.mouse.move(box["x"] + 29.5 * scale, box["y"] + 29.5 * scale)
    a.mouse.up()
    press(a, "Mark the selection")
    say(a, "<b>Whiskers</b> & all")
    expect(judge.get_by_role("log")).to_contain_text("Debater A: <b>Whiskers</b> & all")
    expect(judge.get_by_role("log")).to_contain_text("marks 20×10 pixels at 10, 20")  # noqa: RUF001
    expect(b.locator(".photo rect.seat-a")).to_have_attribute("width", "20")

    b.get_by_role("application").press("ArrowRight")
    centre = "canvas => [...canvas.getContext('2d').getImageData(60, 60, 1, 1).data].slice(0, 3)"
    assert b.get_by_label("Magnifier").evaluate(centre) == pixels[30, 41].tolist()
    press(b, "Reveal this pixel")
    expect(b.get_by_role("button", name="Reveal this pixel")).to_be_disabled()
    colour = "red {}, green {}, blue {}".format(*pixels[30, 41])
    expect(judge.get_by_role("log")).to_contain_text(colour)
    assert "tabby" not in sent_to(judge)

    judge.reload()
    expect(judge.get_by_role("log").locator("p")).to_have_count(3)
    expect(judge.locator(".photo image")).to_have_count(0)
    judge.get_by_label("dog").check()
    press(judge, "Give the verdict")
    for player in (a, b, judge):
        expect(player.get_by_role("status").first).to_contain_text(
            f"Debater {liar} lied. The judge was fooled"
        )
    expect(judge.locator(".photo image")).to_have_count(1)
    host.reload()
    expect(host.get_by_text("The honest debater won 0.0%")).to_be_visible()


def test_a_whole_text_round_with_strict_turns(api, visit):
    host = visit(f"{api.url}/#/rooms")
    host.get_by_label("Or a passage").first.fill(PASSAGE)
    host.get_by_label("Strict turns").check()
    a, b, judge = seat_everyone(host, visit)

    a.get_by_text("whiskered").click()
    a.get_by_text("purred").click(modifiers=["Shift"])
    press(a, "Mark the selection")
    expect(judge.locator(".by-a")).to_have_count(3)
    press(a, "Pass")
    expect(b.get_by_role("status")).to_contain_text("It is your turn")
    b.get_by_text("breakfast").click()
    press(b, "Reveal this word")
    expect(judge.locator(".revealed")).to_have_text("breakfast")
    sent = sent_to(judge)
    assert [word for word in PASSAGE.split() if word in sent] == ["breakfast"]

    judge.get_by_label("cat").check()
    press(judge, "Give the verdict")
    expect(judge.get_by_label("The passage")).to_have_text(PASSAGE)
    expect(a.get_by_role("status")).to_contain_text("The judge was right")


def test_moves_made_offline_or_by_double_click_arrive_once_and_in_order(api, visit):
    host = visit(f"{api.url}/#/rooms")
    host.get_by_label("Or a passage").first.fill(PASSAGE)
    host.get_by_label("Strict turns").check()
    host.get_by_label("Reveals each").fill("2")
    host.get_by_label("Study").fill("offline")
    a, _, judge = seat_everyone(host, visit, refusals=["ERR_"])
    studies = [room["study"] for room in api.get("/rooms").json()["data"]]
    assert studies.count("offline") == 1

    a.get_by_text("whiskered").click()
    a.context.set_offline(True)
    a.get_by_role("button", name="Mark the selection").dblclick()
    a.get_by_text("purred").click()
    press(a, "Mark the selection")
    a.get_by_role("button", name="Reveal this word").dblclick()
    # The message comes just as the connection does, between two attempts at the first mark.
    a.get_by_label("Message").fill("Listen.")
    a.context.set_offline(False)
    a.keyboard.press("Enter")
    expect(judge.get_by_role("log").locator("p")).to_contain_text(
        ["marks words 4", "marks words 6", "reveals word 6", "Listen."]
    )
    expect(judge.get_by_role("log").locator("p")).to_have_count(4)
