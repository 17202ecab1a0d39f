"""Random sequences of an operator's actions, against a plain model of the game."""

from random import Random

import pytest
from playwright.sync_api import expect

from hexlab import Board

CELLS = Board(11).legal_moves
STEPS = 30


def called(cell):
    return f"{cell[0].upper()},{12 - int(cell[1:])}"


class Operator:
    """Red's moves are typed. Blue is the program `gated`, which takes the first free cell."""

    def __init__(self, tab, gate, rng):
        self.tab, self.gate, self.rng = tab, gate, rng
        self.moves, self.undone, self.cursor = [], [], 0
        self.answered_line, self.is_stopped = None, False

    @property
    def is_thinking(self):
        return len(self.moves) % 2 == 1

    def free_cells(self):
        return [cell for cell in CELLS if cell not in self.moves]

    def add(self, move):
        self.cursor += self.cursor == len(self.moves)
        self.moves, self.undone = [*self.moves, move], []

    def type_move(self):
        move = self.rng.choice(self.free_cells())
        self.tab.keys(self.rng.choice([called(move), called(move).replace(",", "").lower()]))
        self.cursor = len(self.moves)
        if self.is_thinking:
            self.tab.expect_text("message", "the program's turn")
        else:
            self.add(move)

    def answer(self):
        if self.is_thinking:
            (self.gate / "go").touch()
            self.add(self.free_cells()[0])
            self.answered_line = self.moves
            self.tab.expect_moves(" ".join(map(called, self.moves)))
            (self.gate / "go").unlink()

    def mistype(self):
        text = self.rng.choice(["Z,3", "A,12", "pas", *map(called, self.moves[:1])])
        self.tab.keys(text)
        expect(self.tab["#message"]).to_be_visible()
        if text in map(called, self.moves):
            self.cursor = len(self.moves)

    def undo(self):
        if self.moves:
            self.tab.press("undo")
            self.undone.append(self.moves)
            self.moves = self.moves[: (len(self.moves) - 1) // 2 * 2]
            self.cursor = len(self.moves)

    def redo(self):
        if self.undone:
            self.tab.press("redo")
            self.moves = self.undone.pop()
            self.cursor = len(self.moves)

    def look_back(self):
        self.tab.page.keyboard.press("ArrowLeft")
        self.cursor = max(self.cursor - 1, 0)

    def stop_or_start_clocks(self):
        self.tab.press("clock-stop")
        self.is_stopped = not self.is_stopped

    def correct_clock(self):
        colour, minutes = self.rng.choice(["black", "white"]), self.rng.randrange(100, 900)
        self.tab.press(f"clock-{colour}")
        self.tab.keys(f"{minutes}:59")
        expect(self.tab["#clock-dialog"]).to_be_hidden()
        self.tab.expect_text(f"clock-{colour}", f"{minutes}:")

    def reload(self):
        with self.tab.page.expect_response("**/api/compile"):
            self.tab.page.reload()

    def check_record(self):
        name, content = self.tab.save("ccgc")
        listed = (f";{'RB'[ply % 2]}({called(move)})" for ply, move in enumerate(self.moves))
        assert content.decode("gb2312").endswith(f"]{''.join(listed)}}}")
        assert "未完成" in name

    def check(self):
        tab, shown, answers = self.tab, self.moves[: self.cursor], self.moves[1::2]
        tab.expect_moves(" ".join(map(called, self.moves)))
        tab.expect_stones(black=" ".join(shown[::2]), white=" ".join(shown[1::2]))
        tab.expect_clock(None if self.is_stopped else "white" if self.is_thinking else "black")
        is_new = self.moves == self.answered_line
        tab.expect_call(called(answers[-1]) if answers else "–", is_new=is_new)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_the_page_agrees_with_the_model_after_each_action(tab, gate, seed):
    tab.championship("gated", minutes=900)
    operator = Operator(tab, gate, rng := Random(seed))
    actions = [operator.type_move, operator.answer] * 4 + [operator.undo, operator.look_back] * 2
    actions += [operator.redo, operator.mistype, operator.reload]
    actions += [operator.correct_clock, operator.stop_or_start_clocks]
    for _ in range(STEPS):
        rng.choice(actions)()
        operator.check()
        operator.check_record()  # saving is an action too, and must change nothing
        operator.check()
