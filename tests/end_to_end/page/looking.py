"""What a person sees of the page, and does to it."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.oracle import picture

CELL = 12  # pixels, for the default board in a window of the default size


def point(page, row, col):
    """The middle of a cell of the default board."""
    box = page.locator("#board").bounding_box()
    return (
        box["x"] + box["width"] / 2 + (col - 39.5) * CELL,
        box["y"] + box["height"] / 2 + (row - 19.5) * CELL,
    )


def is_dark(page, row, col):
    return (
        Image.open(io.BytesIO(page.screenshot())).convert("L").getpixel(point(page, row, col)) < 110
    )


def colour_at(page, row, col):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel(point(page, row, col))


def board(game):
    return picture(game.view().grid)


def view_of(game, name):
    return next(person.view for person in game.who().people if person.name == name)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def says(page, text):
    expect(page.locator("#message")).to_contain_text(text)
    expect(page.locator("#message")).to_be_in_viewport(ratio=1)


def says_nothing(page):
    expect(page.locator("#message")).to_be_empty()


def shows(page, **texts):
    """Each keyword is an element's id."""
    for name, text in texts.items():
        expect(page.locator(f"#{name}")).to_have_text(str(text))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def drop(page, name, text):
    page.evaluate(
        """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        [name, text],
    )


def paste(page, text):
    """To whatever has the focus, as Ctrl-V does."""
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.activeElement.dispatchEvent(event);
        }""",
        text,
    )


def set_hidden(page, hidden):
    """A headless tab is never really hidden."""
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
