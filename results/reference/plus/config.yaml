name: plus
description: 'The phased idea at its best: phased_plus against uct and rave at equal
  time (20 min)'
a:
  player: phased_plus
  depth: 5
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  transpositions: true
  threshold: 6
  phase_rule: count
  playouts: 10000
  exploration: 1.0
  sharpness: 1.5
  rave: 150.0
  expand_after: 32
  replies: true
  keep_tree: true
  weights: null
games: 200
size: 11
swap: false
openings: balanced
seed: 9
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
  match:
    uct, 0.01 s:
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
      a.time: 0.01
      b.time: 0.01
    uct, 0.1 s:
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
      a.time: 0.1
      b.time: 0.1
    uct, 1 s:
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
      a.time: 1
      b.time: 1
      games: 50
    rave, 0.01 s:
      b:
        player: rave
        playouts: 10000
        time: null
        exploration: 1.0
        sharpness: 1.5
        rave: 150.0
        expand_after: 32
        replies: true
        keep_tree: true
        must_play: false
        solver: 0.0
        solver_below: 362
        threads: 1
        weights: null
      a.time: 0.01
      b.time: 0.01
