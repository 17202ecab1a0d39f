name: narrow
description: What is the idea worth against recipes.phased, and what does it cost?
a:
  _target_: idea.phased
  label: idea
b:
  _target_: recipes.phased
  label: recipes.phased
games: 50
size: 11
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
  time:
  - 0.002
  - 0.004
  - 0.008
language: en
jobs: null
backend: local
scheduler: null
config_dir: ${here}/..
