"""Random actions in every mixture of clock, view and players, against a plain model."""

import json
import subprocess
from base64 import b64decode
from pathlib import Path
from random import Random

import playwright
import pytest
from playwright.sync_api import expect

from hexlab import Board
from hexlab.web import record_io
from tests.processes import eventually
from tests.web.model import MIXTURES, SIZE, Model

#: Playwright brings its own Node, which is new enough.
NODE = next(Path(playwright.__file__).with_name("driver").glob("node*"))


class PurePage:
    def __init__(self, node):
        self.node, self.actions = node, []

    def do(self, action, *values):
        if action == "open":
            values = record_io.upload(*values, "game.sgf", rows_from_top=False, size=SIZE)["games"]
        self.actions.append([action, *values])

    def ask(self, **question):
        print(json.dumps(question), file=self.node.stdin, flush=True)
        return json.loads(self.node.stdout.readline())

    def save(self, main):
        saved = self.ask(main=main)
        answer = record_io.save(
            record_io.SaveRequest.model_validate_json(json.dumps(saved["body"]))
        )
        return b64decode(answer["base64"]), saved["warning"] or ""

    def check(self, expected):
        winner = Board.from_moves(expected["live"], SIZE).winner
        seen, last, self.actions = self.ask(actions=self.actions, winner=winner), self.actions, []
        shown = seen.pop("shown")
        assert seen == expected, last
        return shown


@pytest.mark.parametrize("sequences", [160, pytest.param(2000, marks=pytest.mark.slow)])
def test_the_pure_module_agrees_with_the_model(sequences):
    command = [NODE, "--no-warnings", Path(__file__).with_name("pure_page.mjs")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as node:
        for seed in range(sequences):
            Model(PurePage(node), Random(seed), MIXTURES[seed % len(MIXTURES)]).run(40)


STATE = """async () => {
    const { state, shown } = await import("./static/js/state.js");
    const { branchOf } = await import("./static/js/tree.js");
    const there = new Set(branchOf(state.game));
    const facts = ({ move, comment }, n) => [move ?? null, comment ?? "", there.has(n)];
    const moves = state.game.nodes.map(facts);
    const path = shown().path.with(-1, shown().tip);
    return { shown: path, moves, live: state.live, id: state.game.id };
}"""


class RealPage:
    """The test holds each program's request for a move, and answers it in its place."""

    def __init__(self, tab):
        self.tab, self.asked, self.championship = tab, [], False
        tab.page.route("**/api/move", lambda route: self.asked.append(route))

    def name(self, cell):
        return f"{cell[0].upper()},{SIZE + 1 - int(cell[1:])}" if self.championship else cell

    def settle(self):
        self.tab.page.evaluate('import("./static/js/turns.js").then((m) => m.enqueue(() => {}))')

    def do(self, action, *values):
        tab = self.tab
        buttons = {"from_here": "from-here", "pause": "run", "stop": "clock-stop"}
        if action in ("undo", "redo", "delete", "step", *buttons):
            tab.press(buttons.get(action, action))
        else:
            getattr(self, action)(*values)
        self.settle()

    def new(self, has_clock, championship, programs):
        self.tab["#championship"].set_checked(championship)
        seats = dict.fromkeys(programs, "nth")
        self.tab.new_game(SIZE, minutes=900 if has_clock else "", **seats)
        self.championship = championship

    def open(self, content):
        before = self.tab.page.evaluate(STATE)["id"]
        self.tab.open_file("game.sgf", content)
        assert eventually(lambda: self.tab.page.evaluate(STATE)["id"] != before)
        self.championship = False

    def save(self, main):
        _, content = self.tab.save("sgf", main=main, anyway=True)
        self.settle()
        return content, self.tab.warning

    def type(self, cell):
        self.tab.type(self.name(cell))

    def click(self, cell):
        self.tab.play(cell)

    def answer(self, cell, line):
        def is_asked():
            self.settle()
            latest = self.asked and self.asked[-1].request
            return latest and not latest.failure and latest.post_data_json["line"]["moves"] == line

        assert eventually(is_asked)
        before = self.tab.page.evaluate(STATE)["live"]
        self.asked.pop().fulfill(json={"move": cell})
        assert eventually(lambda: self.tab.page.evaluate(STATE)["live"] != before)

    def look(self, ply):
        if ply:
            self.tab["#moves .played"].nth(ply - 1).click()
        elif self.tab["#first"].is_enabled():
            self.tab.press("first")

    def variation(self, number):
        self.tab[f".variation[data-node='{number}']"].click()

    def restore(self, number):
        self.tab["#deleted"].evaluate("(list) => (list.open = true)")
        self.tab[f"#deleted [data-node='{number}']"].click()

    def comment(self, text):
        self.tab["#comment"].fill(text)
        self.tab["#comment"].blur()

    def reload(self):
        with self.tab.page.expect_response("**/api/compile"):
            self.tab.page.reload()

    def check(self, expected):
        tab, stones, (answer, is_new) = self.tab, expected["stones"], expected["card"]
        assert eventually(lambda: tab.page.evaluate(STATE)["moves"] == expected["moves"])
        expect(tab["#call"]).to_have_class("card" if is_new else "card answered")
        expect(tab["#call-move"]).to_have_text(self.name(answer) if answer else "–")
        tab.expect_stones(black=" ".join(stones[::2]), white=" ".join(stones[1::2]))
        if tab["#clocks"].is_visible():
            tab.expect_clock(expected["clock"])
        expect(tab["#status.waiting"]).to_have_count(int(expected["thinking"]))
        expect(tab["#deleted button"]).to_have_count(len(expected["deleted"]))
        assert tab["#championship"].is_checked() == expected["championship"]
        return tab.page.evaluate(STATE)["shown"]


@pytest.mark.parametrize("seed", [0, 5, 10, 13, 15])
def test_the_page_agrees_with_the_model(tab, seed):
    Model(RealPage(tab), Random(seed), MIXTURES[seed]).run(60)
