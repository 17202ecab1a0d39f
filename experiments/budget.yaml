description: "Where does the claim hold, from 1,000 to 1,000,000 playouts, and at equal time? (20 min)"
seed: 7
games: 200
sweep:
  budget:
    1k playouts: {a.playouts: 1000, b.playouts: 1000}
    10k playouts: {a.playouts: 10000, b.playouts: 10000}
    100k playouts: {a.playouts: 100000, b.playouts: 100000}
    1M playouts: {a.playouts: 1000000, b.playouts: 1000000, games: 50}
    0.01 s: {a.time: 0.01, b.time: 0.01}
    0.1 s: {a.time: 0.1, b.time: 0.1, games: 100}
    tuned, 100k playouts: {a: phased_tuned, a.playouts: 100000, b.playouts: 100000}
    tuned, 0.01 s: {a: phased_tuned, a.time: 0.01, b.time: 0.01}
    tuned, 0.1 s: {a: phased_tuned, a.time: 0.1, b.time: 0.1, games: 100}
    tuned, 0.5 s: {a: phased_tuned, a.time: 0.5, b.time: 0.5, games: 50}
