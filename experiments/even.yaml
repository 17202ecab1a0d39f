description: "Are the openings named even fair? zero against itself (15 min)"
a: {player: zero, label: one}
b: {player: zero, label: other}
openings: even
seed: 44
games: 600
