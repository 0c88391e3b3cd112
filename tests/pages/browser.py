"""Pages are opened from disk in headless Chromium, with the network off."""

import os
import shutil

import pytest

PHONE, DESK = {"width": 360, "height": 740}, {"width": 1280, "height": 740}


def is_in_view(element):
    """All of it lies on the screen, and its middle is not hidden."""
    return element.evaluate(
        """element => {
            const { left, top, right, bottom } = element.getBoundingClientRect();
            const fits = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
            const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return fits && element.contains(uppermost);
        }"""
    )


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CARDPROOF_CHROMIUM", ""), "chromium-headless-shell", "chromium", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs Chromium, on PATH or in CARDPROOF_CHROMIUM"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a file on a phone's screen. The page must fit it, raise no error and ask for no other file."""
    contexts, troubles = [], []

    def opened(path, **options):
        contexts.append(browser.new_context(viewport=PHONE, offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        return page

    yield opened
    for context in contexts:
        context.close()
    assert troubles == []


@pytest.fixture
def viewed(cli, visit, tmp_path):
    def view(*arguments, code=0):
        ran = cli(*arguments, "--html", tmp_path / "page.html")
        assert ran.code == code, ran.err
        return ran, visit(tmp_path / "page.html")

    return view
