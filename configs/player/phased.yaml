defaults: [alphabeta, uct, _self_]
_target_: hexlab.players.phased.Phased
threshold: 30
alphabeta_when: few
mix: 0.25
mix_at: selection
phase_rule: count
