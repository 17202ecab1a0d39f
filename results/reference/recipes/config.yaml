name: recipes
description: What is each recipe worth against plain UCT, and what does it cost? (45
  min)
players:
- _target_: recipes.last_good_reply
  label: last_good_reply
- _target_: recipes.mast
  label: mast
- _target_: recipes.grave
  label: grave
- _target_: recipes.solver
  label: solver
- _target_: recipes.implicit_minimax
  label: implicit_minimax
- _target_: recipes.halving
  label: halving
- _target_: recipes.mcts
  label: mcts
games: 200
size: 7
swap: false
openings: balanced
seed: 62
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
    mcts 3000: 0.00053
    mcts 6000: 0.00105
    mcts 12000: 0.00243
    mcts 24000: 0.00544
language: en
jobs: null
backend: local
scheduler: null
