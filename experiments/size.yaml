description: "Does the claim hold on other boards? (1 min)"
seed: 18
games: 200
sweep:
  size: [7, 9, 11, 13, 15]
