# phased with an evaluation that outweighs UCT's means (mix=0.75).
defaults: [phased, _self_]
mix: 0.75
