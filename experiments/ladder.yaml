description: "Ratings of the built-in players, against their CPU time (7 min)"
seed: 8
games: 50
players:
  - random
  - greedy
  - uct
  - alphabeta
  - phased
  - {player: rave, playouts: 100, label: rave-100}  # a rung between the paper's players and rave
  - phased_plus
  - rave
  - zero
