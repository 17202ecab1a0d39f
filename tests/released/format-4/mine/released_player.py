class Nth:
    def __init__(self, index=0):
        self.index = index

    def choose(self, board, rng):
        return board.legal_moves[self.index % len(board.legal_moves)]
