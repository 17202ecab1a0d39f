_target_: hexlab.players.rave.Rave
playouts: 10000
time: null
exploration: 1.0
sharpness: 1.5
rave: 150.0
expand_after: 32
replies: true
keep_tree: true
must_play: false
solver: 0.0
solver_below: 362
threads: 1
weights: null  # those that come with hexlab
