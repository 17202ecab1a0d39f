name: mine
description: What is the idea worth against recipes.mcts, and what does it cost?
a:
  _target_: idea.mcts
  label: idea
b:
  _target_: recipes.mcts
  label: recipes.mcts
games: 50
size: 7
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
  - 3000
  - 6000
  - 12000
  - 24000
  seconds:
    recipes.mcts 3000: 0.000494
    recipes.mcts 6000: 0.000984
    recipes.mcts 12000: 0.00226
    recipes.mcts 24000: 0.00451
language: en
jobs: null
backend: local
scheduler: null
config_dir: ${here}/..
