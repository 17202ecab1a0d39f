name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: uct
  label: tuned
  playouts: 14
  time: null
  exploration: 0.35
  playout: random
b:
  player: uct
  label: start
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
games: 8
size: 4
swap: false
openings: balanced
openings_order: file
seed: 0
sprt: null
clock: null
keep: moves
on_crash: replay
jobs: 1
backend: local
scheduler: null
