# The second stage of the network that comes with hexlab. docs/training.md has the commands.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 7, 6, 6, 5]
start_from: ../../results/stage1/weights/0014.onnx
seed: 2
games: 600
reuse: 4
rating_games: 40
generations: 12
minutes: 600
out: results/stage2
