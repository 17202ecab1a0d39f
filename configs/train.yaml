# The settings of `hexlab train`. docs/reference.md explains them.
size: 11  # or a list, from which each group of games draws its size
minutes: 60
generations: null  # the last one; without it, only `minutes` ends the training
seed: 0
start_from: null  # nothing, `rave`, or a weights file
channels: null  # these three: as in the weights file, or else 48, 6 and true
blocks: null
circuit: null

games: 200  # a generation
playouts: 32
play_on_gpu: false
rave_games: 3000
rave_playouts: 2000
lookahead: 0.9

replay: 500000
reuse: 3.0
batch: 128
learning_rate: 0.002
cooldown: 0.0
bfloat16: false
quantise: true

rate_every: 1
rating_games: 20
rating_playouts: 8

jobs: null  # all cores
backend: local
scheduler: null
out: null  # results/train-HASH
