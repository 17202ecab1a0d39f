"""A user's own players, for the board's tests."""

import os
import time
from pathlib import Path

import numpy as np

from hexlab import Candidate, Decision


class Nth:
    def __init__(self, index, backwards, book):
        self.index, self.backwards = index, backwards

    def choose(self, board, rng):
        move = board.legal_moves[:: -1 if self.backwards else 1][self.index]
        seen = (Candidate(move, np.float32(1), np.int64(7)),)
        return Decision(move, phase="<i>book</i>", candidates=seen, playouts=np.int64(7))


class Gated:
    """Writes its process id to `thinking`, and moves once there is a file `go`."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def choose(self, board, rng):
        (self.folder / "pid").write_text(str(os.getpid()))
        (self.folder / "pid").replace(self.folder / "thinking")
        while not (self.folder / "go").exists():
            time.sleep(0.02)
        return board.legal_moves[0]


class Counting:
    """Tells its age in moves as its depth, and its seconds as its playouts."""

    def __init__(self):
        self.age = 0

    def choose(self, board, rng, clock):
        self.age += 1
        return Decision(board.legal_moves[0], depth=self.age, playouts=clock and int(clock.left))


class Faulty:
    def __init__(self, fault):
        self.fault = fault

    def choose(self, board, rng):
        if self.fault == 0:
            raise KeyError("no such opening")
        if self.fault == 1:
            os._exit(1)
        return {2: board.moves[0], 3: None, 4: "resign"}[self.fault]
