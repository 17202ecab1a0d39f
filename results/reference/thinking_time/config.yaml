name: thinking_time
description: What does more time buy? Ratings of zero and rave at 4, 16 and 64 ms
  per move (8 min)
players:
- player: rave
  label: rave 4 ms
  playouts: 10000
  time: 0.004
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
- player: rave
  label: rave 16 ms
  playouts: 10000
  time: 0.016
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
- player: rave
  label: rave 64 ms
  playouts: 10000
  time: 0.064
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
  label: zero 4 ms
  playouts: 100
  time: 0.004
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
- player: zero
  label: zero 16 ms
  playouts: 100
  time: 0.016
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
- player: zero
  label: zero 64 ms
  playouts: 100
  time: 0.064
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
games: 40
size: 11
swap: false
openings: even
seed: 26
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
anchor: rave 4 ms
language: en
jobs: null
backend: local
scheduler: null
