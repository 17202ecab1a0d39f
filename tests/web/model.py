"""A plain model of a game at the board, and random actions that are checked against it.

A `page` is the real page in a browser, or its pure module in Node. It does an action by name, and
tells what it shows. Moves are numbered in the order in which they were first made.
"""

from dataclasses import dataclass
from itertools import product

from hexlab import Board
from hexlab.records.formats import parse_trees

SIZE = 4
COLOURS = "black", "white"
HEADER = "black_name", "white_name", "date", "place", "event"
RECORDED_HEADER = "PB[one]PW[two]DT[1999-05-01]PC[Pamplona]EV[Olympiad]"
#: With a clock or not, in the championship view or not, and with none, one or two programs.
MIXTURES = list(product([False, True], [False, True], [(), ("white",), ("black",), COLOURS]))


@dataclass
class Move:
    """A move, the start of the game, or a record's result, which has a `winner` and no cell."""

    parent: int | None
    cell: str | None
    by_program: bool = False
    comment: str = ""
    is_deleted: bool = False
    is_recorded: bool = False
    winner: str | None = None


class Model:
    def __init__(self, page, rng, mixture):
        self.page, self.rng = page, rng
        self.has_clock, self.championship, self.programs = mixture
        self.start()
        page.do("new", *mixture)

    def start(self):
        self.moves, self.header = [Move(None, None)], {}
        self.live = self.cursor = 0
        self.paused = self.stepping = self.stopped = False
        self.answer, self.to_redo, self.to_undelete = None, [], []

    def path(self, number):
        return [] if number is None else [*self.path(self.moves[number].parent), number]

    def cells(self, number):
        return [self.moves[each].cell for each in self.path(number) if self.moves[each].cell]

    def without_result(self, number):
        return self.moves[number].parent if self.moves[number].winner else number

    def board(self, number):
        return Board.from_moves(self.cells(number), SIZE)

    def is_programs(self, number):
        return self.board(number).to_move in self.programs

    def is_there(self, number):
        return not any(self.moves[each].is_deleted for each in self.path(number))

    def branch(self, number):
        after = (each for each in range(len(self.moves)) if number in self.path(each))
        return [each for each in after if self.is_there(each)]

    @property
    def is_over(self):
        return bool(self.board(self.live).winner or self.moves[self.live].winner)

    @property
    def is_thinking(self):
        may_move = self.stepping or not self.paused
        return self.is_programs(self.live) and may_move and not self.is_over

    def go_to(self, number):
        self.live = self.cursor = number
        self.stepping = False

    def add(self, parent, cell, by_program):
        """A move that is there already is used again, but a program never takes a person's."""
        parent = self.without_result(parent)
        known = [
            number
            for number, move in enumerate(self.moves)
            if (move.parent, move.cell, move.is_deleted) == (parent, cell, False)
            and (move.by_program or not by_program)
        ]
        if not known:
            self.moves.append(Move(parent, cell, by_program))
        number = known[0] if known else len(self.moves) - 1
        self.to_redo, self.to_undelete = [], []
        self.go_to(number)

    def free_cell(self, number):
        # Few choices, so that a move that was taken back is often made again.
        return self.rng.choice(self.board(number).legal_moves[::5][:3])

    def may_play(self, number):
        return not (self.board(number).winner or self.is_programs(number))

    # The actions. Each does nothing where the page would not offer it.

    def type_move(self):
        if self.may_play(self.live):
            self.page.do("type", cell := self.free_cell(self.live))
            self.add(self.live, cell, by_program=False)
            self.paused = False

    def click_move(self):
        needs_confirming = self.has_clock and self.cursor != self.live and not self.is_over
        if self.may_play(self.cursor) and not needs_confirming:
            self.page.do("click", cell := self.free_cell(self.cursor))
            self.add(self.cursor, cell, by_program=False)
            self.paused = False

    def answer_move(self):
        if self.is_thinking:
            self.page.do("answer", cell := self.free_cell(self.live), self.cells(self.live))
            looking_at = None if self.cursor == self.live else self.cursor
            self.add(self.live, cell, by_program=True)
            self.answer, self.cursor = self.live, self.live if looking_at is None else looking_at

    def look(self):
        ply = self.rng.randrange(len(self.shown))
        self.page.do("look", ply)
        self.cursor = self.shown[ply]

    def look_at_variation(self):
        line = [self.without_result(number) for number in self.shown]
        beside = (n for n, move in enumerate(self.moves) if move.parent in line)
        if others := [n for n in beside if n not in self.shown + line and self.is_there(n)]:
            self.cursor = self.rng.choice(others)
            self.page.do("variation", self.cursor)

    def play_from_here(self):
        is_elsewhere = self.without_result(self.cursor) != self.live
        if is_elsewhere and not self.board(self.cursor).winner:
            self.page.do("from_here")
            self.to_redo, self.to_undelete = [*self.to_redo, self.live], []
            self.go_to(self.without_result(self.cursor))
            self.paused = False

    def undo(self):
        path, is_watched = self.path(self.without_result(self.live)), len(self.programs) == 2
        turns = [each for each in path[:-1] if is_watched or not self.is_programs(each)]
        if self.to_undelete:
            number, live, paused = self.to_undelete.pop()
            self.moves[number].is_deleted = False
            if live != self.live:
                self.go_to(live)
                self.paused = paused
            self.cursor = number
        elif turns:
            taken = path[path.index(turns[-1]) + 1 :]
            is_plain = not any(self.moves[n].comment or self.moves[n].is_recorded for n in taken)
            if self.championship and is_plain and self.branch(taken[0]) == taken:
                self.moves[taken[0]].is_deleted = True
            self.to_redo.append(self.live)
            self.go_to(turns[-1])
            self.paused = is_watched
        else:
            return
        self.page.do("undo")

    def redo(self):
        if self.to_redo:
            self.page.do("redo")
            self.go_to(self.to_redo.pop())
            self.bring_back(self.live)
            self.paused = len(self.programs) == 2

    def delete(self):
        if number := self.cursor:
            self.page.do("delete")
            self.to_undelete, self.to_redo = (
                [*self.to_undelete, (number, self.live, self.paused)],
                [],
            )
            self.moves[number].is_deleted, self.cursor = True, self.moves[number].parent
            if number in self.path(self.live):
                self.go_to(self.cursor)
                self.paused = self.is_programs(self.live)

    def bring_back(self, number):
        for each in self.path(number):
            self.moves[each].is_deleted = False

    def restore(self):
        if deleted := [number for number, move in enumerate(self.moves) if move.is_deleted]:
            self.cursor, self.to_undelete = self.rng.choice(deleted), []
            self.page.do("restore", self.cursor)
            self.bring_back(self.cursor)

    def comment(self):
        move = self.moves[self.without_result(self.cursor)]
        move.comment = f"idea {self.rng.randrange(1000, 2000)}"
        self.page.do("comment", move.comment)

    def pause_or_resume(self):
        if self.is_programs(self.live) and not self.is_over:
            self.paused, self.stepping = self.is_thinking, False
            self.page.do("pause", self.paused)

    def step(self):
        if self.is_programs(self.live) and not self.is_over:
            self.page.do("step")
            self.paused = self.stepping = True

    def stop_or_start_clocks(self):
        if self.has_clock:
            self.stopped = not self.stopped
            self.page.do("stop", self.stopped)

    def reload(self):
        self.page.do("reload")

    def save(self):
        """The file has every move, comment, result and header field, or the dialog named it."""
        main = self.rng.choice(["live", "shown"]) if self.shown[-1] != self.live else "live"
        tip = self.live if main == "live" else self.shown[-1]
        content, named = self.page.save(main)
        (lines,) = parse_trees(content, "saved")
        record = lines[0].record
        assert list(record.moves) == self.cells(tip)

        comments = {}  # by the moves before them
        for line in lines:
            for ply in range(len(line.record.moves) + 1):
                comments.setdefault(line.record.moves[:ply], []).append(line.comments.get(ply, ""))
        there = {n: tuple(self.cells(n)) for n in range(len(self.moves)) if self.is_there(n)}
        assert set(comments) == set(there.values())
        for number, cells in there.items():
            move, written = self.moves[number], "\n".join(comments[cells])
            assert move.comment in written
            if move.winner and number == tip:
                assert record.result == move.winner
            elif move.winner and not self.board(number).winner:
                assert f"{move.winner.title()} wins" in named
                assert f"{move.winner.title()} wins" in written
        assert record.result in (self.moves[tip].winner, self.board(tip).winner)

        for field, value in self.header.items():
            if getattr(record, field) != value:
                assert field.endswith("name")
                assert value in named
                assert value.encode() in content
        if not self.header:
            assert (record.place, record.event) == ("", "")
        return content

    def open_record(self):
        cells = self.rng.sample(Board(SIZE).legal_moves, 5)
        moves = "".join(f";{'BW'[ply % 2]}[{cell}]" for ply, cell in enumerate(cells))
        result = self.rng.choice(["", "RE[B+]", "RE[W+]"])
        self.open_file(f"(;SZ[{SIZE}]{RECORDED_HEADER}{result}{moves})".encode())

    def save_and_open(self):
        self.open_file(self.save())

    def open_file(self, content):
        self.page.do("open", content)
        self.has_clock, self.championship, self.programs = False, False, ()
        self.start()
        (main, *variations), *_ = parse_trees(content, "opened")
        fields = {field: getattr(main.record, field) for field in HEADER}
        self.header = {field: value for field, value in fields.items() if value}
        tip = self.add_recorded(main)
        if main.record.result:
            self.moves.append(Move(tip, None, is_recorded=True, winner=main.record.result))
            tip = len(self.moves) - 1
        for line in variations:
            self.add_recorded(line)
        self.go_to(tip)

    def add_recorded(self, line):
        self.go_to(0)
        for ply, cell in enumerate([None, *line.record.moves]):
            if cell:
                self.add(self.live, cell, by_program=False)
            move = self.moves[self.live]
            texts = [*move.comment.splitlines(), *line.comments.get(ply, "").splitlines()]
            move.comment, move.is_recorded = "\n".join(dict.fromkeys(texts)), True
        return self.live

    def expected(self):
        runs = not (self.stopped or self.is_over) and (self.is_thinking or self.may_play(self.live))
        answers = [self.moves[n].cell for n in self.path(self.live) if self.moves[n].by_program]
        return {
            "stones": self.cells(self.cursor),
            "live": self.cells(self.live),
            "clock": self.board(self.live).to_move if self.has_clock and runs else None,
            "thinking": self.is_thinking,
            "card": [answers[-1] if answers else None, self.answer == self.live],
            "championship": self.championship,
            # Each move is in the tree, or can be brought back from the list of deleted ones.
            "moves": [
                [move.cell, move.comment, self.is_there(n)] for n, move in enumerate(self.moves)
            ],
            "deleted": [number for number, move in enumerate(self.moves) if move.is_deleted],
        }

    def run(self, steps):
        actions = [self.type_move, self.answer_move] * 6 + [self.look, self.undo] * 3
        actions += [self.click_move, self.delete, self.look_at_variation, self.pause_or_resume] * 2
        actions += [self.redo, self.play_from_here, self.restore, self.comment, self.step]
        actions += [self.stop_or_start_clocks, self.reload, self.save]
        for step in range(steps):
            self.check()
            if step >= steps // 2 and self.rng.random() < 2 / steps:
                self.rng.choice([self.open_record, self.open_record, self.save_and_open])()
            else:
                self.rng.choice(actions)()
        self.check()
        self.save()

    def check(self):
        self.shown = self.page.check(self.expected())
        # After a line's last move, the cursor is at its result.
        at_cursor = self.shown[len(self.cells(self.cursor))]
        assert self.without_result(at_cursor) == self.without_result(self.cursor)
        self.cursor = at_cursor
