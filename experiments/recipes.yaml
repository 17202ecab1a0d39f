description: "What is each recipe worth against plain UCT, and what does it cost? (10 min)"
players:
  - {player: recipes.last_good_reply, label: last_good_reply}
  - {player: recipes.mast, label: mast}
  - {player: recipes.grave, label: grave}
  - {player: recipes.solver, label: solver}
  - {player: recipes.implicit_minimax, label: implicit_minimax}
  - {player: recipes.halving, label: halving}
  - {player: recipes.mcts, label: mcts}
size: 7  # At these budgets the tree is then several plies deep.
scale:
  playouts: [3000, 6000, 12000, 24000]
seed: 62
games: 200
