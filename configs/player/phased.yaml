# The paper's player: alpha-beta for few candidate moves, and UCT for many.
# § marks a section of Zhang et al. (2019). The paper gives a value only for the threshold;
# docs/method.md says how the other values were chosen.
_target_: hexlab.players.phased.Phased

# The candidates
evaluation: resistance  # §1.2: a position is rated by the resistances of two circuits.
cutoff: 0.25            # §1.1: a candidate gains at least this fraction of the best move's gain.
max_candidates: null    # §4: only this many candidates are searched; null searches all.

# The choice of the phase
threshold: 30           # §2: fewer candidates than this are "few".
alphabeta_when: few     # §2 gives few candidates to alpha-beta. With `many`, it is as in §1.1.
phase_rule: count       # §2: the phase depends on the number of candidates.

# The alpha-beta phase
depth: 3                # §2, §4: the depth of the search, in plies.
transpositions: true    # Not in the paper: a transposition table, which changes no move.

# The UCT phase
playouts: 10000         # §2: the number of playouts per move.
exploration: 0.35       # §2: the exploration constant of UCB1.
mix: 0.25               # §1.2: the weight of the evaluation against UCT's mean, at the root.
mix_at: selection       # §1.2: the mix steers the search. With `choice`, it only picks the move.
selection: ucb1         # §2: the rule that selects a child in the tree.
playout: random         # §2: a playout is played with uniformly random moves.
reply: none             # Not in the paper: with `bridges`, playouts defend their bridges.
prior: uniform          # Not in the paper: a prior, for the selection rules that take one.
widening: null          # Not in the paper: progressive widening.

# Both phases
time: null              # Not in the paper: CPU seconds per move, in place of depth and playouts.
