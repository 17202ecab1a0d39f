# phased with alpha-beta for very few candidates only (threshold=10).
defaults: [phased, _self_]
threshold: 10
