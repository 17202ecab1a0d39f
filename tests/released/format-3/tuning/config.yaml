name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: uct
  label: tuned
  playouts: 28
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
b:
  player: uct
  label: start
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 8
size: 4
swap: false
openings: ${here}/../openings.txt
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
