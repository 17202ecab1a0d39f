defaults:
- uct
- _self_
time: 0.005
exploration: 0.59
