# Plain UCT with random playouts, the paper's baseline.
# The player phased has its own copy of these settings, so an edit here does not change it.
_target_: hexlab.players.uct.Uct
playouts: 10000    # The number of playouts per move.
time: null         # CPU seconds per move, in place of playouts.
exploration: 0.35  # The exploration constant of UCB1.
playout: random    # A playout is played with uniformly random moves.
selection: ucb1    # The rule that selects a child in the tree; `amaf` is the usual one for Hex.
prior: uniform     # A prior, for the selection rules that take one.
widening: null     # Progressive widening, such as {start: 4, power: 0.4}.
reply: none        # With `bridges`, playouts defend their bridges.
