import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import PATIENCE, required

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
DESK = {"viewport": {"width": 1300, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
ON_ITS_SIDE = PHONE | {"viewport": {"width": 720, "height": 390}}
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    path = required("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_page(browser, url):
    contexts, problems = [], []

    def visit(address=url, ready=True, beside=None, **options):
        """`beside` is a page in whose browser this one is another tab."""
        if not beside:
            contexts.append(browser.new_context(**DESK | options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        page.goto(re.sub("^ws", "http", address))
        if ready:
            expect(page.locator("#viewers")).to_contain_text(re.compile("[1-9] watching"))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def phone(open_page, url):
    return open_page(f"{url}?name=phone", **PHONE)


@pytest.fixture
def phone_on_its_side(open_page, url):
    return open_page(f"{url}?name=phone", **ON_ITS_SIDE)


@pytest.fixture
def guarded(start_daemon):
    """A daemon on which each role's token is its name."""
    roles = ("host", "player", "viewer")
    return start_daemon(*(f"--{role}-token={role}" for role in roles))
