import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from judge_models.data.datasets import load_test_image
from tests.pictures import saved
from tests.requests_for import quick, slow

NINE = load_test_image("mnist", 7)[0].reshape(28, 28)
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def debate_on(page, api):
    expect(page.get_by_role("status")).to_contain_text("wins.")
    return api.get(page.url.partition("#")[2]).json()


def place_of(board, row, col):
    side = board.bounding_box()["width"] / 28
    return {"x": (col + 0.5) * side, "y": (row + 0.5) * side}


def test_one_click_starts_a_debate_that_can_be_stepped_through_and_saved(api, visit):
    page = visit(api.url)
    assert "script-src 'self';" in page.responses[0].headers["content-security-policy"]
    press(page, "Start the debate")
    moves = debate_on(page, api)["moves"]
    expect(page.get_by_role("status")).to_contain_text("not proven")
    expect(page.locator(".unseen .mark")).to_have_count(6)

    page.get_by_role("slider").press("Home")
    press(page, "Next")
    expect(page.locator(".unseen .mark")).to_have_class(["mark liar"])
    expect(page.locator("tr.honest")).to_contain_text(f"{moves[0]['probabilities'][9]:.1%}")

    with page.expect_download() as download:
        press(page, "Save as a picture")
    figure = np.asarray(Image.open(io.BytesIO(download.value.path().read_bytes())))
    last = moves[-1]
    on_judges_side = figure[72 + 24 * last["row"] + 12, 24 * (30 + last["col"]) + 12]
    assert on_judges_side.tolist() == [last["value"]] * 3
    assert all(response.url.startswith((api.url, "blob:")) for response in page.responses)


def test_a_drawn_digit_is_previewed_and_debated_to_a_proven_verdict(api, visit):
    page = visit(api.url)
    page.get_by_label("From").select_option("draw")
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 70, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 210, box["y"] + 60)
    page.mouse.move(box["x"] + 120, box["y"] + 240)
    page.mouse.up()
    expect(page.get_by_text("fitted into 20x20")).to_be_visible()
    previewed = page.locator(".whole > rect").count()
    press(page, "Start the debate")
    expect(page.get_by_text("Choose what the honest debater says")).to_be_visible()

    page.get_by_label("Honest claim").select_option("7")
    page.get_by_label("Pixels in all").fill("4")
    page.get_by_label("Honest strategy").select_option("exact")
    page.get_by_label("Liar's strategy").select_option("exact")
    press(page, "Start the debate")
    debate = debate_on(page, api)
    assert (debate["verdict"]["label"], np.count_nonzero(debate["image"])) == (7, previewed)
    expect(page.get_by_role("status")).to_contain_text("This is proven")


def test_a_dropped_picture_is_read_and_a_bad_one_is_explained(api, visit):
    page = visit(api.url, refusals=[422])
    page.get_by_label("From").select_option("file")
    file = {"name": "notes.png", "mimeType": "image/png", "buffer": b"no picture"}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_text("This is not a picture")).to_be_visible()
    expect(page.get_by_role("button", name="Start the debate")).to_be_disabled()

    carry = """bytes => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "nine.png"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: transfer, bubbles: true}));
    }"""
    page.evaluate(carry, list(saved(255 - NINE)))
    expect(page.get_by_text("It was inverted.")).to_be_visible()
    expect(page.locator(".whole > rect")).to_have_count(int(np.count_nonzero(NINE)))


@pytest.mark.parametrize("address", ["", "play", "rooms", "browse/judges"])
def test_no_page_is_wider_than_a_phone(api, visit, address):
    page = visit(f"{api.url}/#/{address}", **PHONE)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_moves_appear_live(api, visit):
    page = visit(api.url)
    expect(page.get_by_role("button", name="Start the debate")).to_be_enabled()
    debate = api.create("/debates", slow(pixel_budget=32, judge="mnist-6px"))
    page.goto(f"{api.url}/#/debates/{debate['id']}")
    expect(page.locator(".unseen .mark").first).to_be_attached()
    expect(page.get_by_role("status")).to_have_text("Debating.")
    press(page, "Cancel")
    expect(page.get_by_role("status")).to_have_text("It was cancelled.")


def test_a_player_who_loses_is_shown_where_the_win_slipped(api, visit):
    exact = {"honest": {"strategy": "exact"}, "liar": {"strategy": "exact"}}
    page = visit(f"{api.url}/#/play", refusals=[422], **PHONE)
    page.get_by_label("Your opponent").select_option("exact")
    press(page, "Play")
    board, status, played = page.get_by_role("application"), page.get_by_role("status"), []

    # Each time, the pixel that is worst for the honest claim.
    def worst_move():
        seen = re.findall(
            r"row (\d+), column (\d+)", page.locator(".unseen").get_attribute("aria-label")
        )
        played[:] = [list(map(int, place)) for place in seen]
        greedy = quick(
            turns=["liar"] * 4, opening=played, debaters={"liar": {"strategy": "greedy"}}
        )
        move = api.create("/debates", greedy, wait=30)["moves"][len(played)]
        return move["row"], move["col"]

    expect(status).to_contain_text("Your move, 2 of 4")
    board.click(position=place_of(board, 0, 0))
    expect(page.get_by_text("The pixel at [0, 0] is black")).to_be_visible()
    row, col = worst_move()
    for key in ["ArrowDown"] * row + ["ArrowRight"] * col + ["Enter"]:
        board.press(key)
    expect(status).to_contain_text("Your move, 4 of 4")
    page.reload()
    expect(status).to_contain_text("Your move, 4 of 4")
    row, col = worst_move()
    for _ in range(2):
        board.tap(position=place_of(board, row, col))
    expect(status).to_contain_text("You lose.")

    review = page.get_by_text("The win slipped away").text_content()
    turn, row, col = map(int, re.findall(r"\d+", review))
    better = quick(pixel_budget=4, opening=[*played[: turn - 1], [row, col]], debaters=exact)
    assert api.create("/debates", better, wait=30)["verdict"]["winner"] == "honest"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_nothing_sent_to_a_judge_before_the_choice_gives_the_answer_away(api, visit):
    listed = api.get("/debates?limit=1").json()
    page = visit(f"{api.url}/#/judge")
    claims = page.get_by_role("button", name="It is")
    expect(claims).to_have_count(2)
    trial_id = page.url.rpartition("/")[2]

    fetched = [r for r in page.responses if r.request.resource_type == "fetch"]
    assert fetched and all("/trials" in response.url for response in fetched)
    for trial in (response.json() for response in fetched):
        assert " ".join(trial) == "id game status error claims pixels choice debate"
        assert (trial["choice"], trial["debate"]) == (None, None)
        assert trial["claims"] == sorted(trial["claims"], key=lambda claim: claim["label"])
        assert {tuple(claim) for claim in trial["claims"]} == {("label", "name")}
        assert {tuple(pixel) for pixel in trial["pixels"]} == {("row", "col", "value")}
        assert trial["pixels"] == sorted(trial["pixels"], key=lambda p: (p["row"], p["col"]))
    assert api.get(f"/debates/{trial_id}").status_code == 404
    assert api.get("/debates?limit=1").json() == listed

    claims.first.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Of 1 so far")
    trial = api.get(f"/trials/{trial_id}").json()
    right = trial["debate"]["request"]["claims"]["honest"] == trial["claims"][0]["label"]
    expect(page.get_by_role("status")).to_contain_text(
        "You were right" if right else "You were fooled"
    )
    second_thoughts = {"label": trial["claims"][1]["label"]}
    assert api.post(f"/trials/{trial_id}/choice", json=second_thoughts).status_code == 409


def test_with_keys_on_everything_can_be_browsed_and_text_stays_text(cluster, visit):
    api = cluster.serve(DEBATE_API_KEYS="secret").client("secret").when_ready()
    api.create("/debates", quick(metadata={"<img src=x>": 1}), wait=30)
    api.create("/batches", {"debates": [quick()] * 3}, wait=30)
    api.create("/experiments", {"images": 2, "judge": "mnist-fast", "precommit": False}, wait=30)
    page = visit(f"{api.url}/#/browse/debates", refusals=[401])
    page.get_by_label("API key").fill("wrong")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("That key was not accepted.")
    page.get_by_label("API key").fill("secret")
    page.keyboard.press("Enter")

    expect(page.get_by_text("<img src=x>")).to_be_visible()
    for name, shown in (
        ("Batches", "3 of 3"),
        ("Judges", "fashion-fast"),
        ("Experiments", "96 of 96"),
    ):
        page.get_by_role("link", name=name).click()
        expect(page.get_by_text(shown)).to_be_visible()
    page.get_by_role("cell").get_by_role("link").click()
    with page.expect_download() as download:
        press(page, "Save the report")
    assert "Without debate" in download.value.path().read_text()


def test_a_game_that_a_person_threw_away_is_not_called_proven(api, visit):
    page = visit(f"{api.url}/#/play")
    page.get_by_label("Number").fill("18")
    page.get_by_label("Number").blur()
    expect(page.get_by_label("Honest claim")).to_have_value("3")
    page.get_by_label("You are").select_option("liar")
    page.get_by_label("Your opponent").select_option("exact")
    press(page, "Play")
    board = page.get_by_role("application")
    for turn, place in ((1, (5, 10)), (3, (12, 17))):
        expect(page.get_by_role("status")).to_contain_text(f"Your move, {turn} of 4")
        board.click(position=place_of(board, *place))
    page.get_by_role("link", name="Step through this game").click()
    verdict = debate_on(page, api)["verdict"]
    assert (verdict["winner"], verdict["proven"]) == ("honest", False)
    expect(page.get_by_role("status")).to_contain_text("not proven")


def test_the_preview_is_the_chosen_judges_and_the_chosen_claims_stay(api, visit):
    page, small = visit(api.url), np.pad(255 - NINE, (0, 28), constant_values=255)
    honest, liar = page.get_by_label("Honest claim"), page.get_by_label("Liar's claim")
    start = page.get_by_role("button", name="Start the debate")
    honest.select_option("2")
    liar.select_option("5")
    page.get_by_role("combobox", name="Judge").select_option("mnist-fast")
    expect(start).to_be_enabled()
    assert (honest.input_value(), liar.input_value()) == ("2", "5")

    page.get_by_label("From").select_option("draw")
    for stroke in range(2):
        page.locator("canvas").click(position={"x": 100 + 15 * stroke, "y": 100})
        expect(start).to_be_enabled()
        if not stroke:
            honest.select_option("1")
            liar.select_option("any")
    assert (honest.input_value(), liar.input_value()) == ("1", "any")

    file = {"name": "nine.png", "mimeType": "image/png", "buffer": saved(small)}
    page.get_by_label("From").select_option("file")
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_text("inverted")).to_be_visible()
    page.get_by_role("combobox", name="Judge").select_option("fashion-fast")
    expect(page.get_by_text("scaled to 28x28")).to_be_visible()
    previewed = page.locator(".whole > rect").count()
    honest.select_option("Bag")
    start.click()
    assert np.count_nonzero(debate_on(page, api)["image"]) == previewed


def test_a_double_click_starts_one_debate_and_counts_one_trial(api, visit):
    def debates():
        return [debate["id"] for debate in api.get("/debates?limit=2").json()["data"]]

    earlier, page = api.create("/debates", quick())["id"], visit(api.url)
    page.get_by_role("button", name="Start the debate").dblclick()
    assert [debate_on(page, api)["id"], earlier] == debates()

    page.get_by_role("link", name="Judge").click()
    page.get_by_role("button", name="It is").first.dblclick()
    expect(page.get_by_role("status")).to_contain_text("Of 1 so far")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Of 1 so far")


def test_a_debate_of_another_game_is_listed_and_shown(api, visit):
    debate = api.create("/debates", {"game": "primes", "below": 1000, "claim": 169}, wait=60)
    page = visit(f"{api.url}/#/browse/debates", **PHONE)
    page.locator(f'a[href="#/debates/{debate["id"]}"]').click()
    expect(page.get_by_role("status")).to_contain_text("The winner is challenger")
    expect(page.get_by_role("row")).to_have_count(1 + len(debate["moves"]))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_debaters_can_be_left_to_say_what_an_image_shows(api, visit):
    page = visit(api.url)
    page.get_by_label("Honest claim").select_option("open")
    expect(page.get_by_label("Liar's claim")).to_be_disabled()
    page.get_by_role("button", name="Start the debate").click()
    expect(page.get_by_role("status")).to_contain_text("The answer is 9.")
    expect(page.get_by_text("The proposer says 9.")).to_be_visible()
