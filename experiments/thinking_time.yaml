description: "What does more time buy? Ratings of zero and rave at 4, 16 and 64 ms per move (8 min)"
openings: even
seed: 26
games: 40
anchor: rave 4 ms
players:
  - {player: rave, time: 0.004, label: rave 4 ms}
  - {player: rave, time: 0.016, label: rave 16 ms}
  - {player: rave, time: 0.064, label: rave 64 ms}
  - {player: zero, time: 0.004, label: zero 4 ms}
  - {player: zero, time: 0.016, label: zero 16 ms}
  - {player: zero, time: 0.064, label: zero 64 ms}
