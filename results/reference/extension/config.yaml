name: extension
description: Does negamax gain by looking deeper after a forcing move? (5 min)
a:
  _target_: recipes.negamax
  label: negamax
b:
  _target_: recipes.negamax
  label: no extension
  extends: false
games: 100
size: 11
swap: false
openings: balanced
seed: 63
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
scale:
  playouts:
  - 30
  - 100
  - 300
  seconds:
    no extension 30: 0.000659
    no extension 100: 0.00203
    no extension 300: 0.00575
language: en
jobs: null
backend: local
scheduler: null
