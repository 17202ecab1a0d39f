name: sweep
a:
  player: greedy
  evaluation: resistance
b:
  player: random
games: 4
size: 4
swap: false
openings: balanced
openings_order: file
sprt: null
clock: null
keep: moves
on_crash: replay
sweep:
  seed:
  - 0
  - 1
jobs: 1
backend: local
scheduler: null
