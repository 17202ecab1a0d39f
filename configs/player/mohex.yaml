defaults: [htp, _self_]
_target_: hexlab.players.mohex.Mohex
command: [mohex, --use-logfile=false, --quiet]
playouts: 1000
