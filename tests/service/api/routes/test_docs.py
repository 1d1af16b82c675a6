import shutil

from playwright.sync_api import expect, sync_playwright


def test_the_docs_start_a_debate_with_nothing_fetched_from_elsewhere(api):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, elsewhere = browser.new_page(), []

        def only_the_service(route):
            if route.request.url.startswith(api.url):
                route.continue_()
            else:
                elsewhere.append(route.request.url)
                route.abort()

        page.route("**/*", only_the_service)
        page.goto(f"{api.url}/docs")
        page.get_by_text("Start a debate", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text(
            "202"
        )
    assert elsewhere == []
    api.ended(f"/debates/{api.get('/debates').json()['data'][0]['id']}")
