name: claim
description: Does the paper's claim hold at equal time, from 3 ms to 1 s per move?
  (2 hours)
a:
  player: phased
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
  playouts: 10000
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
games: 100
size: 11
swap: false
openings: balanced
seed: 71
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
  a.time+b.time:
  - 0.003
  - 0.01
  - 0.03
  - 0.1
  - 0.3
  - 1
  b:
  - player: uct
    playouts: 10000
    time: null
    exploration: 0.35
    playout: random
    selection: ucb1
    prior: uniform
    widening: null
    reply: none
  - player: uct
    label: uct with AMAF and bridges
    playouts: 10000
    time: null
    exploration: 0
    playout: random
    selection: amaf
    prior: uniform
    widening: null
    reply: bridges
