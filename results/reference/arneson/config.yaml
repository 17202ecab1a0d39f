name: arneson
description: 'Arneson, Hayward and Henderson (2010): bridge playouts, and then AMAF
  (5 min)'
a:
  player: uct
  playouts: 10000
  time: null
  exploration: 0.7
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: bridges
b:
  player: uct
  playouts: 10000
  time: null
  exploration: 0.7
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 242
size: 11
swap: false
openings: ${here}/../../../experiments/first-moves.txt
seed: 53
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
sweep:
  step:
    bridges against plain UCT:
      b.reply: none
    amaf against bridges:
      a.selection: amaf
      a.exploration: 0
      b.reply: bridges
