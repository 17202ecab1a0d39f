# phased with a deeper alpha-beta search (depth=5).
defaults: [phased, _self_]
depth: 5
