# Alpha-beta search over the candidate moves of the resistance evaluation.
_target_: hexlab.players.alphabeta.AlphaBeta
depth: 3                # The depth of the search, in plies.
time: null              # CPU seconds per move. The search then deepens until the time is up.
cutoff: 0.25            # A candidate gains at least this fraction of the best move's gain.
max_candidates: null    # Only this many candidates are searched; null searches all.
evaluation: resistance  # The others are distance, two_distance and connections.
transpositions: true    # A transposition table, which saves time and changes no move.
