# An outside engine that speaks the Hex Text Protocol (HTP).
_target_: hexlab.players.htp.Htp
command: []        # The program and its arguments.
setup: []          # HTP commands that are sent once, when the engine starts.
options: {}        # Values for {NAME} in command and setup. Others are sent as `NAME VALUE`.
working_dir: null  # The engine's working directory.
knows: []          # The rules that the engine is told in another way, such as by its arguments.
columns: hex       # Use `go` if the engine's column letters skip I.
timeout: 60        # Wall seconds per move. An engine that takes longer loses the game.
start_timeout: 10  # Extra wall seconds for the start and the first move.
