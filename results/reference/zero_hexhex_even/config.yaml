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
  weights: null
b:
  player: htp
  label: HexHex
  command:
  - hexhex-htp
  setup: []
  timeout: 60
  start_timeout: 10
games: 200
size: 11
swap: false
openings: even
openings_order: file
seed: 50
sprt: null
clock: null
keep: moves
on_crash: replay
jobs: null
backend: local
scheduler: null
