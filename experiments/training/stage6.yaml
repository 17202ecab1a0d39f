# The last stage of the network that comes with hexlab. Large boards fit the 8-bit numbers too.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5, 15, 19]
start_from: ../../results/stage5/weights/0017.onnx
seed: 7
games: 800
reuse: 3
learning_rate: 0.0005
cooldown: 1
rate_every: 4
rating_games: 40
generations: 9
minutes: 600
out: results/stage6
