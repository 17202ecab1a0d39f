name: budget
description: Where does the claim hold, from 1,000 to 1,000,000 playouts, and at equal
  time? (25 min)
a:
  player: phased
  depth: 3
  time: null
  cutoff: 0.25
  max_candidates: null
  evaluation: resistance
  playouts: 10000
  exploration: 0.35
  playout: random
  threshold: 30
  alphabeta_when: few
  mix: 0.25
  mix_at: selection
  phase_rule: count
b:
  player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
games: 200
size: 11
swap: false
openings: balanced
openings_order: file
seed: 7
sprt: null
keep: moves
on_crash: replay
sweep:
  budget:
    1k playouts:
      a.playouts: 1000
      b.playouts: 1000
    10k playouts:
      a.playouts: 10000
      b.playouts: 10000
    100k playouts:
      a.playouts: 100000
      b.playouts: 100000
    1M playouts:
      a.playouts: 1000000
      b.playouts: 1000000
      games: 50
    0.01 s:
      a.time: 0.01
      b.time: 0.01
    0.1 s:
      a.time: 0.1
      b.time: 0.1
      games: 100
    tuned, 100k playouts:
      a:
        player: phased
        label: phased_tuned
        depth: 3
        time: null
        cutoff: 0.3
        max_candidates: 8
        evaluation: resistance
        playouts: 10000
        exploration: 0.661
        playout: random
        threshold: 122
        alphabeta_when: few
        mix: 0.0
        mix_at: selection
        phase_rule: count
      a.playouts: 100000
      b.playouts: 100000
    tuned, 0.01 s:
      a:
        player: phased
        label: phased_tuned
        depth: 3
        time: null
        cutoff: 0.3
        max_candidates: 8
        evaluation: resistance
        playouts: 10000
        exploration: 0.661
        playout: random
        threshold: 122
        alphabeta_when: few
        mix: 0.0
        mix_at: selection
        phase_rule: count
      a.time: 0.01
      b.time: 0.01
    tuned, 0.1 s:
      a:
        player: phased
        label: phased_tuned
        depth: 3
        time: null
        cutoff: 0.3
        max_candidates: 8
        evaluation: resistance
        playouts: 10000
        exploration: 0.661
        playout: random
        threshold: 122
        alphabeta_when: few
        mix: 0.0
        mix_at: selection
        phase_rule: count
      a.time: 0.1
      b.time: 0.1
      games: 100
    tuned, 0.5 s:
      a:
        player: phased
        label: phased_tuned
        depth: 3
        time: null
        cutoff: 0.3
        max_candidates: 8
        evaluation: resistance
        playouts: 10000
        exploration: 0.661
        playout: random
        threshold: 122
        alphabeta_when: few
        mix: 0.0
        mix_at: selection
        phase_rule: count
      a.time: 0.5
      b.time: 0.5
      games: 50
jobs: null
backend: local
scheduler: null
