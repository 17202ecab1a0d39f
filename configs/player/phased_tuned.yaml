# What `hexlab tune` found at 0.005 s a move, on 11x11. At this threshold, alpha-beta makes every move.
defaults: [phased, _self_]
threshold: 122
cutoff: 0.3
max_candidates: 8
mix: 0.0
exploration: 0.661
