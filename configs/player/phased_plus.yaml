# The paper's two phases, with rave in place of UCT.
_target_: hexlab.players.phased_plus.PhasedPlus
threshold: 6            # Alpha-beta searches if there are fewer candidates than this.
phase_rule: count       # The phase depends on the number of candidates.
time: null              # CPU seconds per move, in place of depth and playouts.

# The alpha-beta phase
depth: 5                # The depth of the search, in plies.
cutoff: 0.25            # A candidate gains at least this fraction of the best move's gain.
max_candidates: null    # Only this many candidates are searched; null searches all.
evaluation: resistance  # The others are distance, two_distance and connections.
transpositions: true    # A transposition table, which saves time and changes no move.

# The tree search, with the defaults of rave
playouts: 10000         # The number of playouts per move.
exploration: 1.0        # The weight of the prior in the selection.
sharpness: 1.5          # The prior is raised to this power.
rave: 150.0             # The AMAF statistics count for at most this many visits.
expand_after: 32        # A move gets its own node after this many visits.
replies: true           # Playouts answer the last move with learned patterns.
keep_tree: true         # A search starts from the subtree of the last search.
weights: null           # A file of weights; null takes those that come with hexlab.
