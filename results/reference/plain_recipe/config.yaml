name: plain_recipe
description: Is recipes.mcts as strong as uct at equal playouts? (2 min)
a:
  _target_: recipes.mcts
  label: recipes.mcts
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
games: 1000
size: 11
swap: false
openings: balanced
seed: 64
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
