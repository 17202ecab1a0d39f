# uct with ten times the playouts (playouts=100000).
defaults: [uct, _self_]
playouts: 100000
