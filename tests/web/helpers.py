"""The server as the page uses it, and the page as a person does."""

import json
import re
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

PATIENCE = 60  # seconds; only a failing test waits that long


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
        self.moves = page.locator("#moves button")
        page.goto(address)
        expect(self.status).to_contain_text("to move")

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

    def cell(self, name, board="board"):
        return self.page.locator(f"#{board} [data-cell='{name}']")

    def click(self, *cells):
        for name in cells:
            self.cell(name).click()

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

    def load(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Load")
        chooser.value.set_files(path)
