defaults:
- zero
- _self_
exploration: 0.353
sharpness: 0.905
caution: 0.1
