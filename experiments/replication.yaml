description: "Does the paper's result hold over 1,000 games? Also each phase alone, and uct against itself (3 min)"
seed: 1
games: 400
sweep:
  player:
    phased: {a: phased, games: 1000}
    alpha-beta phase alone: {a: alphabeta}
    UCT phase alone: {a: phased_uct_only}
    uct: {a: uct}
