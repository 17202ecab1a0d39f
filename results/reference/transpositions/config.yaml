name: transpositions
description: Does a transposition table help alpha-beta at equal time? (5 min)
a:
  player: alphabeta
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
b:
  player: alphabeta
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: false
games: 600
size: 11
swap: false
openings: balanced
seed: 51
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
  budget:
    0.005 s:
      a.time: 0.005
      b.time: 0.005
    0.05 s:
      a.time: 0.05
      b.time: 0.05
      games: 200
