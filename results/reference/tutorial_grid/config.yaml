a:
  player: phased
  evaluation: resistance
  cutoff: 0.25
  max_candidates: null
  threshold: 30
  alphabeta_when: few
  phase_rule: count
  depth: 3
  transpositions: true
  playouts: 10000
  exploration: 0.35
  mix: 0.25
  mix_at: selection
  selection: ucb1
  playout: random
  reply: none
  prior: uniform
  widening: null
  time: null
b:
  player: uct
  playouts: 10000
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
seed: 0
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
  - 122
  a.depth:
  - 1
  - 3
  a.mix:
  - 0
  - 0.5
