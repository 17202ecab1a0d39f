name: ladder
description: Ratings of the built-in players, against their CPU time (7 min)
players:
- player: random
- player: greedy
  evaluation: resistance
- player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
- player: alphabeta
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
- player: phased
  evaluation: resistance
  cutoff: 0.25
  max_candidates: null
  threshold: 30
  alphabeta_when: few
  phase_rule: count
  depth: 3
  transpositions: true
  playouts: 10000
  exploration: 0.35
  mix: 0.25
  mix_at: selection
  selection: ucb1
  playout: random
  reply: none
  prior: uniform
  widening: null
  time: null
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
  threshold: 6
  phase_rule: count
  time: null
  depth: 5
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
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
games: 50
size: 11
swap: false
openings: balanced
seed: 8
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
language: en
jobs: null
backend: local
scheduler: null
