description: "Is 30 special? From pure UCT on candidates to pure alpha-beta (3 min)"
seed: 2
games: 400
sweep:
  a.threshold: [0, 10, 20, 30, 40, 60, 122]
