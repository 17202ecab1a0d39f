name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: uct
  label: tuned
  playouts: 10000
  time: 0.005
  exploration: 0.59
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
b:
  player: uct
  label: start
  playouts: 10000
  time: 0.005
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 400
size: 11
swap: false
openings: balanced
seed: 1002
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
