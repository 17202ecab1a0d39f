description: "Where does the claim hold, by board size and playouts? (8 min)"
seed: 55
games: 100
sweep:
  size: [7, 9, 11, 13, 15]
  a.playouts+b.playouts: [1000, 3000, 10000, 30000, 100000]
