name: evaluations
description: The circuit against two distances, and against itself with connections
  (6 min)
a:
  player: alphabeta
  label: resistance
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
b:
  player: alphabeta
  label: other
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
games: 200
size: 11
swap: false
openings: balanced
seed: 17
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
  against:
    distance, depth 1:
      b.evaluation: distance
      a.depth: 1
      b.depth: 1
    distance, depth 2:
      b.evaluation: distance
      a.depth: 2
      b.depth: 2
    distance, depth 3:
      b.evaluation: distance
      games: 50
    distance, 0.02 s:
      b.evaluation: distance
      a.time: 0.02
      b.time: 0.02
      games: 100
    two_distance, depth 1:
      b.evaluation: two_distance
      a.depth: 1
      b.depth: 1
    two_distance, depth 2:
      b.evaluation: two_distance
      a.depth: 2
      b.depth: 2
    two_distance, depth 3:
      b.evaluation: two_distance
      games: 50
    two_distance, 0.02 s:
      b.evaluation: two_distance
      a.time: 0.02
      b.time: 0.02
      games: 100
    connections, depth 1:
      b.evaluation: connections
      a.depth: 1
      b.depth: 1
      games: 100
    connections, depth 2:
      b.evaluation: connections
      a.depth: 2
      b.depth: 2
      games: 20
    connections, 0.1 s:
      b.evaluation: connections
      a.time: 0.1
      b.time: 0.1
      games: 50
