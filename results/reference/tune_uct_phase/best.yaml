defaults:
- phased
- _self_
time: 0.005
exploration: 0.629
threshold: 0
mix: 0.0
mix_at: choice
