defaults:
- phased
- _self_
time: 0.005
cutoff: 0.22
max_candidates: 8
exploration: 0.661
threshold: 104
alphabeta_when: few
mix: 0
