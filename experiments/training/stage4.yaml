# The fourth stage of the network that comes with hexlab. docs/training.md has the commands.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5]
start_from: ../../results/stage3/weights/0014.onnx
seed: 4
games: 1000
reuse: 4
learning_rate: 0.001
rate_every: 5
rating_games: 40
cooldown: 0.6
generations: 25
minutes: 600
out: results/stage4
