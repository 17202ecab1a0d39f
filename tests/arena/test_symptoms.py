"""When an agent has been connected wrongly, the verdict names the cause."""

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.report.verdicts import verdicts

pytestmark = pytest.mark.usefixtures("without_processes")

RULES = {"b": "random", "size": 7, "games": 30, "jobs": 1, "progress": False}


class Lines:
    """It fills rows with one colour, and columns with the other."""

    def __init__(self, rows_as="white"):
        self.rows_as = rows_as

    def choose(self, board, rng):
        by_rows = self.rows_as in (board.to_move, "both")
        return min(board.legal_moves, key=lambda cell: cell[1:] if by_rows else cell[0])


class Weak:
    def choose(self, board, rng):
        return rng.choice(board.legal_moves)


class Forgetful:
    """It knows only the moves that were made while it was playing."""

    known_from = None

    def choose(self, board, rng):
        if self.known_from is None:
            self.known_from = max(len(board.moves) - 1, 0)
        return rng.choice([*board.legal_moves, *board.moves[: self.known_from]])


def test_a_player_that_aims_at_the_wrong_borders_is_told_so(caplog):
    told = " ".join(verdicts(hexlab.match({"player": Lines, "rows_as": "black"}, **RULES)))
    assert "Lines seems to aim at the wrong borders" in told and "new match" not in told
    assert "wrong borders" in caplog.text


@pytest.mark.parametrize("player", [Weak, Lines, {"player": Lines, "rows_as": "both"}])
@pytest.mark.parametrize("rules", [{"size": 4, "games": 200}, {"b": "greedy"}, {"swap": True}])
def test_a_correct_player_is_not(player, rules):
    assert "borders" not in " ".join(verdicts(hexlab.match(player, **RULES | rules)))


def test_forfeits_on_the_stones_of_the_opening_are_explained():
    told = " ".join(verdicts(hexlab.match(Forgetful, **RULES | {"openings": "random"})))
    assert "stone of the opening" in told and "openings=none" in told

    class Blind:
        def choose(self, board, rng):
            return board.moves[0]

    with pytest.raises(HexlabError, match=r"(?s)stones of the opening.*openings=none"):
        hexlab.match(Blind, **RULES)


@pytest.mark.parametrize("word", ["swap", "Swap-Sides", "swap-pieces"])
def test_a_python_player_swaps_with_the_words_of_an_engine(word, caplog):
    class Swapping:
        def choose(self, board, rng):
            return word if len(board.moves) == 1 else board.legal_moves[0]

    games = hexlab.match(Swapping, swap=True, **RULES).games
    assert {moves[1] for moves in games.query("a_colour == 'white'").moves} == {"swap-pieces"}
    assert "forfeited" not in caplog.text
    hexlab.match(Swapping, openings="none", **RULES)
    assert "Swapping forfeited 15 games (illegal: 15" in caplog.text
