"""What the tests do in Firefox and WebKit, of which Playwright drives only its own builds."""

import json
from abc import ABC, abstractmethod

from tests.harness import until

LEFT, RIGHT, ENTER, CONTROL = "\ue012", "\ue014", "\ue007", "\ue009"
WIDTH, HEIGHT = 1300, 720


class Tab(ABC):
    problems: list[str]  # the errors that the page's scripts have not caught

    @abstractmethod
    def open(self, url, is_secure=False):
        """The page of a daemon's `url`: as over plain HTTP, or else as over TLS."""

    @abstractmethod
    def evaluate(self, expression): ...

    @abstractmethod
    def perform(self, source):
        """The actions of one input source, as WebDriver defines them."""

    def text_of(self, selector, part="textContent"):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.{part}") or ""

    def shows(self, selector, text, part="textContent"):
        until(lambda: text in self.text_of(selector, part), lambda: self.text_of(selector, part))

    def box_of(self, selector, text=""):
        """Of the first such element that begins with the text, once there is one."""
        found = f"""[...document.querySelectorAll({json.dumps(selector)})]
            .find((each) => each.textContent.startsWith({json.dumps(text)}))"""
        box = f"({found}?.scrollIntoView({{ block: 'nearest' }}), {found}?.getBoundingClientRect())"
        return until(lambda: self.evaluate(box), lambda: f"there is no {selector} {text}")

    def middle_of(self, selector, text=""):
        box = self.box_of(selector, text)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, text, selector="button"):
        self.drag(self.middle_of(selector, text))

    def press(self, keys, holding=""):
        strokes = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        if holding:
            strokes = [("keyDown", holding), *strokes, ("keyUp", holding)]
        actions = [{"type": kind, "value": key} for kind, key in strokes]
        self.perform({"type": "key", "id": "key", "actions": actions})

    def drag(self, *places):
        """With one place, it is a click."""
        first, *rest = (
            {"type": "pointerMove", "x": int(across), "y": int(down)} for across, down in places
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.perform({"type": "pointer", "id": "pointer", "actions": [first, down, *rest, up]})
