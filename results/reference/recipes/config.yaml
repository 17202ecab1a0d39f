name: recipes
description: What is each recipe worth against plain UCT, and what does it cost? (20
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
games: 80
size: 11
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
  - 500
  - 1000
  - 2000
  - 4000
  seconds:
    last_good_reply 500: 0.00132
    last_good_reply 1000: 0.00203
    last_good_reply 2000: 0.00327
    last_good_reply 4000: 0.00575
    mast 500: 0.00393
    mast 1000: 0.00762
    mast 2000: 0.0147
    mast 4000: 0.0285
    grave 500: 0.00191
    grave 1000: 0.00339
    grave 2000: 0.00654
    grave 4000: 0.0132
    solver 500: 0.000791
    solver 1000: 0.00104
    solver 2000: 0.00144
    solver 4000: 0.00218
    implicit_minimax 500: 0.00354
    implicit_minimax 1000: 0.00385
    implicit_minimax 2000: 0.00463
    implicit_minimax 4000: 0.00744
    halving 500: 0.000672
    halving 1000: 0.000834
    halving 2000: 0.00121
    halving 4000: 0.00177
    mcts 500: 0.000665
    mcts 1000: 0.000826
    mcts 2000: 0.00109
    mcts 4000: 0.00161
    mcts 8000: 0.00309
    mcts 16000: 0.00607
    mcts 32000: 0.0124
    mcts 64000: 0.0256
language: en
jobs: null
backend: local
scheduler: null
