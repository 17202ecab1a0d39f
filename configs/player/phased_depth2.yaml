# phased with a shallower alpha-beta search (depth=2).
defaults: [phased, _self_]
depth: 2
