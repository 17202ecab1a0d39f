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
- player: greedy
  evaluation: resistance
- player: uct
  playouts: 10000
  time: null
  exploration: 0.35
  playout: random
  selection: ucb1
  prior: uniform
  widening: null
  reply: none
games: 4
size: 5
swap: false
openings: balanced
seed: 0
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
scale:
  time:
  - 0.0005
  - 0.001
  seconds:
    phased 0.0005 s: 0.00044
    phased 0.001 s: 0.000871
    greedy: 6.01e-05
    uct 1.5625e-05 s: 0.000128
    uct 3.125e-05 s: 0.000136
    uct 6.25e-05 s: 0.000139
    uct 0.000125 s: 0.000167
    uct 0.00025 s: 0.000319
    uct 0.0005 s: 0.000598
    uct 0.001 s: 0.00116
language: en
jobs: null
backend: local
scheduler: null
