_target_: hexlab.players.htp.Htp
command: []
setup: []
options: {}
working_dir: null
knows: []
timeout: 60
start_timeout: 10
