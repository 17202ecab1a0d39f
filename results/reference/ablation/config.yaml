name: ablation
description: Does each part of rave pay for its time? rave against itself without
  that part (7 min)
a:
  player: rave
  playouts: 10000
  time: 0.01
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
b:
  player: rave
  label: without
  playouts: 10000
  time: 0.01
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
games: 1000
size: 11
swap: false
openings: balanced
seed: 10
sprt:
  elo0: 0
  elo1: 35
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
  without:
    the prior's bonus:
      b.exploration: 0
    sharpening:
      b.sharpness: 1
    RAVE:
      b.rave: 0
    RAVE, at 2 ms:
      b.rave: 0
      a.time: 0.002
      b.time: 0.002
    replies:
      b.replies: false
    the kept tree:
      b.keep_tree: false
