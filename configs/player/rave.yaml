# Monte Carlo tree search with RAVE, a learned prior and learned playout replies.
_target_: hexlab.players.rave.Rave
playouts: 10000    # The number of playouts per move.
time: null         # CPU seconds per move, in place of playouts.
exploration: 1.0   # The weight of the prior in the selection.
sharpness: 1.5     # The prior is raised to this power.
rave: 150.0        # The AMAF statistics count for at most this many visits.
expand_after: 32   # A move gets its own node after this many visits.
replies: true      # Playouts answer the last move with learned patterns.
keep_tree: true    # A search starts from the subtree of the last search.
must_play: false   # With true, the root drops moves that lose to a virtual connection.
solver: 0.0        # The share of the budget that goes to the exact solver.
solver_below: 362  # The solver starts when fewer moves than this are left to choose from.
threads: 1         # The number of threads that search at once.
weights: null      # A file of weights; null takes those that come with hexlab.
