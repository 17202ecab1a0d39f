from pathlib import Path


class BookPlayer:
    def __init__(self, book):
        self.index = int(Path(book).read_text())

    def choose(self, board, rng):
        return board.legal_moves[self.index]
