"""What a person does in the browser, in a word each."""

import json
import re

from playwright.sync_api import expect

from tests.support.graphs import CHAT, document
from tests.support.server import PASSWORD, until


def middle(locator, right=0, down=0):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down


def wait_for(page, condition):
    """For a state of the test's own, such as a list that a route's handler fills."""
    until(lambda: page.evaluate("true") and condition())  # handlers run only within calls to Playwright


class Visitor:
    def __init__(self, context):
        self.context = context
        self.faults = []
        context.set_default_timeout(15_000)
        context.set_default_navigation_timeout(60_000)  # a new server's first page, on a busy machine
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        self.page = context.new_page()

    def control_the_clock(self):
        """Call it before opening the page in which `pause` is used. Time goes on as usual."""
        self.context.clock.install()

    def pause(self, ms):
        """The page's timers fire as if this much time had passed."""
        self.context.clock.run_for(ms)

    def sign_in(self, name):
        self.page.goto("/accounts/login/")
        self.submit_account(name)

    def submit_account(self, name):
        self.page.fill("[name=username]", name)
        for field in self.page.locator("[type=password]").all():
            field.fill(PASSWORD)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def open_graph(self, wires=CHAT, **nodes):
        """Imports a graph, which opens it."""
        self.page.goto("/")
        content = json.dumps(document(wires, **nodes)).encode()
        self.page.set_input_files(
            "[name=file]", {"name": "graph.json", "mimeType": "application/json", "buffer": content}
        )
        self.page.wait_for_selector("#canvas[data-ready]")
        return self.page

    def node(self, key):
        return self.page.locator(f'[data-node="{key}"]')

    def port(self, end):
        return self.page.locator(f'[data-port="{end}"]')

    def wire(self, key):
        return self.page.locator(f'[data-wire="{key}"]')

    def select(self, key):
        (self.wire(key) if "->" in key else self.node(key).locator(".card-title")).click()
        expect(self.page.locator("[data-inspects]")).to_have_attribute("data-inspects", key)

    def connect(self, source, target):
        self.port(source).drag_to(self.port(target))

    def drag(self, start, end, release=True):
        """Between two points on the screen."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        if release:
            self.page.mouse.up()

    def canvas_point(self, across, down):
        """A point given in fractions of the canvas."""
        box = self.page.locator("#canvas").bounding_box()
        return box["x"] + box["width"] * across, box["y"] + box["height"] * down

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, words):
        """Takes the first match in the search list that is open."""
        expect(self.page.locator("#picker-search")).to_be_focused()
        self.page.keyboard.insert_text(words)
        self.press("Enter")

    def reload(self):
        self.wait_until_saved()
        self.page.reload()
        self.page.wait_for_selector("#canvas[data-ready]")

    def exported(self):
        """The nodes of the graph's file, by id."""
        self.wait_until_saved()
        return {each["id"]: each for each in self.page.request.get(f"{self.page.url}export/").json()["nodes"]}

    def hold(self, pattern):
        """Holds such requests back. Returns a function that lets them, and all later ones, go."""
        held = []
        self.page.route(pattern, lambda route: held.append(route) if held is not None else route.continue_())

        def release():
            nonlocal held
            routes, held = held, None
            for route in routes:
                route.continue_()

        return release

    def with_a_line(self):
        """Call it before opening a page. Returns a switch for the whole network, which cuts open sockets too."""
        sockets, is_up = [], True

        def connect(socket):
            if is_up:
                sockets.append((socket, socket.connect_to_server()))
            else:
                socket.close()

        def switch(up):
            nonlocal is_up
            is_up = up
            self.context.set_offline(not up)
            while not up and sockets:
                for end in sockets.pop():
                    end.close()

        self.page.route_web_socket(re.compile("/ws/"), connect)
        return switch

    def wire_types(self):
        pairs = "wires => wires.map(wire => [wire.dataset.wire, wire.dataset.edgeType])"
        return dict(self.page.locator("[data-wire]").evaluate_all(pairs))

    def wires_behind_cards(self):
        return self.page.locator("#wires > :not([data-folded]) > [data-wire]").evaluate_all(
            """wires => wires.filter(wire => {
                const line = wire.querySelector(".line");
                const boxes = [...document.querySelectorAll("[data-node]")].map(card => card.getBoundingClientRect());
                for (let along = 0; along < line.getTotalLength(); along += 8) {
                    const {x, y} = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
                    if (boxes.some(box => box.left + 3 < x && x < box.right - 3 && box.top < y && y < box.bottom)) {
                        return true;
                    }
                }
            }).map(wire => wire.dataset.wire)"""
        )

    def places(self):
        """Where the server has each node."""
        self.wait_until_saved()
        pairs = "cards => cards.map(card => [card.dataset.node, JSON.parse(card.dataset.at)])"
        return dict(self.page.locator("[data-node]").evaluate_all(pairs))

    def ask(self, text):
        """Says it, and waits for the run to end."""
        turns = self.page.locator(".turn:not([data-status=running])")
        before = turns.count()
        self.say(text)
        expect(turns).to_have_count(before + 1)

    def say(self, text):
        self.page.fill("[name=message]", text)
        self.page.press("[name=message]", "Enter")

    def wait_until_saved(self):
        expect(self.page.locator("#save-state")).to_have_attribute("data-state", "saved")

    @property
    def answer(self):
        return self.page.locator(".turn").last.locator("[data-part][data-kind=answer]")
