name: losses
description: 'Which part loses at 100,000 playouts: the alpha-beta phase, or the mix?
  (5 min)'
a:
  player: phased
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
  playouts: 100000
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
  threshold: 30
  alphabeta_when: few
  mix: 0.25
  mix_at: selection
  phase_rule: count
b:
  player: uct
  playouts: 100000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 100
size: 11
swap: false
openings: balanced
seed: 16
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
  a.threshold:
  - 0
  - 30
  a.mix:
  - 0
  - 0.25
