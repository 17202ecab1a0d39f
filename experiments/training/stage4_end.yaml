# The end of the fourth stage: short generations, and large boards to fit the 8-bit numbers to.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 8, 7, 7, 6, 5, 15, 19]
start_from: results/stage3/weights/0014.onnx
seed: 4
games: 400
reuse: 4
learning_rate: 0.001
rate_every: 1
rating_games: 40
cooldown: 0.6
minutes: 108.5
out: results/stage4
