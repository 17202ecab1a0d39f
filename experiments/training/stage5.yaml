# The fifth stage of the network that comes with hexlab. docs/training.md has the commands.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5]
start_from: ../../results/stage4/weights/0028.onnx
seed: 6
games: 800
reuse: 3
learning_rate: 0.0008
rate_every: 5
rating_games: 40
generations: 17
minutes: 600
out: results/stage5
