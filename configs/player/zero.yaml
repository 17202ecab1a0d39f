# An AlphaZero-style search with a self-taught network. It is the strongest built-in player.
_target_: hexlab.players.zero.Zero
playouts: 100       # The number of network evaluations per move.
time: null          # CPU seconds per move, in place of playouts.
exploration: 0.8    # The weight of the network's policy in the selection.
sharpness: 0.8      # The policy is raised to this power.
caution: 0.15       # An untried move is taken to be this much worse than its parent.
connections: false  # With true, every node drops moves that lose to a virtual connection.
must_play: true     # The root drops moves that lose to a virtual connection.
solver: 0.0         # The share of the budget that goes to the exact solver.
solver_below: 362   # The solver starts when fewer moves than this are left to choose from.
threads: 1          # The number of threads that search at once.
weights: null       # An ONNX file; null takes the network that comes with hexlab.
