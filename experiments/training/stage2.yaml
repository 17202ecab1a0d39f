# The second stage of the network that comes with hexlab. It learns to do without the circuit's planes.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5]
start_from: ../../results/stage1/best.onnx
circuit: false
seed: 2
games: 1000
reuse: 4
learning_rate: 0.001
cooldown: 0.6
rate_every: 5
rating_games: 40
generations: 74
minutes: 1200
out: results/stage2
