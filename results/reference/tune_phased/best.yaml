defaults:
- phased
- _self_
cutoff: 0.22
max_candidates: 8
threshold: 99
alphabeta_when: few
exploration: 0.661
mix: 0
time: 0.005
