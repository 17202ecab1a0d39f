# phased with UCT for every move (threshold=0).
defaults: [phased, _self_]
threshold: 0
