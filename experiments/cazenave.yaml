description: "Cazenave and Saffidine, Monte-Carlo Hex: their four tables (30 min)"
# Each of their tables names one setting of the reference player. This one has all four.
a: &reference {player: uct, playouts: 16000, selection: amaf, exploration: 0.3, reply: bridges}
b: *reference
openings: none
games: 200
seed: 54
sweep:
  change:
    1k simulations: {a.playouts: 1000}
    2k simulations: {a.playouts: 2000}
    4k simulations: {a.playouts: 4000}
    8k simulations: {a.playouts: 8000}
    32k simulations: {a.playouts: 32000}
    64k simulations: {a.playouts: 64000}
    C 0: {a.exploration: 0}
    C 0.1: {a.exploration: 0.1}
    C 0.2: {a.exploration: 0.2}
    C 0.4: {a.exploration: 0.4}
    C 0.5: {a.exploration: 0.5}
    C 0.6: {a.exploration: 0.6}
    C 0.7: {a.exploration: 0.7}
    random playouts: {a.reply: none}
    bridges without edges: {a.reply.edges: false}
    bias 0.0005: {a.selection.bias: 0.0005}
    bias 0.00025: {a.selection.bias: 0.00025}
    bias 0.000125: {a.selection.bias: 0.000125}
