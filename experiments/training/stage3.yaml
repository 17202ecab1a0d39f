# The last stage of the network that comes with hexlab. The few games on large boards make its
# 8-bit numbers fit those boards too.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11,
  11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 9, 9, 13, 13, 13, 13, 8, 7, 7, 6, 6, 5, 5, 15, 19]
start_from: ../../results/stage2/best.onnx
seed: 8
games: 1500
playouts: 48
replay: 3000000
reuse: 4
batch: 256
learning_rate: 0.0009
cooldown: 0.72
bfloat16: true  # On a processor without BF16 instructions, false is far faster.
rate_every: 10
rating_games: 40
generations: 126
minutes: 6000
out: results/stage3
