name: sweep
a:
  player: alphabeta
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
b:
  player: random
games: 4
size: 4
swap: false
openings: balanced
openings_order: file
seed: 0
sprt: null
clock: null
keep: moves
on_crash: replay
sweep:
  a.depth:
  - 1
  - 2
jobs: 1
backend: local
scheduler: null
