name: openspiel
description: uct against OpenSpiel's MCTS at its best exploration constant
a:
  player: uct
  playouts: 2000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
b:
  _target_: hexlab.bench.openspiel.OpenSpielMcts
  label: OpenSpiel
  playouts: 2000
  exploration: 0.3
games: 400
size: 9
swap: false
openings: balanced
seed: 15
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
