description: "Does zero beat rave at equal time on other boards than 11x11? (3 min)"
a: {player: zero, time: 0.03}
b: {player: rave, time: 0.03}
seed: 27
games: 100
sweep:
  size: [9, 13]
