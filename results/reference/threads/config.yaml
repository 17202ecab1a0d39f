name: threads
description: Is a second thread worth having? Two threads against one, on the same
  clock (10 min)
games: 400
size: 11
swap: false
openings: even
seed: 35
sprt:
  elo0: 0
  elo1: 35
openings_order: shuffled
keep: moves
on_crash: lose
clock: 1
log_engines: false
language: en
jobs: null
backend: local
scheduler: null
sweep:
  search:
    rave:
      a:
        player: rave
        label: two threads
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
        threads: 2
        weights: null
      b:
        player: rave
        label: one thread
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
    zero:
      a:
        player: zero
        label: two threads
        playouts: 100
        time: null
        exploration: 0.8
        sharpness: 0.8
        caution: 0.15
        connections: false
        must_play: true
        solver: 0.0
        solver_below: 362
        threads: 2
        weights: null
      b:
        player: zero
        label: one thread
        playouts: 100
        time: null
        exploration: 0.8
        sharpness: 0.8
        caution: 0.15
        connections: false
        must_play: true
        solver: 0.0
        solver_below: 362
        threads: 1
        weights: null
