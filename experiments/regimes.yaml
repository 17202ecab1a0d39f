description: "Does the claim hold at equal time on other boards? (10 min)"
seed: 72
games: 100
sweep:
  size: [7, 9, 11, 13, 15]
  a.time+b.time: [0.003, 0.01, 0.03]
