description: "Do proofs pay for their time? A tree search with one part, against itself (20 min)"
a: {player: zero, time: 0.03, must_play: false, label: with}
b: {player: zero, time: 0.03, must_play: false, label: without}
openings: even
seed: 18
games: 300
sprt: {elo0: 0, elo1: 35}
sweep:
  part:
    zero, connections: {a.connections: true, b.connections: false}
    zero, must_play: {a.must_play: true, a.connections: false, b.connections: false}
    rave, must_play:
      a: {player: rave, time: 0.03, must_play: true, label: with}
      b: {player: rave, time: 0.03, label: without}
    rave, solver:
      a: {player: rave, time: 0.03, solver: 0.3, label: with}
      b: {player: rave, time: 0.03, label: without}
    zero, solver below 30:
      a: {player: zero, time: 0.1, must_play: true, solver: 0.3, solver_below: 30, label: with}
      b: {player: zero, time: 0.1, must_play: true, label: without}
      games: 200
