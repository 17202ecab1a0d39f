# The first stage of the network that comes with hexlab. docs/training.md has the commands.
size: [11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 11, 9, 9, 9, 13, 13, 7, 7, 5, 15]
start_from: rave
games: 400
generations: 14
minutes: 600
out: results/stage1
