defaults:
- phased
- _self_
threshold: 0
exploration: 0.417
mix: 0.0
mix_at: selection
time: 0.005
