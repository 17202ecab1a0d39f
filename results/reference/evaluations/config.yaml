name: evaluations
description: Does the circuit beat the two distances, at equal depth and at equal
  time? (5 min)
a:
  player: alphabeta
  label: resistance
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
games: 200
size: 11
swap: false
openings: balanced
openings_order: file
seed: 17
sprt: null
keep: moves
on_crash: replay
sweep:
  b:
  - player: alphabeta
    label: distance
    depth: 3
    time: null
    cutoff: 0.25
    max_candidates: null
    evaluation: distance
  - player: alphabeta
    label: two_distance
    depth: 3
    time: null
    cutoff: 0.25
    max_candidates: null
    evaluation: two_distance
  limit:
    depth 1:
      a.depth: 1
      b.depth: 1
    depth 2:
      a.depth: 2
      b.depth: 2
    depth 3:
      a.depth: 3
      b.depth: 3
      games: 50
    0.02 s:
      a.time: 0.02
      b.time: 0.02
      games: 100
jobs: 1
backend: local
scheduler: null
