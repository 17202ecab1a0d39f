description: "Does a transposition table help alpha-beta at equal time? (5 min)"
a: {player: alphabeta, transpositions: true}
b: {player: alphabeta, transpositions: false}
seed: 51
games: 600
sweep:
  budget:
    0.005 s: {a.time: 0.005, b.time: 0.005}
    0.05 s: {a.time: 0.05, b.time: 0.05, games: 200}
