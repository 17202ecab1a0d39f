# The end of the fourth stage: short generations, and large boards to fit the 8-bit numbers to.
defaults: [stage4, _self_]
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5, 15, 19]
games: 400
rate_every: 1
generations: 28
