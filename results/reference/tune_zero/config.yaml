name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: zero
  label: tuned
  playouts: 100
  time: null
  exploration: 0.353
  sharpness: 0.905
  caution: 0.1
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
b:
  player: zero
  label: start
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
games: 300
size: 11
swap: false
openings: even
seed: 1201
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
