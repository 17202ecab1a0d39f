name: textbook
description: Does phased beat textbook UCT, with all moves as first and bridges, at
  equal time? (2 min)
a:
  player: phased
  depth: 3
  time: 0.005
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
b:
  player: uct
  label: textbook
  playouts: 10000
  time: 0.005
  exploration: 0
  playout: random
  selection: amaf
  prior: uniform
  widening: null
  reply: bridges
games: 200
size: 11
swap: false
openings: balanced
seed: 52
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
  variant:
    as in the paper:
      a.threshold: 30
    bridges in the circuit:
      a.evaluation.bridge: 2
    the circuit as a prior:
      a.selection: puct
      a.prior: resistance
    the prior in every move:
      a.selection: puct
      a.prior: resistance
      a.reply: bridges
      a.threshold: 0
    textbook parts:
      a.selection: amaf
      a.reply: bridges
      a.exploration: 0
