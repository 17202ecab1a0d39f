description: "When does the paper's claim hold? phased, uct and textbook UCT by budget (35 min)"
players:
  - phased
  - {player: uct, label: textbook, selection: amaf, reply: bridges, exploration: 0}
  - {player: uct, label: uct}
scale:
  playouts: [1000, 3000, 10000, 30000, 100000]
seed: 61
games: 40
