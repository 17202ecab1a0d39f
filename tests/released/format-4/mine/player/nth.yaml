_target_: released_player.Nth
index: 3
