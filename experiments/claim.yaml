description: "Does the paper's claim hold at equal time, from 3 ms to 1 s per move? (1 hour)"
a: phased
seed: 71
games: 100
sweep:
  a.time+b.time: [0.003, 0.01, 0.03, 0.1, 0.3, 1]
  b:
    - uct
    - {player: uct, label: uct with AMAF and bridges, selection: amaf, reply: bridges, exploration: 0}
