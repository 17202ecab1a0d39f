defaults:
- zero
- _self_
exploration: 0.746
sharpness: 0.815
caution: 0.263
