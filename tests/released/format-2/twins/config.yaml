name: match
a:
  player: random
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
