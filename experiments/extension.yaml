description: "Does negamax gain by looking deeper after a forcing move? (5 min)"
a: {player: recipes.negamax, label: negamax}
b: {player: recipes.negamax, label: no extension, extends: false}
scale:
  playouts: [30, 100, 300]
seed: 63
games: 100
