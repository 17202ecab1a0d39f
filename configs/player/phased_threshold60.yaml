# phased with alpha-beta from early in the game (threshold=60).
defaults: [phased, _self_]
threshold: 60
