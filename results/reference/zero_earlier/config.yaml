name: zero_earlier
description: zero against itself with the network of hexlab 0.3
a:
  player: zero
  label: shipped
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
  player: zero
  label: earlier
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
  weights: ${here}/../../earlier.onnx
swap: false
seed: 71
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
  board:
    9x9:
      size: 9
      openings: balanced
      games: 200
    11x11:
      size: 11
      openings: even
      games: 600
    13x13:
      size: 13
      openings: balanced
      games: 200
