# The outside engine MoHex, which must be on the PATH.
defaults: [htp, _self_]
_target_: hexlab.players.mohex.Mohex
command: [mohex, --use-logfile=false, --quiet]
playouts: 1000  # The number of simulations per move.
