_target_: hexlab.players.uct.Uct
playouts: 10000
time: null
exploration: 0.35
playout: random
