name: zero_sizes
description: Does zero beat rave at equal time on other boards than 11x11? (3 min)
a:
  player: zero
  playouts: 100
  time: 0.03
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
b:
  player: rave
  playouts: 10000
  time: 0.03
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
games: 100
swap: false
openings: balanced
seed: 27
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
sweep:
  size:
  - 9
  - 13
