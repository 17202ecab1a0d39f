a:
  _target_: idea.mcts
  label: idea
a.time: 0.002
b:
  _target_: recipes.mcts
  label: recipes.mcts
b.time: 0.002
games: 50
size: 7
swap: false
openings: balanced
seed: 1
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
config_dir: ${here}/..
sweep:
  a.share:
  - 0
  - 0.03
  - 0.3
