description: "Does each part of rave pay for its time? rave against itself without that part (7 min)"
a: {player: rave, time: 0.01}
b: {player: rave, time: 0.01, label: without}
seed: 10
games: 1000
sprt: {elo0: 0, elo1: 35}
sweep:
  without:
    the prior's bonus: {b.exploration: 0}
    sharpening: {b.sharpness: 1}
    RAVE: {b.rave: 0}
    RAVE, at 2 ms: {b.rave: 0, a.time: 0.002, b.time: 0.002}
    replies: {b.replies: false}
    the kept tree: {b.keep_tree: false}
