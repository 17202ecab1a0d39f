description: "Does deeper alpha-beta help? (2 min)"
seed: 3
games: 200
sweep:
  a.depth: [1, 2, 3, 4, 5]
