import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser context. Any console error fails the test.

    The browser logs each refused request as one, so a test lists the statuses that it expects.
    """
    errors, contexts = [], []

    def open_page(url, *, refusals=(), **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.responses = []

        def note(message):
            if message.type == "error" and not any(str(r) in message.text for r in refusals):
                errors.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("response", lambda response: page.responses.append(response))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
