"""MoHex, from the University of Alberta's Benzene, which the user has installed."""

from hexlab.players.htp import Htp
from hexlab.players.settings import MAX_PLAYOUTS, Playouts

_BYTES_A_PLAYOUT, _LEAST_BYTES, _MOST_BYTES = 1_500, 64_000_000, 500_000_000  # of its trees


class Mohex(Htp):
    """MoHex, with one thread, a new tree for each move, and no search before the playouts."""

    version = 1
    replaced_by_clock = ("timeout", "playouts")

    playouts: Playouts

    def first_lines(self, *, has_clock: bool) -> list[str]:
        playouts = MAX_PLAYOUTS if has_clock else self.playouts
        parameters = {
            "num_threads": 1,
            "max_memory": min(max(playouts * _BYTES_A_PLAYOUT, _LEAST_BYTES), _MOST_BYTES),
            "fillin_map_bits": 12,
            "reuse_subtree": 0,
            "perform_pre_search": 0,
            "max_games": playouts,
            "max_time": 86_400,  # its own 10 s would end a long search before its playouts
        }
        lines = (f"param_mohex {name} {value}" for name, value in parameters.items())
        return ["param_dfpn tt_size 1024", *lines]
