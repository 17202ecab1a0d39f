name: claim
description: When does the paper's claim hold? phased, uct and textbook UCT by budget
  (35 min)
players:
- player: phased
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
- player: uct
  label: textbook
  playouts: 10000
  time: null
  exploration: 0
  playout: random
  selection: amaf
  prior: uniform
  widening: null
  reply: bridges
- player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 40
size: 11
swap: false
openings: balanced
seed: 61
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
scale:
  playouts:
  - 1000
  - 3000
  - 10000
  - 30000
  - 100000
  seconds:
    phased 1000: 0.00215
    phased 3000: 0.00215
    phased 10000: 0.00238
    phased 30000: 0.00326
    phased 100000: 0.00696
    phased 200000: 0.0124
    phased 400000: 0.0252
    textbook 1000: 0.00368
    textbook 3000: 0.00967
    textbook 10000: 0.0306
    textbook 30000: 0.0989
    textbook 100000: 0.37
    uct 1000: 0.000608
    uct 3000: 0.00103
    uct 10000: 0.00255
    uct 30000: 0.00757
    uct 100000: 0.0273
    uct 200000: 0.0598
    uct 400000: 0.131
    uct 800000: 0.295
    uct 1600000: 0.667
language: en
jobs: null
backend: local
scheduler: null
