# The default settings of every run. `hexlab match --help` explains them.
a: phased
b: uct
games: 50
size: 11
swap: false
openings: balanced
openings_order: shuffled
seed: 0
sprt: null
clock: null
keep: moves
on_crash: lose
log_engines: false
gauntlet: null
opponents: null  # all
anchor: null
scale: null
compare_by: null
language: en
jobs: null  # all cores
backend: local
scheduler: null
out: null  # results/NAME-HASH
config_dir: null
