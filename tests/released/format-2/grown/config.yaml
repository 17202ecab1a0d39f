name: tournament
anchor: greedy
players:
- player: random
- player: greedy
  evaluation: resistance
- player: uct
  playouts: 10
  time: null
  exploration: 0.35
  playout: random
gauntlet: random
opponents: null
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
