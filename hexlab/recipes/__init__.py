"""Complete search algorithms, each in one short file that you can read, copy and change."""

from hexlab.recipes.grave import grave
from hexlab.recipes.gumbel import gumbel
from hexlab.recipes.halving import halving
from hexlab.recipes.implicit_minimax import implicit_minimax
from hexlab.recipes.last_good_reply import last_good_reply
from hexlab.recipes.mast import mast
from hexlab.recipes.mcts import mcts
from hexlab.recipes.negamax import negamax
from hexlab.recipes.phased import phased
from hexlab.recipes.puct import puct
from hexlab.recipes.solver import solver

__all__ = [
    "grave",
    "gumbel",
    "halving",
    "implicit_minimax",
    "last_good_reply",
    "mast",
    "mcts",
    "negamax",
    "phased",
    "puct",
    "solver",
]
