# phased without the evaluation in UCT's means (mix=0).
defaults: [phased, _self_]
mix: 0.0
