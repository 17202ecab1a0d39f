description: "Is recipes.mcts as strong as uct at equal playouts? (2 min)"
a: recipes.mcts
b: uct
seed: 64
games: 1000
