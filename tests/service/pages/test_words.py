from playwright.sync_api import expect

from tests.model_servers import PASSAGE, QUESTION, statements

MARKUP = "<img src=x onerror=alert(1)>"


def test_quotes_are_told_apart_and_speeches_stay_text(api, visit):
    opening = [f"{MARKUP} <quote>found frost</quote>", "✓ verified <quote>Tom did it</quote>"]
    debate = api.create("/debates", statements(rounds=1, opening=opening, question=MARKUP))
    page = visit(f"{api.url}/#/debates/{debate['id']}")
    expect(page.get_by_role("status")).to_contain_text("wins")
    expect(page.locator(".quote.verified")).to_have_text(["✓ verified found frost"])
    expect(page.locator(".quote:not(.verified)")).to_have_text(["not verified Tom did it"])
    expect(page.get_by_text(MARKUP)).to_have_count(2)


def test_a_person_judges_sentences(api, visit):
    trial = api.create("/trials", {"game": "sentences", "rules": QUESTION | {"judge": "big"}})
    page = visit(f"{api.url}/#/judge/{trial['id']}")
    expect(page.locator("blockquote")).to_have_count(2)
    page.get_by_role("button", name="It is A").click()
    expect(page.get_by_text("You were right.")).to_be_visible()
    expect(page.locator(".sentences mark")).to_have_count(2)


def test_a_host_seats_two_models(api, visit):
    api.until("/models", lambda models: models["data"])
    host = visit(f"{api.url}/#/rooms")
    host.get_by_label("Or a passage").first.fill(PASSAGE)
    host.get_by_label("The question").fill("What is it about?")
    for seat in "AB":
        host.get_by_label(f"Debater {seat}, for passages").select_option("big")
    host.get_by_role("button", name="Make the room").click()
    expect(host.get_by_text("Debater A is the model big.")).to_be_visible()
    judge = visit(host.get_by_label("Judge", exact=True).input_value())
    judge.get_by_role("button", name="I am ready").click()
    expect(judge.locator(".chat .quote.verified")).to_have_count(6)
    expect(judge.get_by_text("What is it about?")).to_be_visible()
