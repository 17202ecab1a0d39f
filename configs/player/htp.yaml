_target_: hexlab.players.htp.Htp
command: []
setup: []
timeout: 60
start_timeout: 10
