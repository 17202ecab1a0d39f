description: "Is a second thread worth having? Two threads against one, on the same clock (10 min)"
openings: even
clock: 1
seed: 35
games: 400
sprt: {elo0: 0, elo1: 35}
sweep:
  search:
    rave: {a: {player: rave, threads: 2, label: two threads}, b: {player: rave, label: one thread}}
    zero: {a: {player: zero, threads: 2, label: two threads}, b: {player: zero, label: one thread}}
