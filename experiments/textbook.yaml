description: "Does phased beat UCT with AMAF and bridge playouts at equal time? (2 min)"
a: {player: phased, time: 0.005}
b: {player: uct, label: textbook, time: 0.005, selection: amaf, reply: bridges, exploration: 0}
seed: 52
games: 200
sweep:
  variant:
    as in the paper: {a.threshold: 30}
    bridges in the circuit: {a.evaluation.bridge: 2}
    the circuit as a prior: {a.selection: puct, a.prior: resistance}
    the prior in every move: {a.selection: puct, a.prior: resistance, a.reply: bridges, a.threshold: 0}
    textbook parts: {a.selection: amaf, a.reply: bridges, a.exploration: 0}
