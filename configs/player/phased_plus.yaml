defaults: [alphabeta, _self_]
_target_: hexlab.players.phased_plus.PhasedPlus
threshold: 6
depth: 5
phase_rule: count
# Its tree search has the defaults of rave.
playouts: 10000
exploration: 1.0
sharpness: 1.5
rave: 150.0
expand_after: 32
replies: true
keep_tree: true
weights: null
