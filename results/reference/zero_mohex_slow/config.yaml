name: zero_mohex_slow
description: zero against MoHex, both at 1 s a move
a:
  player: zero
  playouts: 100
  time: 1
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
  label: MoHex-1s
  command:
  - mohex
  - --use-logfile=false
  - --quiet
  setup:
  - param_dfpn tt_size 1024
  - param_mohex num_threads 1
  - param_mohex max_memory 1000000000
  - param_mohex perform_pre_search 0
  - param_mohex max_time 1
  timeout: 60
  start_timeout: 10
games: 50
size: 11
swap: false
openings: balanced
openings_order: file
seed: 48
sprt: null
clock: null
keep: moves
on_crash: replay
jobs: null
backend: local
scheduler: null
