# phased as tuned at 0.005 s per move on 11x11. Alpha-beta makes every move.
defaults: [phased, _self_]
threshold: 122
cutoff: 0.3
max_candidates: 8
mix: 0.0
exploration: 0.661
