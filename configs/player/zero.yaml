_target_: hexlab.players.zero.Zero
playouts: 100
time: null
exploration: 0.8
sharpness: 0.8
caution: 0.15
connections: false
must_play: true
solver: 0.0
solver_below: 362
threads: 1
weights: null  # the network that comes with hexlab
