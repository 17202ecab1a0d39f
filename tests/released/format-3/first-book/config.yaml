a:
  _target_: book_player.BookPlayer
  label: booked
  book: book.txt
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
jobs: 1
backend: local
scheduler: null
config_dir: ${here}/../mine
