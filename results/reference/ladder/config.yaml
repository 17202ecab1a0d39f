name: ladder
description: Ratings of the built-in players, against their CPU time (5 min)
players:
- player: random
- player: greedy
  evaluation: resistance
- player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
- player: alphabeta
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
- player: phased
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  playouts: 10000
  exploration: 0.35
  playout: random
  threshold: 30
  alphabeta_when: few
  mix: 0.25
  mix_at: selection
  phase_rule: count
- player: rave
  label: rave-100
  playouts: 100
  time: null
  exploration: 1.0
  sharpness: 1.5
  rave: 150.0
  expand_after: 32
  replies: true
  keep_tree: true
  must_play: false
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
- player: phased_plus
  depth: 5
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  threshold: 6
  phase_rule: count
  playouts: 10000
  exploration: 1.0
  sharpness: 1.5
  rave: 150.0
  expand_after: 32
  replies: true
  keep_tree: true
  weights: null
- player: rave
  playouts: 10000
  time: null
  exploration: 1.0
  sharpness: 1.5
  rave: 150.0
  expand_after: 32
  replies: true
  keep_tree: true
  must_play: false
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
- player: zero
  playouts: 100
  time: null
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
gauntlet: null
opponents: null
games: 50
size: 11
swap: false
openings: balanced
openings_order: file
seed: 8
sprt: null
clock: null
keep: moves
on_crash: replay
jobs: null
backend: local
scheduler: null
