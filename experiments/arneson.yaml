description: "Arneson, Hayward and Henderson (2010): bridge playouts, and then AMAF (5 min)"
# They give no budget for this table, so both sides have the default of 10,000 playouts.
a: {player: uct, exploration: 0.7, reply: bridges}
b: {player: uct, exploration: 0.7}
openings: first-moves.txt
games: 242
seed: 53
sweep:
  step:
    bridges against plain UCT: {b.reply: none}
    amaf against bridges: {a.selection: amaf, a.exploration: 0, b.reply: bridges}
