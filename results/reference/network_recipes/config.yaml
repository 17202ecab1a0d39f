name: network_recipes
description: What are PUCT and Gumbel worth against zero, and what do they cost? (7
  min)
players:
- _target_: recipes.puct
  label: puct
- _target_: recipes.gumbel
  label: gumbel
- player: zero
  playouts: 100
  time: null
  exploration: 0.8
  sharpness: 0.8
  caution: 0.15
  connections: false
  must_play: true
  solver: 0.0
  solver_below: 362
  threads: 1
  weights: null
games: 100
size: 11
swap: false
openings: even
seed: 66
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
scale:
  playouts:
  - 25
  - 50
  - 100
  seconds:
    zero 25: 0.0077
    zero 50: 0.014
    zero 100: 0.0187
language: en
jobs: null
backend: local
scheduler: null
