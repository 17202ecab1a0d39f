defaults: [alphabeta, rave, _self_]
_target_: hexlab.players.phased_plus.PhasedPlus
threshold: 6
depth: 5
phase_rule: count
