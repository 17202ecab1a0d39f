"""A user's module, which the tests copy into a folder of its own."""

import os
import time
from pathlib import Path

import psutil


class Nth:
    def __init__(self, index=0):
        self.index = index

    def choose(self, board, rng):
        return board.legal_moves[min(self.index, len(board.legal_moves) - 1)]


class Scripted:
    """Plays at random. Each game takes a ticket in `$TICKETS`, and the `at`-th does `act`."""

    def __init__(self, act="nothing", at=0):
        self.act, self.at, self.ticket = act, at, None

    def choose(self, board, rng):
        if self.ticket is None:
            self.ticket = take_ticket()
        if self.act == "wait" and self.ticket >= self.at:
            while not Path(os.environ["TICKETS"], "go").exists():
                time.sleep(0.01)
        if self.act == "die" and self.at in (self.ticket, -1):
            os._exit(1)
        if self.act == "kill the worker" and self.at == self.ticket:
            psutil.Process().parent().kill()
            time.sleep(60)
        if self.act == "raise" and self.at in (self.ticket, -1):
            return {}["my own mistake"]
        return str(rng.choice(board.legal_moves))


class Quitter:
    """Fails as White, by an exception or by ending its process."""

    def __init__(self, dies):
        self.dies = dies

    def choose(self, board, rng):
        if board.to_move == "white" and rng.random() < 0.5:
            os._exit(1) if self.dies else {}["my own mistake"]
        return str(rng.choice(board.legal_moves))


def take_ticket():
    ticket = 0
    while True:
        try:
            with Path(os.environ["TICKETS"], f"{ticket}.pid").open("x") as file:
                file.write(str(os.getpid()))
            return ticket
        except FileExistsError:
            ticket += 1


class Timed:
    """Notes its clock as its score and value, and never returns from move `hang_at`."""

    def __init__(self, hang_at=0):
        self.hang_at = hang_at

    def choose(self, board, rng, clock):
        from hexlab import Decision

        while 0 < self.hang_at <= len(board.moves) + 1:
            pass
        if clock is None:
            return board.legal_moves[0]
        return Decision(board.legal_moves[0], score=clock.left, value=clock.increment)
