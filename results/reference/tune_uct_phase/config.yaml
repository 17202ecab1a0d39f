name: tune
description: The tuned settings against the starting ones, on games that had no part
  in the tuning.
a:
  player: phased
  label: tuned
  depth: 3
  time: 0.005
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  playouts: 10000
  exploration: 0.629
  playout: random
  threshold: 0
  alphabeta_when: few
  mix: 0.0
  mix_at: choice
  phase_rule: count
b:
  player: phased
  label: start
  depth: 3
  time: 0.005
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  playouts: 10000
  exploration: 0.35
  playout: random
  threshold: 0
  alphabeta_when: few
  mix: 0.25
  mix_at: selection
  phase_rule: count
games: 400
size: 11
swap: false
openings: balanced
seed: 1001
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
jobs: null
backend: local
scheduler: null
