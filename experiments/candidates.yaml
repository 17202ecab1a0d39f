description: "Does another number of candidates help? How do cutoff and threshold interact? (3 min)"
seed: 4
games: 200
sweep:
  a.threshold: [10, 30, 60]
  a.cutoff: [0.1, 0.25, 0.5]
  a.max_candidates: [8, null]
