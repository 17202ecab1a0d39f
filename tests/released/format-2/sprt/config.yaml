name: match
a:
  player: greedy
  evaluation: resistance
b:
  player: random
games: 200
size: 4
swap: false
openings: balanced
openings_order: file
seed: 0
sprt:
  elo0: 0
  elo1: 300
clock: null
keep: moves
on_crash: replay
jobs: 1
backend: local
scheduler: null
