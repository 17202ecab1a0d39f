description: "Is recipes.phased as strong as the built-in phased? (2 min)"
a: recipes.phased
b: phased
seed: 65
games: 1000
