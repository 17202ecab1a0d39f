name: match
a:
  player: htp
  label: shaky
  command:
  - python3
  - fake_engine.py
  - log
  - die-once
  setup: []
  timeout: 60
  start_timeout: 10
b:
  player: random
games: 4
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
