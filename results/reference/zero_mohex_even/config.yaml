name: zero_mohex_even
description: zero against MoHex at 1000 simulations from even openings
a:
  player: zero
  playouts: 100
  time: 0.06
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
  label: MoHex-1k
  command:
  - mohex
  - --use-logfile=false
  - --quiet
  setup:
  - param_dfpn tt_size 1024
  - param_mohex num_threads 1
  - param_mohex max_memory 64000000
  - param_mohex fillin_map_bits 12
  - param_mohex reuse_subtree 0
  - param_mohex perform_pre_search 0
  - param_mohex max_games 1000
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
seed: 47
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
