name: replication
description: Does it hold over 1,000 games? With each phase alone, and uct against
  itself (3 min)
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
games: 400
size: 11
swap: false
openings: balanced
seed: 1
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
  player:
    phased:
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
      games: 1000
    alpha-beta phase alone:
      a:
        player: alphabeta
        depth: 3
        time: null
        cutoff: 0.25
        max_candidates: null
        evaluation: resistance
        transpositions: true
    UCT phase alone:
      a:
        player: phased
        label: phased_uct_only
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
        threshold: 0
        alphabeta_when: few
        mix: 0.25
        mix_at: selection
        phase_rule: count
    uct:
      a:
        player: uct
        playouts: 10000
        time: null
        exploration: 0.35
        playout: random
        selection: ucb1
        prior: uniform
        widening: null
        reply: none
