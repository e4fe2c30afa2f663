"""The server as the page uses it, and the page as a person does."""

import json
import os
import re
import shutil
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

PATIENCE = 60  # seconds; only a failing test waits that long


def program(*names):
    """The path of a browser. Without one its tests are skipped, except in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"these tests need {' or '.join(names)} on PATH")
    return path


class Client:
    def __init__(self, http):
        self.http = http

    def answer(self, route, **body):
        """The last line: the whole of a plain answer, or the end of a stream."""
        response = self.http.post(f"api/{route}", json=body)
        assert response.status_code < 500, response.text
        last = json.loads(response.text.splitlines()[-1])
        return last.get("result", last)

    def ask(self, route, **body):
        answer = self.answer(route, **body)
        assert "error" not in answer, answer
        return answer

    def refusal(self, route, **body):
        return self.answer(route, **body)["error"]


@contextmanager
def connect(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE) as http:
        yield Client(http)


class Tab:
    def __init__(self, page, address):
        self.page = page
        self.status, self.message = page.locator("#status"), page.locator("#message-text")
        self.loss, self.focused = page.locator("#loss-text"), page.locator(":focus")
        self.moves = page.locator("#moves button")
        page.goto(address)
        expect(self.status).not_to_be_empty()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose_game(self, name, **parameters):
        self.page.select_option("#game", name)
        expect(self.page).to_have_title(f"{name} · moveorder")
        for key, value in parameters.items():
            self.page.select_option(f"#parameters [name={key}]", str(value))
        if "players" in parameters:
            expect(self.page.locator(".seat")).to_have_count(parameters["players"])

    def seat(self, number):
        return self.page.locator(".seat").nth(number)

    def seat_players(self, *players):
        for number, player in enumerate(players):
            self.seat(number).get_by_label("Player").select_option(player)
            settings = self.seat(number).get_by_role("button", name="Settings")
            expect(settings).to_be_enabled(enabled=player != "Person")

    def set_up(self, text):
        self.press("Set up")
        self.page.locator("#setup-text").fill(text)
        old_picture = self.page.locator("#board > svg").first.element_handle()
        self.press("Play from it")
        old_picture.wait_for_element_state("hidden")

    def begin(self, name, text=None, **parameters):
        """A game between people."""
        self.choose_game(name, **parameters)
        self.seat_players(*["Person"] * parameters.get("players", 2))
        if text:
            self.set_up(text)

    def set_number(self, name, value):
        self.page.locator(f"#parameters [name={name}]").fill(str(value))
        with self.page.expect_response("**/api/view"):
            self.keys("Enter")

    def rename(self, seat, name):
        self.seat(seat).get_by_label("Name").fill(name)
        self.keys("Enter")

    def has_names(self, *names):
        for seat, name in enumerate(names):
            expect(self.seat(seat).get_by_label("Name")).to_have_value(name)

    def hurry(self):
        self.page.locator("#series-panel").evaluate("(panel) => (panel.open = true)")
        self.page.select_option("#pace", "fast")

    def play_series(self, games):
        self.hurry()
        self.page.locator("#series-games").fill(str(games))
        self.press("Start")

    def key(self, side, name):
        """A field of Inspect's first or second subject."""
        return self.page.locator(f"#keys-{side} [name={name}]")

    def compare(self, first, second):
        for side, keys in enumerate([first, second]):
            for name, value in keys.items():
                field = self.key(side, name)
                field.select_option(value) if name == "preset" else field.fill(str(value))
        self.press("Compare")

    def has_players(self, *players):
        for seat, player in enumerate(players):
            expect(self.seat(seat).get_by_label("Player")).to_have_value(player)

    def recent(self):
        self.press("Recent")
        expect(self.page.locator("#picker")).to_be_visible()
        return self.page.locator("#picker-games button:visible")

    def cell(self, name, board="board"):
        return self.page.locator(f"#{board} [data-cell='{name}']")

    def click(self, *cells):
        for name in cells:
            self.cell(name).click()

    def centre(self, name, board="board"):
        box = self.cell(name, board).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end, board="board"):
        self.page.mouse.move(*self.centre(start, board))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end, board), steps=3)
        self.page.mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, move):
        self.page.locator("#typed").fill(move)
        self.page.keyboard.press("Enter")

    def play(self, *moves):
        for move in moves:
            self.type(move)
            expect(self.page.locator("#typed")).to_have_value("")

    def has_moves(self, *moves):
        expect(self.moves).to_have_text([re.compile(f"^{re.escape(str(m))}") for m in moves])

    def save(self, folder):
        with self.page.expect_download() as download:
            self.press("Save")
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def load(self, path, text=None):
        if text is not None:
            path.write_text(text)
        with self.page.expect_file_chooser() as chooser:
            self.press("Load")
        chooser.value.set_files(path)
