# A next stage for the network that comes with hexlab, for a GPU and 16 cores. It has not been run.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 13, 13, 15, 9, 9, 8, 7, 6]
start_from: ../../hexlab/evaluation/zero.onnx
channels: 64
blocks: 10
circuit: false
seed: 50
games: 2500
playouts: 48
play_on_gpu: true
replay: 3000000
batch: 1024
learning_rate: 0.0015
cooldown: 0.6
bfloat16: true
rate_every: 8
rating_games: 60
rating_playouts: 0
jobs: 14
minutes: 24.5
out: results/gpu
