description: "What are PUCT and Gumbel worth against zero, and what do they cost? (7 min)"
players:
  - {player: recipes.puct, label: puct}
  - {player: recipes.gumbel, label: gumbel}
  - zero
scale:
  playouts: [25, 50, 100]
openings: even
seed: 66
games: 100
