name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: uct
  label: tuned
  playouts: 10000
  time: 0.005
  exploration: 0.426
  playout: random
b:
  player: uct
  label: start
  playouts: 10000
  time: 0.005
  exploration: 0.35
  playout: random
games: 400
size: 11
swap: false
openings: balanced
openings_order: file
seed: 1002
sprt: null
keep: moves
on_crash: replay
jobs: null
backend: local
scheduler: null
