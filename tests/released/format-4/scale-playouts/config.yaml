a:
  player: uct
  label: bridges
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: bridges
b:
  player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 6
size: 5
swap: false
openings: balanced
seed: 0
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
scale:
  playouts:
  - 200
  - 400
  seconds:
    bridges 200: 0.000194
    bridges 400: 0.000292
    uct 200: 0.000149
    uct 400: 0.000173
    uct 800: 0.000231
    uct 1600: 0.000321
language: en
jobs: null
backend: local
scheduler: null
