name: zero_hexhex_even
description: zero against the policy of HexHex from even openings
a:
  player: zero
  playouts: 100
  time: 0.1
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: ${here}/../../earlier.onnx
b:
  player: htp
  label: HexHex
  command:
  - hexhex-htp
  setup: []
  options: {}
  working_dir: null
  knows: []
  columns: hex
  timeout: 60
  start_timeout: 10
games: 200
size: 11
swap: false
openings: even
seed: 50
sprt: null
openings_order: file
keep: moves
on_crash: replay
clock: null
log_engines: false
language: en
jobs: null
backend: local
scheduler: null
