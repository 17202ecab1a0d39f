# phased with alpha-beta for many candidates, as in the paper's §1.1 (alphabeta_when=many).
defaults: [phased, _self_]
alphabeta_when: many
