a:
  _target_: released_player.Nth
  label: nth
  index: 3
  _version_: 1
b:
  player: random
games: 4
size: 4
swap: false
openings: balanced
seed: 0
sprt: null
openings_order: shuffled
keep: moves
on_crash: lose
clock: null
log_engines: false
language: en
jobs: null
backend: local
scheduler: null
config_dir: ${here}/../mine
