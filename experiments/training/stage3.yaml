# The third stage of the network that comes with hexlab. It learns to do without the circuit.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 7, 6, 6, 5]
start_from: ../../results/stage2/weights/0016.onnx
circuit: false
seed: 3
games: 1000
reuse: 4
learning_rate: 0.001
rate_every: 2
rating_games: 40
cooldown: 0.3
generations: 14
minutes: 600
out: results/stage3
