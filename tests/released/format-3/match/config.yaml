a:
  player: uct
  playouts: 20
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
b:
  player: random
games: 4
size: 4
swap: false
openings: balanced
seed: 0
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
language: en
jobs: 1
backend: local
scheduler: null
